import pytest

from notecoder.code_systems.icd10cm.code_sets import CodeSet


@pytest.mark.parametrize(
    ("ranges", "inside", "outside"),
    [
        ("I10-I16", "I10 I11.0 I16.9 I1A.0", "I09.9 I20.0"),
        ("C00-C96", "C4A.9 C7A.00 C7B.00 C96.Z", "D00.00"),
        ("C45-C49", "C45.0 C49.A0", "C4A.9 C50.911"),
        ("O00-O9A", "O00.00 O9A.111 O99.89", "P00.0"),
        ("A00-Z99", "QA1.71 M1A.9XX0 Z3A.39", "B2111ZZ 0FT44ZZ"),
        ("M1A", "M1A.9XX0", "M10.9"),
        ("E08.2-E08.3", "E08.21 E08.3599", "E08.40 E08.10"),
    ],
)
def test_a_range_has_what_the_tabular_list_files_in_it(ranges, inside, outside):
    codes, everything = CodeSet(ranges), sorted(f"{inside} {outside}".split())
    assert {code for code in everything if code in codes} == set(inside.split())
    assert codes.among(everything) == set(inside.split())


@pytest.mark.parametrize("ranges", ["401.9", "I16-I10", "I10-", "i10", "0FT44ZZ"])
def test_a_range_that_names_no_code_is_refused(ranges):
    with pytest.raises(ValueError, match="names no ICD-10-CM code"):
        CodeSet(ranges)
