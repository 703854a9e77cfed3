"""Documents as raw bodies, and the guide that shows how to send them."""

import json
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from notecoder.coding.reply import CodedDocument
from notecoder.documents.media import BINARY_FORMATS, MEDIA_TYPES
from tests.api.clients import NOTE, metric, problem_of, recommended
from tests.documents.pdf_writer import PDF, slow
from tests.documents.writers import CCDA, FHIR, HL7, HTML, TEXT, every_format, message, obx
from tests.programs import eventually, program

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "docs/examples"
GUIDE = (ROOT / "docs/integration.md").read_text(encoding="utf-8")
CURL_LINES = re.findall(r"^curl .*", GUIDE.partition("## What is read")[0], re.MULTILINE)
CODES = {"428.23", "386.00", "274.9", "285.9", "V14.0"}
WRAPPED = """HISTORY: She takes 50 µg of levothyroxine for hypothyroidism & has had no
chest pain, fever or cough since Monday.

FAMILY HISTORY: Asthma

no wheeze today
GOUT
Pneumonia | No
Sjögren’s syndrome: Yes"""


def post(client, body, media_type, **query):
    return client.post(NOTE, content=body, headers={"Content-Type": media_type}, params=query)


def test_the_guide_has_a_line_for_each_example():
    assert {path.name for path in EXAMPLES.iterdir()} == set(re.findall(r"note\.\w+", GUIDE))
    assert len(CURL_LINES) >= len(set(MEDIA_TYPES.values()))


@pytest.mark.parametrize("line", CURL_LINES)
def test_each_curl_line_of_the_guide_gives_the_codes_that_it_promises(default_service, line):
    program("curl", "curl")
    command = line.replace("localhost:8000", default_service.url) + " --noproxy '*' --fail"
    run = subprocess.run(command, shell=True, cwd=ROOT, capture_output=True, check=True)
    coded = json.loads(run.stdout)
    assert recommended(coded) == CODES
    listed = {s["code"] for s in coded["frequent"] + coded["few_zero_shot"]}
    assert "V16.0" in listed or "top_k=5" in line
    assert {s["code"]: s["reason"] for s in coded["set_aside"]}["153.9"] == "family"
    assert all(code in GUIDE for code in CODES)


@pytest.mark.parametrize("text", [(EXAMPLES / "note.txt").read_text(encoding="utf-8"), WRAPPED])
def test_one_note_gets_the_same_codes_in_every_format_and_encoding(client, text):
    expected = client.post(NOTE, json={"text": text}).json()
    assert "text" not in expected
    assert "274.9" in recommended(expected)
    assert recommended(expected).isdisjoint({"486", "493.90", "786.50", "708.9", "153.9"})
    for name, (body, media_type) in every_format(text).items():
        coded = post(client, body, media_type).raise_for_status().json()
        assert (recommended(coded), coded["warnings"]) == (recommended(expected), []), name
        evidence = [span for code in coded["frequent"] for span in code["evidence"]]
        assert evidence
        assert all(coded["text"][e["start"] : e["end"]] == e["text"] for e in evidence), name


def test_a_colour_code_hides_no_word_and_moves_no_evidence(client):
    text = "No \x1b[1;31masthma\x1b[0m. Has \x1b[32mgout\x1b[0m."
    for reply in (client.post(NOTE, json={"text": text}), post(client, text, TEXT)):
        coded = reply.json()
        assert recommended(coded) == {"274.9"}
        (evidence,) = coded["frequent"][0]["evidence"]
        assert text[evidence["start"] : evidence["end"]] == evidence["text"] == "gout"


def test_the_query_gives_the_options_and_wins_over_the_document(client):
    body = (EXAMPLES / "note.xml").read_bytes()
    assert post(client, body, CCDA).json()["patient"] == {"age": 67, "sex": "female"}
    assert post(client, body, CCDA, sex="male").json()["patient"] == {"age": 67, "sex": "male"}
    coded = post(client, body, CCDA, age=0, id="a b", top_k=1, setting="outpatient").json()
    assert coded["patient"] == {"age": 0, "sex": "female"}
    assert (coded["id"], coded["setting"], len(coded["few_zero_shot"])) == ("a b", "outpatient", 1)


def test_the_setting_is_the_callers_then_the_documents_then_inpatient(client):
    note = obx("Gout. Suspected asthma.")
    visit = message("PV1|1|O", note)
    replies = [
        post(client, visit, HL7, setting="inpatient").json(),
        post(client, visit, HL7).json(),
        post(client, message(note), HL7).json(),
    ]
    assert [coded["setting"] for coded in replies] == ["inpatient", "outpatient", "inpatient"]
    assert recommended(replies[1]) == {"274.9"}


def test_a_cancelled_document_gets_no_recommended_code(client):
    coded = post(client, message(obx("Gout. Asthma."), kind="MDM^T11"), HL7, top_k=1).json()
    assert not recommended(coded)
    assert not any(coded["sequence"].values())
    (listed,), (warning,) = coded["frequent"], coded["warnings"]
    assert "cancelled" in listed["rule"]
    assert warning["code"] == "entered_in_error"
    assert "no code is recommended" in warning["message"]


def test_a_json_body_wins_over_the_query(client):
    body = {"text": "gout", "id": "body", "patient": {"age": 50}}
    query = {"id": "query", "age": 9, "sex": "male", "setting": "outpatient"}
    coded = client.post(NOTE, json=body, params=query).json()
    assert (coded["id"], coded["setting"]) == ("body", "outpatient")
    assert coded["patient"] == {"age": 50, "sex": "male"}


@pytest.mark.parametrize(
    "query", ["top_k=0", "top_k=x", "age=nan", "age=125", "sex=F", "setting=clinic"]
)
def test_a_bad_query_parameter_is_named(client, query):
    name, value = query.split("=")
    assert problem_of(post(client, "gout", TEXT, **{name: value}), 422).startswith(f"{name}:")


@pytest.mark.parametrize(
    ("body", "media_type", "status", "cause"),
    [
        ("", TEXT, 422, "blank"),
        ("<p> </p>", HTML, 422, "no text"),
        ("%PDF-1.4", TEXT, 422, "PDF"),
        ("{", FHIR, 422, "JSON"),
        ("<", CCDA, 422, "XML"),
        ("gout", HL7, 422, "MSH"),
        ("x" * 200_001, TEXT, 413, "200,000"),
        ("gout", f"{TEXT}; charset=punycode", 415, "charset"),
        ('{"resourceType": "Binary"}', "application/json", 422, FHIR),
        ("gout", "application/pdf", 422, "not a PDF"),
        ("gout", "image/png", 415, ", ".join(MEDIA_TYPES)),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_refusal_has_its_status_and_cause(client, body, media_type, status, cause):
    assert cause in problem_of(post(client, body, media_type), status)


def test_a_pdf_that_hangs_or_crashes_its_reader_costs_no_other_request(client, default_service):
    worker = psutil.Process(default_service.worker_pids[0])
    with ThreadPoolExecutor(1) as sender:
        hanging = sender.submit(post, client, slow(), PDF)
        eventually(worker.children)
        assert recommended(post(client, "Gout", TEXT).json()) == {"274.9"}
        assert not hanging.done()
        while not hanging.done():
            for reader in worker.children():
                with suppress(psutil.NoSuchProcess):
                    reader.kill()
        assert "damaged" in problem_of(hanging.result(), 422)
    assert post(client, (EXAMPLES / "note.pdf").read_bytes(), PDF).status_code == 200


def test_other_routes_and_compressed_bodies_take_no_document(client):
    headers = {"Content-Type": TEXT}
    problem_of(client.post(f"{NOTE}/batch", content="gout", headers=headers), 415)
    zipped = client.post(NOTE, content="gout", headers=headers | {"Content-Encoding": "gzip"})
    assert "uncompressed" in problem_of(zipped, 415)


def test_a_document_is_read_on_the_work_queue_and_its_warnings_are_kept(client):
    jobs = metric(client, "stage_seconds_count", stage="document")
    coded = post(client, "<del>sepsis</del> gout", HTML).json()
    assert metric(client, "stage_seconds_count", stage="document") == jobs + 1
    assert [warning["code"] for warning in coded["warnings"]] == ["omitted_text"]


def test_a_reply_without_evidence_holds_none_of_the_note(client):
    coded = CodedDocument.model_validate(post(client, "Ms Quetzal has GOUT", TEXT).json())
    assert not re.search("Quetzal|GOUT", coded.without_evidence().model_dump_json())


def test_the_schema_offers_json_first_and_an_example_of_each_format(client):
    operation = client.get("/openapi.json").json()["paths"][NOTE]["post"]
    names = [parameter["name"] for parameter in operation["parameters"]]
    assert names == "id top_k setting age sex code_system date discharge_status".split()
    content = operation["requestBody"]["content"]
    assert list(content) == ["application/json", *MEDIA_TYPES]
    for media_type in MEDIA_TYPES:
        if MEDIA_TYPES[media_type] in BINARY_FORMATS:
            assert content[media_type]["schema"] == {"type": "string", "format": "binary"}
            continue
        example = content[media_type]["example"]
        body = example if isinstance(example, str) else json.dumps(example)
        assert recommended(post(client, body, media_type).json()) == {"274.9"}
