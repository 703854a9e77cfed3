from collections import Counter

import pytest

from notecoder.training.coding.vocabulary import build_vocabulary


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
