"""Tells Schemathesis how to send the formats that it doesn't know."""

import schemathesis

from notecoder.documents.media import BINARY_FORMATS, MEDIA_TYPES

schemathesis.serializer.alias(["application/rtf", "x-application/hl7-v2+er7"], "text/plain")
schemathesis.serializer.alias(
    [name for name, format in MEDIA_TYPES.items() if format in BINARY_FORMATS],
    "application/octet-stream",
)
