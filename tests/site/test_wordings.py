import pytest

from notecoder.code_systems.registry import load_knowledge
from notecoder.training.site.corpus import read_corpus
from notecoder.training.site.notes import read_coded_table
from notecoder.training.site.wordings import find_wordings
from tests.site.tables import shorthand_rows, write_csv


@pytest.fixture
def learn(tmp_path, tiny_bundle):
    knowledge = load_knowledge(tiny_bundle)

    def learn(rows):
        path = write_csv(tmp_path / "notes.csv", [*rows, *shorthand_rows(60)])
        corpus = read_corpus(read_coded_table(path, knowledge, "inpatient").notes, knowledge)
        word_of = corpus.vocabulary.first_words()
        wordings = {
            " ".join(map(word_of.get, found.terms)): knowledge.labels.codes[found.label]
            for found in find_wordings(corpus, knowledge.vocabulary)
        }
        return set(word_of.values()), wordings

    return learn


def test_shorthand_is_found_and_its_surroundings_are_not(learn):
    _, wordings = learn([])
    assert {
        "vorlex": "274.9",
        "purple ladder spell": "493.90",
        "zz9": "272.7",
    }.items() <= wordings.items()
    assert not {word for wording in wordings for word in wording.split()} & {"doing", "seen", "has"}


def test_a_word_needs_several_patients_however_many_notes_have_it(learn):
    words, wordings = learn([["Quillfeather is back.", "486", f"x{n % 4}"] for n in range(40)])
    assert "quillfeather" not in words
    assert "486" not in wordings.values()


def test_without_patient_ids_each_note_is_a_patient(learn):
    words, _ = learn([["Brumwick. Brumwick.", "486", ""]] * 4 + [["Snarfle.", "486", ""]] * 5)
    assert "snarfle" in words
    assert "brumwick" not in words


def test_record_numbers_never_become_words(learn):
    words, _ = learn([["Ward 55501, form ab12345.", "486", f"x{n}"] for n in range(10)])
    assert not {"55501", "ab12345"} & words


def test_denied_words_and_mere_company_name_nothing(learn):
    denied = [["No glimmer. Unwell.", "486", f"x{n}"] for n in range(12)]
    company = [["Influenza, snarfle.", "487.1", f"y{n}"] for n in range(12)]
    _, wordings = learn(denied + company)
    assert not {"glimmer", "snarfle"} & wordings.keys()
