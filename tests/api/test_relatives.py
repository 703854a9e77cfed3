import pytest

from tests.api.clients import problem_of

ICD10 = {"code_system": "icd10cm", "date": "2026-03-01"}


def relatives(client, code, query=ICD10):
    return client.get(f"/codes/{code}/relatives", params=query).json()


@pytest.mark.parametrize(
    ("code", "name", "meaning", "other"),
    [
        ("S93.401D", "Side", "left", "S93.402D"),
        ("S93.402A", "Encounter", "sequela", "S93.402S"),
        ("O13.9", "Trimester", "third", "O13.3"),
        ("N18.30", "Stage", "End stage renal disease", "N18.6"),
        ("L89.619", "Stage", "stage 2", "L89.612"),
        ("H40.1120", "Stage", "mild", "H40.1121"),
        ("T39.1X1A", "Intent", "undetermined", "T39.1X4A"),
        ("0FT44ZZ", "Approach", "open", "0FT40ZZ"),
    ],
)
def test_a_choice_changes_one_detail_and_keeps_the_rest(client, code, name, meaning, other):
    choices = {choice["name"]: choice["options"] for choice in relatives(client, code)["choices"]}
    assert {"meaning": meaning, "code": other} in choices[name]
    assert all(code in [option["code"] for option in options] for options in choices.values())


def test_of_each_related_codes_twins_only_the_likest_is_listed(client):
    codes = {result["code"] for result in relatives(client, "S93.402D")["results"]}
    assert {"S93.402D", "S93.412D"} <= codes
    assert codes.isdisjoint({"S93.401D", "S93.402A", "S93.411D", "S93.412A"})


@pytest.mark.parametrize(
    ("code", "query", "related"),
    [("I10", ICD10, "I12.9"), ("486", {}, "482.41"), ("R05", ICD10, "R05.9")],
)
def test_a_code_that_is_its_own_category_has_relatives_too(client, code, query, related):
    found = relatives(client, code, query)
    assert found["choices"] == []
    assert related in [result["code"] for result in found["results"]]


def test_an_unknown_code_has_none(client):
    assert "code_system=icd10cm" in problem_of(client.get("/codes/E11.9/relatives"), 404)
