import ast
import re
import tomllib
from pathlib import Path

import pytest

from notecoder.code_systems.icd9cm import code_sets
from notecoder.code_systems.icd9cm.code_sets import CodeSet

PACKAGE = Path(code_sets.__file__).parent
EVERY_CODE = CodeSet("001-999 V01-V91 E000-E999 00-99")


def test_a_code_set_holds_prefixes_and_ranges_of_its_own_kind():
    codes = CodeSet("140-209.3 V10 36.1 E880-E886")
    inside = ["140.0", "174.9", "209.36", "36.15", "E885.9", "V10.3"]
    outside = ["139.8", "17.41", "209.40", "361.0", "E887", "V11.0"]
    assert [code for code in inside + outside if code in codes] == inside
    assert sorted(codes.among(sorted(inside + outside))) == inside


@pytest.mark.parametrize(
    "part",
    "I10-I16 I11.0 E11.9 E100-E200 V95 000 209-140 36-401 V70.0-70.4 4019 140- 1-2-3".split(),
)
def test_a_range_that_names_no_code_is_an_error(part):
    with pytest.raises(ValueError, match="names no ICD-9-CM code"):
        CodeSet(f"401 {part}")


@pytest.mark.parametrize(
    "code", "I11.0 E11.9 E119 E11 E03.9 E039 E86.0 E88.81 V43.52XA V4352XA 02100Z9 0210093".split()
)
def test_an_icd10_code_is_in_no_set(code):
    assert code not in EVERY_CODE
    assert not EVERY_CODE.among([code])


def test_every_shipped_code_is_in_a_set_and_every_served_note_is_one(coder):
    labels, tables = coder.knowledge.labels, coder.knowledge.tables
    codes = sorted(labels.codes[leaf] for leaf in labels.billable_labels)
    assert EVERY_CODE.among(codes) == set(codes)
    notes = [*tables.code_first.values(), *tables.use_additional.values()]
    assert all(CodeSet(ranges).among(codes) for ranges in notes)


def strings_in(value):
    if isinstance(value, dict):
        value = [*value, *value.values()]
    if isinstance(value, list):
        return [text for part in value for text in strings_in(part)]
    return [str(value)]


def test_every_code_that_a_rule_names_exists(coder):
    strings = [
        node.value
        for path in PACKAGE.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
    ]
    for path in PACKAGE.rglob("*.toml"):
        strings += strings_in(tomllib.loads(path.read_text(encoding="utf-8")))
    only_codes = re.compile(r"(?:[VE]?\d{2,3}(?:\.\d\d?)?(?:[ -]|$))+")
    parts = {part for text in strings if only_codes.fullmatch(text) for part in text.split()}
    codes = sorted(coder.knowledge.labels.codes)
    assert len(parts) > 500
    assert [part for part in parts if not CodeSet(part).among(codes)] == []
