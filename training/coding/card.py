"""A default coding model's card."""

from pathlib import Path
from string import Template

from notecoder.coding.labels.space import LabelSpace
from notecoder.runtime.bundle import Manifest

_CARD_COLUMNS = ("notes", "recall_at_10", "micro_f1", "precision", "recall", "calibration_error")


def model_card(template: Path, manifest: Manifest, labels: LabelSpace) -> str:
    groups = [labels.group(leaf) for leaf in labels.billable_labels]
    rows = (
        f"| {kind} | " + " | ".join(str(scores[column]) for column in _CARD_COLUMNS) + " |"
        for kind, scores in manifest.scores.items()
    )
    return Template(template.read_text(encoding="utf-8")).substitute(
        name=manifest.name,
        version=manifest.version,
        codes=f"{len(groups):,}",
        scores="\n".join(rows),
        phrases=f"{manifest.training_data['phrases']:,}",
        **{group: f"{groups.count(group):,}" for group in set(groups)},
        **{part: f"{count:,}" for part, count in manifest.training_data["notes"].items()},
    )
