"""Diagnoses that don't belong on one claim."""

from collections.abc import Iterator
from itertools import combinations

from notecoder.claims.checks.reply import Finding, error, warning
from notecoder.claims.checks.tabular_notes import citations
from notecoder.coding.knowledge import Knowledge


def clashes(knowledge: Knowledge, diagnoses: list[str]) -> Iterator[Finding]:
    """At most one finding for a pair, whichever of the two has the note."""
    billing = knowledge.system.billing
    notes = {c: list(citations(knowledge, knowledge.tables.excludes, c)) for c in diagnoses}
    for one, other in combinations(diagnoses, 2):
        orders = (one, other), (other, one)
        found = [(a, b, note.heading) for a, b in orders for note in notes[a] if b in note.codes]
        found += [(a, b, a) for p in billing.tables.excluded for a, b in orders if p.has(a, b)]
        if found and not any(pair.holds(one, other) for pair in billing.tables.unrelated):
            yield _excluded(knowledge, *found[0])
            continue
        conflicts = billing.tables.conflicts
        if clash := next(
            ((a, b, p.why) for p in conflicts for a, b in orders if p.has(a, b)), None
        ):
            first, second, why = clash
            yield warning("conflict", [first, second], f"{first} conflicts with {second}: {why}.")


def _excluded(knowledge: Knowledge, noted: str, cited: str, heading: str) -> Finding:
    billing, title = knowledge.system.billing, knowledge.labels.title
    message = (
        f"An {billing.exclusion_note} note at {heading} parts {noted} ({title(noted)})"
        f" from {cited} ({title(cited)})."
    )
    is_firm = any(p.holds(noted, cited) for p in (*billing.tables.firm, *billing.tables.excluded))
    is_loose = any(pair.holds(noted, cited) for pair in billing.tables.loose)
    if not is_firm and (is_loose or billing.may_be_unrelated(knowledge, noted, cited)):
        advice = "Keep both only if they are separate conditions."
        return warning("excludes1", [noted, cited], f"{message} {advice}")
    return error("excludes1", [noted, cited], f"{message} Keep one of them.")
