"""Which bundle serves each code system, and which of a site's codes go to it."""

import os
from pathlib import Path

import pytest
from pydantic import ValidationError

from notecoder.coders import choose_models
from notecoder.errors import UserError
from notecoder.runtime.bundle import DEFAULT_MODELS
from notecoder.settings import Settings

STORED = Path(__file__).parent / "stored"
OLD, NEW = STORED / "coding-v1", DEFAULT_MODELS / "icd10cm"


def folders(**settings):
    return [model.bundle.folder for model in choose_models(Settings(**settings)).values()]


def test_a_bundle_replaces_its_own_systems_and_the_default_system_is_first(monkeypatch):
    assert folders(coding_model=OLD) == [OLD, NEW]
    assert folders(only_code_system="icd10cm") == [NEW]
    monkeypatch.setenv("NOTECODER_CODING_MODEL", f"{OLD}{os.pathsep}{NEW}")
    monkeypatch.setenv("NOTECODER_CODE_SYSTEM", "icd10cm")
    assert folders() == [NEW, OLD]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"code_system": "icd11"}, "icd9cm or icd10cm"),
        ({"coding_model": [OLD, STORED / "coding-v2"]}, "two bundles for icd9cm"),
        ({"coding_model": [OLD], "only_code_system": "icd10cm"}, "it is for icd9cm"),
        ({"code_system": "icd9cm", "only_code_system": "icd10cm"}, "the same as code_system"),
    ],
)
def test_settings_that_disagree_are_refused(settings, cause):
    with pytest.raises((UserError, ValidationError), match=cause):
        folders(**settings)


@pytest.fixture
def extra_codes(tmp_path):
    def by_system(*rows, **settings):
        (path := tmp_path / "codes.csv").write_text(
            "\n".join(["code,title,parent,code_system", *rows])
        )
        models = choose_models(Settings(extra_codes=path, **settings))
        return {name: [row.text("code") for row in m.extra_rows] for name, m in models.items()}

    return by_system


def test_an_extra_code_goes_to_the_system_that_it_or_its_parent_names(extra_codes):
    rows = ["E849.10,A,E849,", "E84.7,B,E84,", "V10.13,C,V10.1,", "V10.14,D,V10.1,ICD-10"]
    assert extra_codes(*rows) == {"icd9cm": ["E849.10", "V10.13"], "icd10cm": ["E84.7", "V10.14"]}
    assert extra_codes(rows[3], only_code_system="icd9cm") == {"icd9cm": []}


@pytest.mark.parametrize(
    ("row", "default", "cause"),
    [
        ("V10.13,A,V10.1,", "icd10cm", "row 2: the parent 'V10.1' is in both"),
        ("V10.13XA,A,V10.1,", "icd9cm", "Say which, in a code_system column"),
        ("Q1,A,Q,", "icd9cm", "not an ICD-9-CM code or heading, nor an ICD-10"),
        ("I10.1,A,I10,snomed", "icd9cm", "icd9cm or icd10cm"),
    ],
)
def test_an_extra_code_of_no_clear_system_is_refused(extra_codes, row, default, cause):
    with pytest.raises(UserError, match=cause):
        extra_codes(row, code_system=default)
