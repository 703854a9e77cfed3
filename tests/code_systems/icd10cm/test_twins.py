import pytest

from notecoder.code_systems.icd10cm import notation
from notecoder.code_systems.icd10cm.twins import details_of, families, plainest


@pytest.mark.parametrize(
    "codes",
    [
        "M25.569 M25.561 M25.562",
        "I65.29 I65.21 I65.23",
        "S52.509A S52.501A S52.502K S52.509S",
        "T39.1X1A T39.1X2A T39.1X4D",
        "O99.019 O99.011 O99.013",
        "E11.3319 E11.3311 E11.3313",
        "H40.1190 H40.1113",
        "K40.90 K40.20",
    ],
)
def test_twins_share_the_plainest_as_their_stem(icd10_coder, codes):
    labels = icd10_coder.knowledge.labels
    assert {labels.twins(code)[0] for code in codes.split()} == {codes.split()[0]}


@pytest.mark.parametrize(
    "codes",
    [
        "I50.810 I50.1 I50.9",
        "I44.7 I45.10",
        "R10.31 R10.32 R10.11",
        "G43.001 G43.109",
        "T39.1X1A T39.1X5A T39.1X6A",
        "S82.141A S82.144A",
    ],
)
def test_different_conditions_are_no_twins(icd10_coder, codes):
    stems = {icd10_coder.knowledge.labels.twins(code)[0] for code in codes.split()}
    assert len(stems) == len(codes.split())


def test_families_are_found_from_titles_alone():
    titles = {
        "A01.1": "Creak of right ear",
        "A01.3": "Creak of ears, bilateral",
        "A01.9": "Creak of unspecified ear",
        "A01.8": "Other creak",
    }
    found = {plainest(family, titles): sorted(family) for family in families(titles)}
    assert found == {"A01.9": ["A01.1", "A01.3", "A01.9"], "A01.8": ["A01.8"]}
    assert details_of("A01.3", titles["A01.3"]).side == "bilateral"


@pytest.mark.parametrize(
    ("written", "kind", "code"),
    [
        ("E119", "diagnosis", "E11.9"),
        ("I10.", "diagnosis", "I10"),
        ("S52501A", "diagnosis", "S52.501A"),
        ("0FT44ZZ", "procedure", "0FT44ZZ"),
        ("401.9", "diagnosis", None),
        ("0FT4", "procedure", None),
    ],
)
def test_a_code_is_read_as_people_write_it(written, kind, code):
    assert notation.parse(written, kind) == code
