import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from notecoder.text.abbreviations import Abbreviations
from notecoder.text.assertion import assertion_name
from notecoder.text.note import NoteReader
from notecoder.text.sections import SECTIONS
from notecoder.text.spelling import Speller
from notecoder.text.tokens import fold, tokenize

read = NoteReader(Abbreviations({"cmv": "cytomegalovirus"})).read


def assertion_of(word, text):
    note = read(text)
    return assertion_name(note.flags[note.words.index(word)])


def section_of(word, text):
    note = read(text)
    return SECTIONS[note.section[note.words.index(word)]]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Ménière’s DISEASE", ["meniere", "disease"]),
        ("Me\u0301nie\u0300re's", ["meniere"]),
        ("Hepatitis B, type 2", ["hepatitis", "b", "type", "2"]),
        ("s/p D&C, T 38.5", ["s/p", "d&c", "t", "38.5"]),
        ("non-healing, doesn’t", ["nonhealing", "doesnt"]),
    ],
)
def test_words_are_folded(text, words):
    assert tokenize(text).words == words


@settings(derandomize=True, database=None, deadline=None)
@given(st.text())
def test_offsets_point_at_the_words_in_any_text(text):
    tokens, note = tokenize(text), read(text)
    assert [
        fold(text[s:e]) for s, e in zip(tokens.starts, tokens.ends, strict=True)
    ] == tokens.words
    assert set(note.starts.tolist()) <= set(tokens.starts)
    assert len(note.words) == len(note.flags) == len(note.section)


@pytest.mark.parametrize(
    ("text", "assertion"),
    [
        ("She has gout.", "present"),
        ("Denies fever, chills, rash or gout.", "negated"),
        ("Gout was ruled out.", "negated"),
        ("Gout: no", "negated"),
        ("| Gout | No | 2019 |", "negated"),
        ("Gout | no flare", "present"),
        ("Family history:\n- Father\n- Diagnosis: gout", "family"),
        ("- Family history:\n- Diagnosis: gout", "present"),
        ("Family history:\n- Stroke\n\n- Diagnosis: gout", "present"),
        ("The aspirate was negative for gout.", "negated"),
        ("This is likely gout.", "uncertain"),
        ("Toe pain, probably due to gout.", "uncertain"),
        ("Her gout is likely due to diet.", "present"),
        ("I do not think that she has gout.", "negated"),
        ("Not consistent with sprain, cellulitis or gout.", "negated"),
        ("No fever but has gout.", "present"),
        ("No fever. Gout.", "present"),
        ("No change in her gout.", "present"),
        ("No fever, mild gout.", "present"),
        ("Asthma: no\nGout: yes", "present"),
        ("Possible gout.", "uncertain"),
        ("Gout cannot be excluded.", "uncertain"),
        ("Gout versus infection.", "uncertain"),
        ("Possible sprain, gout, asthma.", "present"),
        ("h/o gout", "historical"),
        ("A 60-year-old with gout.", "present"),
        ("Two day history of gout.", "present"),
        ("Her father had gout.", "family"),
        ("FAMILY HISTORY: Gout.", "family"),
        ("Mother reports he has gout.", "present"),
        ("Daughter is worried about the gout.", "present"),
        ("Call if you develop fever or gout.", "hypothetical"),
        ("Gout prophylaxis.", "hypothetical"),
        ("Scheduled for gout surgery.", "planned"),
    ],
)
def test_assertion(text, assertion):
    assert assertion_of("gout", text) == assertion


@pytest.mark.parametrize(
    ("text", "assertion"),
    [
        ("no cough today\ngout", "present"),
        ("no cough or trouble breathing this morning\nGout", "present"),
        ("no cough or\ngout", "negated"),
        ("There is no sign on examination of acute\ngout in either foot.", "negated"),
        ("THERE IS NO SIGN ON EXAMINATION OF ACUTE\r\nGOUT IN EITHER FOOT.", "negated"),
        ("- no cough, wheeze or trouble breathing\n- gout.", "present"),
    ],
)
def test_a_list_line_ends_a_scope_and_a_wrapped_line_does_not(text, assertion):
    assert assertion_of("gout", text) == assertion


@pytest.mark.parametrize(
    ("text", "section"),
    [
        ("gout", "none"),
        ("Final Diagnoses:\ngout", "discharge_diagnoses"),
        ("Seen today. PAST MEDICAL HISTORY: , gout.", "past_history"),
        ("Assessment and Plan\n  \ngout", "assessment"),
        ("Riverside Clinic\nFax: 555 0100\nImpression:gout", "assessment"),
        ("Assessment:\nAsthma: stable. Gout: flaring.", "assessment"),
        ("Well today. Assessment and Plan Gout.", "assessment"),
        ("Well today. IMPRESSION Gout.", "assessment"),
        ("Well today. Assessment Gout flare.", "assessment"),
        ("Foot Clinic Subjective She has gout.", "present_illness"),
        ("General Surgery saw her gout.", "none"),
        ("History of Gout.", "none"),
        ("Family history: asthma.\n\nShe has gout.", "none"),
    ],
)
def test_section(text, section):
    assert section_of("gout", text) == section


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("CMV and chf", "cytomegalovirus and congestive heart failure"),
        ("Treated for ALL today", "treated for acute lymphoblastic leukemia today"),
        ("ATE ALL OF IT", "ate all of it"),
        ("KNOWN MS.", "known multiple sclerosis"),
        ("HAS MS AND HEARING AIDS", "has multiple sclerosis and hearing aids"),
        ("Ms Lee", "ms lee"),
        ("Valve shows MS", "valve shows mitral stenosis"),
        ("sats 97% on RA", "sats 97 on room air"),
        ("RA flare", "rheumatoid arthritis flare"),
        ("stage IV, on IV fluid", "stage 4 on iv fluid"),
    ],
)
def test_abbreviations_follow_case_and_context(text, words):
    assert " ".join(read(text).words) == words


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("pnuemonia", "pneumonia"),
        ("pneumnia", "pneumonia"),
        ("stricter", "stricter"),
        ("afebrile", "afebrile"),
        ("goit", "goit"),
    ],
)
def test_only_slips_in_long_medical_words_are_mended(written, meant):
    speller = Speller({"pneumonia": 9, "strictor": 9, "febrile": 9, "gout": 9}, ["stricter"])
    assert speller.mend(written) == meant


@pytest.mark.parametrize(
    ("text", "assertion"),
    [
        ("☐ Pneumonia\n☒ Asthma", "negated"),
        ("☐ Asthma\n☒ Pneumonia", "present"),
        ("Has had: ☐ Asthma ☒ Gout ☐ Pneumonia", "negated"),
        ("[ ] Asthma  [x] Pneumonia", "present"),
        ("[X] Asthma  [ ] Pneumonia", "negated"),
        ("Asthma ☒ Pneumonia ☐", "negated"),
        ("Asthma ☐ Pneumonia ☒", "present"),
        ("Pneumonia: ☒ Yes ☐ No", "present"),
        ("Pneumonia: ☐ Yes ☒ No", "negated"),
        ("Pneumonia ☐ Yes ☒ No", "negated"),
        ("Pneumonia: ☒ No ☐ Yes", "negated"),
        ("Pneumonia: Yes ☒ No ☐", "present"),
        ("Pneumonia? Yes ☐ No ☒", "negated"),
        ("☐ Consent signed. She has pneumonia.", "present"),
        ("Pneumonia, seen by [ ]", "present"),
    ],
)
def test_tick_boxes(text, assertion):
    assert assertion_of("pneumonia", text) == assertion
