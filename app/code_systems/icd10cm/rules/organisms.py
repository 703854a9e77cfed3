"""The organism behind an infection, and what it resists."""

from typing import NamedTuple

from notecoder.code_systems.icd10cm.code_sets import CodeSet, code_set
from notecoder.code_systems.icd10cm.rules.tables import read_table
from notecoder.coding.conventions.mention import Mention
from notecoder.coding.conventions.rule import Step, rule
from notecoder.coding.conventions.suggestions import Suggestion
from notecoder.coding.conventions.worksheet import Worksheet


class Organism(NamedTuple):
    as_cause: str
    sepsis: str
    pneumonia: str


_TABLE = read_table("organisms")
_ORGANISMS = {words: Organism(*codes) for words, codes in _TABLE["organisms"].items()}
_ANY_ORGANISM = "|".join(f"(?P<o{n}>{words})" for n, words in enumerate(_ORGANISMS))
_NOT_INFECTING = r"coloni[sz]\w+|carrier|screen\w*|nares|contamina\w+|cover\w*|empiric\w*"
TAKES_ORGANISM = CodeSet(
    "G06 H60 H66 I33.0 J01 J85 J86 K61 K65 L01-L08 M00.0 M00.2 M00.8 M46.2 M72.6 M86 N10-N12"
    " N13.6 N15.1 N30 N34 N39.0 N41 N45 N61 N70-N76 O23 O86 R78.81 T80.21 T81.4 T82.6 T82.7 T83.5"
    " T83.6 T84.5-T84.7 T85.7"
)
_BACTERIA, _SITELESS = CodeSet("B95 B96"), CodeSet("A49")
_CULTURED = CodeSet("A49 B95 B96")
_HAS_ORGANISM = CodeSet("A40 A41.0-A41.8 J13-J15")
_BACTERIAL_PNEUMONIA = CodeSet("J13 J14 J15.0-J15.6")
_URINARY, _GERMS = CodeSet("N10-N39 O23 T83.5"), CodeSet("A49 B95 B96 Z22")
_OBSTETRIC_OR_NEWBORN = CodeSet("O00-P96 Z34 Z38 Z3A")
_CARRIED = {"mrsa": "Z22.322", "mssa": "Z22.321", "group b streptococcus": "Z22.330"}
_IS_THE_CAUSE = r"the cause|causative|responsible|culprit|organism|pathogen"
_JOINTS = {"A41.0": "M00.0", "A41.1": "M00.0", "A41.2": "M00.0", "A40.3": "M00.1", "A40": "M00.2"}
_PLAIN_PNEUMONIA = CodeSet("J15.9 J18.1 J18.9")


def organisms_beside(
    sheet: Worksheet, *about: Suggestion | Mention, reach: int = 15
) -> dict[Organism, Mention]:
    rows, found = list(_ORGANISMS.values()), dict[Organism, Mention]()
    for match, mention in sheet.search(_ANY_ORGANISM, *about, reach=reach):
        if not mention.is_past and not sheet.find(_NOT_INFECTING, mention, reach=3):
            found.setdefault(rows[int(str(match.lastgroup)[1:])], mention)
    # "Gram negative rods, later E. coli" is one organism.
    named = {o: m for o, m in found.items() if o.sepsis not in ("A40.9", "A41.2", "A41.50")}
    return named or found


def is_only_covered(sheet: Worksheet, infection: Suggestion) -> bool:
    """Its sentences name an organism, but only as one that is screened for or treated in case."""
    return bool(sheet.find(_NOT_INFECTING, infection)) and not organisms_beside(sheet, infection)


@rule(Step.SHARPEN)
def arthritis_by_organism(sheet: Worksheet) -> None:
    for arthritis in sheet.accepted({"M00.9"}):
        for organism in list(organisms_beside(sheet, arthritis))[:1]:
            kind = next((c for s, c in _JOINTS.items() if organism.sepsis.startswith(s)), "M00.8")
            for joint in sheet.matched(code_set("M00.0-M00.8"))[:1]:
                why = "Septic arthritis is coded by its organism and its joint."
                sheet.replace([arthritis, joint], kind + joint.code[5:], why)


@rule(Step.SHARPEN)
def infection_of_organism(sheet: Worksheet) -> None:
    """In "enterococcal bacteremia", the organism's phrase has taken in the infection's name."""
    if sheet.accepted(TAKES_ORGANISM) or sheet.accepted(_HAS_ORGANISM):
        return
    why = "An organism needs its infection."
    for germ in sheet.accepted(_BACTERIA)[:1]:
        if said := sheet.find("bacteremia", germ, reach=2):
            sheet.derive("R78.81", [germ], [said], why)
        if any(s.code not in _BACTERIA and s.shares_sentence(germ) for s in sheet.accepted()):
            continue
        for site in [s for s in sheet.named_with(germ, TAKES_ORGANISM) if s.current][:1]:
            sheet.derive(site.code, [germ], site.mentions, why)


@rule(Step.SHARPEN)
def pneumonia_by_organism(sheet: Worksheet) -> None:
    for lobar in sheet.accepted({"J18.1"}):
        if not sheet.find("lobar", lobar):
            sheet.replace([lobar], "J18.9", "Naming a lobe does not make a pneumonia lobar.")
    for pneumonia in sheet.accepted(_BACTERIAL_PNEUMONIA):
        if is_only_covered(sheet, pneumonia):
            sheet.replace(
                [pneumonia], "J18.9", "An organism that is only covered is not the cause."
            )
    for pneumonia in sheet.accepted(_PLAIN_PNEUMONIA):
        after = sheet.neighbours(pneumonia.mentions[0], 0, 2)
        blaming = [sentence for sentence in after if sheet.find(_IS_THE_CAUSE, sentence)]
        for words, organism in _ORGANISMS.items():
            named = sheet.find(f"(?:{words}) pneumonia", pneumonia)
            named = named or sheet.find(words, *blaming)
            if named or sheet.find_cause(words, pneumonia):
                why = "Pneumonia is coded by its organism."
                sheet.replace([pneumonia], organism.pneumonia, why)
                break


@rule(Step.LINK)
def infecting_organism(sheet: Worksheet) -> None:
    infections = sheet.accepted(TAKES_ORGANISM)
    grown = [m for s in sheet.named(_CULTURED) for m in s.current if sheet.find("grew|growing", m)]
    for infection in infections:
        why = f"{infection.code} takes a second code for its organism."
        found = organisms_beside(sheet, *(infection.current or infection.mentions))
        own = [m for m in grown if not _is_from_elsewhere(sheet, m, infection)]
        for organism, said in (found or organisms_beside(sheet, *own, reach=1)).items():
            sheet.derive(organism.as_cause, [infection], [said], why)
    for germ in sheet.accepted(_BACTERIA) if len(infections) == 1 else []:
        is_apart = not germ.shares_sentence(infections[0])
        if is_apart and all(_is_from_elsewhere(sheet, m, infections[0]) for m in germ.mentions):
            sheet.overrule(germ, "It grew from another site than the infection's.")
    if infections and sheet.accepted(_BACTERIA):
        for siteless in sheet.accepted(_SITELESS):
            sheet.put_aside(siteless, "combined")


def _is_from_elsewhere(sheet: Worksheet, germ: Mention, infection: Suggestion) -> bool:
    specimens = "wound|sputum|stool" if infection.code in _URINARY else "urine"
    return bool(sheet.find(specimens, germ, reach=6)) and not sheet.find("blood", germ, reach=8)


@rule(Step.SHARPEN)
def carrier_of_organism(sheet: Worksheet) -> None:
    why = "An organism that only colonizes takes a carrier's code."
    for words, code in _CARRIED.items():
        carried = (
            rf"(?:{words}) (?:nasal )?(?:carrier|carriage|coloni[sz]\w+)"
            rf"|(?:carrier of|coloni[sz]\w+ (?:with|by)) (?:{words})"
        )
        said = sheet.find(carried, *sheet.matched(_GERMS))
        if said and not said.is_past and not sheet.accepted(_OBSTETRIC_OR_NEWBORN):
            sheet.derive(code, [], [said], why)
            for germ in sheet.accepted(_CULTURED):
                if all(map(said.overlaps, germ.mentions)):
                    sheet.overrule(germ, why)


@rule(Step.ACCOMPANY)
def resistant_organism(sheet: Worksheet) -> None:
    """MRSA's own codes say what it resists."""
    infections = sheet.accepted(_BACTERIA) + sheet.accepted(_HAS_ORGANISM)
    for words, code in _TABLE["resistance"].items() if infections else []:
        said = sheet.find(words, *infections)
        if said and not said.is_past:
            sheet.derive(code, infections[:1], [said], "An infection's resistance is coded too.")


@rule(Step.PRUNE)
def organism_said_already(sheet: Worksheet) -> None:
    if sheet.accepted(TAKES_ORGANISM):
        return
    for infection in sheet.accepted(_HAS_ORGANISM):
        rows = [o for o in _ORGANISMS.values() if infection.code in (o.sepsis, o.pneumonia)]
        for germ in sheet.accepted({o.as_cause for o in rows}) + sheet.accepted(_SITELESS):
            sheet.put_aside(germ, "combined")
