"""POST /check-codes."""

import json
from base64 import b64encode

import pytest

from tests.api.clients import JSON, problem_of

PATH = "/check-codes"
CLAIM = {"code_system": "icd10cm", "diagnoses": ["I12.9", "E11.9"], "date": "2026-03-01"}
MARKER = "Quetzalcoatl"


def test_a_claim_gets_findings_and_its_impact(client):
    body = CLAIM | {"id": "c1", "patient": {"age": 67, "sex": "female"}, "poa": {"e119": "N"}}
    checked = client.post(PATH, json=body).raise_for_status().json()
    assert [(f["kind"], f["severity"], f["codes"]) for f in checked["findings"]] == [
        ("missing_code", "error", ["I12.9"])
    ]
    assert [hcc["category"] for hcc in checked["impact"]["hccs"]] == [38]
    assert (checked["id"], checked["date"]) == ("c1", "2026-03-01")


def test_a_bad_code_is_a_finding_and_leaves_no_group(client):
    checked = client.post(PATH, json=CLAIM | {"diagnoses": ["I10", "?", ""]}).json()
    assert [finding["kind"] for finding in checked["findings"]] == ["invalid_code"] * 2
    assert checked["impact"]["drg"] is None


def test_the_default_system_has_no_impact(client):
    checked = client.post(PATH, json={"diagnoses": ["428.0"]}).json()
    assert (checked["code_system"], checked["findings"], checked["impact"]) == ("icd9cm", [], None)


def test_evidence_says_which_document_it_is_in(client):
    documents = [{"text": "Gout."}, {"text": "DISCHARGE DIAGNOSIS: Hypothyroidism."}]
    checked = client.post(PATH, json=CLAIM | {"diagnoses": ["M10.9"], "documents": documents})
    (finding,) = checked.json()["findings"]
    assert (finding["kind"], finding["evidence"][0]["document"]) == ("missed", 1)


@pytest.mark.parametrize(
    ("change", "status", "cause"),
    [
        ({"diagnoses": [MARKER] * 101}, 413, "over 100 codes"),
        ({"diagnoses": MARKER}, 422, "diagnoses"),
        ({"diagnoses": [MARKER * 30]}, 422, "diagnoses.0"),
        ({"diagnoses": [f"{MARKER}\ud800"]}, 422, "diagnoses.0"),
        ({"text": MARKER * 20_000}, 413, "text"),
        ({"text": MARKER, "documents": [{"text": MARKER}]}, 422, "not both"),
        ({"documents": [{"content_type": "text/plain", "data": f"{MARKER}!"}]}, 422, "documents.0"),
        ({"poa": {MARKER: MARKER}}, 422, "poa"),
        ({"poa": {f"{MARKER}\ud800": "Y"}}, 422, "poa"),
        ({"date": "2014-01-01", "text": MARKER}, 422, "no codes before"),
        ({MARKER: MARKER}, 422, "Unknown field"),
    ],
)
def test_a_refusal_names_the_cause_and_not_the_text(client, change, status, cause):
    detail = problem_of(client.post(PATH, content=json.dumps(CLAIM | change), headers=JSON), status)
    assert cause in detail
    assert MARKER not in detail


def test_patient_text_reaches_no_log_or_metric(client, default_service):
    body = {"id": MARKER, "diagnoses": ["I10", MARKER], "text": f"{MARKER} has gout."}
    client.post(PATH, json=CLAIM | body | {"poa": {MARKER: "N"}}).raise_for_status()
    metrics = client.get("/metrics").text
    assert PATH in metrics
    assert MARKER.lower() not in (metrics + default_service.log_file.read_text()).lower()


def _attached(text, **fields):
    attachment = {"contentType": "text/plain", "data": b64encode(text.encode()).decode()}
    note = {"resourceType": "DocumentReference", "content": [{"attachment": attachment}], **fields}
    data = b64encode(json.dumps(note).encode()).decode()
    return {"content_type": "application/fhir+json", "data": data}


def test_the_query_stands_in_for_what_the_body_leaves_out(client):
    query = {"id": "c2", "setting": "outpatient", "age": 3, "sex": "male", "date": "2020-01-01"}
    body = CLAIM | {"diagnoses": ["Z00.00"], "patient": {"sex": "female"}}
    checked = client.post(PATH, json=body, params=query).raise_for_status().json()
    assert [finding["kind"] for finding in checked["findings"]] == ["age"]
    assert (checked["id"], checked["date"]) == ("c2", "2026-03-01")
    assert checked["patient"] == {"age": 3, "sex": "female"}


def test_a_cancelled_document_calls_for_no_code(client):
    documents = [_attached("DIAGNOSES: Gout.", status="entered-in-error")]
    checked = client.post(PATH, json=CLAIM | {"diagnoses": ["I10"], "documents": documents}).json()
    assert checked["findings"] == []
    assert [warning["code"] for warning in checked["warnings"]] == ["entered_in_error"]


def test_a_stay_is_checked_as_it_was_coded(client):
    patient = {"resourceType": "Patient", "id": "p", "gender": "male", "birthDate": "1950-01-01"}
    about = {"contained": [patient], "subject": {"reference": "#p"}, "date": "2026-03-04"}
    documents = [
        {"type": "consult", "date": "2026-01-05", "text": "ASSESSMENT: Hypothyroidism."},
        _attached("DISCHARGE DIAGNOSES: Acute pancreatitis.", **about),
    ]
    stay = {"code_system": "icd10cm", "admitted": "2026-03-01", "discharged": "2026-03-05"}
    coded = client.post("/code-encounter", json=stay | {"documents": documents}).json()
    checked = client.post(PATH, json=stay | {"documents": documents, "diagnoses": ["K85.90"]})
    assert checked.json()["findings"] == []
    for field in ("impact", "patient", "date", "warnings"):
        assert checked.json()[field] == coded[field]
