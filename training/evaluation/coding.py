"""How well ranked codes agree with a note's right codes."""

from collections.abc import Container, Sequence
from dataclasses import dataclass
from typing import SupportsFloat

import numpy as np
from sklearn.metrics import roc_auc_score

from notecoder.coding.conventions.worksheet import Worksheet
from notecoder.coding.report import chance_of_any
from notecoder.training.evaluation.calibration import calibration_error

_TOP = 10


@dataclass(frozen=True)
class Outcome:
    """One note. Each of `right` is the codes that would each do for one thing to be coded."""

    ranked: list[tuple[str, float]]  # Best first.
    right: list[set[str]]
    threshold: float
    rare_chance: float = 0
    needs_rare: bool = False

    def found(self, codes: Sequence[tuple[str, float]]) -> int:
        named = {code for code, _ in codes}
        return sum(not named.isdisjoint(choices) for choices in self.right)

    def is_right(self, code: str) -> bool:
        return any(code in choices for choices in self.right)


def measure(outcomes: Sequence[Outcome]) -> dict[str, float]:
    coded = [outcome for outcome in outcomes if outcome.right]
    wanted = sum(len(outcome.right) for outcome in outcomes)
    agreed = offered = 0
    for outcome in outcomes:
        recommended = [pair for pair in outcome.ranked if pair[1] >= outcome.threshold]
        offered += len(recommended)
        agreed += min(outcome.found(recommended), sum(outcome.is_right(c) for c, _ in recommended))
    listed = [(s, o.is_right(c)) for o in outcomes for c, s in o.ranked[:_TOP]]
    scores, right = np.reshape(listed, (-1, 2)).T
    figures: dict[str, SupportsFloat] = {
        "recall_at_10": np.mean([o.found(o.ranked[:_TOP]) / len(o.right) for o in coded]),
        "micro_f1": 2 * agreed / (offered + wanted),
        "precision": agreed / max(offered, 1),
        "recall": agreed / wanted,
        "calibration_error": calibration_error(scores, right),
        "listed": sum(outcome.found(outcome.ranked) for outcome in outcomes) / wanted,
    }
    if len({outcome.needs_rare for outcome in outcomes}) == 2:
        figures["few_zero_shot_auc"] = roc_auc_score(
            [outcome.needs_rare for outcome in outcomes],
            [outcome.rare_chance for outcome in outcomes],
        )
    return {"notes": len(outcomes)} | {name: round(float(x), 3) for name, x in figures.items()}


def outcome_of(
    sheet: Worksheet, right: list[set[str]], kinds: Container[str] = ("diagnosis", "procedure")
) -> Outcome:
    is_rare = sheet.labels.is_rare
    ranked = sheet.listed()
    return Outcome(
        [(s.code, s.score) for s in ranked if sheet.knowledge.kind_of(s.code) in kinds],
        right,
        sheet.threshold,
        rare_chance=chance_of_any(s for s in ranked if is_rare(s.code)),
        needs_rare=any(all(map(is_rare, choices)) for choices in right),
    )
