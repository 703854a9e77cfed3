import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from notecoder.reader.rows import packed
from notecoder.reader.windows import LONGEST_WINDOW, NO_WORD, windows_of
from notecoder.text.abbreviations import Abbreviations
from notecoder.text.note import NoteReader

read = NoteReader(Abbreviations({})).read
PARTS = ["gout ", "No ", "CHF", "\n", "\n\n", ". ", ": ", "\t", "- ", "Plan:", "☐", "a " * 70]


def seen(text):
    return [[token.text for token in window] for window in windows_of(read(text))]


@settings(derandomize=True, database=None, deadline=None)
@given(st.lists(st.sampled_from(PARTS), max_size=60).map("".join) | st.text())
def test_every_written_word_is_read_once_in_a_row_that_fits(text):
    note = read(text)
    rows = [sum(row, []) for row in packed(windows_of(note))]  # noqa: RUF017
    assert all(0 < len(row) <= LONGEST_WINDOW for row in rows)
    words = [token.word for row in rows for token in row if token.word != NO_WORD]
    assert note.starts[words].tolist() == sorted(set(note.starts.tolist()))


def test_a_long_list_keeps_its_lead_in_and_what_follows_it_does_not():
    *listed, after = seen("Warning signs:\n" + "- a swollen calf\n" * 60 + "\nShe has gout.")
    assert len(listed) > 2
    assert all(window[:3] == ["warning", "signs", ":"] for window in listed)
    assert after == ["she", "has", "gout", "."]


def test_a_section_of_one_line_does_not_share_a_window_with_the_next():
    _, after = seen("Family history:\n- stroke\n\nAllergies:\n- latex")
    assert after[0] == "allergies"


def test_a_cell_is_read_after_its_columns_header():
    (window,) = seen("Diagnosis\tPOA\nGout\tNo\nAnemia\tYes")
    assert window[-2:] == ["poa", "yes"]


@pytest.mark.parametrize("retype", [str.upper, lambda text: text.replace("\n", "\r\n")])
def test_letter_case_and_line_ends_change_nothing(retype):
    text = "Denies:\n- fever\n- rash\n\nHas gout."
    assert seen(retype(text)) == seen(text)


def test_wrapped_prose_reads_as_one_line():
    text = "There is no sign on examination of acute\ngout in either foot."
    assert seen(text) == seen(text.replace("\n", " "))
