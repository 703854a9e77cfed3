"""Two code systems in one service, and the date that picks ICD-10's codes."""

import datetime

import pytest

from tests.api.clients import NOTE, metric, problem_of, recommended
from tests.documents.writers import HL7, message, obx

ICD10 = {"code_system": "icd10cm"}
CARDIOMYOPATHY = {"text": "DIAGNOSIS: Dilated cardiomyopathy."}


def code_of(client, code, **query):
    return client.get(f"/codes/{code}", params=ICD10 | query)


def found(client, words, **query):
    reply = client.post("/codes/search", json={"q": words} | ICD10 | query).json()
    return [result["code"] for result in reply["results"]]


def test_icd9_and_today_are_the_defaults(client):
    coded = client.post(NOTE, json=CARDIOMYOPATHY).json()
    assert (coded["code_system"], coded["date"]) == ("icd9cm", str(datetime.date.today()))
    old = client.post(NOTE, json=CARDIOMYOPATHY | {"date": "1999-01-31"}).json()
    assert old == coded | {"date": "1999-01-31"}


@pytest.mark.parametrize(
    ("date", "code", "warnings"),
    [
        ("2015-10-01", "I42.0", []),
        ("2026-09-30", "I42.0", []),
        ("2026-10-01", "I42.00", []),
        ("2099-01-01", "I42.00", ["code_set_outdated"]),
    ],
)
def test_the_date_picks_the_code_in_the_body_or_the_query(client, date, code, warnings):
    options = ICD10 | {"date": date}
    coded = client.post(NOTE, json=CARDIOMYOPATHY | options).json()
    assert recommended(coded) == {code}
    assert [warning["code"] for warning in coded["warnings"]] == warnings
    assert options.items() <= coded.items()
    assert client.post(NOTE, json=CARDIOMYOPATHY | {"date": None}, params=options).json() == coded


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("code_system", "icd11"),
        *(("date", value) for value in ("2015-09-30", "2026-02-30", "03/04/2026", 1772323200)),
    ],
)
def test_a_bad_system_or_date_is_named_and_not_repeated(client, field, value):
    options = ICD10 | {field: value}
    for reply in (
        client.post(NOTE, json=CARDIOMYOPATHY | options),
        client.post(NOTE, json=CARDIOMYOPATHY, params=options),
        client.get("/codes", params={"q": "gout"} | options),
        client.get("/codes/I10", params=options),
    ):
        assert problem_of(reply, 422).startswith(f"{field}: ")
        assert str(value) not in reply.text


def test_a_batch_mixes_systems_and_an_early_date_fails_alone(client):
    items = [{}, {"code_system": "icd9cm"}, {"date": "2014-01-01"}]
    batch = {"items": [{"text": "Hypertension."} | item for item in items]}
    new, old, early = client.post(f"{NOTE}/batch", json=batch, params=ICD10).json()["results"]
    assert (recommended(new), recommended(old), early["status"]) == ({"I10"}, {"401.9"}, 422)


def test_a_documents_own_date_counts_unless_one_is_given(client):
    def post(**query):
        body = message(obx(CARDIOMYOPATHY["text"]))
        return client.post(NOTE, content=body, headers={"Content-Type": HL7}, params=query)

    assert post().json()["date"] == "2014-06-02"
    assert "the document's own" in problem_of(post(**ICD10), 422)
    assert recommended(post(**ICD10, date="2020-01-01").json()) == {"I42.0"}


def test_info_and_metrics_report_each_system(client):
    info = client.get("/info").json()
    old, new = (info["code_systems"][name] for name in ("icd9cm", "icd10cm"))
    assert (info["code_system"], info["models"]["coding"]) == ("icd9cm", old["model"])
    assert (old["first_day"], new["first_day"]) == (None, "2015-10-01")
    assert metric(client, "code_system_info", version=new["model"]["version"], **ICD10) == 1
    assert metric(client, "model_info", task="coding") == 1


def test_a_service_of_one_system_refuses_the_other_and_still_maps_to_it(local_service, models):
    with local_service() as local:
        local.service.start(models)
        refused = local.client.post(NOTE, json=CARDIOMYOPATHY | ICD10)
        assert "only icd9cm" in problem_of(refused, 422)
        assert ["R05.9"] in local.client.get("/codes/786.2").json()["icd10cm"]["alternatives"]


@pytest.mark.parametrize(
    ("code", "retired", "plainest"),
    [("786.2", "R05", "R05.9"), ("724.2", "M54.5", "M54.50"), ("585.3", "N18.3", "N18.30")],
)
def test_codes_map_both_ways_to_those_valid_on_the_date(client, code, retired, plainest):
    today = client.get(f"/codes/{code}").json()["icd10cm"]["alternatives"]
    assert today[0] == [plainest]
    assert [retired] not in today
    then = client.get(f"/codes/{code}?date=2019-01-01").json()["icd10cm"]["alternatives"]
    assert then == [[retired]]
    assert code_of(client, plainest).json()["icd9cm"]["alternatives"] == [[code]]


def test_a_split_code_is_a_heading_from_then_on(client):
    now, then = code_of(client, "R05").json(), code_of(client, "R05", date="2021-09-30").json()
    assert (now["billable"], now["children"][0]) == (False, "R05.1")
    assert (then["billable"], then["children"], then["valid_to"]) == (True, [], "2021-09-30")
    detail = problem_of(code_of(client, "R05.9", date="2021-09-30"), 404)
    assert "valid from 2021-10-01. In its place: R05." in detail


def test_twins_say_what_each_character_means(client):
    twins = {twin["code"]: twin["details"] for twin in code_of(client, "S93.401A").json()["twins"]}
    assert len(twins) == 9
    assert twins["S93.402D"] == [
        {"character": 6, "value": "2", "meaning": "left"},
        {"character": 7, "value": "D", "meaning": "subsequent encounter"},
    ]
    assert code_of(client, "I10").json()["twins"] == []


@pytest.mark.parametrize(
    ("code", "asked", "other"), [("0FT44ZZ", "icd9cm", "icd10cm"), ("401.9", "icd10cm", "icd9cm")]
)
def test_a_code_of_the_other_system_names_the_parameter(client, code, asked, other):
    assert f"code_system={other}" in problem_of(code_of(client, code, code_system=asked), 404)


@pytest.mark.parametrize(
    ("words", "code"),
    [
        ("left knee pain", "M25.562"),
        ("Sprain of unspecified ligament of left ankle, sequela", "S93.402S"),
        ("0ft44zz", "0FT44ZZ"),
        ("I5023", "I50.23"),
    ],
)
def test_search_finds_a_twin_by_its_words_or_its_code(client, words, code):
    assert found(client, words)[0] == code


def test_words_that_look_like_a_code_are_searched_as_words(client):
    assert "E11.9" in found(client, "t2dm")


@pytest.mark.parametrize("words", ["cough", "R05"])
def test_search_gives_only_codes_valid_on_the_date(client, words):
    now, then = found(client, words), found(client, words, date="2020-01-01")
    assert ("R05.9" in now, "R05" in now) == (True, False)
    assert (then[0], "R05.9" in then) == ("R05", False)
