"""The variant of a condition that its stated acuity, severity, stage or complication selects."""

import datetime
from collections.abc import Iterable
from itertools import takewhile

from notecoder.code_systems.icd10cm.code_sets import CodeSet
from notecoder.code_systems.icd10cm.qualifiers import (
    SCALE_OF,
    is_known,
    variant,
    variants,
    wording,
)
from notecoder.code_systems.icd10cm.rules.tables import read_table
from notecoder.coding.conventions.mention import Mention
from notecoder.coding.conventions.nearby import said_nearby
from notecoder.coding.conventions.rule import Step, rule
from notecoder.coding.conventions.sides import sides_stated
from notecoder.coding.conventions.suggestions import OUTRIGHT_EXACTNESS, Suggestion
from notecoder.coding.conventions.worksheet import Worksheet
from notecoder.text.assertion import NEGATED

# The chapters' own rules settle the rest.
_QUALIFIED = CodeSet(
    "A00-B99 D50-D89 E00-E07 E15-E65 E67-E88 F20-F31 F34-F99 G00-H95 I26-I47 I51-I68 I71-J06 "
    "J12-J43 J47-J95 J98-L88 L90-L96 L98-N17 N20-N99 R05 R63.3"
)
# Their titles hold more than their qualifiers show, so a move away would lose it.
_MISALIGNED = CodeSet("K35.2 K35.32 K35.33 K80.3 N40.2 N40.3")
_TABLE = read_table("variants")
_IMPLIED = [(CodeSet(codes), what, CodeSet(signs)) for codes, what, signs in _TABLE["implied"]]
_BY_WORDING = [(CodeSet(codes), words, code) for codes, words, code in _TABLE["by_wording"]]
_PRIMARY_BY_DEFAULT = {"M16.9": "M16.10", "M17.9": "M17.10", "M18.9": "M18.10"}
# For one ear, and for both.
_HEARING_LOSS = {
    "H90.2": ("H90.11", "H90.0"),
    "H90.5": ("H90.41", "H90.3"),
    "H90.8": ("H90.71", "H90.6"),
}
# Rules name the codes of this day, and a later step takes them back to an earlier one.
_RULES_DAY = datetime.date(2026, 4, 1)
_LEAST_CHANCE = 0.1
# In words.
_ADJECTIVE_REACH, _COMPLICATION_REACH = 3, 7
_JOINS = frozenset({"and", "with", "of", "to", "from", "or", "in", "for"})
# Each is stated in words that state a plainer value too.
_INCLUSIVE = frozenset({"acute_on_chronic", "c4_c5", "c5_c6", "c6_c7"})
_WHY = "The note states the detail that selects this code."


@rule(Step.SHARPEN)
def added_qualifiers(sheet: Worksheet) -> None:
    """To add a stated detail is safer than to overturn the ranker's, so it is measured apart."""
    for condition in sheet.accepted(_QUALIFIED):
        family = variants(sheet.labels, condition.code)
        is_alone = sheet.accepted(family) == [condition]
        if len(family) > 1 and is_alone and condition.code not in _MISALIGNED:
            wanted = _wanted(sheet, condition, [condition], set[str]().union(*family.values()))
            code = variant_with(sheet, condition.code, wanted)
            if family[code] > family[condition.code]:
                sheet.replace([condition], code, _WHY)


@rule(Step.SHARPEN)
def stated_qualifiers(sheet: Worksheet) -> None:
    seen: set[Suggestion] = set()
    for leader in sheet.matched(_QUALIFIED):
        if leader.score < _LEAST_CHANCE:
            break
        if leader in seen or leader.overruled or leader.code in _MISALIGNED:
            continue
        family = variants(sheet.labels, leader.code)
        # The ranker may have spread one mention's chance over several variants.
        forms = [
            form
            for form in sheet.matched(family)
            if form not in seen and any(map(form.mentions[0].overlaps, leader.mentions))
        ]
        seen.update(forms)
        if len(family) > 1 and sum(form.score for form in forms) >= sheet.threshold:
            wanted = _wanted(sheet, leader, forms, set[str]().union(*family.values()))
            code = variant_with(sheet, leader.code, wanted)
            held = [form.code for form in forms if sheet.recommends(form)]
            only_adds = len(held) == 1 and family[code] > family[held[0]]
            if held != [code] and not (only_adds and sheet.accepted(family) == [leader]):
                sheet.replace(forms, code, _WHY)


def variant_with(sheet: Worksheet, code: str, wanted: Iterable[str]) -> str:
    """The variant with the most of these qualifiers and no other, or else the code itself."""
    labels, allowed = sheet.labels, set(wanted)
    day = max(sheet.encounter.date, _RULES_DAY)
    fitting = {
        other: qualifiers
        for other, qualifiers in variants(labels, code).items()
        if qualifiers <= allowed and (other == code or labels.is_valid(other, day))
    }

    def fit(other: str) -> tuple[object, ...]:
        worth = sum(1 if qualifier in SCALE_OF else 3 for qualifier in fitting[other])
        is_alike = ("ther " in labels.title(other)) == ("ther " in labels.title(code))
        same_start = sum(takewhile(bool, map(str.__eq__, code, other)))
        return worth, other == code, is_alike, same_start, other

    best = max(fitting, key=fit, default=code)
    lost = (variant(labels, code).qualifiers & allowed) - variant(labels, best).qualifiers
    return best if all(qualifier in SCALE_OF for qualifier in lost) else code


def _wanted(
    sheet: Worksheet, condition: Suggestion, forms: list[Suggestion], possible: set[str]
) -> set[str]:
    mentions = condition.current or condition.mentions
    held = set(variant(sheet.labels, condition.code).qualifiers)
    # A likely variant's phrase may reach further, as in "acute maxillary and frontal sinusitis".
    places = {*mentions, *(form.mentions[0] for form in forms if sheet.recommends(form))}
    stated = {q for q in possible if any(_states(sheet, m, q) for m in places)}
    # A whole phrase vouches for its code, as "Hinchey II" does for an abscess.
    is_vouched_for = any(m.exactness > OUTRIGHT_EXACTNESS for m in mentions)
    wanted = {
        q
        for q in held
        if q in stated
        or not is_known(q)
        or SCALE_OF.get(q) == "level"
        or (
            not _denies(sheet, mentions, q)
            and (is_vouched_for or sheet.find(wording(q), *mentions))
        )
    }
    for scale in {SCALE_OF[q] for q in stated if q in SCALE_OF}:
        values = [value for value in SCALE_OF if SCALE_OF[value] == scale]
        if held & stated & set(values) and stated.isdisjoint(_INCLUSIVE):
            continue
        said = [value for value in values if value in stated]
        # Several levels of the spine are coded to its region.
        if "lumbar" in said and sheet.find("l ?[1-4]", *mentions):
            said = ["lumbar"]
        wanted = wanted.difference(values) | {said[0]}
    return wanted | {q for q in stated if q not in SCALE_OF}


def _states(sheet: Worksheet, mention: Mention, qualifier: str) -> bool:
    is_adjective = SCALE_OF.get(qualifier, "level") != "level"
    return _describes(sheet, mention, wording(qualifier), is_adjective)


def _describes(sheet: Worksheet, mention: Mention, words: str, is_adjective: bool = False) -> bool:
    reach = _ADJECTIVE_REACH if is_adjective else _COMPLICATION_REACH
    first, last = mention.words[0], mention.words[-1]
    for _, said in sheet.search(words, mention, reach=reach):
        if said.is_past and not mention.is_past:
            continue
        if said.words[-1] < first:
            between = range(said.words[-1], first + 1)
            is_parted = is_adjective and not _JOINS.isdisjoint(_inner(sheet, between))
            if sheet.sentences.in_one_clause(between[0], between[-1]) and not is_parted:
                return True
        elif said.words[0] <= last or _follows(sheet, mention, said, is_adjective):
            return True
    return False


def _inner(sheet: Worksheet, span: range) -> list[str]:
    return sheet.sentences.text(span).split()[1:-1]


def _follows(sheet: Worksheet, mention: Mention, said: Mention, is_adjective: bool) -> bool:
    """After the name, it must not open the name of something else, as in "gout, chronic cough"."""
    after = said.words[-1] + 1
    is_in_sentence = after in sheet.sentences.around(said, 1)
    is_last = not (is_in_sentence and sheet.sentences.in_one_clause(after - 1, after))
    between = range(mention.words[-1], said.words[0] + 1)
    words = _inner(sheet, between)
    if is_adjective:
        return is_last and _JOINS.isdisjoint(words)
    return (
        sheet.sentences.in_one_clause(between[0], between[-1])
        or "with" in words
        or (is_last and len(words) < 2)
    )


def _denies(sheet: Worksheet, mentions: list[Mention], qualifier: str) -> bool:
    found = sheet.search(wording(qualifier), *mentions, reach=_COMPLICATION_REACH, any_status=True)
    # "No acute distress" says nothing of a disease beside it.
    return SCALE_OF.get(qualifier) != "acuity" and any(said.flags & NEGATED for _, said in found)


@rule(Step.SHARPEN)
def qualifiers_nearby(sheet: Worksheet) -> None:
    """In a sentence or form line of their own. They add to the code, and overturn nothing."""
    for condition in sheet.accepted(_QUALIFIED):
        family, held = variants(sheet.labels, condition.code), variant(sheet.labels, condition.code)
        scales = {SCALE_OF[q] for q in held.qualifiers if q in SCALE_OF}
        stated = {
            q
            for q in set[str]().union(*family.values()) - held.qualifiers
            if is_known(q) and SCALE_OF.get(q) not in scales
            if any(said_nearby(sheet, wording(q), condition.current, family))
        }
        if stated:
            code = variant_with(sheet, condition.code, held.qualifiers | stated)
            sheet.replace([condition], code, _WHY)


@rule(Step.SHARPEN)
def variant_by_wording(sheet: Worksheet) -> None:
    """For the variants that their titles don't line up."""
    for codes, words, code in _BY_WORDING:
        for form in sheet.accepted(codes):
            is_beside = any(_describes(sheet, m, words) for m in form.current or form.mentions)
            if is_beside or any(said_nearby(sheet, words, form.current, codes)):
                sheet.replace([form], code, _WHY)


@rule(Step.SHARPEN)
def osteoarthritis_is_primary(sheet: Worksheet) -> None:
    for plain in sheet.accepted(_PRIMARY_BY_DEFAULT):
        if sides_stated(sheet, plain.mentions):
            why = "Osteoarthritis of no stated type is primary."
            sheet.replace([plain], _PRIMARY_BY_DEFAULT[plain.code], why)


@rule(Step.SHARPEN)
def side_of_hearing_loss(sheet: Worksheet) -> None:
    """Its one-sided codes say more than a side, so they are no twins of the others."""
    for loss in sheet.accepted(_HEARING_LOSS):
        near = sheet.neighbours(loss.mentions[0], 0, 1)
        about = [m for _, m in sheet.search("sensorineural|conductive", *near)]
        if sides := sides_stated(sheet, loss.mentions) or _sides_beside(sheet, about):
            sheet.replace([loss], _HEARING_LOSS[loss.code][len(sides) - 1], _WHY)


def _sides_beside(sheet: Worksheet, kinds: list[Mention]) -> frozenset[str]:
    is_both = sheet.find("bilateral(?:ly)?|both ears", *kinds, reach=4)
    return frozenset({"left", "right"}) if is_both else sides_stated(sheet, kinds)


@rule(Step.LINK)
def implied_complication(sheet: Worksheet) -> None:
    """What a title joins by "with" is linked, unless the note gives it another cause (I.A.15)."""
    for conditions, complication, signs in _IMPLIED:
        found = [s for s in sheet.accepted(conditions) if not s.is_past]
        named = [s for s in sheet.named(signs) if s.score > _LEAST_CHANCE] if found else []
        for sign in [s for s in named if s.current][:1]:
            blamed = {word for m in sign.mentions for word in m.attributes.cause or ()}
            if any(complication in variant(sheet.labels, s.code).qualifiers for s in found):
                continue
            for condition in found:
                is_blamed = any(blamed.intersection(m.words) for m in condition.mentions)
                if (is_blamed or not blamed) and not _denies(
                    sheet, condition.mentions, complication
                ):
                    held = variant(sheet.labels, condition.code).qualifiers
                    code = variant_with(sheet, condition.code, held | {complication})
                    sheet.replace([condition], code, f"It is taken to be the cause of {sign.code}.")
                    break
