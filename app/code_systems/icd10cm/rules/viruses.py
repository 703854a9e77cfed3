"""HIV, COVID-19 and influenza."""

from notecoder.code_systems.icd10cm.code_sets import CodeSet, code_set
from notecoder.coding.conventions.forms import forms_of, places, settle
from notecoder.coding.conventions.rule import Step, rule
from notecoder.coding.conventions.worksheet import Worksheet
from notecoder.text.assertion import UNCERTAIN

_HIV = CodeSet("B20 Z21")
_HIV_DISEASE = (
    r"acquired immunodeficiency|aids|(?:hiv|immunodeficiency virus) (?:disease|related|associated)"
    r"|(?<!no )symptomatic hiv"
)
_HIV_STATUS = r"asymptomatic|hiv (?:test )?(?:sero)?positive|positive (?:for )?hiv"
_OPPORTUNISTIC = CodeSet("A31.2 B25 B37.81 B45 B58 B59 C46")
_UNNAMED_PNEUMONIA = CodeSet("J12.81 J12.89 J12.9 J18")
_COVID = r"covid(?: 19)?|sars cov 2|coronavirus"
_ABOUT_COVID = CodeSet("U07.1 U09.9 Z86.16")
_LEFT_BY_COVID = (
    rf"(?:sequelae?|(?:late|lingering|lasting|after) ?effects?|residual|left over)"
    rf" (?:of|from) (?:\w+ ){{0,2}}(?:{_COVID})"
    rf"|(?:due to|from|secondary to) (?:\w+ )?(?:prior|previous|past|resolved) (?:{_COVID})"
    rf"|long (?:haul )?covid|pasc"
    rf"|post (?:acute )?(?:{_COVID})(?: syndrome| condition| fatigue| cough|$)"
)
_WITH_COVID = {"J20.9": "J20.8", "J21.9": "J21.8"}
_CORONAVIRUS = CodeSet("B34.2 B97.2 Z11.52 Z20.822")
_INFLUENZA = CodeSet("J09.X1 J09.X2 J10.0 J10.1 J11.0 J11.1")
_NOVEL = r"novel|avian|bird|swine|h5n1|h7n9"
_IDENTIFIED = r"(?:influenza|flu) (?:type |virus )?[ab](?! (?:few|week|month|year|day)\b)|h\dn\d"
_OTHER_PNEUMONIA = CodeSet("J12.0-J12.8 J13-J16")


@rule(Step.SHARPEN)
def hiv_disease_or_status(sheet: Worksheet) -> None:
    if not (forms := forms_of(sheet, _HIV)):
        return
    if sheet.find(_HIV_DISEASE, *forms) or sheet.accepted(_OPPORTUNISTIC):
        settle(sheet, forms, ["B20"], "Once HIV has caused an illness, it is always B20.")
    elif sheet.find(_HIV_STATUS, *forms, reach=3):
        settle(sheet, forms, ["Z21"], "HIV that has caused no illness is a status.")


@rule(Step.LINK)
def manifestations_of_covid(sheet: Worksheet) -> None:
    why = "COVID-19 takes its own code, and another for what it has caused."
    for pneumonia in sheet.accepted({"J12.82"}):
        sheet.derive("U07.1", [pneumonia], pneumonia.mentions, why)
    if not (covid := sheet.accepted({"U07.1"})):
        return
    pneumonias = [s for s in sheet.accepted(_UNNAMED_PNEUMONIA) if s.shares_sentence(covid[0])]
    if pneumonias and not sheet.find("bacterial|superimposed", *pneumonias, reach=3):
        sheet.replace(pneumonias, "J12.82", why)
    elif said := sheet.find(f"(?:{_COVID}) (?:viral )?pneumonia", *covid):
        sheet.derive("J12.82", covid, [said], why)
    for infection in filter(covid[0].shares_sentence, sheet.accepted(_WITH_COVID)):
        sheet.replace([infection], _WITH_COVID[infection.code], why)
    for needless in sheet.accepted(_CORONAVIRUS):
        sheet.overrule(needless, "The COVID-19 is confirmed.")


@rule(Step.LINK)
def kind_of_influenza(sheet: Worksheet) -> None:
    """A strain is coded only when it is confirmed, even for an inpatient."""
    if not (forms := forms_of(sheet, _INFLUENZA)):
        return
    mentions = places(forms + sheet.named(_INFLUENZA))
    sure = [m for m in mentions if not m.flags & UNCERTAIN]
    plain, other = sheet.accepted(code_set("J12.9 J18")), sheet.accepted(_OTHER_PNEUMONIA)
    has_pneumonia = plain or other or sheet.find("pneumonia", *sheet.accepted(_INFLUENZA), reach=1)
    if sheet.find(_NOVEL, *sure, reach=2):
        code = "J09.X1" if has_pneumonia else "J09.X2"
    else:
        head = "J10" if sheet.find(f"{_IDENTIFIED}|positive", *sure, reach=4) else "J11"
        code = f"{head}.{'08' if other else '00' if has_pneumonia else '1'}"
    if (code, forms[0].code) == ("J10.00", "J10.01"):
        code = "J10.01"
    settle(sheet, forms, [code], "Influenza is coded by its virus, and by any pneumonia.")
    for part in plain + sheet.accepted({"J06.9"}):
        sheet.put_aside(part, "combined")


@rule(Step.SHARPEN)
def after_covid(sheet: Worksheet) -> None:
    if said := sheet.find(_LEFT_BY_COVID, *sheet.mentions_of(_ABOUT_COVID)):
        why = "What COVID-19 has left takes U09.9, beside its own code."
        sheet.derive("U09.9", [], [said], why)
        for over in sheet.accepted({"U07.1", "Z86.16"}):
            if over.code == "Z86.16" or all(map(said.overlaps, over.mentions)):
                sheet.overrule(over, why)
