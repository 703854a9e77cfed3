"""Bare lists of diagnoses, coded by the official index.

Labelled notes hold few rare codes. These show the ranker that a rare name, plainly written, is as
good as a common one. Lists of common names show it that a phrase does not reach across a comma.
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
_COMMONEST = 300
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
    unambiguous = [w for w in wordings if len(meanings[frozenset(w.words)]) == 1]
    return notes + _problem_lists(unambiguous, labels, coded_by_name, count, random)


def _problem_lists(
    wordings: Sequence[Wording],
    labels: LabelSpace,
    coded_by_name: Container[str],
    count: int,
    random: np.random.Generator,
) -> list[LabelledNote]:
    """Of common conditions in clinicians' words, no two from one category."""
    names = defaultdict(list)
    for wording in wordings:
        is_plain = 0 < len(wording.words) <= _LONGEST_NAME and wording.partner == NO_LABEL
        code = labels.codes[wording.label]
        if wording.source is Source.CLINICIAN and is_plain and code in coded_by_name:
            names[wording.label].append(" ".join(wording.words))
    common = sorted(names, key=lambda label: (-labels.counts[label], label))[:_COMMONEST]
    notes = []
    for _ in range(count if common else 0):
        drawn = random.choice(common, random.integers(3, 8)).tolist()
        chosen = list({labels.codes[label][:3]: label for label in drawn}.values())
        listed = [min(random.choice(names[label], 3).tolist(), key=len) for label in chosen]
        codes = [labels.codes[label] for label in chosen]
        notes.append(LabelledNote(f"Diagnoses: {', '.join(listed)}.", "inpatient", codes, "listed"))
    return notes
