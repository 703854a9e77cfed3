"""The file beside an output that says what it was made from. It holds no note text and no id."""

from pathlib import Path

from pydantic import BaseModel, ValidationError

from notecoder.errors import UserError

FORMAT_VERSION = 1


class _Versioned(BaseModel):
    format_version: int = FORMAT_VERSION


class Checkpoint(_Versioned):
    made_with: dict[str, str]
    notes: int
    digest: str  # Of the input, up to that many notes.


def checkpoint_of(output: Path) -> Path:
    return output.with_name(f"{output.name}.resume")


def parse_checkpoint(stored: bytes, path: Path) -> Checkpoint:
    try:
        if (version := _Versioned.model_validate_json(stored).format_version) > FORMAT_VERSION:
            raise UserError(f"{path} has format {version}, which needs a newer notecoder.")
        return Checkpoint.model_validate_json(stored)
    except ValidationError:
        raise UserError(f"{path} is damaged. Delete it to resume by the ids alone.") from None
