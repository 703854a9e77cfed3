"""The models and the options that a run's flags choose."""

import datetime
import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from notecoder.coding.encounter import Setting
from notecoder.runtime.graphs import Runtime

if TYPE_CHECKING:
    from notecoder.coders import CodingModel

DEFAULT_TOP_K, MOST_CODES = 10, 100
DateOrder = Literal["mdy", "dmy"]


@dataclass(frozen=True)
class ModelChoice:
    coding: "CodingModel"
    runtime: Runtime
    device: str

    def identity(self) -> dict[str, str]:
        """The runtime and the device change only the rounding, so they are left out."""
        extra_codes = path.read_bytes() if (path := self.coding.extra_codes) else b""
        return {
            "model": self.coding.bundle.manifest.version,
            "--extra-codes": hashlib.sha256(extra_codes).hexdigest(),
        }


Models = Mapping[str, ModelChoice]  # By code system. Each is loaded when a note first needs it.


@dataclass(frozen=True)
class Options:
    setting: Setting | None
    top_k: int
    evidence: bool
    as_csv: bool
    code_system: str
    date: datetime.date | None
    date_order: DateOrder | None
    today: datetime.date  # The day on which the output was begun.
    # CSV has `code_system` and `date` only when asked, since programs rely on its columns.
    echoes_in_csv: bool
