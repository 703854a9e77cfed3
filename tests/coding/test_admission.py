import datetime

import pytest

COURSE = "DISCHARGE DIAGNOSES: Acute pancreatitis. {}.\nHOSPITAL COURSE: {}"


def indicators(coder, text, **options):
    coded = coder.code(text, date=datetime.date(2026, 3, 1), **options)
    return {s.code: s.poa for s in coded.frequent + coded.few_zero_shot if s.recommended}


@pytest.mark.parametrize(
    ("listed", "course", "poa"),
    [
        ("Hypokalemia", "", "Y"),
        ("Hypokalemia, present on admission", "She developed hypokalemia again.", "Y"),
        ("Hypokalemia, not present on admission", "", "N"),
        ("Hypokalemia (POA: No)", "", "N"),
        ("Hypokalemia, unclear whether present on admission", "", "U"),
        ("Hypokalemia", "On hospital day 3 she developed hypokalemia.", "N"),
        ("Hypokalemia", "Her course was complicated by ileus and hypokalemia.", "N"),
        ("Hypokalemia", "She presented with hypokalemia and later developed an ileus.", "Y"),
        ("Hypokalemia", "She developed hypokalemia at home.", "Y"),
        ("Hypokalemia, ileus (not present on admission)", "", "Y"),
    ],
)
def test_the_wording_dates_a_diagnosis(icd10_coder, listed, course, poa):
    assert indicators(icd10_coder, COURSE.format(listed, course))["E87.6"] == poa


def test_what_developed_before_the_admission_was_present(icd10_coder):
    text = "HPI: She developed pneumonia after a cold.\nASSESSMENT: Pneumonia."
    assert indicators(icd10_coder, text)["J18.9"] == "Y"


def test_a_chronic_disease_was_present_whenever_it_is_found(icd10_coder):
    text = COURSE.format("Hypothyroidism", "On hospital day 3 hypothyroidism was noted.")
    assert indicators(icd10_coder, text)["E03.9"] == "Y"


def test_a_listed_code_is_exempt(icd10_coder):
    assert indicators(icd10_coder, "DIAGNOSES: Gout. Former smoker.")["Z87.891"] == "exempt"


def test_only_an_inpatient_in_icd10_has_indicators(coder, icd10_coder):
    assert set(indicators(icd10_coder, "Gout.", setting="outpatient").values()) == {None}
    assert set(indicators(coder, "Gout.").values()) == {None}
