"""Two conditions that one code covers, and one condition that takes two."""

from operator import attrgetter

from notecoder.code_systems.icd10cm.code_sets import CodeSet, code_set
from notecoder.code_systems.icd10cm.qualifiers import variant
from notecoder.code_systems.icd10cm.rules.tables import by_codes, read_table
from notecoder.code_systems.icd10cm.rules.variants import variant_with
from notecoder.coding.conventions.rule import Step, rule
from notecoder.coding.conventions.suggestions import Suggestion
from notecoder.coding.conventions.worksheet import Worksheet
from notecoder.coding.match.candidates import PLAIN_QUALITY

_TABLE = read_table("combinations")
_COMBINATIONS = [
    (CodeSet(first), CodeSet(second), code, where == "together")
    for where in ("anywhere", "together")
    for first, second, code in _TABLE[where]
]
_IN_DISEASE = [
    (CodeSet(plain), CodeSet(cause), code) for plain, cause, code in _TABLE["in_disease"]
]
_ACUTE_AND_CHRONIC = by_codes(_TABLE["acute_and_chronic"])
_LEAST_PART = 0.1
_OF_OTHER_ORIGIN = r"(?:post|peri) ?operative|\w*dilution\w*|blood loss|drop|unrelated"
_ORIGIN_REACH = 8


@rule(Step.COMBINE)
def combination_codes(sheet: Worksheet) -> None:
    for first, second, code, needs_link in _COMBINATIONS:
        if not (ones := _parts(sheet, first)) or not (others := _parts(sheet, second)):
            continue
        one, other = ones[0], others[0]
        # The ranker has seen that the parts go uncoded, so it may recommend only one of them.
        sure = list(filter(sheet.recommends, (one, other)))
        is_linked = one.shares_sentence(other) or not needs_link
        if sure and is_linked and not _are_rivals(one, other):
            both = (variant(sheet.labels, c).qualifiers for c in (code, one.code, other.code))
            joint = variant_with(sheet, code, frozenset[str]().union(*both))
            why = f"One code covers both {one.code} and {other.code}."
            sheet.derive(
                joint,
                [max(sure, key=attrgetter("score"))],
                [one.mentions[0], other.mentions[0]],
                why,
            )
            for part in (one, other) if sheet.accepted({joint}) else ():
                if part.code != joint:
                    sheet.put_aside(part, "combined")


def _are_rivals(one: Suggestion, other: Suggestion) -> bool:
    """They may be two readings of the same words."""
    return one.mentions[0].overlaps(other.mentions[0])


def _parts(sheet: Worksheet, codes: CodeSet) -> list[Suggestion]:
    return [
        s
        for s in sheet.named(codes)
        if s.current and s.score > _LEAST_PART
        if s.mentions[0].quality > PLAIN_QUALITY or sheet.recommends(s)
    ]


@rule(Step.LINK)
def form_in_another_disease(sheet: Worksheet) -> None:
    """The index's "in" links them, unless the note gives another cause (I.A.15)."""
    for plain, diseases, code in _IN_DISEASE:
        for condition in sheet.accepted(plain):
            blamed = {word for m in condition.mentions for word in m.attributes.cause or ()}
            is_apart = blamed or sheet.find(_OF_OTHER_ORIGIN, condition, reach=_ORIGIN_REACH)
            causes = [
                cause
                for cause in sheet.accepted(diseases)
                if not is_apart or any(blamed.intersection(m.words) for m in cause.mentions)
            ]
            if causes:
                held = (variant(sheet.labels, c).qualifiers for c in (code, condition.code))
                form = variant_with(sheet, code, frozenset[str]().union(*held))
                sheet.replace([condition], form, f"It is linked to {causes[0].code}.")


@rule(Step.LINK)
def acute_and_chronic(sheet: Worksheet) -> None:
    why = "Acute on chronic disease takes both codes where no one code covers it."
    for forms, codes in _ACUTE_AND_CHRONIC:
        for form in sheet.accepted(forms)[:1]:
            if said := sheet.find("acute (?:on|and) chronic", form, reach=3):
                for kind, code in codes.items():
                    if not sheet.accepted(code_set(kind)):
                        sheet.derive(code, [form], [form.mentions[0], said], why)
