"""What both batch routes share. Items are checked one by one, so that a bad one fails alone."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeVar

from fastapi import Request
from pydantic import BaseModel, BeforeValidator, Field, TypeAdapter, ValidationError
from pydantic_core import PydanticCustomError

from notecoder.api.errors import FAULT, REFUSALS, explained
from notecoder.api.middleware import log_fault
from notecoder.api.schemas import TOO_LARGE, Id, RequestBody
from notecoder.api.service import Service

Item = TypeVar("Item", bound=RequestBody)
Result = TypeVar("Result")

MOST_ITEMS = 64
_ID = TypeAdapter(Id)


def _within_limit(items: Any) -> Any:
    if isinstance(items, list) and len(items) > MOST_ITEMS:
        raise PydanticCustomError(TOO_LARGE, f"The batch is over {MOST_ITEMS} items")
    return items


BATCH_LIMIT = [Field(json_schema_extra={"maxItems": MOST_ITEMS}), BeforeValidator(_within_limit)]


class FailedItem(BaseModel):
    id: str | None
    error: str
    status: int = Field(description="What the item would have got if sent alone.")


async def run_batch(
    service: Service,
    request: Request,
    items: Sequence[Any],
    schema: type[Item],
    answer: Callable[[Item], Result],
) -> list[Result | FailedItem]:
    def answer_or_fail(unchecked: Any) -> Result | FailedItem:
        try:
            item = schema.model_validate(unchecked)
        except ValidationError as error:
            status, detail = explained(error.errors(), schema)
            return FailedItem(id=_id_of(unchecked), error=detail, status=status)
        try:
            return answer(item)
        except REFUSALS as refusal:
            return FailedItem(id=item.id, error=str(refusal), status=422)
        except Exception as fault:
            log_fault(request.scope, fault)
            return FailedItem(id=item.id, error=FAULT, status=500)

    service.metrics.request_batch(len(items))
    return await service.run_all(request, [partial(answer_or_fail, item) for item in items])


def _id_of(item: Any) -> str | None:
    try:
        return _ID.validate_python(item.get("id")) if isinstance(item, dict) else None
    except ValidationError:
        return None
