"""What /codes says of one code on one day: its place, its dates and its twins."""

import datetime
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import reduce
from itertools import zip_longest
from operator import and_

from pydantic import BaseModel, Field

from notecoder.api.equivalents import Equivalents
from notecoder.coding.knowledge import Knowledge
from notecoder.coding.labels.facts import Kind
from notecoder.coding.labels.space import Group, LabelSpace


class CodeSummary(BaseModel):
    code: str
    kind: Kind
    title: str
    billable: bool
    group: Group | None = Field(description="Null for a heading, which is never assigned.")


class TwinDetail(BaseModel):
    character: int = Field(description="Its place in the code, from 1, not counting the dot.")
    value: str
    meaning: str = Field(description="The words that this value puts in a title, such as `left`.")


class Twin(BaseModel):
    code: str
    title: str
    details: list[TwinDetail] = Field(description="One for each character in which twins differ.")


class CodeDetail(CodeSummary):
    parent: str | None
    children: list[str]
    icd10cm: Equivalents | None = Field(description="For an ICD-9 code, from the GEMs.")
    icd9cm: Equivalents | None = Field(description="For an ICD-10 code, from the GEMs.")
    code_system: str
    date: datetime.date
    valid_from: datetime.date | None = Field(description="Null for a heading, and in ICD-9.")
    valid_to: datetime.date | None = Field(description="Null until a code set ends it.")
    poa_exempt: bool = Field(description="A hospital reports no POA indicator for it.")
    twins: list[Twin] = Field(
        description="The codes that differ from it only in a detail, such as the side or the"
        " encounter, with itself among them. Empty if there are none."
    )


def summary_of(knowledge: Knowledge, label: int, date: datetime.date) -> CodeSummary:
    labels = knowledge.labels
    billable = labels.is_valid(labels.codes[label], date)
    return CodeSummary(
        code=labels.codes[label],
        kind=knowledge.facts.kind(label),
        title=labels.titles[label],
        billable=billable,
        group=labels.group(label) if billable else None,
    )


def detail_of(
    knowledge: Knowledge, label: int, date: datetime.date, mapped: dict[str, Equivalents]
) -> CodeDetail:
    labels, summary = knowledge.labels, summary_of(knowledge, label, date)
    first, last = lifetime_of(labels, summary.code) if summary.billable else (None, None)
    children = [child for child in labels.children[label] if is_in_use(labels, child, date)]
    return CodeDetail(
        **summary.model_dump(),
        parent=next((labels.codes[parent] for parent in labels.parents[label]), None),
        children=[labels.codes[child] for child in children],
        icd10cm=mapped.get("icd10cm"),
        icd9cm=mapped.get("icd9cm"),
        code_system=knowledge.system.name,
        date=date,
        valid_from=first,
        valid_to=last,
        poa_exempt=bool(knowledge.edits.listed("poa_exempt")[label]),
        twins=twins_of(labels, summary.code, date) if summary.billable else [],
    )


def is_in_use(labels: LabelSpace, label: int, date: datetime.date) -> bool:
    """Valid on that day, or the heading of a code that is."""
    if not labels.period or labels.is_valid(labels.codes[label], date):
        return True
    return any(is_in_use(labels, child, date) for child in labels.children[label])


def lifetime_of(labels: LabelSpace, code: str) -> tuple[datetime.date | None, datetime.date | None]:
    if not labels.period:
        return None, None
    first, last = labels.lifetimes.get(code, ("", ""))
    day = datetime.date.fromisoformat
    return day(first or labels.period[0]), day(last) if last else None


def twins_of(labels: LabelSpace, code: str, date: datetime.date) -> list[Twin]:
    codes = sorted(twin for twin in labels.twins(code) if labels.is_valid(twin, date))
    if len(codes) < 2:
        return []
    twins = [Twin(code=twin, title=labels.title(twin), details=[]) for twin in codes]
    shared = _shared_words(twins)
    columns = zip_longest(*(twin.replace(".", "") for twin in codes), fillvalue="")
    for character, values in enumerate(columns, 1):
        having = defaultdict(list)
        for twin, value in zip(twins, values, strict=True):
            having[value].append(twin)
        for value, alike in having.items() if len(having) > 1 else ():
            meaning = _in_order(_shared_words(alike) - shared, alike[0].title)
            for twin in alike:
                twin.details.append(TwinDetail(character=character, value=value, meaning=meaning))
    return twins


def _words(title: str) -> list[str]:
    return title.lower().replace(",", " ").split()


def _shared_words(twins: Sequence[Twin]) -> Counter[str]:
    return reduce(and_, (Counter(_words(twin.title)) for twin in twins))


def _in_order(wanted: Counter[str], title: str) -> str:
    """Of a word that the title has twice, the later, since details follow the disease."""
    kept = []
    for word in reversed(_words(title)):
        if wanted[word] > 0:
            wanted[word] -= 1
            kept.append(word)
    return " ".join(reversed(kept))
