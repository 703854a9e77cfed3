"""Sections and sentences follow the layout."""

import pytest

from notecoder.text.abbreviations import Abbreviations
from notecoder.text.note import NoteReader
from notecoder.text.sections import SECTIONS

read = NoteReader(Abbreviations({})).read


@pytest.mark.parametrize(
    ("text", "section"),
    [
        ("Family history\nDiagnosis\tRelation\nGout\tAunt", "family_history"),
        ("Surgical history:\nProcedure    Date\n• Gout surgery", "surgical_history"),
        ("Diagnosis | Status\nGout | Active", "none"),
        ("Allergies: none\nDiagnosis\tStatus\nGout\tActive", "none"),
        ("Allergies\tNone\nAssessment\tGout", "assessment"),
        ("Family history: acne\nToe: gout", "none"),
        ("Family history: Aunt: acne\nUncle: gout", "family_history"),
        ("Family history:\n- Acne\nShe now has gout.", "none"),
        ("Family history:\n\n- Acne\n\n- Gout", "family_history"),
        ("Family history: " + "acne " * 120 + "gout", "none"),
        ("PMH:\n  Acne\nShe now has gout.", "none"),
        ("PMH:\n1. Acne\n\n2. Gout", "past_history"),
        ("PAST HISTORY\nAcne.\n\nTODAY'S TROUBLE:\nGout.", "none"),
        ("FHx- acne\nPMHx- gout", "past_history"),
        ("Assessment:\n1. Acne\n   Plan: cream\n2. Gout", "assessment"),
        ("ASSESSMENT:\nWell.\n\nLEFT FOOT:\nGout.", "assessment"),
        ("ROS:\nHEENT: clear\nJoints: gout", "review_of_systems"),
        ("PMH:\nHistory of:\n- Gout", "past_history"),
        ("At goal: no\nGout", "none"),
        ("Cousins diagnosed:\n- Gout", "none"),
        ("Operations I fear\nGout surgery", "none"),
        ("Part 2. Assessment\nGout", "assessment"),
        ("Postop dx: gout", "discharge_diagnoses"),
    ],
)
def test_a_section_starts_and_ends_with_its_layout(text, section):
    note = read(text)
    assert SECTIONS[note.section[note.words.index("gout")]] == section


@pytest.mark.parametrize(
    ("problem", "word"),
    [
        ("Sepsis:\nFluids.", "sepsis"),
        ("# AKI\nFluids.", "kidney"),
        ("# PE: on heparin", "embolism"),
        ("2. Allergies: worse in spring", "allergies"),
        ("- Substance use: counselled", "substance"),
    ],
)
def test_a_heading_that_names_a_problem_keeps_its_words(problem, word):
    note = read(f"Plan:\n{problem}")
    assert SECTIONS[note.section[note.words.index(word)]] == "plan"


@pytest.mark.parametrize(
    ("text", "together"),
    [
        ("acne, treated with a cream for\t2001\ngout\t2003.", False),
        ("Acne and hepatitis A\ngout", False),
        ("Skin: acne on the back, the chest and the face\nToe: gout.\n" * 3, False),
        ("- acne, on the back and\n- gout", False),
        ("- acne on the back and the chest as well as\n  gout", True),
        ("She has acne on the back and is troubled by\ngout in one toe.", True),
        ("She has acne and non-\ntophaceous gout", True),
    ],
)
def test_rows_and_items_are_apart_and_wrapped_lines_together(text, together):
    note = read(text)
    first, second = (note.sentence[note.words.index(word)] for word in ("acne", "gout"))
    assert (first == second) == together


def test_an_answer_on_its_own_line_stays_with_its_question():
    assert read("Gout\nNo\nAcne\nYes").sentence.tolist() == [1, 1, 2, 2]
