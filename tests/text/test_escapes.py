"""An escape sequence changes nothing but the offsets."""

import pytest

from notecoder.text.abbreviations import Abbreviations
from notecoder.text.note import NoteReader
from notecoder.text.tokens import tokenize
from tests.documents.writers import CCDA, HL7, HTML, RTF, TEXT, message, obx, read

READER = NoteReader(Abbreviations({}))
NOTE = "@Family history@:@\n@- @asthma@\n@\n@Assessment: @no @fever@ or cough. @CHF@, go@ut@."
SEQUENCES = [
    *("\x1b[31m", "\x1b[1;38;5;196m", "\x1b[38:2::1:2:3m", "\x1b[m\x1b[K", "\x1b[?25l", "\x9b0m"),
    *("\x1b(B", "\x1b7", "\x1b(s3B", "\x1b]0;sepsis\x07", "\x1b]8;;file:///sepsis\x1b\\", "^[[0m"),
]


@pytest.mark.parametrize("sequence", SEQUENCES, ids=ascii)
def test_a_note_reads_as_it_would_without_them(sequence):
    text = NOTE.replace("@", sequence)
    note, plain = READER.read(text), READER.read(NOTE.replace("@", ""))
    assert (note.text, note.words) == (text, plain.words)
    for name in ("flags", "section", "sentence", "clause"):
        assert list(getattr(note, name)) == list(getattr(plain, name))
    quoted = [text[start:end] for start, end in zip(note.starts, note.ends, strict=True)]
    assert list(dict.fromkeys(quoted)) == f"asthma no fever or cough CHF go{sequence}ut".split()


def test_tokens_leave_them_out_but_count_them():
    tokens = tokenize(text := "\x1b[1mI\x1b[0;1m fail\x1b[2Cagain\x1bnow [5mg]")
    assert tokens.words == ["i", "fail", "again", "now", "5mg"]
    assert [text[a:b] for a, b in zip(tokens.starts, tokens.ends, strict=True)] == tokens.written
    assert tokens.gaps(text)[:3] == ["", " ", " "]


@pytest.mark.parametrize(
    ("body", "media_type"),
    [
        ("\x1b[31mgout\x1b[0m", TEXT),
        ("<p>\x1b[31mgout&#27;[0m", HTML),
        ("{\\rtf1 \\'1b[31mgout\\u27?[0m}", RTF),
        ("<section><text>\x1b[31mgout\x1b[0m</text></section>", CCDA),
        (message(obx("\\X1B\\[31mgout\x1b[0m")), HL7),
        ("\x1b[1m" + message("\x1b[32m" + obx("gout") + "\x1b[0m"), TEXT),
    ],
)
def test_no_format_lets_one_hide_a_word(body, media_type):
    assert READER.read(read(body, media_type).text).words == ["gout"]
