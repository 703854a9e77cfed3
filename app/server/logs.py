"""The log: one JSON object a line, on standard error."""

import json
import logging
import traceback
from datetime import UTC, datetime

_BUILT_IN_FIELDS = frozenset([*vars(logging.makeLogRecord({})), "message", "color_message"])


class JsonLines(logging.Formatter):
    """Of an exception it writes the kind and the frames. The message may quote a note."""

    def format(self, record: logging.LogRecord) -> str:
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
        return json.dumps(entry, default=str)


def log_as_json() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(JsonLines())
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.getLogger("notecoder").setLevel(logging.INFO)
    logging.captureWarnings(True)
