"""Whatever is sent, the answer is a problem that names the cause, and never a 500."""

import json

import pytest

from tests.api.clients import (
    JSON,
    NOTE,
    POST_ROUTES,
    THOUGHT,
    begin_post,
    metric,
    problem_of,
    status_on,
)

MALFORMED = {
    "cut short": b'{"text": "gout',
    "not JSON": b"gout",
    "bad UTF-8": b'{"text": "go\xff\xfeut"}',
    "raw line break": b'{"text": "go\nut"}',
    "deep arrays": b"[" * 100_000,
    "deep objects": b'{"text":' * 50_000 + b"1" + b"}" * 50_000,
    "endless number": b'{"text": ' + b"9" * 10_000 + b"}",
}
INVALID_ITEMS = {
    "no text": ("{}", "text"),
    "empty text": ('{"text": ""}', "blank"),
    "blank text": ('{"text": " \\n\\t\\u2003"}', "blank"),
    "number for text": ('{"text": 401.9}', "text"),
    "null for text": ('{"text": null}', "text"),
    "NaN for text": ('{"text": NaN}', "text"),
    "nested text": ('{"text": ' + "[" * 300 + "]" * 300 + "}", "text"),
    "surrogate in text": ('{"text": "gout \\ud800"}', "text"),
    "surrogate in id": ('{"text": "gout", "id": "\\udfff"}', "id"),
    "surrogate in a name": ('{"text": "gout", "\\ud800": 1}', "string"),
    "number for id": ('{"text": "gout", "id": 17}', "id"),
    "long id": (json.dumps({"text": "gout", "id": "7" * 257}), "id"),
    "unknown field": ('{"text": "gout", "topk": 3}', "Unknown field. The fields are id, "),
    "many fields": (json.dumps(dict.fromkeys(range(5000))), "over 100 fields"),
    "array": ('["gout"]', "dictionary"),
}


@pytest.mark.parametrize("route", POST_ROUTES)
@pytest.mark.parametrize("case", MALFORMED)
def test_a_malformed_body_is_a_400(client, route, case):
    assert "body" in problem_of(client.post(route, content=MALFORMED[case], headers=JSON), 400)


@pytest.mark.parametrize("route", POST_ROUTES)
@pytest.mark.parametrize("body", [b"", b"null"])
def test_no_body_is_a_422(client, route, body):
    assert "body" in problem_of(client.post(route, content=body, headers=JSON), 422)


@pytest.mark.parametrize("route", [NOTE, THOUGHT])
@pytest.mark.parametrize("case", INVALID_ITEMS)
def test_an_invalid_item_is_a_422_alone_and_an_error_in_a_batch(client, route, case):
    item, named = INVALID_ITEMS[case]
    assert named in problem_of(client.post(route, content=item, headers=JSON), 422)
    batch = client.post(f"{route}/batch", content=f'{{"items": [{item}]}}', headers=JSON)
    (result,) = batch.raise_for_status().json()["results"]
    assert result["status"] == 422
    assert named in result["error"]


@pytest.mark.parametrize(
    ("option", "named"),
    [
        *((f'"top_k": {k}', "top_k") for k in ("0", "101", "2.5", '"3"', "true", "NaN")),
        *((f'"setting": {setting}', "setting") for setting in ('"clinic"', '"\\ud800"')),
        *(
            (f'"patient": {{"age": {age}}}', "patient.age")
            for age in ("-1", "200", "NaN", "Infinity", "1e999", "9" * 400, '"67"')
        ),
        ('"patient": {"sex": "F"}', "patient.sex"),
        ('"patient": {"weight": 70}', "patient: Unknown field. The fields are age, sex."),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_option_is_named(client, option, named):
    reply = client.post(NOTE, content=f'{{"text": "gout", {option}}}', headers=JSON)
    assert named in problem_of(reply, 422)


@pytest.mark.parametrize(
    ("route", "body", "limit"),
    [
        (NOTE, {"text": "x" * 200_001}, "200,000"),
        (THOUGHT, {"text": "x" * 10_001}, "10,000"),
        (THOUGHT, {"text": "I failed.", "situation": "x" * 10_001}, "10,000"),
        (f"{NOTE}/batch", {"items": [{"text": "gout"}] * 65}, "64"),
        (f"{THOUGHT}/batch", {"items": [{"text": "I failed."}] * 65}, "64"),
    ],
)
def test_too_much_is_a_413_before_any_model_work(client, route, body, limit):
    jobs = metric(client, "stage_seconds_count", stage="queue")
    assert limit in problem_of(client.post(route, json=body), 413)
    assert metric(client, "stage_seconds_count", stage="queue") == jobs


@pytest.mark.parametrize("route", POST_ROUTES)
@pytest.mark.parametrize("piece", [b"{},", b"0,", b'"",', b"[[[]]],"])
def test_a_body_of_tiny_values_is_a_413(client, route, piece):
    body = b'{"items": [[' + piece * 100_000 + b"0]]}"
    assert "20,000" in problem_of(client.post(route, content=body, headers=JSON), 413)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_punctuation_within_a_note_is_no_piece_of_json(client, encoding):
    body = json.dumps({"id": "\\", "text": '", [{' * 10_000}).encode(encoding)
    assert client.post(NOTE, content=body, headers=JSON).status_code == 200


def test_a_body_declared_too_large_is_refused_before_it_is_sent(client):
    with begin_post(client, NOTE, "Content-Length: 10000001") as connection:
        assert status_on(connection) == 413


def test_a_chunked_body_is_refused_at_the_limit_though_it_has_not_ended(client):
    megabyte = b"f4240\r\n" + b" " * 1_000_000 + b"\r\n"
    with begin_post(client, NOTE, "Transfer-Encoding: chunked", megabyte * 11) as connection:
        assert status_on(connection) == 413


@pytest.mark.parametrize("chunked", [False, True])
def test_the_limit_on_a_body_is_exact(client, chunked):
    def post(size):
        body = b'{"text": "gout"}'.ljust(size)
        return client.post(NOTE, content=iter([body]) if chunked else body, headers=JSON)

    assert post(10_000_000).status_code == 200
    assert "10 MB" in problem_of(post(10_000_001), 413)


@pytest.mark.parametrize("route", POST_ROUTES)
@pytest.mark.parametrize("headers", [{}, {"Content-Type": "image/png"}])
def test_another_format_is_a_415_that_names_ours(client, route, headers):
    assert "application/json" in problem_of(client.post(route, content="{}", headers=headers), 415)


def test_a_wrong_path_or_method_is_a_problem_too(client):
    problem_of(client.post("/code-notes", content="gout"), 404)
    problem_of(reply := client.get(NOTE), 405)
    assert reply.headers["Allow"] == "POST"
