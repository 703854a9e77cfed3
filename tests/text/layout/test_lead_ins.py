import pytest

from notecoder.text.abbreviations import Abbreviations
from notecoder.text.layout import find_layout
from notecoder.text.note import NoteReader


def lead_ins(text):
    return [text[start:end] for start, end in find_layout(text).lead_ins(text.index("gout"))]


@pytest.mark.parametrize(
    "mark", ["- ", "-", "* ", "• ", "→ ", "1. ", "(2) ", "a. ", "☐ ", "[x] ", "   ", "\t", ""]
)
@pytest.mark.parametrize("lead_in", ["Never had:", "Never had -", "Never had"])
def test_a_lead_in_governs_its_list_and_no_further(lead_in, mark):
    assert lead_ins(f"{lead_in}\n{mark}mumps\n{mark}gout\n{mark}rickets") == ["Never had"]
    assert lead_ins(f"{lead_in}\n{mark}mumps\n{mark}rickets\nToday she has gout.") == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("She has gout.", []),
        ("Seen at 10:42 for gout.", []),
        ("Never had:\n- mumps\n\n- gout", []),
        ("Never had:\n\n- mumps\n\n- gout", ["Never had"]),
        ("Never had:\n1. mumps\n\n2. gout", ["Never had"]),
        ("Never had:\n1. mumps\n\n1. gout", []),
        ("Never had:\n- mumps\nHas now:\n- gout", ["Has now"]),
        ("Never had:\nmumps or rickets.\nHas gout.", []),
        ("She is well. We warned her of:\n- gout", ["We warned her of"]),
        ("We saw none of the following.\nmumps\ngout", ["We saw none of the following"]),
        ("She was warned of two things: mumps and rickets. She has gout.", []),
        ("ROS:\n  Joints:\n    Denies:\n    - gout", ["ROS", "Joints", "Denies"]),
        ("ROS:\nSkin: clear\nGeneral: no gout", ["ROS", "General"]),
        ("Joints: denies:\nswelling\ngout", ["Joints", "denies"]),
        ("Plan:\n1. Renal failure\n- watch for gout", ["Plan", "Renal failure"]),
        ("Plan:\n1. Renal failure\n- fluids\n2. gout", ["Plan"]),
        ("Assessment:\n# AKI\nFluids.\nPlan: watch for gout", ["Assessment", "AKI", "Plan"]),
        ("Assessment:\n# AKI\nPlan: fluids\n# Toe\nLikely gout", ["Assessment", "Toe"]),
        ("# Assessment\n\n## Toe\n\nLikely gout.", ["Assessment", "Toe"]),
        ("Seen today.\nFormer problems\nMumps\nOld gout", ["Former problems"]),
        ("Topics covered\n1 mumps\n2 gout", ["Topics covered"]),
        ("Tick one\n___ Mumps\n_X_ gout", ["Tick one"]),
        ("Cured\n-----\nMumps\nOld gout", ["Cured"]),
        ("Seen today.\nBP 120/80\nToe: gout", ["Toe"]),
        ("Differential diagnosis:\n- gout", ["Differential diagnosis"]),
        ("Risks:\n- Bleeding\n- Anesthesia\n- gout", ["Risks"]),
        ("Anesthesia: local\nToe: gout", ["Toe"]),
        ("Mumps\nNew: no\nRickets\nNew: gout", ["Rickets", "New"]),
    ],
)
def test_lead_ins_come_outermost_first(text, expected):
    assert lead_ins(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Any joint trouble? gout", ["Any joint trouble"]),
        ("Any joint trouble?\nYes, gout", ["Any joint trouble"]),
        ("Any joint trouble?\n☒ gout ☐ sprain", ["Any joint trouble"]),
        ("Q: Any joint trouble?\nA: gout", ["Q", "Any joint trouble", "A"]),
        ("Any joint trouble?\nNo\nHe has gout.", []),
        ("Any rash?\nAny gout?", []),
        ("Have you had any rash at all lately?....No\n" * 4 + "Or gout?....No", []),
        ("Iron\tFor: anemia\nColchicine\tFor: gout", ["For"]),
        ("Skin: clear, joints: gout", ["joints"]),
        ("Skin: clear   Joints (feet): gout", ["Joints (feet)"]),
    ],
)
def test_a_question_governs_its_answer(text, expected):
    assert lead_ins(text) == expected


def test_a_notes_layout_counts_escape_sequences():
    text = "\x1b[1mNever had\x1b[0m:\nName\tYear\n\x1b[31mgout\x1b[0m\t2001"
    layout = NoteReader(Abbreviations({})).read(text).layout
    cell = layout.cells[0]
    assert layout == find_layout(text)
    assert lead_ins(text) == ["Never had"]
    assert (text[cell.start : cell.end], text[slice(*cell.header)]) == ("gout", "Name")
