"""Parts that both models' replies share."""

from collections.abc import Iterable
from typing import Any

from pydantic import BaseModel, Field

from notecoder.runtime.bundle import Manifest


class ModelIdentity(BaseModel):
    name: str
    version: str

    @classmethod
    def of(cls, manifest: Manifest) -> "ModelIdentity":
        return cls(name=manifest.name, version=manifest.version)


def open_list(values: Iterable[str]) -> Any:
    """Documents a field's values without an enum, which would break clients when one is added."""
    values = list(values)
    listed = ", ".join(f"`{value}`" for value in values)
    return Field(
        description=f"One of {listed}. Later releases may add values.", examples=values[:1]
    )
