import pytest

from notecoder.coding.conventions.precision import ANY_RULE, Move, measured_precisions
from notecoder.coding.conventions.sentences import LONGEST_REACH, Sentences
from notecoder.coding.conventions.suggestions import Suggestion
from notecoder.coding.conventions.worksheet import Worksheet
from notecoder.coding.encounter import Encounter


def sheet_of(coder, text, scores):
    """Each code is mentioned by the first word."""
    sentences = Sentences(coder.knowledge.phrase_finder.find(text).note)
    suggestions = {c: Suggestion(c, s, [sentences.mention(range(1))]) for c, s in scores.items()}
    sheet = Worksheet(sentences, Encounter(), coder.knowledge, (), 0.4, suggestions)
    sheet.begin("rule", {"derives": 0.8, "confirms": 0.5, "replaces": 0.9, "overrules": 0.3})
    return sheet, list(suggestions.values())


@pytest.mark.parametrize(
    ("text", "is_found"),
    [
        ("Gout of the toe.", True),
        ("Gout of the toenail.", False),
        ("Gout. The toe hurts.", False),
        (f"Gout {'very ' * LONGEST_REACH} toe.", False),
    ],
)
def test_a_search_keeps_to_whole_words_near_the_mention(coder, text, is_found):
    sheet, (gout,) = sheet_of(coder, text, {"274.9": 0.9})
    assert bool(sheet.find("toe", gout)) == is_found


def test_a_derived_chance_is_its_premises_times_the_precision_however_often_derived(coder):
    sheet, premises = sheet_of(coder, "Gout.", {"401.9": 0.9, "585.9": 0.5})
    for _ in range(2):
        sheet.derive("403.90", premises, premises[0].mentions, None)
    assert sheet.suggestions["403.90"].score == pytest.approx(0.9 * 0.5 * 0.8)


def test_the_chances_of_one_conditions_forms_add_up(coder):
    sheet, forms = sheet_of(coder, "Gout.", {"585.9": 0.3, "585.2": 0.3})
    sheet.replace(forms, "585.3", None)
    assert {s.code: s.score for s in sheet.listed()} == pytest.approx({"585.3": 0.6 * 0.9})


def test_a_doubtful_replacement_leaves_the_condition_its_code(coder):
    sheet, forms = sheet_of(coder, "Gout.", {"585.9": 0.9})
    sheet.begin("rule", {"replaces": 0.3})
    sheet.replace(forms, "585.3", None)
    assert {s.code: s.score for s in sheet.listed()} == pytest.approx(
        {"585.9": 0.63, "585.3": 0.27}
    )


def test_an_overruled_code_is_never_recommended(coder):
    sheet, (sure, doubtful) = sheet_of(coder, "Gout.", {"274.9": 0.99, "401.9": 0.5})
    sheet.overrule(sure, "")
    sheet.overrule(doubtful, "")
    assert not sheet.accepted()
    assert doubtful.score == pytest.approx(0.5 * 0.7)


def test_a_precision_is_what_many_notes_bear_out_and_few_leave_it_near_the_usual():
    often = [(Move("often", "derives", "", 0, 0.5), n % 5 < 2) for n in range(1000)]
    once = [(Move("once", "derives", "", 0, 0.5), False)]
    precisions = measured_precisions(often + once)
    assert precisions["often"]["derives"] == 0.8
    assert precisions["once"]["derives"] == pytest.approx(precisions[ANY_RULE]["derives"], abs=0.1)
