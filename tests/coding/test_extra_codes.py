import pytest

from notecoder.code_systems.registry import load_coder
from notecoder.coding.extra_codes import with_extra_codes
from notecoder.errors import UserError
from notecoder.runtime.backend import Backend

TABLE = """Our codes

Code;Title;Parent
079.85;COVID-19;079.8
274.91;Quillfeather arthropathy;274.9
35.981;Transcatheter tricuspid clip repair;35.9
U09.9;Unspecified zorblat;079.8
"""


@pytest.fixture(scope="module")
def site_coder(bundle, tmp_path_factory):
    path = tmp_path_factory.mktemp("extra") / "codes.csv"
    path.write_text(TABLE)
    return load_coder(bundle, Backend(), path)


@pytest.mark.parametrize(
    ("text", "code", "kind"),
    [
        ("Admitted with COVID-19.", "079.85", "diagnosis"),
        ("Quillfeather arthropathy.", "274.91", "diagnosis"),
        ("Underwent transcatheter tricuspid clip repair.", "35.981", "procedure"),
        ("Has zorblat.", "U09.9", "diagnosis"),
    ],
)
def test_a_title_and_a_parent_make_a_zero_shot_code(site_coder, text, code, kind):
    best = site_coder.code(text).few_zero_shot[0]
    assert (best.code, best.kind, best.group, best.recommended) == (code, kind, "zero_shot", True)


def test_a_billable_parent_is_still_suggested_and_negation_still_holds(site_coder):
    coded = site_coder.code("Gout. No COVID-19.")
    assert coded.sequence.principal == "274.9"
    assert [(entry.code, entry.reason) for entry in coded.set_aside] == [("079.85", "negated")]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("401.9,Pressure,401", "row 2: 401.9 is already a code"),
        ("079.85,COVID-19,79.8x", "row 2: the parent '79.8X' is not"),
        ("79.851,COVID-19,079.8", "row 2: 79.851 and its parent differ in kind"),
        ("079.85,,079.8", "row 2: it needs a code, and a title"),
        ("079.85,COVID-19,079.8\n079.85,Mpox,079.8", "row 3: 079.85 is listed twice"),
        ("", "lists no codes"),
    ],
)
def test_a_bad_row_is_refused_with_its_cause(coder, tmp_path, rows, cause):
    (tmp_path / "codes.csv").write_text(f"code,title,parent\n{rows}")
    with pytest.raises(UserError, match=cause):
        with_extra_codes(coder.knowledge, tmp_path / "codes.csv")


def test_a_code_stored_as_a_number_is_refused(coder, tmp_path):
    (tmp_path / "codes.jsonl").write_text('{"code": 79.85, "title": "COVID-19", "parent": "079.8"}')
    with pytest.raises(UserError, match="format the column as text"):
        with_extra_codes(coder.knowledge, tmp_path / "codes.jsonl")
