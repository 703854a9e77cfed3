"""The model and the options that a run's flags choose."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from notecoder.coding.encounter import Setting
from notecoder.runtime.bundle import Bundle
from notecoder.runtime.graphs import Runtime

DEFAULT_TOP_K, MOST_CODES = 10, 100


@dataclass(frozen=True)
class ModelChoice:
    bundle: Bundle
    extra_codes: Path | None
    runtime: Runtime
    device: str

    def identity(self) -> dict[str, str]:
        """The runtime and the device change only the rounding, so they are left out."""
        extra_codes = self.extra_codes.read_bytes() if self.extra_codes else b""
        return {
            "model": self.bundle.manifest.version,
            "--extra-codes": hashlib.sha256(extra_codes).hexdigest(),
        }


@dataclass(frozen=True)
class Options:
    setting: Setting | None
    top_k: int
    evidence: bool
    as_csv: bool
