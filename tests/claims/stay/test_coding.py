import tomllib
from dataclasses import replace
from pathlib import Path

import pytest

from notecoder.claims.stay.coding import code_stay
from notecoder.runtime.interruption import on_stopping_point
from tests.claims.stay.stays import HP, IMAGING, PROGRESS, SUMMARY, claim, coded, stay_of

CASES = tomllib.loads(Path(__file__).with_name("cases.toml").read_text(encoding="utf-8"))
CODERS = {"icd9cm": "coder", "icd10cm": "icd10_coder"}


@pytest.mark.parametrize(
    ("name", "system"),
    [(name, system) for name in CASES for system in CODERS if system in CASES[name]],
)
def test_case(name, system, request):
    reply = coded(request.getfixturevalue(CODERS[system]), *CASES[name]["documents"])
    wanted, codes = CASES[name][system], claim(reply)
    assert set(wanted.get("codes", "").split()) <= codes.keys()
    assert not [code for code in codes if code.startswith(tuple(wanted.get("not", "").split()))]
    assert reply.sequence.principal == wanted.get("principal", reply.sequence.principal)
    assert {code: codes[code].poa for code in wanted.get("poa", {})} == wanted.get("poa", {})
    for suggestion in [*codes.values(), *reply.set_aside]:
        for quote in suggestion.evidence:
            assert reply.documents[quote.document].text[quote.start : quote.end] == quote.text


@pytest.mark.parametrize("name", list(CASES)[2:9:2])
@pytest.mark.parametrize("is_dated", [True, False])
def test_the_order_of_sending_changes_nothing(icd10_coder, name, is_dated):
    stay = stay_of(*((t, day if is_dated else None, s) for t, day, s in CASES[name]["documents"]))
    one, other = (
        code_stay(icd10_coder, replace(stay, documents=stay.documents[::step])) for step in (1, -1)
    )
    assert one.documents == other.documents[::-1]
    assert one.without_evidence() == other.without_evidence()


def test_text_copied_forward_counts_once(coder):
    text = "ASSESSMENT: Gout. Mild anemia."
    once = coded(coder, (PROGRESS, 1, text))
    often = coded(coder, *((PROGRESS, day, text) for day in range(1, 6)))
    assert claim(once) == claim(often)


def test_what_was_ruled_out_is_set_aside_with_its_denial(coder):
    reply = coded(coder, *CASES["what_is_ruled_out_goes_though_it_is_copied_forward"]["documents"])
    (aside,) = (each for each in reply.set_aside if each.code == "486")
    assert (aside.reason, aside.evidence[0].document) == ("negated", 1)


def test_a_finding_stays_listed_with_the_reason(coder):
    reply = coded(coder, (IMAGING, 0, "IMPRESSION: Cholelithiasis."))
    assert not claim(reply)
    assert "imaging or pathology" in reply.frequent[0].rule


def test_an_outpatient_has_imaging_coded_and_no_indicator(icd10_coder):
    reply = coded(icd10_coder, (IMAGING, 0, "IMPRESSION: Cholelithiasis."), setting="outpatient")
    assert claim(reply)["K80.20"].poa is None


def test_the_principal_diagnosis_has_a_reason_and_its_rivals(icd10_coder):
    text = "1. Acute pancreatitis.\n2. Hypertension.\n3. Hypokalemia, not present on admission."
    sequence = coded(icd10_coder, (SUMMARY, 4, f"DISCHARGE DIAGNOSES:\n{text}")).sequence
    assert "discharge summary" in sequence.reason
    assert not sequence.alternatives
    sequence = coded(
        icd10_coder,
        (HP, 0, "ASSESSMENT:\n1. Acute hypoxic respiratory failure.\n2. Pneumonia."),
        (SUMMARY, 4, "DISCHARGE DIAGNOSES:\n1. Pneumonia.\n2. Acute hypoxic respiratory failure."),
    ).sequence
    assert {sequence.principal, *sequence.alternatives} == {"J18.9", "J96.01"}


def test_a_cancelled_document_is_left_out(coder):
    reply = coded(coder, (HP, 0, "Gout."), (PROGRESS, 1, "Asthma.", "entered_in_error"))
    assert claim(reply).keys() == {"274.9"}
    assert [document.used for document in reply.documents] == [True, False]
    assert [warning.code for warning in reply.warnings] == ["entered_in_error"]


def test_cancelled_documents_alone_support_no_code(coder):
    assert not claim(coded(coder, (HP, 0, "Gout.", "entered_in_error")))


def test_documents_with_no_words_are_no_fault(icd10_coder):
    assert not claim(coded(icd10_coder, (HP, 0, "..."), (SUMMARY, 1, "DISCHARGE DIAGNOSES:")))
    assert claim(coded(icd10_coder, (HP, 0, "Gout."), (SUMMARY, 1, "PRINCIPAL DIAGNOSIS:")))


def test_the_work_can_stop_within_any_document(coder):
    def stops(documents):
        calls = []
        token = on_stopping_point.set(lambda: calls.append(1))
        try:
            coded(coder, *((PROGRESS, 1, f"Gout, day {day}.") for day in range(documents)))
        finally:
            on_stopping_point.reset(token)
        return len(calls)

    assert stops(6) > stops(1) + 5 * 10


def test_a_visits_reason_speaks_of_no_admission(icd10_coder):
    reply = coded(icd10_coder, (HP, 0, "ASSESSMENT: Acute pancreatitis."), setting="outpatient")
    assert "admission" not in reply.sequence.reason
    assert "discharge" not in reply.sequence.reason
