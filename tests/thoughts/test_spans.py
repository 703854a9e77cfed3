import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from notecoder.thoughts.spans import Span, clauses, merged, passages

texts = st.lists(st.sampled_from(["I fail", "so", " ", " ", ".", ",", "\n", "😀", "—", "!"])).map(
    "".join
)


@settings(derandomize=True, deadline=None)
@given(texts, st.integers(1, 30))
def test_passages_cover_every_word_once_and_clauses_lie_within_them(text, repeats):
    text *= repeats
    read = passages(text)
    assert "".join(p.text for p in read).count("fail") == text.count("fail")
    for passage in read:
        assert len(passage.text.split()) <= 50
        parts = clauses(text, passage)
        assert parts
        for part in map(Span.trimmed, parts):
            assert passage.start <= part.start < part.end <= passage.end
            assert text[part.start : part.end] == part.text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("He was quiet, so he is angry.", ["He was quiet", "he is angry"]),
        ("i was late and they hate me", ["i was late", "they hate me"]),
        ("Well, my mum and dad agree", ["Well, my mum and dad agree"]),
        ("Failed.Typical!\nI give up", ["Failed", "Typical", "I give up"]),
    ],
)
def test_clauses(text, expected):
    assert [part.trimmed().text for part in clauses(text, passages(text)[0])] == expected


def test_overlapping_spans_are_joined():
    spans = [Span.of("abcdefg", *bounds) for bounds in [(5, 7), (1, 4), (0, 2), (2, 3)]]
    assert [span.text for span in merged("abcdefg", spans)] == ["abcd", "fg"]
