"""Two conditions that one code covers, and one condition that takes two."""

from notecoder.code_systems.icd9cm.code_sets import CodeSet, code_set
from notecoder.code_systems.icd9cm.rules.tables import by_codes, read_table
from notecoder.coding.conventions.rule import Step, rule
from notecoder.coding.conventions.suggestions import Suggestion
from notecoder.coding.conventions.worksheet import Worksheet
from notecoder.coding.match.candidates import PLAIN_QUALITY

_COMBINATIONS = [
    (CodeSet(first), CodeSet(second), code, where == "together")
    for where, rows in read_table("combinations").items()
    for first, second, code in rows
]
_LEAST_PART = 0.1
# With no joint code: the forms, and what each is when the note says no more of it.
_ACUTE_AND_CHRONIC = by_codes(
    {
        "584 585 586": ("584.9", "585.9"),
        "577.0 577.1": ("577.0", "577.1"),
        "590.0 590.1 590.80": ("590.10", "590.00"),
        "461 473": ("461.9", "473.9"),
        "601.0 601.1 601.9": ("601.0", "601.1"),
        "595.0 595.2 595.9": ("595.0", "595.2"),
        "285.1 280.0": ("285.1", "280.0"),
    }
)


@rule(Step.COMBINE)
def combination_codes(sheet: Worksheet) -> None:
    for first, second, code, needs_link in _COMBINATIONS:
        if not (ones := _parts(sheet, first)) or not (others := _parts(sheet, second)):
            continue
        one, other = ones[0], others[0]
        # The ranker has seen that the parts go uncoded, so it may recommend only one of them.
        sure = list(filter(sheet.recommends, (one, other)))
        is_linked = one.shares_sentence(other) or not needs_link
        if sure and is_linked and not one.mentions[0].overlaps(other.mentions[0]):
            why = f"One code covers both {one.code} and {other.code}."
            sheet.derive(code, sure, [one.mentions[0], other.mentions[0]], why)
    for first, second, code, _ in _COMBINATIONS:
        if code in sheet.suggestions and sheet.recommends(sheet.suggestions[code]):
            for part in _parts(sheet, first) + _parts(sheet, second):
                sheet.put_aside(part, "combined")


def _parts(sheet: Worksheet, codes: CodeSet) -> list[Suggestion]:
    named = sheet.named(codes)
    return [s for s in named if s.score > _LEAST_PART and s.mentions[0].quality > PLAIN_QUALITY]


@rule(Step.SHARPEN)
def acute_and_chronic(sheet: Worksheet) -> None:
    why = "Acute on chronic disease takes both codes where no one code covers it."
    for forms, codes in _ACUTE_AND_CHRONIC:
        for form in sheet.accepted(forms)[:1]:
            if not (said := sheet.find("acute (?:on|and) chronic", form, reach=3)):
                continue
            for code in codes:
                # The sinuses keep their fourth digit in both forms.
                code = code[:-1] + form.code[-1] if form.code[0] == "4" else code
                if not sheet.accepted(code_set(code[:-1] if code.endswith(".9") else code)):
                    sheet.derive(code, [form], [form.mentions[0], said], why)
