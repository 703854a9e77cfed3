"""From marked texts to a measured reader bundle."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from string import Template

import torch
from tokenizers import Tokenizer

from notecoder.reader.reader import Reader
from notecoder.runtime.bundle import Manifest
from notecoder.runtime.bundle_writer import write_bundle
from notecoder.text.abbreviations import Abbreviations
from notecoder.text.note import NoteReader
from notecoder.training.pretrained import load_bert
from notecoder.training.reader.diagnoses import diagnosis_lists
from notecoder.training.reader.export import write_reader
from notecoder.training.reader.lessons import Lesson, NameSwapper, lessons_of
from notecoder.training.reader.marks import MarkedText, sha256
from notecoder.training.reader.measures import measure
from notecoder.training.reader.trainer import LAYERS, UNITS, fine_tune, starting_model

_PIECES = 15_000
_SAMPLED_TEXTS = 200
_UNCUED_SHARE = 0.3  # Or it would lean on the cue words, and share their mistakes.
_CARD = Path(__file__).with_name("card_template.md")
_read = NoteReader(Abbreviations({})).read


@dataclass(frozen=True)
class Material:
    snippets: Sequence[MarkedText]
    notes: Sequence[MarkedText]
    transcriptions: Sequence[MarkedText]
    diagnoses: Sequence[MarkedText] = ()  # Bare names.


def build_reader(
    material: Material, encoder: str, epochs: int, out: Path, report: Callable[[str], None]
) -> Manifest:
    kinds: dict[str, Sequence[MarkedText]] = vars(material)
    taught = Material(*([t for t in texts if not _is_held_out(t)] for texts in kinds.values()))
    texts = [t.text for t in (*taught.snippets, *taught.notes, *taught.transcriptions)]
    torch.manual_seed(0)
    bert, tokenizer = load_bert(encoder, texts, _PIECES)
    pieces, tagger = starting_model(bert, tokenizer, texts[:: len(texts) // _SAMPLED_TEXTS + 1])
    fine_tune(pieces, tagger, list(_epochs(taught, tokenizer, epochs)), report)
    manifest = Manifest(
        task="reader",
        name="reader-open",
        settings={
            "encoder": Path(encoder).name,
            "layers": LAYERS,
            "units": UNITS,
            "epochs": epochs,
        },
        training_data={name: len(kind) for name, kind in vars(taught).items()},
    )
    with write_bundle(out, manifest, public=True) as writer:
        write_reader(pieces, tagger, tokenizer, writer)
        reader = Reader(writer.seal())
        manifest.scores = {
            name: measure(reader, held_out)
            for name, kind in kinds.items()
            if (held_out := [(t, _read(t.text)) for t in kind if _is_held_out(t)])
        }
        writer.card(model_card(manifest))
    return manifest


def model_card(manifest: Manifest) -> str:
    names = dict.fromkeys(name for scores in manifest.scores.values() for name in scores)
    rows = [
        ["Measure", *manifest.scores],
        ["---"] * (len(manifest.scores) + 1),
        *([f"`{n}`", *(str(s.get(n, "")) for s in manifest.scores.values())] for n in names),
    ]
    return Template(_CARD.read_text(encoding="utf-8")).substitute(
        version=manifest.version,
        scores="\n".join(f"| {' | '.join(row)} |" for row in rows),
        **manifest.settings,
        **{name: f"{count:,}" for name, count in manifest.training_data.items()},
    )


def _is_held_out(marked: MarkedText) -> bool:
    """A tenth, all of it among the fifth that the coding model holds out."""
    return int(sha256(marked.text), 16) % 10 == 0


def _epochs(material: Material, tokenizer: Tokenizer, count: int) -> Iterator[list[Lesson]]:
    """Each has every snippet, with new names, half of the whole texts, and new lists."""
    chance = random.Random(0)
    swap = NameSwapper([*material.snippets, *material.notes, *material.diagnoses], chance)
    snippets = [(marked, _read(marked.text)) for marked in material.snippets]
    whole = [
        lesson
        for marked in (*material.notes, *material.transcriptions)
        for lesson in lessons_of(marked, _read(marked.text), tokenizer)
    ]
    for epoch in range(count):
        swapped = (swap(marked, note) for marked, note in snippets)
        texts = (*swapped, *diagnosis_lists(material.diagnoses, chance))
        lessons = [one for t in texts for one in lessons_of(t, _read(t.text), tokenizer)]
        yield [
            lesson.without_cues() if chance.random() < _UNCUED_SHARE else lesson
            for lesson in lessons + whole[epoch % 2 :: 2]
        ]
