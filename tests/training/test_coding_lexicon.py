from collections import Counter
from types import SimpleNamespace

import pytest

from notecoder.coding.lexicon import Source
from notecoder.training.coding.label_space import build_label_space
from notecoder.training.coding.phrases import collect_phrases
from notecoder.training.coding.vocabulary import build_vocabulary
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
    ],
)
def test_an_entry_reaches_billable_codes(phrases, phrase):
    assert phrase in phrases


def test_an_unknown_code_gives_no_phrase(phrases):
    assert "Retired" not in {text for text, _, _ in phrases}


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("fractured", "fractures", True),
        ("renal", "kidneys", True),
        ("macula", "macular", True),
        ("hepatitis", "hepatic", False),
        ("sinusitis", "sinus", False),
        ("testes", "tests", False),
    ],
)
def test_forms_of_a_word_share_a_term_and_diseases_do_not(one, other, same):
    terms = build_vocabulary(Counter([one, other]), [], [], {}).terms
    assert (terms[one] == terms[other]) is same
