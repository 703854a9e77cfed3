"""Parts notes by patient, since one patient's notes repeat one another."""

import hashlib
from collections import Counter
from collections.abc import Sequence

from notecoder.training.site.notes import SiteNote

# The paper's 1,356 test notes of 38,372. It did not publish which they were.
_MIMIC_TEST_SHARE = 0.035


def split_by_patient(
    notes: Sequence[SiteNote], most: float, seed: int
) -> tuple[list[SiteNote], list[SiteNote]]:
    """Whole patients with no more than `most` notes between them, and the rest."""
    taken, room = set(), most
    sizes = Counter(note.patient for note in notes)
    for patient in sorted(sizes, key=lambda p: hashlib.sha256(ascii((seed, p)).encode()).digest()):
        if sizes[patient] <= room:
            taken.add(patient)
            room -= sizes[patient]
    return [n for n in notes if n.patient in taken], [n for n in notes if n.patient not in taken]


def split_mimic(notes: Sequence[SiteNote]) -> tuple[list[SiteNote], list[SiteNote]]:
    """The test notes and the rest. The seed is fixed, so that no run trains on another's test."""
    return split_by_patient(notes, max(_MIMIC_TEST_SHARE * len(notes), min(len(notes) / 5, 50)), 0)
