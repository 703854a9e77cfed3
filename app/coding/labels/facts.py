"""What is known of each label before any note is read, as arrays with one row a label."""

from dataclasses import dataclass
from typing import Literal

from notecoder.arrays import Bools, Floats, Ints

Kind = Literal["diagnosis", "procedure"]

# Each band starts at one of these ages, in years.
AGE_BANDS = (0, 0.08, 2, 13, 20, 45, 65)
DIAGNOSIS, PROCEDURE, EXTERNAL_CAUSE = range(3)
PAIRS = ("excluded_by", "coded_with", "explained_by")
PAIR_BASE = 2**20


@dataclass(frozen=True)
class LabelFacts:
    ranked: Bools  # Billable, and its own stem.
    log_uses: Floats
    principal_share: Floats  # Of its uses, those where it led.
    age_log_ratio: Floats  # (labels, bands): log of its rate in the band over its rate in all.
    cooccurrence: Floats  # (labels, few): the product of two rows is high if they occur together.
    category: Ints
    parent: Ints
    role: Ints  # DIAGNOSIS, PROCEDURE or EXTERNAL_CAUSE. Only codes of one role compete.
    symptom: Bools
    traits: Floats  # (labels, traits): chapter, "unspecified" and the like, for the ranker.
    # Sorted keys, first * PAIR_BASE + second, for pairs of labels.
    excluded_by: Ints  # The first's Excludes note names the second.
    coded_with: Ints  # A "code first" or "use additional code" note joins them.
    explained_by: Ints  # The first is a routine symptom of the second.

    def kind(self, label: int) -> Kind:
        return "procedure" if self.role[label] == PROCEDURE else "diagnosis"
