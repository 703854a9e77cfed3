"""What a row or a flag asks for is honoured or refused."""

import json
from pathlib import Path

import pytest

from tests.bulk.archives import LONG_NOTES, request_of


def json_lines(*rows, name="t.jsonl", encoding="utf-8"):
    lines = (json.dumps({"text": "Gout. Asthma. Anemia."} | row) + "\n" for row in rows)
    Path(name).write_text("".join(lines), encoding=encoding)
    return name


def test_a_request_body_gives_the_reply_of_the_http_route(code, replies):
    assert code(json_lines(*map(request_of, LONG_NOTES[:6]))).rows == replies[:6]


@pytest.mark.parametrize(("name", "encoding"), [("t.jsonl", "utf-8"), ("t.txt", "utf-16")])
def test_patient_and_the_columns_fill_each_other_in(code, name, encoding):
    rows = [
        {"patient": {"age": 0, "sex": "male"}},
        {"patient": {"age": 0.5}, "sex": "F"},
        {"Patient": {"sex": "female", "age": None}, "age": 67, "sex": "other"},
        {"patient": {"age": 67.0, "sex": "unknown"}, "age": "67 years", "sex": "M"},
        {"patient": None},
        {"patient": {}},
    ]
    ended = code(json_lines(*(row | {"id": 1} for row in rows), name=name, encoding=encoding))
    assert [tuple(row["patient"].values()) for row in ended.rows] == [
        (0, "male"),
        (0.5, "female"),
        (67, "female"),
        (67, "male"),
        *[(None, "unknown")] * 2,
    ]


def test_a_bad_or_conflicting_option_costs_its_row(code):
    cases = [
        ({"patient": {"age": 67}, "age": 8}, "'age' and 'patient.age' differ"),
        ({"patient": {"sex": "male"}, "sex": "F"}, "'sex' and 'patient.sex' differ"),
        *(({"patient": {"age": age}}, "'patient.age' must") for age in (125, -1, True, "SECRET")),
        ({"patient": {"sex": "SECRET"}}, "'patient.sex' must"),
        *(({"patient": bad}, "must be an object") for bad in ({"SECRET": 1}, "SECRET", 7, [])),
        *(({"top_k": bad}, "'top_k' must") for bad in (0, 101, 1.5, True, "SECRET")),
    ]
    ended = code(json_lines(*(row for row, _ in cases)))
    for row, (_, cause) in zip(ended.rows, cases, strict=True):
        assert cause in row["error"]
    assert "SECRET" not in ended.stdout + ended.stderr


def test_a_patients_name_or_number_is_no_patient_object(code):
    Path("t.csv").write_text("Patient,Patient #,text\nAnn,17,Gout.\n")
    assert code("t.csv").status == 0
    assert code(json_lines({"patient": 17}), "--id-column", "patient").ids == ["17"]


def test_a_rows_top_k_wins_over_the_flag(code):
    Path("t.csv").write_text("text,Top K\nGout. Asthma. Anemia.,1.0\n")
    rows = code(json_lines({"top_k": 1}, {}), "t.csv", "--top-k", 2).rows
    assert [len(row["few_zero_shot"]) for row in rows] == [1, 2, 1]


@pytest.mark.parametrize("flag", ["--id-column", "--text-column"])
def test_a_column_cannot_be_named_where_there_is_no_table(refusal, flag):
    Path("a.txt").write_text("Gout.")
    assert "holds no table" in refusal("a.txt", flag, "body", "--out", "out.csv")
