"""The mother's record: her conditions, the weeks and the trimester."""

from notecoder.code_systems.icd10cm.code_sets import OBSTETRIC, CodeSet, code_set
from notecoder.code_systems.icd10cm.completion import twin_with
from notecoder.code_systems.icd10cm.rules.gestation import (
    ABOUT_PREGNANCY,
    SINCE_BIRTH,
    Stage,
    stage,
    trimester,
    weeks_pregnant,
)
from notecoder.code_systems.icd10cm.rules.newborn import BABYS, MOTHERS, is_newborn
from notecoder.code_systems.icd10cm.rules.siblings import merge, only
from notecoder.code_systems.icd10cm.rules.tables import by_codes, read_table
from notecoder.coding.conventions.births import INCIDENTAL, PREGNANT_NOW, TERM_WEEKS
from notecoder.coding.conventions.mention import Mention
from notecoder.coding.conventions.rule import Step, rule
from notecoder.coding.conventions.suggestions import Suggestion
from notecoder.coding.conventions.worksheet import Worksheet

_TABLE = read_table("pregnancy")
_LEADING, _INSTEAD = by_codes(_TABLE["leading"]), by_codes(_TABLE["instead"])
_AFTER_DELIVERY = by_codes(_TABLE["after_delivery"])
EARLY_LOSS = CodeSet("O00-O08 Z33.2")
_WEEKS, _SUPERVISION = CodeSet("Z3A"), CodeSet("Z34")
_OF_AN_EARLIER_ONE = CodeSet("O09.1 O09.2 O09.A O26.2")
_BY_TRIMESTER = CodeSet("O09-O9A Z34")
_GESTATIONAL_DIABETES, _OTHER_DIABETES = (
    CodeSet("O24.4"),
    CodeSet("E08-E13 O24.0-O24.3 O24.8 O24.9"),
)
_DIABETIC_DRUGS = CodeSet("Z79.4 Z79.84 Z79.85")
# A code that says the same more exactly.
_COVERED_BY = {"O10.019": "O10-O16", "O23.40": "O23", "O34.219": "O34.21", "O21.9": "O21"}
# One condition's stem in pregnancy, and its codes in childbirth and in the puerperium.
_BY_STAGE = [
    *((f"{c}.9", f"{c}.4", f"{c}.5") for c in ("O11", "O13", "O16")),
    *(
        (f"{c}0", f"{c}4", f"{c}5")
        for c in """O12.0 O12.1 O12.2 O14.0 O14.1 O14.2 O14.9 O99.21 O99.28 O99.31 O99.32 O99.33
        O99.34 O99.35 O99.81 O99.82 O99.83 O99.84""".split()
    ),
    *(
        (f"{c}19", f"{c}2", f"{c}3")
        for c in """O10.0 O10.1 O10.2 O10.3 O10.4 O10.9 O24.0 O24.1 O24.3 O24.8 O24.9 O26.6 O26.7
        O88.0 O88.1 O88.2 O88.3 O88.8 O98.0 O98.1 O98.2 O98.3 O98.4 O98.5 O98.6 O98.7 O98.8 O98.9
        O99.0 O99.1 O99.4 O99.5 O99.6 O99.7 O9A.1 O9A.2 O9A.3 O9A.4 O9A.5""".split()
    ),
    *((f"O24.41{n}", f"O24.42{n}", f"O24.43{n}") for n in "0459"),
    ("O15.00", "O15.1", "O15.2"),
    ("O22.30", "O22.30", "O87.1"),
    ("O25.10", "O25.2", "O25.3"),
    ("O99.891", "O99.892", "O99.893"),
]
_BY_TERM = [
    *((CodeSet(f"O42.{n}"), f"O42.{n}19", f"O42.{n}2") for n in "019"),
    (CodeSet("O47"), "O47.00", "O47.1"),
]
_FAMILY_OF = {code: family for family in _BY_STAGE for code in family}
# The last character of gestational diabetes. Insulin outranks tablets, and tablets a diet.
_CONTROL = {
    r"insulin|glargine|lantus|nph|levemir": "4",
    r"metformin|glyburide|oral (?:agents?|hypoglycemics?)": "5",
    r"diet\w*|a1|a1gdm|gdma1": "0",
}
_PARITY = r"(?:g|gravida )(\d)(?: ?p\w*)?|(primi|multi)(?:gravida|para|parous|p)|(first) pregnancy"
_PRENATAL_VISIT = (
    r"(?:routine|initial|first|return|new) (?:prenatal|antenatal|ob|obstetric)"
    r"|(?:prenatal|antenatal) (?:visit|check)|pnv visit|routine pnv"
)
_ENDS_WITH_PREGNANCY = CodeSet("O13-O15 O21 O24.4 O26.6 O42 O44 O45 O60 O66.0 O72")
_EARLIER_TROUBLE = CodeSet("O09.2 Z86.32 Z87.5")
_EARLIER_ONE = (
    r"(?:in|with|during|complicated) (?:(?:a|her|the|both|two) )?"
    r"(?:prior|previous|last|earlier|past)"
    r" (?:pregnanc\w+|deliver\w+|baby|child)|(?:prior|previous|last) pregnancy (?:was )?complicated"
)
_FETUS = r"(?:twin|fetus|baby|triplet) ([abc123])"
_LEAST_CHANCE = 0.02


def mothers_codes(sheet: Worksheet) -> list[Suggestion]:
    mothers = sheet.accepted(MOTHERS)
    return [] if mothers and is_newborn(sheet) else mothers


def _is_pregnant(sheet: Worksheet) -> bool:
    """Or was until lately."""
    if sheet.accepted(EARLY_LOSS):
        return False
    # These codes are for what an earlier pregnancy means for this one.
    if any(s.code not in _OF_AN_EARLIER_ONE for s in mothers_codes(sheet)):
        return True
    if mothers_codes(sheet) and weeks_pregnant(sheet):
        return True
    said = sheet.find(PREGNANT_NOW, *sheet.mentions_of(ABOUT_PREGNANCY))
    return bool(said and not said.is_past and not is_newborn(sheet))


@rule(Step.ADMIT)
def of_an_earlier_pregnancy(sheet: Worksheet) -> None:
    why = "It was a complication of an earlier pregnancy."
    for past in sheet.named(_ENDS_WITH_PREGNANCY):
        if not all(_is_of_earlier_one(sheet, mention) for mention in past.mentions):
            continue
        if weeks_pregnant(sheet):
            code = "O09.219" if past.code.startswith("O60") else "O09.299"
        else:
            code = "Z86.32" if past.code.startswith("O24") else "Z87.59"
        if not sheet.accepted(_EARLIER_TROUBLE):
            sheet.derive(code, [], past.mentions, why)
        sheet.put_aside(past, "historical")


def _is_of_earlier_one(sheet: Worksheet, mention: Mention) -> bool:
    said = sheet.find(_EARLIER_ONE, mention, reach=7, any_status=True)
    is_again = sheet.find(r"again|now|recurr\w+|also|as in|like", mention, reach=7)
    return bool(said) and not is_again


@rule(Step.SHARPEN)
def puerperal_conditions(sheet: Worksheet) -> None:
    for conditions, code in _AFTER_DELIVERY:
        for condition in sheet.accepted(conditions):
            if sheet.find(SINCE_BIRTH, condition, reach=6):
                merge(sheet, [condition], code, "After a delivery it takes its obstetric code.")


@rule(Step.SHARPEN)
def term_or_preterm(sheet: Worksheet) -> None:
    for codes, early, at_term in _BY_TERM:
        if (forms := sheet.accepted(codes)) and (weeks := weeks_pregnant(sheet)):
            code = early if weeks[0] < TERM_WEEKS else at_term
            merge(sheet, forms, code, "The code says whether 37 weeks were completed.")


@rule(Step.SHARPEN)
def control_of_gestational_diabetes(sheet: Worksheet) -> None:
    forms = [
        s for s in sheet.listed(_GESTATIONAL_DIABETES) if s.score > _LEAST_CHANCE and s.current
    ]
    if not forms:
        return
    last = next(
        (n for words, n in _CONTROL.items() if sheet.find(words, *forms)), forms[0].code[-1]
    )
    merge(sheet, forms, forms[0].code[:-1] + last, "The code says how it is controlled.")
    if sheet.accepted(_GESTATIONAL_DIABETES):
        for other in sheet.accepted(_OTHER_DIABETES):
            sheet.overrule(other, "Gestational diabetes takes no other code for diabetes.")


@rule(Step.ACCOMPANY)
def conditions_in_pregnancy(sheet: Worksheet) -> None:
    if not _is_pregnant(sheet):
        return
    now = stage(sheet)
    why = "In pregnancy, a condition takes its obstetric code."
    for condition in sheet.accepted():
        if now == Stage.PUERPERIUM and not sheet.find(SINCE_BIRTH, condition, reach=4):
            continue
        code = next((c for codes, c in _LEADING if condition.code in codes), None)
        if condition.code == "D62" and now != Stage.PREGNANCY:
            code = "O90.81"
        if code:
            sheet.derive(code, [condition], condition.mentions, why)
        elif code := next((c for codes, c in _INSTEAD if condition.code in codes), None):
            if sheet.accepted(code_set(_COVERED_BY.get(code, code))):
                sheet.put_aside(condition, "combined")
            elif now != Stage.PUERPERIUM or code in _FAMILY_OF:
                merge(sheet, [condition], code, why)
    for conditions, code in _LEADING:
        for leading in sheet.accepted(_FAMILY_OF.get(code, (code,)))[:1]:
            for own in (
                [] if sheet.accepted(conditions) else sheet.named_with(leading, conditions)[:1]
            ):
                sheet.derive(own.code, [leading], own.mentions, f"It says what {leading.code} is.")


@rule(Step.ACCOMPANY)
def weeks_of_gestation(sheet: Worksheet) -> None:
    listed = sheet.accepted(_WEEKS)
    if not _is_pregnant(sheet) or stage(sheet) == Stage.PUERPERIUM:
        only(
            sheet, "", listed, "The weeks are coded only for a pregnancy that goes on or delivers."
        )
    elif found := weeks_pregnant(sheet):
        weeks, said = found
        code = "Z3A.01" if weeks < 8 else "Z3A.49" if weeks > 42 else f"Z3A.{weeks:02}"
        why = "A pregnancy takes a code for its completed weeks."
        sheet.derive(code, [], [said], why)
        only(sheet, code, listed, why)


@rule(Step.ACCOMPANY)
def routine_prenatal_visit(sheet: Worksheet) -> None:
    about = sheet.mentions_of(ABOUT_PREGNANCY)
    if not sheet.is_outpatient or sheet.accepted(OBSTETRIC):
        return
    visit = sheet.find(_PRENATAL_VISIT, *about)
    if not (
        mentions := [visit] if visit else [s.mentions[0] for s in sheet.accepted(_SUPERVISION)]
    ):
        return
    code = next((s.code for s in sheet.accepted(_SUPERVISION)), "Z34.90")
    for found, _ in sheet.search(_PARITY, *about, any_status=True):
        code = "Z34.00" if {"1", "primi", "first"} & {*found.groups()} else "Z34.80"
    why = "A routine prenatal visit takes one code, for a first pregnancy or a later one."
    sheet.derive(code, [], mentions, why)
    only(sheet, code, sheet.accepted(_SUPERVISION), why)


@rule(Step.COMBINE)
def childbirth_or_puerperium(sheet: Worksheet) -> None:
    families: dict[tuple[str, str, str], list[Suggestion]] = {}
    for form in sheet.listed(OBSTETRIC):
        if form.code in _FAMILY_OF:
            families.setdefault(_FAMILY_OF[form.code], []).append(form)
    if not families or not mothers_codes(sheet):
        return
    now = stage(sheet)
    for family, forms in families.items():
        came_after = now == Stage.CHILDBIRTH and sheet.find(
            SINCE_BIRTH, forms[0].mentions[0], reach=2
        )
        why = "The code says whether this was in pregnancy, childbirth or the puerperium."
        merge(sheet, forms, family[Stage.PUERPERIUM if came_after else now], why)


@rule(Step.PRUNE)
def incidental_pregnancy(sheet: Worksheet) -> None:
    why = "Z33.1 is for a pregnancy that the clinician calls incidental, in place of chapter 15."
    if said := sheet.find(INCIDENTAL, *sheet.mentions_of(ABOUT_PREGNANCY)):
        sheet.derive("Z33.1", [], [said], why)
        only(sheet, "", sheet.accepted(OBSTETRIC) + sheet.accepted(_SUPERVISION), why)
    elif mothers_codes(sheet):
        only(sheet, "", sheet.accepted({"Z33.1"}), why)


@rule(Step.PRUNE)
def needless_in_pregnancy(sheet: Worksheet) -> None:
    if mothers_codes(sheet):
        for other in sheet.accepted(BABYS):
            sheet.put_aside(other, "other_record")
    if sheet.accepted(OBSTETRIC):
        only(sheet, "", sheet.accepted(_SUPERVISION), "It is for a pregnancy with no complication.")
    if sheet.accepted(_GESTATIONAL_DIABETES):
        only(sheet, "", sheet.accepted(_DIABETIC_DRUGS), "O24.4 says how it is controlled.")


@rule(Step.COMPLETE)
def trimester_and_fetus(sheet: Worksheet) -> None:
    stems = sheet.listed(_BY_TRIMESTER)
    if not any(stem.score > _LEAST_CHANCE for stem in stems):
        return
    now = trimester(sheet)
    for stem in stems:
        code = twin_with(sheet, stem.code, "trimester", [now]) if now else None
        # O60.13 is for a labour that began a trimester before the birth.
        code = (code or stem.code).replace("O60.13", "O60.14").replace("O60.22", "O60.23")
        if code[7:] == "0":
            for found, _ in sheet.search(_FETUS, stem.mentions[0], reach=3):
                code = code[:7] + found[1].translate(str.maketrans("abc", "123"))
        sheet.complete(stem, [code])
