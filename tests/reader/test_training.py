import json
import random
from pathlib import Path

import pytest

from notecoder.errors import UserError
from notecoder.reader import windows
from notecoder.reader.answers import ATTRIBUTES, Status
from notecoder.reader.reader import Reader
from notecoder.runtime.bundle import Bundle
from notecoder.runtime.graphs import Runtime
from notecoder.text.abbreviations import Abbreviations
from notecoder.text.note import NoteReader
from notecoder.training.reader import marks
from notecoder.training.reader.diagnoses import bare_diagnoses, diagnosis_lists
from notecoder.training.reader.lessons import NameSwapper
from notecoder.training.reader.recipe import Material, build_reader
from tests.site.tables import notecoder
from tests.tiny_bert import save_tiny_bert

STORED = Path(__file__).parents[1] / "stored" / "reader-v2"
read = NoteReader(Abbreviations({})).read


def train_tiny_reader(folder):
    layout = [windows.NEW_LINE, windows.BLANK_LINE, windows.NEW_CELL]
    known = [*layout, windows.TICKED, windows.UNTICKED, *";.|", "yes", "no", "lacks", "shows"]
    frames = ["Lacks {%s|denied}.", "Shows {%s|present}."]
    names = [a + b + c for a in "bdfgk" for b in "aeiou" for c in "lmnprst"]
    snippets = [marks.parse(frame % name) for name in names for frame in frames]
    encoder = str(save_tiny_bert(folder / "bert", known, hidden_size=64, initializer_range=0.1))
    return build_reader(Material(snippets, [], []), encoder, 60, folder / "reader", print)


def test_a_tiny_reader_learns_what_no_cue_word_says(tmp_path):
    scores = train_tiny_reader(tmp_path).scores["snippets"]
    assert scores["cues_rules_out"] == 0
    assert scores["reader_rules_out"] == scores["reader_keeps"] == 1
    assert "`status` | 1.0" in (tmp_path / "reader" / "MODEL_CARD.md").read_text()


@pytest.mark.parametrize("runtime", Runtime)
def test_a_stored_reader_still_gives_the_chances_that_it_gave(runtime):
    reader = Reader(Bundle.open(STORED, "reader"), runtime)
    for text, chances in json.loads((STORED / "expected.json").read_text()).items():
        assert reader(read(text)).chances[-1].tolist() == pytest.approx(chances, abs=0.02)


def test_marks_point_into_the_text_without_them():
    marked = marks.parse('No {gout|denied}. {Sprain|present left date="a b" =845.00/S93.402A*}')
    assert marked.text == "No gout. Sprain"
    assert marked.marks == (
        marks.Mark(3, 7, Status.DENIED, frozenset()),
        marks.Mark(9, 15, Status.PRESENT, frozenset({"left"}), (("845.00", "S93.402A"),)),
    )


def test_the_projects_marks_use_known_attributes():
    texts = [*marks.read_snippets(), *marks.read_notes()]
    used = {word for marked in texts for mark in marked.marks for word in mark.attributes}
    assert used == {"proc", *(value for values in ATTRIBUTES.values() for value in values[1:])}
    assert not [marked.text for marked in texts if "{" in marked.text]


def test_a_swapped_name_keeps_its_status_and_a_past_one_is_never_swapped():
    marked = marks.parse("No {gout|denied left}; {measles|past} as a child.")
    swap = NameSwapper([marks.parse("{iron deficiency|present}")], random.Random(0))
    swapped = {swap(marked, read(marked.text)) for _ in range(30)} - {marked}
    assert swapped == {
        marks.MarkedText(
            "No iron deficiency; measles as a child.",
            (marks.Mark(3, 18, Status.DENIED), marks.Mark(20, 27, Status.PAST, frozenset())),
        )
    }


def test_a_folder_without_the_transcriptions_is_refused(tmp_path):
    with pytest.raises(UserError, match="lacks mtsamples/notes"):
        notecoder("train reader", open_data=tmp_path, out=tmp_path / "reader")


def test_lists_of_diagnoses_mark_only_names_without_a_cue_of_their_own():
    names = ["gout", "E. coli sepsis", "ulcer without bleeding", "history of stroke"]
    lists = list(diagnosis_lists(bare_diagnoses(names * 20), random.Random(0)))
    marked = {(t.text[m.start : m.end], m.status) for t in lists for m in t.marks}
    assert marked == {("gout", Status.PRESENT), ("E. coli sepsis", Status.PRESENT)}
