"""What is said of a site's model: its scores before and after, and its card."""

from pathlib import Path
from string import Template

from notecoder.coding.knowledge import Knowledge
from notecoder.runtime.bundle import Manifest
from notecoder.training.reports import markdown_table

_CARD = Path(__file__).with_name("card_template.md")
_MEASURES = {
    "notes": "Validation notes",
    "recall_at_10": "R@10",
    "micro_f1": "Micro-F1",
    "precision": "Precision",
    "recall": "Recall",
    "calibration_error": "Calibration error",
}


def verdict(manifest: Manifest) -> str:
    if not manifest.scores:
        return "Warning: there were too few patients to hold any out, so nothing was measured."
    before, after = manifest.scores["before"], manifest.scores["after"]
    rows = [[title, before[name], after[name]] for name, title in _MEASURES.items()]
    table = markdown_table(["", "Before", "After"], rows)
    if after["micro_f1"] < before["micro_f1"]:
        return f"{table}\n\nWarning: it scores worse than {manifest.training_data['start']}."
    return table


def model_card(manifest: Manifest, knowledge: Knowledge) -> str:
    data = manifest.training_data
    return Template(_CARD.read_text(encoding="utf-8")).substitute(
        data,
        name=manifest.name,
        code_system=knowledge.system.title,
        edition=knowledge.edition,
        version=manifest.version,
        method="Fine-tuned from" if data["fine_tuned"] else "Trained anew, with the phrases of",
        notes=f"{sum(data['notes'].values()):,}",
        verdict=verdict(manifest),
    )
