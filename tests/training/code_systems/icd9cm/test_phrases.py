import json
from collections import Counter
from types import SimpleNamespace

import pytest

from notecoder.coding.match.lexicon import Source
from notecoder.training.code_systems.icd9cm.label_space import build_label_space
from notecoder.training.code_systems.icd9cm.open_data import DATA
from notecoder.training.code_systems.icd9cm.phrases import clinician_phrases, collect_phrases
from notecoder.training.code_systems.icd9cm.sources.code_titles import billable_titles
from notecoder.training.sources.gems import Mapping
from notecoder.training.sources.index_terms import IndexEntry


@pytest.fixture(scope="module")
def phrases():
    data = SimpleNamespace(
        labels=build_label_space(Counter(), {}),
        index=[
            IndexEntry(("Creak",), ("715.9",)),
            IndexEntry(("Sweetness", "nerve"), ("250.6", "357.2")),
            IndexEntry(("Neoplasm", "gizzard"), ("151.9", "197.8", "-", "211.1", "-", "-")),
            IndexEntry(("Rattle NEC",), ("786.09",)),
            IndexEntry(("Hum NOS",), ("388.30",)),
            IndexEntry(("Retired",), ("793.1X",)),
        ],
        icd10_terms=[IndexEntry(("Squeak",), ("R06",))],
        to_icd9={"R062": Mapping(False, [["78607"]])},
        tabular={},
        drugs=[],
        synonyms=[("Whistling chest", "786.07"), ("nerve sweetness", "356.9"), ("WC", "786.07")],
    )
    return {
        (p.text.strip(), p.code, p.partner)
        for p in collect_phrases(data)
        if p.source is not Source.CLINICIAN
    }


@pytest.mark.parametrize(
    "phrase",
    [
        ("Creak", "715.90", ""),
        ("Creak knee", "715.96", ""),
        ("Sweetness nerve", "250.60", "357.2"),
        ("Sweetness nerve", "357.2", "250.60"),
        ("gizzard cancer", "151.9", ""),
        ("gizzard metastasis", "197.8", ""),
        ("Squeak", "786.07", ""),
        ("Rattle", "786.09", ""),
        ("Hum", "388.30", ""),
        ("Whistling chest", "786.07", ""),
    ],
)
def test_an_entry_reaches_billable_codes(phrases, phrase):
    assert phrase in phrases


def test_an_unknown_code_gives_no_phrase(phrases):
    assert "Retired" not in {text for text, _, _ in phrases}


def test_a_synonym_is_no_abbreviation_and_takes_no_name_from_another_source(phrases):
    assert not {"WC", "nerve sweetness"} & {text for text, _, _ in phrases}


def test_the_training_data_names_only_billable_codes():
    rows = [
        json.loads(line)
        for path in DATA.glob("*_notes/*.jsonl")
        for line in path.open(encoding="utf-8")
    ]
    used = {code for row in rows for code in row["codes"]} | {p.code for p in clinician_phrases()}
    assert len(used) > 3000
    assert used <= billable_titles().keys()
