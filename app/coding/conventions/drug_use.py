"""How a drug was taken: wrongly, rightly but with a reaction, or not at all."""

from collections.abc import Container

from notecoder.coding.conventions.drug_names import NamedDrug, named_drugs
from notecoder.coding.conventions.mention import Intent, Mention
from notecoder.coding.conventions.suggestions import Suggestion
from notecoder.coding.conventions.worksheet import Worksheet
from notecoder.text.sections import SECTION

SKIPPED = r"(?:stopped|quit) taking|ran out of|missed|skipp\w+|noncomplian\w+|nonadheren\w+"
_NOT_TAKEN = rf"{SKIPPED}|not taking"
_NOT_ITS_EFFECT = rf"{_NOT_TAKEN}|resistant|withdrawal|abuse|deficiency"
_WRONGLY_TAKEN = (
    r"overdos\w+|poison(?:ed|ing)|ingest(?:ed|ion)|by (?:mistake|accident)|in error|suicide attempt"
    r"|(?:accidentally|mistakenly|intentionally|deliberately)"
    r" (?:took|ate|drank|swallowed|given|injected)"
    r"|(?:took|given|taking) too (?:much|many)|extra (?:doses|pills|tablets)"
    r"|(?:double\w*|twice) (?:\w+ ){0,2}doses?|wrong (?:drug|dose|medication|pills?)"
    r"|(?:took|swallowed|ate) (?:\w+ )?(?:\d\d+(?! mg| units)|a bottle|a handful)"
)
_ADVICE = (SECTION["medications"], SECTION["instructions"])
_DRUG_LISTS = (SECTION["allergies"], SECTION["medications"])
_MOST_EVENTS = 2
_DRUG_REACH, _EVENT_REACH = 6, 8  # In words.


def wrong_doses(sheet: Worksheet, substances: Container[str]) -> list[Mention]:
    """The words that say so, in the sentences that match any of these codes."""
    found = sheet.search(_WRONGLY_TAKEN, *sheet.matched(substances))
    return list(
        dict.fromkeys(
            event for _, event in found if not event.is_past and event.section not in _ADVICE
        )
    )


def drugs_named_by(sheet: Worksheet, poisonings: list[Suggestion]) -> list[NamedDrug]:
    names = (sheet.sentences.around(s.mentions[0], 0) for s in poisonings)
    return [drug for words in names for drug in named_drugs(sheet, words)]


def drugs_taken_in(sheet: Worksheet, events: list[Mention]) -> list[NamedDrug]:
    taken: list[NamedDrug] = []
    for event in events[:_MOST_EVENTS]:
        near = sheet.sentences.around(event, _EVENT_REACH)
        taken += named_drugs(sheet, range(max(event.words[0] - 2, near.start), near.stop))
    return taken


def intent_of(
    sheet: Worksheet, events: list[Mention], substances: Container[str], acts: Container[str]
) -> Intent:
    """The poisoning's own intent, or else that of a suicidal act or wish in this encounter."""
    sentences = {event.sentence for event in events}
    own = [m for s in sheet.matched(substances) for m in s.current if m.sentence in sentences]
    others = [mention for s in sheet.matched(acts) for mention in s.current]
    intents = (mention.attributes.intent for mention in own + others)
    return next(filter(None, intents), "accident")


def toxicities(sheet: Worksheet, substances: Container[str]) -> list[tuple[NamedDrug, Mention]]:
    """Each drug that stands beside the word "toxicity", if no dose was wrongly taken."""
    found = sheet.search("toxicity", *sheet.matched(substances), reach=1)
    said = [mention for _, mention in found if not mention.is_past][:_MOST_EVENTS]
    if not said or wrong_doses(sheet, substances):
        return []
    return [(d, m) for m in said for d in named_drugs(sheet, sheet.sentences.around(m, 1))]


def is_called_adverse(sheet: Worksheet, drug: Suggestion) -> bool:
    is_adverse = any(mention.attributes.intent == "adverse" for mention in drug.mentions)
    return is_adverse or bool(sheet.find("toxicity", drug))


def blamed_drugs(sheet: Worksheet, effect: Suggestion) -> list[NamedDrug]:
    reactions = [m for m in effect.current if m.section not in _DRUG_LISTS]
    causes = dict.fromkeys(filter(None, (m.attributes.cause for m in reactions)))
    # Called a side effect, it needs no "due to".
    causes |= dict.fromkeys(
        sheet.sentences.around(m, _DRUG_REACH)
        for m in reactions
        if m.attributes.intent == "adverse" and not m.attributes.cause
    )
    drugs = [next(named_drugs(sheet, cause), None) for cause in causes]
    return [
        d for d in drugs if d and not sheet.find(_NOT_ITS_EFFECT, d[1], reach=4, any_status=True)
    ]


def why_no_reaction(sheet: Worksheet, drug: Suggestion) -> str | None:
    if all(mention.section in _DRUG_LISTS for mention in drug.mentions):
        return "A listed drug or allergy is not an adverse effect."
    if all(sheet.find(_NOT_TAKEN, m, reach=3, any_status=True) for m in drug.mentions):
        return "A drug that was not taken has no adverse effect."
    return None
