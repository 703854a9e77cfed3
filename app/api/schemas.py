"""What every request body shares: strict fields, and limits on text."""

import datetime
import re
from contextlib import suppress
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, model_validator
from pydantic_core import PydanticCustomError

from notecoder.code_systems.registry import CODE_SYSTEMS

TOO_LARGE = "too_large"
REPEATED = object()  # The value of a field that the JSON gives twice. No type accepts it.
_MOST_FIELDS = 100
DEFAULT_TOP_K = 10

Id = Annotated[str, Field(max_length=256)]
TopK = Annotated[
    int, Field(ge=1, le=100, description="For each list. Never cuts a recommended code.")
]
DischargeStatus = Annotated[
    int, Field(ge=1, le=99, description="The UB-04 code, which the DRG needs: 1 is home.")
]


def _known_system(name: str) -> str:
    if name not in CODE_SYSTEMS:
        raise PydanticCustomError("code_system", f"Write {' or '.join(CODE_SYSTEMS)}")
    return name


def _iso_day(written: Any) -> datetime.date:
    """pydantic would take a number for seconds since 1970, and in a strict body no text at all."""
    if isinstance(written, str) and re.fullmatch(r"\d{4}-\d\d-\d\d", written):
        with suppress(ValueError):
            return datetime.date.fromisoformat(written)
    raise PydanticCustomError("date", "Write a day of the calendar as YYYY-MM-DD")


CodeSystemName = Annotated[
    str, Field(json_schema_extra={"enum": list(CODE_SYSTEMS)}), AfterValidator(_known_system)
]
Day = Annotated[datetime.date, BeforeValidator(_iso_day)]
CODE_SYSTEM_MEANING = (
    "`icd10cm` is ICD-10-CM with ICD-10-PCS. Left out, it is the service's: see `/info`."
)


class StrictBody(BaseModel, extra="forbid", strict=True):
    @model_validator(mode="before")
    @classmethod
    def _few_fields(cls, body: Any) -> Any:
        """Describing a million unknown fields, one error each, would stall the event loop."""
        objects = [body, *body.values()] if isinstance(body, dict) else []
        if any(isinstance(part, dict) and len(part) > _MOST_FIELDS for part in objects):
            raise PydanticCustomError("fields", f"An object has over {_MOST_FIELDS} fields")
        return body


class RequestBody(StrictBody):
    id: Id | None = Field(None, description="Echoed.")


def text_field(longest: int, *, may_be_blank: bool = False, **documentation: Any) -> list[Any]:
    """Use as `Annotated[str, *text_field(10_000)]`. Longer text is a 413, never truncated."""

    def check(text: str) -> str:
        if len(text) > longest:
            raise PydanticCustomError(TOO_LARGE, f"Text is over {longest:,} characters")
        if not may_be_blank and not text.strip():
            raise PydanticCustomError("blank", "Text is blank")
        return text

    # Any constraint makes pydantic refuse lone surrogates, which no reply could carry.
    field = Field(min_length=0, json_schema_extra={"maxLength": longest}, **documentation)
    return [field, AfterValidator(check)]
