import pytest
from fastapi.testclient import TestClient

from notecoder.api.thoughts import ThoughtRequest
from notecoder.main import create_app
from notecoder.settings import Settings
from notecoder.thoughts.taxonomy import CATEGORIES, ERRORS, Concern

ROUTE = "/classify-thought-record"
FIELDS = sorted(ThoughtRequest.model_fields.keys() - {"id"})


@pytest.fixture(scope="module")
def client():
    return TestClient(create_app(Settings(only_code_system="icd9cm")))


def test_the_documented_example_gets_a_complete_sorted_reply(client):
    operation = client.get("/openapi.json").json()["paths"][ROUTE]["post"]
    (example,) = operation["requestBody"]["content"]["application/json"]["schema"]["examples"]
    reply = client.post(ROUTE, json=example).json()
    for listed, names in [(reply["categories"], CATEGORIES), (reply["thinking_errors"], ERRORS)]:
        assert {entry["name"] for entry in listed} == names.keys()
        assert listed == sorted(listed, key=lambda entry: -entry["score"])
    top = reply["thinking_errors"][0]
    assert (top["name"], top["category"]) == ("mind_reading", reply["categories"][0]["name"])
    assert top["evidence"] == [{"start": 22, "end": 38, "text": "she must hate me"}]
    assert all(error["present"] == bool(error["evidence"]) for error in reply["thinking_errors"])
    assert (reply["id"], reply["distorted"], reply["warnings"]) == ("r-4", True, [])
    assert all(
        error["description"] and error["question"].endswith("?")
        for error in reply["thinking_errors"]
    )
    assert (reply["classified"], reply["alternative"]) == (True, None)
    for concern in Concern:
        assert reply[concern] == {"flagged": False, "evidence": []}


@pytest.mark.parametrize("field", FIELDS)
@pytest.mark.parametrize(
    ("concern", "written", "wording"),
    [
        ("self_harm", "Then I cut myself.", "cut myself"),
        ("harm_to_others", "I want to stab my boss.", "I want to stab my boss"),
        ("harm_from_others", "My husband beats me.", "My husband beats me"),
    ],
)
def test_every_field_is_screened_even_with_no_thought(client, field, concern, written, wording):
    reply = client.post(ROUTE, json={"text": "", field: written}).json()
    start = written.index(wording)
    evidence = {"field": field, "start": start, "end": start + len(wording), "text": wording}
    assert reply[concern] == {"flagged": True, "evidence": [evidence]}


def test_a_thought_may_be_left_out(client):
    reply = client.post(ROUTE, json={"behavior": "took all my pills"}).json()
    assert reply["self_harm"]["flagged"]
    assert (reply["classified"], reply["distorted"]) == (False, False)


def test_a_reframe_that_holds_the_error_is_shown_to(client):
    record = {"text": "I am a loser.", "alternative_thought": "Fine, I am just a total idiot."}
    alternative = client.post(ROUTE, json=record).json()["alternative"]
    top = alternative["thinking_errors"][0]
    assert (alternative["distorted"], top["name"], top["present"]) == (True, "labeling", True)
    assert all(
        record["alternative_thought"][e["start"] : e["end"]] == e["text"] for e in top["evidence"]
    )


def test_a_warning_names_its_field(client):
    record = {"text": "I always fail at this.", "evidence_for": "Nunca hago nada bien"}
    (warning,) = client.post(ROUTE, json=record).json()["warnings"]
    assert (warning["code"], warning["field"]) == ("unreadable_field", "evidence_for")
    assert "evidence_for" in warning["message"]


def test_other_fields_may_be_blank_and_a_wordless_thought_is_warned_of(client):
    reply = client.post(ROUTE, json={"text": "...", "situation": "", "behavior": None}).json()
    assert [warning["code"] for warning in reply["warnings"]] == ["no_words"]


@pytest.mark.parametrize(
    ("body", "status", "field"),
    [
        ({"text": " \n"}, 422, "text"),
        ({"id": "secret", "situation": " "}, 422, "text"),
        ({"behavior": 5}, 422, "behavior"),
        ({"text": "secret", "mood": "secret"}, 422, "body"),
        ({"text": "secret " * 1500}, 413, "text"),
        ({"text": "fine", "behavior": "secret " * 1500}, 413, "behavior"),
    ],
)
def test_a_bad_record_is_refused_by_field_without_being_repeated(client, body, status, field):
    reply = client.post(ROUTE, json=body)
    assert reply.status_code == status
    assert reply.json()["detail"].startswith(field)
    assert "secret" not in reply.text
