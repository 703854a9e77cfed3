"""The order of an ICD-10 claim. Notes are marked as the rules' cases are."""

import pytest

from notecoder.code_systems.icd10cm.sequence import claim_order
from notecoder.coding.encounter import Encounter
from tests.code_systems.rule_cases import worksheet


@pytest.fixture
def order(icd10_coder):
    def sequence(marked, setting="inpatient"):
        return claim_order(worksheet(marked, icd10_coder.knowledge, Encounter(setting)))

    return sequence


@pytest.mark.parametrize(
    ("marked", "principal"),
    [
        ("{Jaundice|P59.9} in a {newborn|Z38.00}.", "Z38.00"),
        ("{Urinary infection|N39.0} with {sepsis|A41.9}.", "A41.9"),
        ("{COVID-19|U07.1} with {sepsis|A41.89}.", "A41.89"),
        ("{Heart failure|I50.23} from {hypertension|I11.0}.", "I11.0"),
        ("{Dementia|F02.80} of {Alzheimer's disease|G30.9}.", "G30.9"),
        ("{Pneumocystosis|B59} in {AIDS|B20}.", "B20"),
        ("{Lymphoma|C85.90}, here for {chemotherapy|Z51.11}.", "Z51.11"),
        ("{Coma|R40.20} from a {heroin overdose|T40.1X1A}.", "T40.1X1A"),
        ("Past history: {gout|M10.9}.\nDiagnosis: {cellulitis|L03.90}.", "L03.90"),
        ("{Sepsis|A41.9}, not present on admission. {Hip fracture|S72.001A}.", "S72.001A"),
    ],
)
def test_the_principal_diagnosis_follows_the_guidelines(order, marked, principal):
    assert order(marked).principal == principal


def test_a_screening_leads_whatever_it_finds(order):
    marked = "{Screening colonoscopy|Z12.11}.\nImpression: {polyp|K63.5}."
    assert order(marked, "outpatient").principal == "Z12.11"


def test_an_external_cause_or_an_adverse_effect_never_leads(order):
    assert order("A {fall|W19.XXXA} on {warfarin|T45.515A}.", "outpatient").principal is None


def test_statuses_and_then_external_causes_come_last(order):
    marked = "A {fall|W19.XXXA}, a {pacemaker|Z95.0}, {hip fracture|S72.001A}, {gout|M10.9=0.5}."
    assert order(marked).secondary == ["M10.9", "Z95.0", "W19.XXXA"]


def test_an_operation_comes_before_a_line_and_a_transfusion(order):
    marked = "{Transfusion|30233N1}, {central line|02HV33Z=0.8}, {appendectomy|0DTJ4ZZ=0.7}."
    assert order(marked).procedures == ["0DTJ4ZZ", "02HV33Z", "30233N1"]
