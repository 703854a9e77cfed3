"""Tells Schemathesis how to send the formats that it doesn't know."""

import schemathesis

schemathesis.serializer.alias(["application/rtf", "x-application/hl7-v2+er7"], "text/plain")
