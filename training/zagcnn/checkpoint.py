"""What an interrupted run needs to go on."""

import hashlib
from dataclasses import dataclass, field
from pathlib import Path

import torch
from torch import Tensor, nn

from app.errors import UserError

CHECKPOINT_VERSION = 2


def fingerprint_of(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()


@dataclass
class Progress:
    step: int = 0
    errors: list[float] = field(default_factory=list)  # On validation, one for each check.
    best_weights: dict[str, Tensor] = field(default_factory=dict)

    @property
    def checks_since_best(self) -> int:
        return len(self.errors) - 1 - self.errors.index(min(self.errors))


@dataclass(frozen=True)
class Checkpoint:
    path: Path
    fingerprint: str  # Stands for the data and settings, which must not change across a resume.

    def save(self, model: nn.Module, optimizer: torch.optim.Optimizer, progress: Progress) -> None:
        state = {
            "format_version": CHECKPOINT_VERSION,
            "fingerprint": self.fingerprint,
            "model": model.state_dict(),
            "optimizer": optimizer.state_dict(),
            **vars(progress),
        }
        self.path.parent.mkdir(parents=True, exist_ok=True)
        torch.save(state, self.path.with_suffix(".partial"))
        self.path.with_suffix(".partial").replace(self.path)

    def resume(self, model: nn.Module, optimizer: torch.optim.Optimizer) -> Progress:
        if not self.path.exists():
            return Progress()
        try:
            state = torch.load(self.path, map_location="cpu", weights_only=True)
        except Exception:  # torch raises a different error for each kind of damage.
            raise self._unusable("is damaged") from None
        if state["format_version"] > CHECKPOINT_VERSION:
            raise UserError(f"The checkpoint {self.path} needs a newer notecoder.")
        if state["fingerprint"] != self.fingerprint:
            raise self._unusable("is from other data or settings")
        model.load_state_dict(state["model"])
        optimizer.load_state_dict(state["optimizer"])
        # Format 1 had no early stopping.
        return Progress(state["step"], state.get("errors", []), state.get("best_weights", {}))

    def _unusable(self, cause: str) -> UserError:
        return UserError(f"The checkpoint {self.path} {cause}. Delete it to start again.")
