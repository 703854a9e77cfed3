import pytest

from tests.api.clients import problem_of

SEARCH = "/codes/search"


def test_the_dot_tells_a_procedure_from_a_diagnosis(client):
    assert client.get("/codes/00.29").json()["kind"] == "procedure"
    paratyphoid = client.get("/codes/002.9").json()
    assert paratyphoid["kind"] == "diagnosis"
    assert "paratyphoid" in paratyphoid["title"].lower()


@pytest.mark.parametrize(
    ("code", "hint"), [("E11.9", "ICD-10"), ("I10", "ICD-10"), ("4019", "dot")]
)
def test_an_unknown_code_is_a_404_with_a_hint(client, code, hint):
    assert hint in problem_of(client.get(f"/codes/{code}"), 404)


def test_a_code_gives_its_parent_and_its_icd10_equivalents(client):
    code = client.get("/codes/428.23").json()
    assert (code["parent"], code["children"], code["group"]) == ("428.2", [], "frequent")
    assert code["icd10cm"]["alternatives"] == [["I50.23"]]


def test_a_heading_gives_its_children_and_has_no_group(client):
    heading = client.get("/codes/v45.8").json()
    assert "V45.81" in heading["children"]
    assert (heading["billable"], heading["group"]) == (False, None)


@pytest.mark.parametrize(
    ("query", "code"),
    [
        ("systolic heart fail", "428.23"),
        ("428.2", "428.23"),
        ("4019", "401.9"),
        ("HTN", "401.9"),
        ("CHF", "428.0"),
    ],
)
def test_search_finds_by_words_or_by_the_start_of_a_code(client, query, code):
    assert code in [r["code"] for r in client.get("/codes", params={"q": query}).json()["results"]]


@pytest.mark.parametrize(
    ("query", "code"),
    [
        ("COPD", "496"),
        ("copd exacerbation", "491.21"),
        ("type 2 diabetes", "250.00"),
        ("uncontrolled type 2 diabetes", "250.02"),
        ("acute kidney injury", "584.9"),
        ("gerd", "530.81"),
        ("low back pain", "724.2"),
        ("melena", "578.1"),
        ("stroke", "434.91"),
        ("ms", "340"),
        ("left knee pain", "719.46"),
        ("hypertenion", "401.9"),
        ("hyperten", "401.9"),
        ("lap chole", "51.23"),
        ("CABG", "V45.81"),
        ("ESRD", "585.6"),
        ("Gout with other specified manifestations", "274.89"),
    ],
)
def test_a_clinicians_words_find_their_code_first(client, query, code):
    assert client.post(SEARCH, json={"q": query}).json()["results"][0]["code"] == code


@pytest.mark.parametrize(
    ("words", "code"),
    [
        ("COPD", "J44.9"),
        ("type 2 diabetes", "E11.9"),
        ("acute kidney injury", "N17.9"),
        ("GERD", "K21.9"),
        ("low back pain", "M54.50"),
        ("melena", "K92.1"),
        ("stroke", "I63.9"),
    ],
)
def test_they_do_in_icd10_too(client, words, code):
    found = client.post("/codes/search", json={"q": words, "code_system": "icd10cm"}).json()[
        "results"
    ]
    assert found[0]["code"] == code


def test_a_search_by_body_is_the_same_search(client):
    search = {"q": "diabetes", "limit": 100}
    results = client.post(SEARCH, json=search).json()["results"]
    assert results == client.get("/codes", params=search).json()["results"]
    assert len({result["code"] for result in results if result["billable"]}) == 100


@pytest.mark.parametrize(
    ("body", "named"),
    [({}, "q"), ({"q": "a" * 201}, "q"), ({"q": "a", "limit": "3"}, "limit"), ([], "body")],
)
def test_a_bad_search_by_body_is_a_422(client, body, named):
    assert problem_of(client.post(SEARCH, json=body), 422).startswith(named)


@pytest.mark.parametrize(
    ("query", "code"), [("042", "042"), ("4019", "401.9"), ("40.19", "40.19"), ("3893", "38.93")]
)
def test_a_code_without_a_dot_is_taken_for_a_diagnosis_first(client, query, code):
    assert client.get("/codes", params={"q": query}).json()["results"][0]["code"] == code


def test_search_keeps_to_its_limit(client):
    assert len(client.get("/codes?q=fracture&limit=3").json()["results"]) == 3


@pytest.mark.parametrize("query", ["%20", "%00", "%ff%fe", "%ED%A0%80", "zzzzqq"])
def test_search_for_nonsense_finds_nothing(client, query):
    assert client.get(f"/codes?q={query}").json()["results"] == []


@pytest.mark.parametrize(("query", "named"), [("", "q"), ("q=", "q"), ("q=a&limit=0", "limit")])
def test_a_bad_search_is_a_422(client, query, named):
    assert problem_of(client.get(f"/codes?{query}"), 422).startswith(named)
