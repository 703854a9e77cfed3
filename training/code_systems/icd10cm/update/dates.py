"""The day on which a release takes effect."""

import datetime
from collections import defaultdict

from notecoder.code_systems.icd10cm.notation import kind_of
from notecoder.coding.labels.facts import Kind
from notecoder.coding.labels.space import LabelSpace
from notecoder.errors import UserError
from notecoder.training.code_systems.icd10cm.update.release import Release

_OCTOBER = 10


def fiscal_year(day: datetime.date) -> int:
    return day.year + (day.month >= _OCTOBER)


def first_day(year: int) -> datetime.date:
    return datetime.date(year - 1, _OCTOBER, 1)


def changes_by_day(labels: LabelSpace, kind: Kind) -> dict[datetime.date, set[str]]:
    """The codes that are first valid, or first invalid, on each day."""
    changes = defaultdict(set)
    for code, (first, last) in labels.lifetimes.items():
        if kind_of(code) == kind:
            if first:
                changes[datetime.date.fromisoformat(first)].add(code)
            if last:
                changes[datetime.date.fromisoformat(last) + datetime.timedelta(days=1)].add(code)
    return changes


def last_change(labels: LabelSpace, kind: Kind) -> datetime.date:
    return max(changes_by_day(labels, kind), default=datetime.date.fromisoformat(labels.period[0]))


def effective_date(
    release: Release, labels: LabelSpace, given: datetime.date | None
) -> datetime.date:
    by_year = {year: name for name, year in release.years.items()}
    if len(by_year) > 1:
        old, new = min(by_year), max(by_year)
        raise UserError(
            f"{by_year[old]} is of FY{old} and {by_year[new]} of FY{new}. Give one year's files."
        )
    year, name = next(iter(by_year.items()), (0, ""))
    if given and year and fiscal_year(given) != year:
        raise UserError(f"{name} is of FY{year}, but --effective {given} is in another year.")
    if not release.listings:
        known = last_change(labels, "diagnosis")
        if year > int(labels.period[1][:4]):
            raise UserError(
                f"{name} is of FY{year}, whose codes the bundle lacks."
                " Add that year's order file or tabular list."
            )
        if 0 < year < fiscal_year(known):
            raise UserError(f"{name} is of FY{year}, older than the bundle's codes of {known}.")
        return known
    if not given and not year:
        raise UserError(
            "These files don't state their year. Give the first day of their codes, such as"
            f" --effective {first_day(int(labels.period[1][:4]) + 1)}."
        )
    day = given or first_day(year)
    for kind, listing in release.listings.items():
        if day < (known := last_change(labels, kind)):
            raise UserError(
                f"{listing.name} would take effect on {day}, but the bundle already has the newer"
                f" code set of {known}. If it is a later update, give its day with --effective."
            )
    return day
