"""What did the harm: drugs rightly or wrongly taken, medical care, and other external causes."""

from collections.abc import Iterator

from app.codes.icd9 import EXTERNAL_CAUSES, POISONINGS, CodeSet, kind_of
from app.codes.tables import DrugRow
from app.coding.sheet import Mention, Sheet, Suggestion

_POISONING_CAUSES = CodeSet("E850-E869 E930-E952 E962 E980-E982")
_DRUG_POISONINGS = CodeSet("960-979")
_COMPLICATIONS_OF_CARE = CodeSet("997.0-997.5 997.9")
_WRONGLY_TAKEN = (
    r"overdos\w+|poison\w+|ingest\w+|swallowed|too (?:much|many)|by mistake|mistakenly|accidentally"
    r"|extra (?:doses?|pills|tablets)|double\w* (?:\w+ )?doses?|wrong (?:drug|dose|medication)|suicide attempt"
    r"|took (?:\w+ )?(?:\d\d+|a bottle|a handful)(?! mg)"
)
_INTENTS = (
    ("undetermined", r"undetermined|(?:unclear|unknown) intent|intent (?:is )?(?:unclear|unknown)"),
    ("assault", r"assault\w*|homicid\w+|poisoned by (?:his|her)"),
    (
        "suicide",
        r"suicid\w+|intentional\w*|deliberate\w*|self harm|(?:kill|harm) (?:him|her)self|end (?:his|her) life",
    ),
)
_BLAMED = (
    r"(?:due to|secondary to|caused by|induced by|attributed to|related to|reaction to|effects? of|from"
    r"|after (?:starting|taking|receiving))"
)
_BLAMED_BY_NAME = "induced|related|associated|toxicity"
_LINKED_TO_CARE = r"post ?op\w*|postprocedur\w+|postsurg\w+|complicat\w+|due to|secondary to|caused by|iatrogenic|intraoperative\w*|inadvertent\w*|result\w*"
_BLAME_REACH = 4


def _drugs(sheet: Sheet, positions: range) -> Iterator[tuple[DrugRow, Mention]]:
    for position in positions:
        word = sheet.note.words[position]
        if row := sheet.tables.drugs.get(word) or sheet.tables.drugs.get(word.removesuffix("s")):
            yield DrugRow(*row), Mention((position,))


def poisoning(sheet: Sheet) -> None:
    """The substance, then its effects, then the intent. Never an adverse-effect code as well."""
    if (event := sheet.find(_WRONGLY_TAKEN)) is None:
        for toxic in sheet.accepted(_DRUG_POISONINGS):
            if sheet.find("toxicity|as prescribed|as directed", toxic):
                sheet.overrule(toxic, "A drug rightly taken is an adverse effect, not a poisoning.")
        return
    found = sheet.listed(POISONINGS)
    if not found or found[0].score < 0.1:
        return
    intent = next((name for name, words in _INTENTS if sheet.find(words)), "accident")
    sentence = range(*sheet.note.sentence_span(event.words[0]))
    named = [
        pair
        for s in sheet.accepted(POISONINGS)
        for pair in _drugs(sheet, range(s.mentions[0].words[0], s.mentions[0].words[-1] + 1))
    ]
    specific = [
        (row, m) for row, m in [*_drugs(sheet, sentence), *named] if row.poisoning != "977.9"
    ]
    score, right = max(found[0].score, 0.6), set()
    for row, mention in specific or named:
        if mention.words[0] - event.words[-1] > 12 or sheet.note.flags[mention.words[0]]:
            continue
        sheet.add(row.poisoning, score, [mention, event], "A drug wrongly taken is a poisoning.")
        sheet.add(
            getattr(row, intent),
            score,
            [mention, event],
            "A poisoning takes a code for its intent.",
        )
        right |= {row.poisoning, getattr(row, intent)}
    for other in sheet.accepted(_POISONING_CAUSES) + sheet.accepted({"977.9"}):
        if right and other.code not in right:
            sheet.overrule(other, "The substance and the intent give another code.")


def adverse_effect(sheet: Sheet) -> None:
    """A recommended condition that the note blames on a drug takes that drug's E code."""
    if sheet.accepted(POISONINGS):
        return
    for effect in sheet.accepted():
        if kind_of(effect.code) == "procedure" or effect.code[0] in "VE":
            continue
        for row, mention in _blamed_drugs(sheet, effect):
            rule = "The effect of a drug rightly taken needs the drug's E code."
            sheet.add(row.therapeutic, effect.score * 0.9, [mention], rule)


def _blamed_drugs(sheet: Sheet, effect: Suggestion) -> Iterator[tuple[DrugRow, Mention]]:
    for _, cue in sheet.find_all(_BLAMED, effect):
        _, end = sheet.note.sentence_span(cue.words[0])
        after = cue.words[-1] + 1
        reach = range(after, min(after + _BLAME_REACH, end))
        for row, mention in _drugs(sheet, reach):
            if sheet.note.clause[mention.words[0]] == sheet.note.clause[cue.words[0]]:
                yield row, Mention((*cue.words, *mention.words))
                break
    for _, cue in sheet.find_all(_BLAMED_BY_NAME, effect):
        start, _ = sheet.note.sentence_span(cue.words[0])
        for row, mention in _drugs(sheet, range(max(cue.words[0] - 2, start), cue.words[0])):
            yield row, Mention((*mention.words, *cue.words))


def complication_needs_a_link(sheet: Sheet) -> None:
    for complication in sheet.accepted(_COMPLICATIONS_OF_CARE):
        if not sheet.find(_LINKED_TO_CARE, complication):
            sheet.overrule(complication, "The note does not tie this problem to the care.")


def external_cause_never_alone(sheet: Sheet) -> None:
    accepted = sheet.accepted()
    if all(suggestion.code in EXTERNAL_CAUSES for suggestion in accepted):
        for cause in accepted:
            sheet.overrule(cause, "An external cause is never coded alone.")
