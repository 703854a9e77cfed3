"""A list of codes against its text."""

import datetime

import pytest

from notecoder.claims.checks.checker import WrittenClaim, check_claim
from notecoder.coding.encounter import Encounter

ENCOUNTER = Encounter(date=datetime.date(2026, 3, 1))
NOTE = (
    "DISCHARGE DIAGNOSES:\n1. Acute on chronic systolic heart failure.\n2. Hypothyroidism.\n"
    "3. Cellulitis of the left leg.\n\nHOSPITAL COURSE: No evidence of pneumonia."
)


def found(coder, codes, text=NOTE):
    claim = WrittenClaim(codes.split(), [], ENCOUNTER)
    checked = check_claim(coder, claim, coder.work(text, ENCOUNTER))
    return {(f.kind, f.codes[0]): f for f in checked.findings}


def test_the_right_list_passes(icd10_coder):
    assert not found(icd10_coder, "I50.23 E03.9 L03.116")


@pytest.mark.parametrize(
    ("codes", "fault", "quoted", "suggested"),
    [
        ("I50.23 E03.9 L03.116 J18.9", ("unsupported", "J18.9"), "pneumonia", []),
        ("I50.23 E03.9 L03.115", ("unsupported", "L03.115"), "Cellulitis", ["L03.116"]),
        ("I50.9 E03.9 L03.116", ("more_specific", "I50.9"), "heart failure", ["I50.23"]),
        ("I50.23 L03.116", ("missed", "E03.9"), "Hypothyroidism", []),
    ],
)
def test_a_fault_is_found_with_its_evidence(icd10_coder, codes, fault, quoted, suggested):
    findings = found(icd10_coder, codes)
    assert list(findings) == [fault]
    evidence = findings[fault].evidence[0]
    assert quoted in evidence.text == NOTE[evidence.start : evidence.end]
    assert findings[fault].suggested == suggested


def test_a_code_that_nothing_mentions_is_taken_off(icd10_coder):
    assert list(found(icd10_coder, "I50.23 E03.9 L03.116 E43")) == [("unsupported", "E43")]


def test_more_detail_than_the_text_has_is_taken_off(icd10_coder):
    findings = found(icd10_coder, "I50.23", "DISCHARGE DIAGNOSIS: Congestive heart failure.")
    assert findings["unsupported", "I50.23"].suggested == ["I50.9"]


def test_icd9_is_checked_against_the_text_too(coder):
    assert ("unsupported", "486") in found(coder, "428.23 244.9 682.6 486")
