import pytest
from fastapi.testclient import TestClient

from notecoder.api.thoughts import ThoughtRequest
from notecoder.main import create_app
from notecoder.settings import Settings
from notecoder.thoughts.taxonomy import CATEGORIES, ERRORS

ROUTE = "/classify-thought-record"
FIELDS = sorted(ThoughtRequest.model_fields.keys() - {"id"})


@pytest.fixture(scope="module")
def client():
    return TestClient(create_app(Settings()))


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
    assert reply["self_harm"] == {"flagged": False, "evidence": []}


@pytest.mark.parametrize("field", FIELDS)
def test_every_field_is_screened(client, field):
    reply = client.post(ROUTE, json={"text": "...", field: "Then I cut myself."}).json()
    evidence = {"field": field, "start": 7, "end": 17, "text": "cut myself"}
    assert reply["self_harm"] == {"flagged": True, "evidence": [evidence]}


def test_other_fields_may_be_blank_and_a_wordless_thought_is_warned_of(client):
    reply = client.post(ROUTE, json={"text": "...", "situation": "", "behavior": None}).json()
    assert [warning["code"] for warning in reply["warnings"]] == ["no_words"]


@pytest.mark.parametrize(
    ("body", "status", "field"),
    [
        ({"text": " \n"}, 422, "text"),
        ({"situation": "secret"}, 422, "text"),
        ({"text": "secret", "mood": "secret"}, 422, "mood"),
        ({"text": "secret " * 1500}, 413, "text"),
        ({"text": "fine", "behavior": "secret " * 1500}, 413, "behavior"),
    ],
)
def test_a_bad_record_is_refused_by_field_without_being_repeated(client, body, status, field):
    reply = client.post(ROUTE, json=body)
    assert reply.status_code == status
    assert reply.json()["detail"].startswith(field)
    assert "secret" not in reply.text
