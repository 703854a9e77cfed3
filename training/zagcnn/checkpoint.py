"""What an interrupted run needs to go on."""

import hashlib
import tempfile
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import torch
from torch import Tensor, nn

from notecoder.errors import UserError

CHECKPOINT_VERSION = 2


def fingerprint_of(*parts: object) -> str:
    """Stored checkpoints hold it, so the names of the parts' classes and fields must not change."""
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
        self.path.parent.mkdir(0o700, parents=True, exist_ok=True)
        # Under a new name, and readable by its owner alone: the weights are learned from notes.
        with tempfile.NamedTemporaryFile(
            dir=self.path.parent, prefix=f"{self.path.stem}-", suffix=".partial", delete=False
        ) as partial:
            torch.save(state, partial)
        Path(partial.name).replace(self.path)

    def resume(self, model: nn.Module, optimizer: torch.optim.Optimizer) -> Progress:
        if not self.path.exists():
            return Progress()
        try:
            state = torch.load(self.path, map_location="cpu", weights_only=True)
            version, fingerprint = state["format_version"], state["fingerprint"]
        except Exception:  # torch raises a different error for each kind of damage.
            raise self._unusable("is damaged, or is no checkpoint") from None
        if version != CHECKPOINT_VERSION:
            raise UserError(f"The checkpoint {self.path} needs another release of notecoder.")
        if fingerprint != self.fingerprint:
            raise self._unusable("is from other data or settings")
        model.load_state_dict(state["model"])
        optimizer.load_state_dict(state["optimizer"])
        return Progress(state["step"], state["errors"], state["best_weights"])

    def _unusable(self, cause: str) -> UserError:
        return UserError(f"The checkpoint {self.path} {cause}. Move it away to start again.")


@dataclass
class CheckpointFolder:
    """Hands out checkpoints, and so knows which of its files are ours."""

    path: Path
    _handed_out: list[Path] = field(default_factory=list)

    def checkpoint(self, name: str, fingerprint: str) -> Checkpoint:
        self._handed_out.append(self.path / f"{name}.pt")
        return Checkpoint(self._handed_out[-1], fingerprint)

    def clear(self) -> None:
        """Call once the work is done: each checkpoint was then written or resumed by it."""
        for path in self._handed_out:
            path.unlink(missing_ok=True)
        with suppress(OSError):  # It stays if it holds anything else.
            self.path.rmdir()
