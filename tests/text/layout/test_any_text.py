from contextvars import copy_context

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from notecoder.runtime.interruption import on_stopping_point
from notecoder.text.layout import find_layout

PIECES = [
    *("\n", "\n\n", "\r\n", " ", "  ", "\t", "|", ": ", "?", ". ", "---", "\x1b[1m"),
    *("- ", "1. ", "# ", "☐", "Family history", "Plan", "Date", "No", "non", "of", "The", "gout"),
]


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_spans_are_in_order_and_stand_before_what_they_govern(text):
    layout = find_layout(text)
    for offset in range(len(text)):
        spans = layout.lead_ins(offset)
        assert spans == sorted(spans)
        assert all(start < end <= offset for start, end in spans)
    bounds = [bound for cell in layout.cells for bound in (cell.start, cell.end)]
    assert bounds == sorted(bounds)


def test_endless_nesting_is_cut_short():
    text = "a: " * 1000 + "gout"
    assert len(find_layout(text).lead_ins(len(text) - 1)) == 8


@pytest.mark.parametrize("unit", ["a\n", "a\tb\n", "a|", "a: ", "\n"])
def test_a_long_note_can_be_stopped(unit):
    stops = []
    context = copy_context()
    context.run(on_stopping_point.set, lambda: stops.append(None))
    context.run(find_layout, unit * 1000)
    assert len(stops) >= 1000
