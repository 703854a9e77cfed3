"""Replies as FHIR, held against fhir.resources' models. R4B's are R4's, for these resources."""

import json
import re
import subprocess
from pathlib import Path

import pytest
from fhir.resources.R4B.bundle import Bundle

from tests.api.clients import NOTE, problem_of
from tests.documents.writers import (
    CCDA,
    FHIR,
    HL7,
    TEXT,
    attachment,
    bundle,
    ccda,
    message,
    obx,
    reference,
    section,
)
from tests.programs import program

ROOT = Path(__file__).parents[2]
SURGERY = "DIAGNOSES:\n1. Acute appendicitis.\n2. Gout.\n\nPROCEDURE: Laparoscopic appendectomy."
HERS = {
    "subject": {"reference": "Patient/7"},
    "context": {"encounter": [{"reference": "Encounter/9"}]},
}
MRN = {"system": "urn:oid:1.2.3", "value": "77"}


def resources_of(data):
    Bundle.model_validate_json(data)
    assert not re.search(rb':(?:null|""|\[\]|\{\})[,}]', data)
    return [entry["resource"] for entry in json.loads(data).get("entry", [])]


def as_fhir(client, body, media_type, route=NOTE, **query):
    reply = client.post(
        route,
        content=body if isinstance(body, str) else json.dumps(body),
        headers={"Content-Type": media_type, "Accept": FHIR},
        params=query,
    )
    assert reply.raise_for_status().headers["content-type"] == FHIR
    return resources_of(reply.content)


def extension(resource, name):
    found = (each for each in resource["extension"] if each["url"].endswith(f"/{name}"))
    return next((value for each in found for key, value in each.items() if key != "url"), None)


@pytest.mark.parametrize(
    ("code_system", "diagnoses", "procedures"),
    [
        ("icd9cm", "http://hl7.org/fhir/sid/icd-9-cm", "http://hl7.org/fhir/sid/icd-9-cm"),
        (
            "icd10cm",
            "http://hl7.org/fhir/sid/icd-10-cm",
            "http://www.cms.gov/Medicare/Coding/ICD10",
        ),
    ],
)
def test_the_bundle_is_the_recommended_claim(client, code_system, diagnoses, procedures):
    body = {"text": SURGERY, "code_system": code_system, "id": "17"}
    coded = client.post(NOTE, json=body).json()
    order = coded["sequence"]
    assert order["secondary"]
    assert order["procedures"]
    resources = as_fhir(client, body, "application/json")
    assert [
        (each["resourceType"], extension(each, "rank"), *each["code"]["coding"][0].values())
        for each in resources
        if each["resourceType"] != "OperationOutcome"
    ] == [
        (kind, rank, system, code)
        for kind, system, codes in [
            ("Condition", diagnoses, [order["principal"], *order["secondary"]]),
            ("Procedure", procedures, order["procedures"]),
        ]
        for rank, code in enumerate(codes, 1)
    ]
    principal = resources[0]
    assert "." in order["principal"]
    assert principal["verificationStatus"]["coding"][0]["code"] == "provisional"
    assert extension(principal["subject"], "data-absent-reason") == "unknown"
    poa = extension(principal, "present-on-admission")
    assert (poa and poa["coding"][0]["code"]) == ("Y" if code_system == "icd10cm" else None)


@pytest.mark.parametrize(
    ("body", "media_type", "subject", "encounter"),
    [
        (
            reference(attachment("Gout"), **HERS),
            FHIR,
            HERS["subject"],
            {"reference": "Encounter/9"},
        ),
        (
            reference(
                attachment("Gout"),
                subject={"reference": "#p"},
                contained=[{"resourceType": "Patient", "id": "p", "identifier": [MRN]}],
            ),
            FHIR,
            {"identifier": MRN},
            None,
        ),
        (
            ccda(
                section("", "Gout"),
                header='<recordTarget><patientRole><id root="1.2.3" extension="77"/>'
                "</patientRole></recordTarget>",
            ),
            CCDA,
            {"identifier": MRN},
            None,
        ),
        (
            message("PID|1||77^^^&1.2.3&ISO", "PV1" + "|" * 19 + "5^^^MERCY", obx("Gout")),
            HL7,
            {"identifier": MRN},
            {"identifier": {"value": "5", "assigner": {"display": "MERCY"}}},
        ),
    ],
)
def test_it_names_the_documents_patient_and_encounter(client, body, media_type, subject, encounter):
    (condition,) = as_fhir(client, body, media_type)
    assert (condition["subject"], condition.get("encounter")) == (subject, encounter)


def test_a_stay_names_an_encounter_only_if_its_notes_agree(client):
    summary = reference(attachment("DISCHARGE DIAGNOSES: Gout."), **HERS)
    progress = reference(attachment("ASSESSMENT: Gout."), **HERS)
    elsewhere = progress | {"context": {"encounter": [{"reference": "Encounter/8"}]}}
    for other, encounter in [(progress, {"reference": "Encounter/9"}), (elsewhere, None)]:
        condition, *_ = as_fhir(client, bundle(summary, other), FHIR, "/code-encounter")
        assert (condition["subject"], condition.get("encounter")) == (HERS["subject"], encounter)


def test_a_warning_is_not_lost(client):
    (outcome,) = as_fhir(client, reference(attachment("Gout"), status="entered-in-error"), FHIR)
    assert "entered_in_error" in [each["details"]["coding"][0]["code"] for each in outcome["issue"]]


@pytest.mark.parametrize(
    ("accept", "is_fhir"),
    [
        ("*/*, Application/FHIR+json; fhirVersion=4.0", True),
        (f"application/json;q=0.9, {FHIR}", True),
        (f"application/json, {FHIR}", False),
        (f"{FHIR};q=0", False),
        ("text/html", False),
    ],
)
def test_the_accept_header_chooses(client, accept, is_fhir):
    reply = client.post(NOTE, json={"text": "Gout"}, headers={"Accept": accept})
    assert ("resourceType" in reply.json()) == is_fhir


def test_an_error_is_still_a_problem_and_the_schema_lists_the_type(client):
    problem_of(client.post(NOTE, content=" ", headers={"Content-Type": TEXT, "Accept": FHIR}), 422)
    paths = client.get("/openapi.json").json()["paths"]
    for route in (NOTE, "/code-encounter"):
        assert [*paths[route]["post"]["responses"]["200"]["content"]] == ["application/json", FHIR]


def test_the_guides_path_from_a_document_reference_to_conditions(default_service):
    program("curl", "curl")
    guide = (ROOT / "docs/integration.md").read_text(encoding="utf-8")
    part = guide.partition("## Back into the EHR")[2]
    command, shown = re.findall(r"```\w+\n(.*?)\n```", part, re.DOTALL)[:2]
    command = command.replace("localhost:8000", f"--noproxy '*' --fail {default_service.url}")
    run = subprocess.run(command, shell=True, cwd=ROOT, capture_output=True, check=True)
    first, *_ = resources_of(run.stdout)
    promised = json.loads(shown)
    for resource in (first, promised):
        resource["extension"][1].pop("valueDecimal")  # The score moves with the model.
    assert first == promised
