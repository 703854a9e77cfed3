"""Lists of codes, with no text."""

import datetime

import pytest

from notecoder.claims.checks.checker import WrittenClaim, check_claim
from notecoder.coding.encounter import Encounter

DAY = datetime.date(2026, 3, 1)


def findings(coder, diagnoses, procedures="", date=DAY, **encounter):
    written = diagnoses.split() if isinstance(diagnoses, str) else diagnoses
    claim = WrittenClaim(written, procedures.split(), Encounter(date=date, **encounter))
    return check_claim(coder, claim).findings


def brief(found):
    return [(f.severity, f.kind, " ".join(f.codes)) for f in found]


@pytest.mark.parametrize(
    ("diagnoses", "kind", "codes"),
    [
        ("E11", "invalid_code", "E11"),
        ("S72.001", "invalid_code", "S72.001"),
        ("I10.0", "invalid_code", "I10.0"),
        ("250.00", "invalid_code", "250.00"),
        ("0DTJ4ZZ", "invalid_code", "0DTJ4ZZ"),
        ("M54.5", "not_valid_on_date", "M54.5"),
        ("I42.00", "not_valid_on_date", "I42.00"),
        ("I10 i10", "duplicate", "I10"),
        ("W19.XXXA S72.001A", "external_cause_principal", "W19.XXXA"),
        ("F02.80 G30.9", "manifestation_principal", "F02.80"),
        ("Z95.1 I48.0", "unacceptable_principal", "Z95.1"),
        ("R65.21 A41.9", "unacceptable_principal", "R65.21"),
        ("E11.9 E10.9", "excludes1", "E11.9 E10.9"),
        ("E11.9 R73.03", "excludes1", "R73.03 E11.9"),
        ("F17.210 Z87.891", "excludes1", "F17.210 Z87.891"),
        ("E11.42 G63", "excludes1", "G63 E11.42"),
        ("B20 Z21", "excludes1", "B20 Z21"),
        ("A41.9 R78.81", "excludes1", "A41.9 R78.81"),
        ("I12.9 E78.5", "missing_code", "I12.9"),
        ("I12.0 N18.30", "missing_code", "I12.0"),
        ("I13.0 N18.4", "missing_code", "I13.0"),
        ("E11.621", "missing_code", "E11.621"),
        ("J18.9 R65.21", "missing_code", "R65.21"),
        ("I10 F02.80", "missing_code", "F02.80"),
        ("R53.1 G63", "missing_code", "G63"),
        ("O80 Z3A.39", "missing_code", "O80"),
    ],
)
def test_an_icd10_fault_is_an_error(icd10_coder, diagnoses, kind, codes):
    assert ("error", kind, codes) in brief(findings(icd10_coder, diagnoses))


@pytest.mark.parametrize(
    "diagnoses",
    [
        "I13.0 I50.23 N18.32 E11.22 Z79.4 E78.5 I25.10 Z87.891",
        "A41.51 R65.21 N17.9 N39.0 E87.20",
        "J44.1 J96.01 F17.210 I10 G47.33",
        "G30.9 F02.80 I48.91 Z79.01",
        "S72.001A W19.XXXA M81.0 D62",
        "O80 Z37.0 Z3A.39",
        "Z38.00 P59.9 Z23",
        "Z51.11 C34.11 D63.0",
    ],
)
def test_an_ordinary_claim_has_no_error(icd10_coder, diagnoses):
    assert not [f for f in findings(icd10_coder, diagnoses) if f.severity == "error"]


@pytest.mark.parametrize(
    ("diagnoses", "kind"),
    [
        ("J45.909 J30.9", "excludes1"),
        ("S01.01XA S00.83XA", "excludes1"),
        ("M51.16 M54.12", "excludes1"),
        ("I10 N18.4", "missing_code"),
        ("N18.6", "missing_code"),
        ("E11.9 E11.65", "conflict"),
    ],
)
def test_what_a_person_must_judge_is_a_warning(icd10_coder, diagnoses, kind):
    assert {(f.severity, f.kind) for f in findings(icd10_coder, diagnoses)} == {("warning", kind)}


def test_an_exclusion_holds_in_either_order(icd10_coder):
    orders = (brief(findings(icd10_coder, pair)) for pair in ("R73.03 E11.9", "E11.9 R73.03"))
    assert next(orders) == next(orders)


@pytest.mark.parametrize(
    "written", ["e11.9", "E119", " E11 .9 ", "E11.9\u200b", "Ｅ11.9", "E11.9."]
)
def test_a_code_is_read_as_people_type_it(icd10_coder, written):
    assert not findings(icd10_coder, [written])


@pytest.mark.parametrize(
    ("written", "meant"),
    [("I50.2", "I50.23"), ("I50.2-", "I50.23"), ("W19.A", "W19.XXXA"), ("T78.40X", "T78.40XA")],
)
def test_an_incomplete_code_names_its_completions(icd10_coder, written, meant):
    (finding,) = findings(icd10_coder, ["I10", written])[:1]
    assert meant in finding.suggested
    assert meant in finding.message


def test_a_code_is_valid_by_the_date(icd10_coder):
    assert not findings(icd10_coder, "M54.5", date=datetime.date(2021, 9, 30))
    assert "M54.50" in findings(icd10_coder, "M54.5", date=datetime.date(2021, 10, 1))[0].suggested


def test_age_and_sex_count_only_when_given(icd10_coder):
    assert not findings(icd10_coder, "N40.0")
    assert [f.kind for f in findings(icd10_coder, "N40.0", age=5, sex="female")] == ["age", "sex"]
    assert brief(findings(icd10_coder, "R10.9", "0UT90ZZ", sex="male")) == [
        ("error", "sex", "0UT90ZZ")
    ]


def test_an_outpatient_has_no_principal_edit_but_two(icd10_coder):
    def kinds(diagnoses):
        return [f.kind for f in findings(icd10_coder, diagnoses, setting="outpatient")]

    assert kinds("Z00.00") == []
    assert kinds("W19.XXXA S60.211A") == ["external_cause_principal"]
    assert kinds("D63.1 N18.4") == ["manifestation_principal"]


def test_a_bad_first_code_does_not_make_the_second_principal(icd10_coder):
    assert [f.kind for f in findings(icd10_coder, "nonsense Z95.1")] == ["invalid_code"]


@pytest.mark.parametrize(
    ("diagnoses", "procedures", "expected"),
    [
        ("4019 25000", "8154", []),
        ("250.0", "", [("error", "invalid_code", "250.0")]),
        ("E11.9", "", [("error", "invalid_code", "E11.9")]),
        ("81.54", "", [("error", "invalid_code", "81.54")]),
        ("E888.9 820.8", "", [("error", "external_cause_principal", "E888.9")]),
        ("403.90", "", [("error", "missing_code", "403.90")]),
        ("303.90 305.00", "", [("error", "excludes1", "303.90 305.00")]),
        ("650", "73.59", [("error", "missing_code", "650"), ("warning", "missing_code", "73.59")]),
    ],
)
def test_icd9_has_its_own_edits_and_notes(coder, diagnoses, procedures, expected):
    assert brief(findings(coder, diagnoses, procedures, setting="inpatient")) == expected


def test_every_cited_range_can_be_read(coder, icd10_coder):
    for knowledge in (coder.knowledge, icd10_coder.knowledge):
        tables = knowledge.tables
        for notes in (tables.excludes, tables.code_first, tables.use_additional):
            for cited in {cited for note in notes.values() for cited in note.split()}:
                knowledge.system.billing.tables.code_set(cited)


def test_no_finding_asks_for_a_code_that_did_not_exist_yet(icd10_coder):
    found = findings(icd10_coder, "I10 J12.82", date=datetime.date(2016, 1, 1))
    assert brief(found) == [("error", "not_valid_on_date", "J12.82")]


def test_a_code_newer_than_the_list_by_sex_is_edited_too(icd10_coder):
    found = findings(icd10_coder, "O00.121", date=datetime.date(2026, 10, 1), sex="male")
    assert ("error", "sex", "O00.121") in brief(found)


@pytest.mark.parametrize(("code", "is_exempt"), [("Z68.19", 1), ("I69.31", 1), ("U09.9", 0)])
def test_a_code_of_another_year_is_as_exempt_as_its_stand_ins(icd10_coder, code, is_exempt):
    knowledge = icd10_coder.knowledge
    assert knowledge.edits.listed("poa_exempt")[knowledge.labels.index[code]] == is_exempt
