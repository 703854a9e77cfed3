"""Cuts the ICD-10 model back to FY2017, and updates it with FY2026's published files.

python -m benchmarks.yearly_update OPEN_DATA [BUNDLE]

The cut bundle lacks the later codes, phrases and words. Its weights have seen them.
"""

import datetime
import lzma
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path
from xml.etree import ElementTree

import numpy as np

from benchmarks.earlier_bundle import cut_back
from notecoder.code_systems.registry import load_coder
from notecoder.coding.coder import Coder
from notecoder.coding.knowledge import Knowledge
from notecoder.runtime.backend import Backend
from notecoder.runtime.bundle import DEFAULT_MODELS, Bundle
from notecoder.training.code_systems.registry import TRAINING_SYSTEMS
from notecoder.training.coding.phrase_text import read_phrase_lists
from notecoder.training.reports import markdown_table

THEN, NOW = datetime.date(2016, 10, 1), datetime.date(2026, 3, 1)
_STEMS, _NOTES = 300, 100
_NOTE = "Discharge diagnoses:\n1. {}."


def main(open_data: Path, start: Path = DEFAULT_MODELS / "icd10cm") -> None:
    published, shipped = open_data / "icd10cm-2026", Bundle.open(start, "coding")
    with tempfile.TemporaryDirectory() as scratch:
        cut, out = cut_back(shipped, THEN, Path(scratch, "2017")), Path(scratch, "2026")
        started = time.perf_counter()
        command: list[str | Path] = ["update-codes", published, "--from", cut.folder, "--out", out]
        subprocess.run([Path(sys.executable).with_name("notecoder"), *command], check=True)
        print(f"\nUpdated version {shipped.manifest.version}'s cut in", end=" ")
        print(f"{time.perf_counter() - started:.0f} s.")
        before, after = (load_coder(b, Backend()) for b in (cut, Bundle.open(out, "coding")))
    labels = after.knowledge.labels
    valid = {
        code.replace(".", "")
        for code in labels.codes
        if labels.is_valid(code, NOW) and after.knowledge.kind_of(code) == "diagnosis"
    }
    lines = lzma.decompress((published / "icd10cm_order_2026.txt.xz").read_bytes()).splitlines()
    listed = {line[6:13].strip().decode() for line in lines if line[14:15] == b"1"}
    print(
        f"Valid on {NOW}: {len(valid):,} diagnoses. Unlike the order file: {len(valid ^ listed)}."
    )

    trained = load_coder(shipped, Backend())
    rows = []
    for source, names in _names(published, before.knowledge, after.knowledge).items():
        sample = random.Random(0).sample(sorted(names), min(_STEMS, len(names)))
        cases = [(code, random.Random(code).choice(names[code])) for code in sample]
        for model, coder in (("Updated", after), ("Trained on them", trained)):
            shares = np.mean([_found(coder, code, text) for code, text in cases], axis=0)
            rows.append([source, len(cases), model, *(f"{share:.0%}" for share in shares)])
    print(markdown_table(["Named by", "Stems", "Model", "Recommended", "In the top ten"], rows))
    _compare_old_dates(before, after)


def _names(published: Path, old: Knowledge, new: Knowledge) -> dict[str, dict[str, list[str]]]:
    """For each source, the new stems' names."""
    labels = new.labels
    ranked = (labels.codes[stem] for stem in np.flatnonzero(new.facts.ranked))
    stems = {code for code in ranked if not old.labels.is_billable(code)}
    tabular = ElementTree.fromstring(
        lzma.decompress(next(published.glob("*tabular*")).read_bytes())
    )
    terms = [
        (diag.findtext("name", ""), note.text or "")
        for diag in tabular.iter("diag")
        for note in diag.findall("inclusionTerm/note")
    ]
    lists = Path(str(files("notecoder.training") / "code_systems/icd10cm/data/phrases"))
    held = {frozenset(row) - {0} for row in old.lexicon.terms.tolist()}

    def is_held(text: str) -> bool:
        terms = old.vocabulary.encode(old.phrase_finder.notes.phrase_words(text))
        # A word that the cut bundle lacks has no weight, but it makes the phrase another.
        telling = (old.lexicon.term_weights[terms] > 0) | (terms == 1)
        return frozenset(terms[telling].tolist()) in held

    clinicians = read_phrase_lists(sorted(lists.glob("*.tsv")))
    found: dict[str, dict[str, list[str]]] = {}
    for source, pairs in {
        "Its title": [(code, labels.title(code)) for code in stems],
        "An inclusion term": terms,
        "A clinician's phrase": [(c, t) for c, t in clinicians if c in stems and not is_held(t)],
    }.items():
        for code, text in pairs:
            if code in stems:
                found.setdefault(source, {}).setdefault(code, []).append(text)
    return found


def _found(coder: Coder, code: str, text: str) -> tuple[bool, bool]:
    """The very code. The top ten is of the frequent and the rare list together."""
    coded = coder.code(_NOTE.format(text), date=NOW)
    listed = sorted([*coded.frequent, *coded.few_zero_shot], key=lambda s: -s.score)
    is_recommended = any(s.code == code and s.recommended for s in listed)
    return is_recommended, code in [s.code for s in listed[:10]]


def _compare_old_dates(before: Coder, after: Coder) -> None:
    notes = TRAINING_SYSTEMS["icd10cm"].labelled_notes(None)
    same = both = either = 0
    for note in random.Random(0).sample(notes, _NOTES):
        one, other = (set(_recommended(coder, note.text)) for coder in (before, after))
        same, both, either = (
            same + (one == other),
            both + len(one & other),
            either + len(one | other),
        )
    print(f"On {THEN}, {same} of {_NOTES} notes get the same recommended codes as before.")
    print(f"Of the {either:,} codes that either bundle recommends, both recommend {both:,}.")


def _recommended(coder: Coder, text: str) -> Iterator[str]:
    coded = coder.code(text, date=THEN)
    return (s.code for s in (*coded.frequent, *coded.few_zero_shot) if s.recommended)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
