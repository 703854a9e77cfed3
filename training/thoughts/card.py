"""Writes a thought bundle's MODEL_CARD.md from its manifest."""

from collections.abc import Mapping
from pathlib import Path

from notecoder.runtime.bundle_writer import BundleWriter
from notecoder.training.reports import markdown_table

_TEMPLATE = Path(__file__).with_name("card_template.md")
_SITE_NOTE = """\
This model was trained on a clinic's records. Its word lists hold wording that recurs in them, so
guard it as you guard the records. The encoder, dictionary and screens are the starting model's."""
_OPEN_NOTE = """\
The figures are for thoughts that were kept out of the encoder's fine-tuning, with the SVMs
cross-validated over them. The sigmoids were fitted to those same scores."""


def scores_table(measured: Mapping[str, Mapping[str, object]]) -> str:
    """A column for each set of measures."""
    names = next(iter(measured.values()))
    rows = [[name.replace("_", " "), *(m[name] for m in measured.values())] for name in names]
    return markdown_table(["", *measured], rows)


def write_card(writer: BundleWriter) -> None:
    manifest = writer.manifest
    data = [
        [name.replace("_", " "), value]
        for name, value in manifest.training_data.items()
        if not isinstance(value, dict)
    ]
    note = _SITE_NOTE if "records" in manifest.training_data else _OPEN_NOTE
    card = _TEMPLATE.read_text(encoding="utf-8").format(
        name=manifest.name,
        encoder=manifest.settings["encoder"],
        data=markdown_table(["Data", ""], data),
        scores=scores_table(manifest.scores["measured"]),
        note=note,
    )
    writer.card(card)
