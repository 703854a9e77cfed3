"""Exits with 0 when the service in this container is ready. The slim image has no curl."""

import os
import sys
from http.client import HTTPConnection

connection = HTTPConnection("127.0.0.1", int(os.environ["NOTECODER_PORT"]), timeout=4)
connection.request("GET", "/ready")
sys.exit(connection.getresponse().status != 200)
