"""The log: on standard error, as plain words for a terminal and as JSON lines for all else."""

import json
import logging
import sys
import traceback
from datetime import UTC, datetime
from typing import Any

_BUILT_IN_FIELDS = frozenset([*vars(logging.makeLogRecord({})), "message", "color_message"])
_SHOWN_FIELDS = ("status", "route", "request_id", "exit_code", "cause", "exception")


class JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return json.dumps(_entry(record), default=str)


class PlainLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        entry = _entry(record)
        level = f"{record.levelname.capitalize()}: " if record.levelno > logging.INFO else ""
        details = [str(entry[name]) for name in _SHOWN_FIELDS if name in entry]
        line = " ".join([f"{level}{entry['message']}", *details])
        return "\n  ".join([line, *entry.get("frames", [])])


def _entry(record: logging.LogRecord) -> dict[str, Any]:
    """Of an exception it holds the kind and the frames. The message may quote a note."""
    entry = {
        "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
        "level": record.levelname.lower(),
        "message": record.getMessage(),
        "pid": record.process,
        **{name: value for name, value in vars(record).items() if name not in _BUILT_IN_FIELDS},
    }
    if record.exc_info:
        _, fault, frames = record.exc_info
        entry["exception"] = type(fault).__name__
        entry["frames"] = [
            f"{frame.filename}:{frame.lineno} {frame.name}"
            for frame in traceback.extract_tb(frames)
        ]
        # asyncio's later lines describe the failed task, with its exception's message.
        entry["message"] = record.getMessage().partition("\n")[0]
    return entry


def start_logging() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(PlainLines() if sys.stderr.isatty() else JsonLines())
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.getLogger("notecoder").setLevel(logging.INFO)
    logging.captureWarnings(True)
