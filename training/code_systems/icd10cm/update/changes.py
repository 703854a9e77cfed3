"""How a release differs from a bundle. A listing that can't be whole and newer is refused."""

import datetime
from collections.abc import Iterator
from dataclasses import dataclass, field

from notecoder.code_systems.icd10cm.notation import category, kind_of
from notecoder.coding.labels.space import LabelSpace
from notecoder.errors import UserError
from notecoder.training.code_systems.icd10cm.update.dates import changes_by_day, last_change
from notecoder.training.code_systems.icd10cm.update.listings import Listing
from notecoder.training.code_systems.icd10cm.update.release import Release

# The share of its codes that a release may drop without splitting them, and a floor for that.
_MOST_DROPPED = {"diagnosis": 0.004, "procedure": 0.05}
_FEW = 3


@dataclass
class Changes:
    day: datetime.date
    added: list[str] = field(default_factory=list)
    retired: list[str] = field(default_factory=list)
    restored: list[str] = field(default_factory=list)
    titles: dict[str, str] = field(default_factory=dict)  # Revised ones.


def find_changes(
    release: Release, labels: LabelSpace, day: datetime.date, *, is_stated: bool, confirmed: int
) -> Changes:
    """`is_stated`: the user gave the day. `confirmed`: how many codes they expect to retire."""
    changes, doubts = Changes(day), list[str]()
    for kind, listing in release.listings.items():
        ever = {
            c for c in map(labels.codes.__getitem__, labels.billable_labels) if kind_of(c) == kind
        }
        valid, listed = {code for code in ever if labels.is_valid(code, day)}, listing.billable
        changes.added += sorted(listed - ever)
        changes.retired += sorted(valid - listed)
        changes.restored += sorted(listed & ever - valid)
        changes.titles |= _revised(listing, labels)
        doubts += (f"{listing.name} {doubt}" for doubt in _doubts(listing, labels, valid))
        if listed != valid and day == last_change(labels, kind) and not is_stated and not doubts:
            raise UserError(
                f"{listing.name} differs in {len(listed ^ valid):,} codes from the code set that"
                f" the bundle has for {day}. If it is an April update or a correction, give its"
                " first day with --effective."
            )
    if doubts and (confirmed != len(changes.retired) or not confirmed):
        remedy = f" If it is right, add --confirm-retired {len(changes.retired)}."
        raise UserError(f"{doubts[0]} Nothing was written.{remedy * bool(changes.retired)}")
    return changes


def _revised(listing: Listing, labels: LabelSpace) -> dict[str, str]:
    return {
        code: entry.title
        for code, entry in listing.codes.items()
        if code in labels.index and entry.title.split() != labels.title(code).split()
    }


def _doubts(listing: Listing, labels: LabelSpace, valid: set[str]) -> Iterator[str]:
    listed = listing.billable
    starts = {code[:end] for code in listed for end in range(2, len(code) + 1)}
    is_diagnosis = listing.kind == "diagnosis"
    # A code that was split lives on as the start of its successors.
    dropped = {
        code
        for code in valid - listed
        if not is_diagnosis or (code[:7].rstrip("X.") if code[6:7] == "X" else code) not in starts
    }
    lacks = f"it lacks {len(valid - listed):,} of the bundle's {len(valid):,} valid codes"
    group = (lambda code: code[:2]) if not is_diagnosis else category
    lost = sorted({group(code) for code in dropped} - starts)
    is_most = 2 * len(dropped) > len(valid)

    by_day = changes_by_day(labels, listing.kind)
    latest = by_day.get(day := last_change(labels, listing.kind), set())
    undone = latest & (dropped | listed - valid)
    if 2 * len(undone) > len(latest) and not is_most:
        yield (
            f"is older than the bundle, or cut short: it undoes {len(undone):,} of the"
            f" {len(latest):,} changes of {day}, such as {min(undone)}."
        )
    end = max(listed, key=_place, default="")
    if any(_place(code) > _place(end) for code in dropped):
        yield f"is cut short or partial: it ends at {end or 'its start'}, and {lacks}."
    if lost:
        yield f"is partial: {lacks}, with all of those that start with {', '.join(lost[:3])}."
    if len(dropped) > max(_MOST_DROPPED[listing.kind] * len(valid), _FEW):
        yield f"is partial: {lacks}, such as {min(dropped)}. No year retires so many."


def _place(code: str) -> tuple[bool, str]:
    """The chapter of U codes is printed last."""
    return code.startswith("U"), code
