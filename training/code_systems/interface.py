"""What training needs of a code system, besides what serving has."""

from __future__ import annotations

import datetime
from collections.abc import Callable, Container
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # The yearly update runs without torch.
    from notecoder.runtime.bundle import Manifest
    from notecoder.training.coding.labelled_notes import LabelledNote
    from notecoder.training.coding.lexicon import Wording
    from notecoder.training.coding.recipe import Recipe
    from notecoder.training.zagcnn.checkpoint import CheckpointFolder


@dataclass(frozen=True)
class UpdateRequest:
    files: list[Path]  # As they were published, or folders of them.
    effective: datetime.date | None = None
    retired: int = 0  # How many codes the user has agreed to retire by a list that looks partial.


@dataclass(frozen=True)
class TrainingSystem:
    # From the folder of open data, to the bundle at the last path.
    build_default_model: Callable[[Path, Recipe, CheckpointFolder, Path], Manifest]
    # The project's labelled notes. Some have their text in the open data, and need its folder.
    labelled_notes: Callable[[Path | None], list[LabelledNote]]
    # The open data's notes that professional coders coded. The default model never learns those.
    coded_cases: Callable[[Path], list[LabelledNote]]
    # Every wording that the open data and the project give for a code.
    wordings: Callable[[Path], list[Wording]]
    # The codes that a disease's bare name is enough for.
    coded_by_name: Container[str]
    # What clinicians call diseases and injuries. The reader learns from them.
    disease_names: Callable[[], list[str]]
