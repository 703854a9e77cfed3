"""What the model routes promise over HTTP. Scores and rules are tested with the models."""

import uuid

import pytest

from benchmarks.load_notes import note_of
from benchmarks.service import running_service
from tests.api.clients import NOTE, THOUGHT, client_of, problem_of, recommended

DISCHARGE = "🩺 DISCHARGE DIAGNOSES:\n1. Gout.\n2. Essential hypertension.\nNo pneumonia."
MIND_READING = "She didn't answer, so she must hate me."


def test_a_note_is_coded_with_its_options_and_its_evidence(client):
    options = {"id": "enc-17", "setting": "outpatient", "patient": {"age": 0.5, "sex": "female"}}
    coded = client.post(NOTE, json={"text": DISCHARGE, **options}).json()
    assert options.items() <= coded.items()
    assert {"274.9", "401.9"} <= recommended(coded)
    evidence = [span for code in coded["frequent"] for span in code["evidence"]]
    assert evidence
    assert all(DISCHARGE[span["start"] : span["end"]] == span["text"] for span in evidence)


def test_top_k_cuts_the_list_but_no_recommended_code(client):
    few, many = (client.post(NOTE, json={"text": DISCHARGE, "top_k": k}).json() for k in (1, 100))
    assert len(few["frequent"]) < len(many["frequent"])
    assert recommended(few) == recommended(many)


def test_the_longest_note_is_read_to_its_last_line(client):
    ending = "\n\nDISCHARGE DIAGNOSIS: Fabry disease."
    text = note_of(40_000)[: 200_000 - len(ending)] + ending
    assert len(text) == 200_000
    coded = client.post(NOTE, json={"text": text, "top_k": 100}).json()
    codes = coded["frequent"] + coded["few_zero_shot"]
    assert max(span["end"] for code in codes for span in code["evidence"]) == len(text) - 1


@pytest.mark.parametrize("route", [NOTE, THOUGHT])
@pytest.mark.parametrize("text", ["\0", "?", "🙂", "7", "痛风", "\u200b", "İ" * 50, "x" * 10_000])
def test_odd_text_gets_an_answer(client, route, text):
    assert client.post(route, json={"text": text}).json()["warnings"]


@pytest.mark.parametrize(("route", "text"), [(NOTE, DISCHARGE), (THOUGHT, MIND_READING)])
def test_a_batch_answers_in_order_and_a_bad_item_fails_alone(client, route, text):
    first, last = {"id": "a", "text": text}, {"id": "e", "text": "Asthma."}
    bad = [{"id": "b", "text": " "}, {"id": "c", "text": "x" * 200_001}, None]
    results = client.post(f"{route}/batch", json={"items": [first, *bad, last]}).json()["results"]
    assert [results[0], results[-1]] == [client.post(route, json=i).json() for i in (first, last)]
    assert [(r["id"], r["status"]) for r in results[1:-1]] == [("b", 422), ("c", 413), (None, 422)]


@pytest.mark.parametrize("size", [0, 64])
def test_a_batch_may_be_empty_or_full(client, size):
    items = [{"id": str(place), "text": "Gout."} for place in range(size)]
    results = client.post(f"{NOTE}/batch", json={"items": items}).json()["results"]
    assert [result["id"] for result in results] == [item["id"] for item in items]


@pytest.mark.parametrize("body", [{}, {"items": "gout"}, {"items": [], "id": "a"}])
def test_a_batch_holds_only_a_list_of_items(client, body):
    problem_of(client.post(f"{NOTE}/batch", json=body), 422)


def test_info_names_the_models_that_answer(client):
    info = client.get("/info").json()
    for task, route in [("coding", NOTE), ("thoughts", THOUGHT)]:
        assert info["models"][task] == client.post(route, json={"text": "Gout."}).json()["model"]
    assert (info["runtime"], info["worker"], info["workers"]) == ("onnx", 0, 1)


def test_a_request_keeps_its_uuid_and_is_logged_under_it(client, default_service):
    mine = str(uuid.uuid4())
    assert (
        client.get("/codes/401.9", headers={"X-Request-ID": mine}).headers["X-Request-ID"] == mine
    )
    assert len({client.get("/health").headers["X-Request-ID"] for _ in range(3)}) == 3
    (line,) = [line for line in default_service.events("request") if line["request_id"] == mine]
    assert (line["route"], line["status"]) == ("/codes/{code}", 200)


def test_torchscript_answers_as_onnx_does(client):
    with (
        running_service("--runtime", "torchscript", "--device", "cpu") as service,
        client_of(service.url) as scripted,
    ):
        info = scripted.get("/info").json()
        assert (info["runtime"], info["device"]) == ("torchscript", "cpu")
        for route, text, listed, name in [
            (NOTE, note_of(600), "frequent", "code"),
            (f"{NOTE}?code_system=icd10cm", "Gout. Asthma.", "frequent", "code"),
            (THOUGHT, MIND_READING, "thinking_errors", "name"),
        ]:
            replies = (each.post(route, json={"text": text}).json() for each in (client, scripted))
            ours, theirs = ({e[name]: e["score"] for e in reply[listed]} for reply in replies)
            assert ours
            assert theirs == pytest.approx(ours, abs=0.01)
