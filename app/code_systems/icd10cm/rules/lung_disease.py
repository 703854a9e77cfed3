"""Chronic obstructive disease, asthma and respiratory failure."""

from notecoder.code_systems.icd10cm.code_sets import CodeSet
from notecoder.coding.conventions.forms import (
    first_called,
    forms_of,
    is_called,
    places,
    qualifiers,
    settle,
)
from notecoder.coding.conventions.nearby import said_nearby
from notecoder.coding.conventions.rule import Step, rule
from notecoder.coding.conventions.worksheet import Worksheet

_OBSTRUCTION = CodeSet("J44.0 J44.1 J44.9")
_ASTHMA = CodeSet("J45.2-J45.5 J45.90")
_AIRWAYS = CodeSet("J43-J45")
_LOWER_INFECTIONS = CodeSet("J09.X1 J10.0 J11.0 J12-J18 J20-J22")
_FLARE = r"exacerbat\w+|flare|flaring|decompensated"
_ASTHMA_GRADES = {
    "severe persistent|persistent severe": "5",
    "moderate persistent|persistent moderate": "4",
    "mild persistent|persistent mild": "3",
    "intermittent": "2",
}
_ASTHMA_STATES = {"status asthmaticus": "2", f"{_FLARE}|attack|acute asthma": "1"}
_FAILURE = CodeSet("J96")
_WITH_GASES = CodeSet("J96 R06.89 R09.02")
_ACUITIES = {"acute (?:on|and|upon) chronic": "2", "acute": "0", "chronic(?! obstructive)": "1"}
_GASES = {r"hypox\w+": "1", r"hypercapn\w+|hypercarbi\w+": "2"}


@rule(Step.LINK)
def state_of_obstructive_disease(sheet: Worksheet) -> None:
    """An exacerbation and an infection are coded apart, and one does not imply the other."""
    if not (forms := forms_of(sheet, _OBSTRUCTION)):
        return
    mentions = places(forms + sheet.named(_OBSTRUCTION))
    # "COPD with pneumonia" is one phrase, which leaves the pneumonia little chance of its own.
    for infected in [] if sheet.accepted(_LOWER_INFECTIONS) else sheet.accepted({"J44.0"}):
        for infection in sheet.named_with(infected, _LOWER_INFECTIONS)[:1]:
            why = "J44.0 takes a second code for the infection."
            sheet.derive(infection.code, [infected], infection.mentions, why)
    is_infected = sheet.accepted(_LOWER_INFECTIONS) or sheet.find(
        "lower respiratory (?:tract )?infection", *mentions
    )
    flares = [
        *qualifiers(sheet, _FLARE, mentions, _AIRWAYS, 4),
        *said_nearby(sheet, _FLARE, mentions, _AIRWAYS),
    ]
    is_flaring = any(not m.is_past for _, m in flares) or (
        sheet.accepted({"J44.1"}) and sheet.find(f"{_FLARE}|acute", *mentions)
    )
    codes = ["J44.0"] * bool(is_infected) + ["J44.1"] * bool(is_flaring)
    why = "Obstructive disease is coded by whether it has flared, or is infected."
    has_asthma = sheet.accepted(_ASTHMA) or sheet.find(r"asthma\w*", *mentions, reach=2)
    settle(sheet, forms, codes or ["J44.89" if has_asthma else "J44.9"], why)


@rule(Step.SHARPEN)
def grade_of_asthma(sheet: Worksheet) -> None:
    if not (forms := forms_of(sheet, _ASTHMA)):
        return
    mentions = places(forms + sheet.named(_ASTHMA))
    grade = first_called(sheet, _ASTHMA_GRADES, mentions, _AIRWAYS)
    state = first_called(sheet, _ASTHMA_STATES, mentions, _AIRWAYS)
    state = state or (forms[0].code[-1] if forms[0].code[-1] in "12" else "")
    code = f"J45.{grade}{state or 0}" if grade else f"J45.90{state or 9}"
    settle(sheet, forms, [code], "Asthma takes one code for its severity and its state.")


@rule(Step.SHARPEN)
def type_of_respiratory_failure(sheet: Worksheet) -> None:
    if not (forms := forms_of(sheet, _FAILURE)):
        return
    mentions = places(forms + sheet.named(_FAILURE))
    said = [d for words, d in _ACUITIES.items() if is_called(sheet, words, mentions, _WITH_GASES)]
    acuity = "2" if len(said) > 1 else (said or ["9"])[0]
    gases = [d for words, d in _GASES.items() if is_called(sheet, words, mentions, _WITH_GASES)]
    why = "Respiratory failure is coded by its acuity, and by each gas that is named."
    settle(sheet, forms, [f"J96.{acuity}{gas}" for gas in gases or "0"], why)
    for sign in sheet.accepted({"R09.02"}) if "1" in gases else []:
        sheet.put_aside(sign, "combined")
