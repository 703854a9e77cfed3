"""Corrupts the code lists of labelled notes, and measures how many of the faults are found.

python -m benchmarks.checks OPEN_DATA [--code-system icd9cm] [--notes 200]
"""

import argparse
import datetime
import random
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from notecoder.claims.checks.checker import WrittenClaim, check_claim
from notecoder.claims.checks.reply import Finding
from notecoder.claims.checks.tabular_notes import category_label
from notecoder.code_systems.registry import load_coder
from notecoder.coders import default_bundle
from notecoder.coding.coder import Coder
from notecoder.coding.encounter import Encounter
from notecoder.coding.report import Worked
from notecoder.runtime.backend import Backend
from notecoder.runtime.bundle import Bundle
from notecoder.training.code_systems import registry
from notecoder.training.coding.labelled_notes import LabelledNote

KINDS = ("unsupported", "more_specific", "missed")
DATE = datetime.date(2026, 3, 1)
Case = tuple[list[str], Worked]  # With the note's right codes.


def worked_cases(coder: Coder, notes: Sequence[LabelledNote]) -> Iterator[Case]:
    labels = coder.knowledge.labels
    for note in notes:
        if right := [form for code in note.codes for form in labels.valid_forms(code, DATE)[:1]]:
            yield right, coder.work(note.text, Encounter(note.setting, date=DATE))


def findings_on(coder: Coder, codes: list[str], worked: Worked) -> list[Finding]:
    diagnoses = [code for code in codes if coder.knowledge.kind_of(code) == "diagnosis"]
    procedures = [code for code in codes if code not in diagnoses]
    encounter = Encounter(worked.sheet.encounter.setting, date=DATE)
    return check_claim(coder, WrittenClaim(diagnoses, procedures, encounter), worked).findings


def vaguer(coder: Coder, code: str) -> str | None:
    """The most used code of its category that says "unspecified", where this one does not."""
    labels = coder.knowledge.labels
    if "unspecified" in labels.title(code).lower():
        return None
    kin = [labels.codes[k] for k in labels.billable_under(category_label(coder.knowledge, code))]
    vague = [
        c for c in kin if "unspecified" in labels.title(c).lower() and labels.is_valid(c, DATE)
    ]
    twins = [c for c in vague if c in labels.twins(code) and c[7:] == code[7:]]
    return max(twins or vague, key=lambda c: labels.counts[labels.index[c]], default=None)


def corrupted(
    coder: Coder, right: list[str], pool: list[str], rng: random.Random
) -> tuple[list[str], set[tuple[str, str]]]:
    """One fault of each kind, where the list allows it."""
    knowledge, codes, faults = coder.knowledge, list(right), set()

    def category(code: str) -> int:
        return int(knowledge.facts.category[knowledge.labels.index[code]])

    taken = set(map(category, right))
    if len(codes) > 1:
        faults.add(("missed", codes.pop(rng.randrange(len(codes)))))
    if blunt := [(c, v) for c in codes if (v := vaguer(coder, c)) and v not in right]:
        sharp, vague = rng.choice(blunt)
        codes[codes.index(sharp)] = vague
        faults.add(("more_specific", vague))
    # Another note's code. Not one that the model set aside here, which would flatter it.
    codes.append(rng.choice([code for code in pool if category(code) not in taken]))
    return codes, faults | {("unsupported", codes[-1])}


def measure(coder: Coder, cases: Sequence[Case]) -> None:
    rng, pool = random.Random(0), [code for right, _ in cases for code in right]
    planted, raised, caught, on_right = (Counter[str]() for _ in range(4))
    with_errors = 0
    for right, worked in cases:
        findings = findings_on(coder, right, worked)
        on_right.update(finding.kind for finding in findings)
        # The labels are in no order, so none of them is the principal diagnosis.
        with_errors += any(f.severity == "error" and "principal" not in f.kind for f in findings)
        codes, faults = corrupted(coder, right, pool, rng)
        found = {(f.kind, code) for f in findings_on(coder, codes, worked) for code in f.codes}
        planted.update(kind for kind, _ in faults)
        raised.update(kind for kind, _ in found)
        caught.update(kind for kind, _ in faults & found)
    print(f"{len(cases)} notes, {len(pool)} codes. {with_errors} right lists have an error.\n")
    print("| Kind | Planted | Precision | Recall | On a right list, a note |\n" + "|---" * 5 + "|")
    for kind in KINDS:
        precision, recall = (caught[kind] / max(whole[kind], 1) for whole in (raised, planted))
        shares = f"{precision:.2f} | {recall:.2f} | {on_right[kind] / len(cases):.2f}"
        print(f"| `{kind}` | {planted[kind]} | {shares} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("open_data", type=Path)
    parser.add_argument("--code-system", default="icd10cm")
    parser.add_argument("--notes", type=int, default=200)
    options = parser.parse_args()
    coder = load_coder(Bundle.open(default_bundle(options.code_system), "coding"), Backend())
    notes = registry.TRAINING_SYSTEMS[options.code_system].labelled_notes(options.open_data)
    held_out = [note for note in notes if note.part == "held_out"]
    chosen = random.Random(0).sample(held_out, min(options.notes, len(held_out)))
    measure(coder, list(worked_cases(coder, chosen)))


if __name__ == "__main__":
    main()
