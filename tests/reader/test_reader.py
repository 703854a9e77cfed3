"""The reader that ships."""

import numpy as np
import pytest

from notecoder.reader.answers import Status
from notecoder.reader.reader import default_reader
from notecoder.runtime.graphs import Runtime
from notecoder.text.abbreviations import Abbreviations
from notecoder.text.note import NoteReader

read = NoteReader(Abbreviations({})).read


def reading_of(text):
    """Of the word that follows the `*`."""
    note = read(text.replace("*", ""))
    return default_reader()(note), int(note.starts.searchsorted(text.index("*")))


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("She has *gout.", "present"),
        ("Past medical history: *hypertension, appendicitis in 1998.", "present"),
        ("Her daughter reports that he has *gout.", "present"),
        ("No improvement in his *cough.", "present"),
        ("*Hyponatremia\nPresent on admission: No", "present"),
        ("Underwent *appendectomy on hospital day 2.", "present"),
        ("Likely *gout.", "probable"),
        ("Past medical history: hypertension, *appendicitis in 1998.", "past"),
        ("Had an *appendectomy as a teenager.", "past"),
        ("The differential includes sprain, *gout and cellulitis.", "considered"),
        ("She denies:\n- fever\n- *gout\n- rash", "denied"),
        ("☒ Asthma\n☐ *Gout", "denied"),
        ("*Colonoscopy is booked for next month.", "planned"),
        ("Her brother was treated for *lymphoma.", "family"),
        ("His roommate has *influenza.", "other"),
        ("We went over the drug's side effects, such as *pancreatitis.", "named"),
        ("Go to the emergency room for:\n- fever\n- *jaundice", "named"),
    ],
)
def test_status(text, status):
    reading, word = reading_of(text)
    assert Status(reading.statuses()[word]).name.lower() == status


@pytest.mark.parametrize(
    ("text", "name", "value"),
    [
        ("*Cellulitis of the left leg.", "side", "left"),
        ("Left knee sprain and right *sciatica.", "side", "right"),
        ("Left knee sprain. *Anemia.", "side", ""),
        ("Acute on chronic *pancreatitis.", "acuity", "acute_on_chronic"),
        ("*Malnutrition, severe.", "severity", "severe"),
        ("Accidental *overdose of insulin.", "intent", "accident"),
        ("On hospital day 4 she developed *pneumonia.", "onset", "hospital"),
    ],
)
def test_attributes_are_the_mentions_own(text, name, value):
    reading, word = reading_of(text)
    assert reading.attributes([word])[name] == value


def test_the_words_of_an_abbreviation_share_one_reading():
    statuses = default_reader()(read("No COPD.")).statuses()
    assert len(statuses) > 3
    assert set(statuses[1:]) == {Status.DENIED}


def test_a_note_with_no_words_has_an_empty_reading():
    assert default_reader()(read(" ... ")).flags().shape == (0,)


def test_both_runtimes_agree():
    note = read("Gout.\nFamily history:\n- stroke\n\nNo fever. Return if rash. " * 20)
    onnx, scripted = (default_reader(runtime)(note).chances for runtime in Runtime)
    assert np.abs(onnx - scripted).mean() < 0.005  # ONNX works in int8 on a CPU.
