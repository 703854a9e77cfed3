"""Bare lists of diagnoses, coded by the official index.

Labelled notes hold few rare codes. These show the ranker that a rare name, plainly written, is as
good as a common one.
"""

from collections import defaultdict
from collections.abc import Container, Sequence

import numpy as np

from notecoder.coding.encounter import Setting
from notecoder.coding.labels.space import LabelSpace
from notecoder.coding.match.lexicon import NO_LABEL, Source
from notecoder.training.coding.labelled_notes import LabelledNote
from notecoder.training.coding.lexicon import Wording

_LONGEST_NAME = 3
_LAYOUTS = (("", ". "), ("", ", "), ("Diagnoses:\n", "\n"), ("Impression: ", "; "))


def listed_notes(
    wordings: Sequence[Wording],
    labels: LabelSpace,
    coded_by_name: Container[str],
    count: int,
    seed: int,
) -> list[LabelledNote]:
    meanings = defaultdict(set)
    for wording in wordings:
        if wording.source in (Source.INDEX, Source.CLINICIAN):
            meanings[frozenset(wording.words)].add(wording.label)
    names = defaultdict(list)
    for wording in wordings:
        words, code = wording.words, labels.codes[wording.label]
        plain = 0 < len(words) <= _LONGEST_NAME and "specified" not in words
        clear = len(meanings[frozenset(words)]) == 1 and wording.partner == NO_LABEL
        if wording.source is Source.INDEX and plain and clear and code in coded_by_name:
            names[code].append(" ".join(reversed(words)))
    random, codes, notes = np.random.default_rng(seed), sorted(names), []
    for _ in range(count if codes else 0):
        chosen = [codes[row] for row in random.integers(len(codes), size=random.integers(1, 5))]
        opening, separator = _LAYOUTS[random.integers(len(_LAYOUTS))]
        # The shortest of a few, because notes use a disease's plain name most.
        listed = [min(random.choice(names[code], 3).tolist(), key=len) for code in chosen]
        setting: Setting = "outpatient" if random.random() < 0.4 else "inpatient"
        notes.append(LabelledNote(f"{opening}{separator.join(listed)}.", setting, chosen, "listed"))
    return notes
