"""A drug takes its Z79 code if it is taken for the long term, and not for a spell."""

from notecoder.code_systems.icd10cm.code_sets import CodeSet
from notecoder.coding.conventions.forms import qualifiers
from notecoder.coding.conventions.mention import Mention
from notecoder.coding.conventions.rule import Step, rule
from notecoder.coding.conventions.suggestions import Suggestion
from notecoder.coding.conventions.worksheet import Worksheet
from notecoder.text.assertion import UNCERTAIN
from notecoder.text.sections import SECTION

_DRUGS = CodeSet("Z79")
_CALLED_LASTING = CodeSet("Z79.0 Z79.4 Z79.5 Z79.6 Z79.81-Z79.85 Z79.891")
# Coders pass over most of a medication list, but not these.
_ANTICOAGULANTS, _FOR_DIABETES = "Z79.01", CodeSet("Z79.4 Z79.84 Z79.85")
_NOT_TYPE_1 = CodeSet("E08 E09 E11 E13")
_TAKES = r"on|takes|taking|uses|using|continues?|continued|home|daily|nightly|weekly"
_CALLED_SO = r"on chronic|long term|maintained on|lifelong|indefinitely|steroid dependent"
_SELDOM_CODED = CodeSet("Z79.899")
_LEAST_CHANCE = 0.05
_LASTED = (
    r"(?:for|x) (?:(?:the|past|last|about|over|almost|nearly) ){0,3}(?:\w+ )?(?:years?|months)"
    r"|since (?:19|20)\d\d"
)
_NOT_YET = r"start\w*|begin|consider\w*|hold|prophyla\w+"
_STOPPED = r"discontinued?|stopped|no longer (?:on|takes|taking)|off|precluding|contraindicated"
_FOR_A_SPELL = (
    r"drip|infusion|sliding scale|burst|as needed|prn|(?:for|x) \d+ (?:days?|doses?)|once only"
)
_ONLY_A_TEST = r"level|allerg\w+|instead of|rather than"


@rule(Step.LINK)
def long_term_drug(sheet: Worksheet) -> None:
    for drug in (s for s in sheet.named(_DRUGS) if s.is_named):
        taken = [m for m in drug.mentions if not _is_passing(sheet, drug, m)]
        if not taken:
            sheet.overrule(drug, "The drug was stopped, or is given only for a spell.")
        elif not _has_rival(sheet, drug) and (
            said := [m for m in taken if _is_routine(sheet, drug, m)]
        ):
            sheet.derive(drug.code, [], said, "A drug taken for the long term is coded.")


def _has_rival(sheet: Worksheet, drug: Suggestion) -> bool:
    """The word "steroid" names an inhaled one too."""
    others = (s for s in sheet.accepted(_DRUGS) if s is not drug)
    return any(drug.mentions[0].overlaps(m) for s in others for m in s.mentions)


def _is_passing(sheet: Worksheet, drug: Suggestion, mention: Mention) -> bool:
    cues = qualifiers(sheet, f"{_STOPPED}|{_FOR_A_SPELL}", [mention], {drug.code}, 3)
    sentences, ends = sheet.sentences, (sorted((m.words[0], mention.words[0])) for _, m in cues)
    return any(
        sentences.in_one_clause(first, last) and " and" not in sentences.text(range(first, last))
        for first, last in ends
    )


def _is_routine(sheet: Worksheet, drug: Suggestion, mention: Mention) -> bool:
    if mention.is_past or mention.flags & UNCERTAIN or sheet.find(_ONLY_A_TEST, mention, reach=2):
        return False
    if drug.code in _CALLED_LASTING and sheet.find(_CALLED_SO, mention, reach=4):
        return True
    is_wanted = drug.code == _ANTICOAGULANTS or (
        drug.code in _FOR_DIABETES and sheet.accepted(_NOT_TYPE_1)
    )
    if not is_wanted or sheet.find(_NOT_YET, mention, reach=4):
        return False
    return mention.section == SECTION["medications"] or bool(sheet.find(_TAKES, mention, reach=4))


@rule(Step.LINK)
def drug_with_duration(sheet: Worksheet) -> None:
    for drug in (s for s in sheet.matched(_DRUGS) if s.is_named or s.score > _LEAST_CHANCE):
        if (
            drug.overruled
            or drug.code in _SELDOM_CODED
            or sheet.recommends(drug)
            or _has_rival(sheet, drug)
        ):
            continue
        if said := [m for m in drug.current if _has_lasted(sheet, m)]:
            sheet.derive(drug.code, [], said, "It has been taken for months or years.")


def _has_lasted(sheet: Worksheet, mention: Mention) -> bool:
    spans = sheet.search(_LASTED, mention, reach=8, any_status=True)
    is_dated = any(said.words[0] > mention.words[-1] for _, said in spans)
    return is_dated and not sheet.find(rf"{_NOT_YET}|will|was|took|completed", mention, reach=4)
