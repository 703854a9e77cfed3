import base64
import json

import pytest

from tests.api.clients import JSON, NOTE, problem_of, recommended

STAY = "/code-encounter"
FHIR = {"Content-Type": "application/fhir+json"}
MARKER = "Huitzilopochtli"
ARRIVAL = "ASSESSMENT:\n1. Acute pancreatitis.\n2. Possible pneumonia."
SUMMARY = "DISCHARGE DIAGNOSES:\n1. Acute pancreatitis.\n2. Hypokalemia."


def encoded(text):
    return base64.b64encode(text.encode()).decode()


def note(text, loinc="11506-3", date="2026-03-03", patient="Patient/7", **fields):
    return {
        "resourceType": "DocumentReference",
        "type": {"coding": [{"system": "http://loinc.org", "code": loinc}]},
        "subject": {"reference": patient},
        "date": f"{date}T10:00:00Z",
        "content": [{"attachment": {"contentType": "text/plain", "data": encoded(text)}}],
        **fields,
    }


def bundle(*notes):
    return json.dumps({"resourceType": "Bundle", "entry": [{"resource": each} for each in notes]})


def test_a_stay_gives_one_claim(client):
    html = {"content_type": "text/html", "data": encoded(f"<pre>{SUMMARY}</pre>")}
    documents = [html, {"type": "history_and_physical", "date": "2026-03-01", "text": ARRIVAL}]
    body = {"id": "7", "code_system": "icd10cm", "discharged": "2026-03-05", "documents": documents}
    coded = client.post(f"{STAY}?id=8&age=60", json=body).raise_for_status().json()
    assert {s["code"]: s["poa"] for s in coded["frequent"] if s["recommended"]} == {
        "K85.90": "Y",
        "E87.6": "N",
    }
    assert (coded["id"], coded["patient"]["age"]) == ("7", 60)
    assert (coded["admitted"], coded["date"]) == ("2026-03-01", "2026-03-05")
    assert coded["documents"][0]["type"] == "discharge_summary"
    for quote in coded["frequent"][0]["evidence"]:
        text = coded["documents"][quote["document"]]["text"]
        assert text[quote["start"] : quote["end"]] == quote["text"]
    assert client.post(NOTE, json={"text": "Gout."}).json().keys() < coded.keys()


def test_each_note_of_a_bundle_is_a_document(client):
    link = {"content": [{"attachment": {"url": "Binary/1"}}]}
    notes = (
        note(SUMMARY, "18842-5", "2026-03-05"),
        note(ARRIVAL, "34117-2", "2026-03-01"),
        note("Asthma.", status="entered-in-error"),
        note("", **link),
    )
    coded = client.post(STAY, content=bundle(*notes), headers=FHIR).raise_for_status().json()
    assert recommended(coded) == {"577.0", "276.8"}
    assert [(each["type"], each["used"]) for each in coded["documents"]] == [
        ("discharge_summary", True),
        ("history_and_physical", True),
        ("progress", False),
        ("progress", False),
    ]
    assert [each["code"] for each in coded["warnings"]] == ["entered_in_error", "unread_attachment"]
    assert coded["date"] == "2026-03-05"


def test_a_bundle_has_the_same_limit_on_documents(client):
    cancelled = [note("Gout.", status="entered-in-error")] * 199
    client.post(STAY, content=bundle(note("Gout."), *cancelled), headers=FHIR).raise_for_status()
    too_many = client.post(STAY, content=bundle(*[note("Gout.")] * 201), headers=FHIR)
    assert "200 documents" in problem_of(too_many, 413)


def test_a_single_note_in_another_format_is_refused(client):
    reply = client.post(STAY, content="Gout.", headers={"Content-Type": "text/plain"})
    assert "application/fhir+json" in problem_of(reply, 415)


def attached(resource):
    return {"content_type": FHIR["Content-Type"], "data": encoded(json.dumps(resource))}


TEXT = f"{MARKER} has gout."
REFUSED = [
    ({"documents": []}, 422, "documents: List should have at least 1"),
    ({"documents": [{"text": TEXT}] * 201}, 413, "over 200 documents"),
    ({"documents": [{"text": TEXT * 7000}] * 6}, 413, "over 1,000,000 characters"),
    ({"documents": [{"text": TEXT * 9000}]}, 413, "documents.0.text"),
    ({"documents": [{"text": " "}]}, 422, "blank"),
    ({"documents": [{"data": MARKER}]}, 422, "documents.0: Give either text"),
    ({"documents": [{"text": TEXT, "type": MARKER}]}, 422, "documents.0.type"),
    ({"documents": [{"text": TEXT, "date": MARKER}]}, 422, "documents.0.date"),
    ({"documents": [{"text": TEXT, MARKER: 1}]}, 422, "documents.0: Unknown field"),
    ({"documents": [{"content_type": "text/plain", "data": f"{TEXT}!"}]}, 422, "base64"),
    ({"documents": [{"content_type": MARKER, "data": encoded(TEXT)}]}, 415, "documents.0"),
    ({"documents": [{"text": TEXT}], "discharge_status": 0}, 422, "discharge_status"),
    (
        {"documents": [{"text": TEXT}], "admitted": "2026-03-05", "discharged": "2026-03-01"},
        422,
        "before the day of admission",
    ),
    (
        {"documents": [{"text": TEXT}], "code_system": "icd10cm", "discharged": "2014-03-01"},
        422,
        "has no codes before",
    ),
    ({"documents": [{"text": f"{TEXT} MRN: {n}"} for n in (123, 456)]}, 422, "different patients"),
    (
        {"documents": [attached(note(TEXT, patient=f"Patient/{MARKER}{n}")) for n in "12"]},
        422,
        "different patients",
    ),
    (json.loads(bundle(note(TEXT))), 422, "application/fhir+json"),
]


@pytest.mark.parametrize(("body", "status", "cause"), REFUSED, ids=range(len(REFUSED)))
def test_a_refusal_names_its_cause_and_none_of_the_text(client, body, status, cause):
    detail = problem_of(client.post(STAY, content=json.dumps(body), headers=JSON), status)
    assert cause in detail
    assert MARKER not in detail


def test_patient_text_reaches_no_log_or_metric(default_service, client):
    two = bundle(note(TEXT), note(TEXT, patient=f"Patient/{MARKER}"))
    refused = problem_of(client.post(STAY, content=two, headers=FHIR), 422)
    assert "different patients" in refused
    for body, _, _ in REFUSED:
        client.post(STAY, json=body)
    assert MARKER in client.post(STAY, json={"id": MARKER, "documents": [{"text": TEXT}]}).text
    assert MARKER in client.post(STAY, content=bundle(note(TEXT)), headers=FHIR).text
    metrics = client.get("/metrics").text
    assert STAY in metrics
    assert MARKER.lower() not in (refused + default_service.log() + metrics).lower()
