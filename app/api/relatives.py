"""What a code could be swapped for: its details as choices, and the rest of its category."""

import datetime
import re
from collections import defaultdict
from collections.abc import Iterator

import numpy as np
from pydantic import BaseModel, Field

from notecoder.api.code_details import CodeSummary, Twin, summary_of, twins_of
from notecoder.coding.knowledge import Knowledge
from notecoder.coding.labels.space import LabelSpace

# The first that the twins' titles bear out names the choice.
_DIAGNOSIS_DETAILS = {
    "Encounter": r"\b(?:initial|subsequent) encounter",
    "Side": r"\b(?:left|right)\b",
    "Trimester": r"\b(?:first|second|third)\b",
    "Intent": r"\bassault\b",
    "Fetus": r"\bfetus\b",
    "Stage": r"\b(?:stage|mild|severe)\b",
}
_PROCEDURE_DETAILS = {4: "Body part", 5: "Approach", 6: "Device", 7: "Qualifier"}
_SIDES = frozenset({"left", "right", "bilateral"})
_STAGED = re.compile(r", stage \w", re.IGNORECASE)
_FEWEST_STAGES, _MOST_STAGES = 3, 12


class Option(BaseModel):
    meaning: str = Field(examples=["left"])
    code: str = Field(description="With this value, and as far as it can be with the other ones.")


class Choice(BaseModel):
    name: str = Field(examples=["Side"])
    options: list[Option] = Field(description="One of them has the code itself.")


class Relatives(BaseModel):
    choices: list[Choice]
    results: list[CodeSummary] = Field(
        description="Its category's codes, and itself. Of twins, only the one most like it."
    )
    code_system: str
    date: datetime.date


def relatives_of(knowledge: Knowledge, code: str, date: datetime.date) -> Relatives:
    labels = knowledge.labels
    choices = list(_details(knowledge, code, date)) if labels.is_valid(code, date) else []
    if stages := _stages(labels, code, date):
        choices.append(Choice(name="Stage", options=stages))
    related = _one_of_each_stem(labels, code, _category(knowledge, code, date))
    return Relatives(
        choices=choices,
        results=[summary_of(knowledge, labels.index[each], date) for each in related],
        code_system=knowledge.system.name,
        date=date,
    )


def _details(knowledge: Knowledge, code: str, date: datetime.date) -> Iterator[Choice]:
    twins, names = twins_of(knowledge.labels, code, date), set[str]()
    own = next((twin.details for twin in twins if twin.code == code), [])

    def likeness(twin: Twin) -> int:
        return sum(detail in own for detail in twin.details)

    for place, character in enumerate(detail.character for detail in own):
        having = defaultdict(list)
        for twin in twins:
            having[twin.details[place].value, twin.details[place].meaning].append(twin)
        meanings = [meaning for _, meaning in having]
        name = _name(knowledge, code, character, " ".join(meanings))
        name = f"Character {character}" if not name or name in names else name
        names.add(name)
        options = [
            Option(meaning=_worded(value, meaning, meanings), code=max(alike, key=likeness).code)
            for (value, meaning), alike in having.items()
        ]
        yield Choice(name=name, options=options)


def _name(knowledge: Knowledge, code: str, character: int, meanings: str) -> str | None:
    if knowledge.kind_of(code) == "procedure":
        is_side = character == 4 and re.search(_DIAGNOSIS_DETAILS["Side"], meanings)
        return "Side" if is_side else _PROCEDURE_DETAILS.get(character)
    found = (name for name, words in _DIAGNOSIS_DETAILS.items() if re.search(words, meanings))
    return next(found, None)


def _worded(value: str, meaning: str, meanings: list[str]) -> str:
    """The character itself is added wherever the words would not tell two options apart."""
    words = re.sub(r"\bi+[abc]?\b", lambda grade: grade[0].upper(), meaning) or "none"
    return words if meanings.count(meaning) == 1 else f"{words} ({value})"


def _stages(labels: LabelSpace, code: str, date: datetime.date) -> list[Option]:
    """Stages are no twins, since each has its own wording. They share a heading, as in N18."""
    stages, label = list[str](), labels.index[code]
    while labels.parents[label]:
        label = labels.parents[label][0]
        under = _valid_under(labels, label, date, _MOST_STAGES + 1)
        if len(under) > _MOST_STAGES:
            break
        staged = sum(bool(_STAGED.search(labels.title(each))) for each in under)
        if staged >= max(_FEWEST_STAGES, len(under) / 2):
            stages = under
    meanings = {labels.title(each).rpartition(", ")[2]: each for each in stages}
    if code not in stages or len(meanings) < len(stages):
        return []
    return [Option(meaning=meaning, code=each) for meaning, each in meanings.items()]


def _valid_under(labels: LabelSpace, label: int, date: datetime.date, enough: int) -> list[str]:
    if labels.is_valid(labels.codes[label], date):
        return [labels.codes[label]]
    found: list[str] = []
    for child in labels.children[label]:
        if len(found) < enough:
            found += _valid_under(labels, child, date, enough - len(found))
    return found


def _category(knowledge: Knowledge, code: str, date: datetime.date) -> list[str]:
    """For a code such as 486 or I10 that is a category by itself, its section."""
    labels, category = knowledge.labels, knowledge.facts.category
    label = labels.index[code]
    members = np.flatnonzero(category == category[label])
    if sum(labels.billable[member] for member in members) == 1 and labels.parents[label]:
        section = labels.children[labels.parents[label][0]]
        members = np.flatnonzero(np.isin(category, category[section]))
    codes = (labels.codes[member] for member in members.tolist())
    return [each for each in codes if labels.is_valid(each, date)]


def _one_of_each_stem(labels: LabelSpace, code: str, codes: list[str]) -> list[str]:
    """So that a left, initial fracture is offered other left, initial fractures."""
    words, by_stem = _words(labels.title(code)), defaultdict(list)
    for each in codes:
        by_stem[labels.stems[labels.index[each]] if labels.stems else each].append(each)

    def distance(each: str) -> tuple[bool, int, int]:
        own = _words(labels.title(each))
        return each != code, len((words ^ own) & _SIDES), len(words ^ own)

    return sorted(min(twins, key=distance) for twins in by_stem.values())


def _words(title: str) -> set[str]:
    return set(re.findall(r"\w+", title.lower()))
