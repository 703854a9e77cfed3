from notecoder.coding.conventions.affirmed_text import AffirmedText
from notecoder.text.assertion import NEGATED


def test_a_search_finds_whole_affirmed_words_within_a_sentence(coder):
    note = coder.knowledge.phrase_finder.find("Acute gout. No gout. Gouty toe, acute. Gout.").note
    text = AffirmedText(note, hidden_flags=NEGATED)

    def found(span):
        return [list(words) for _, words in text.search("(?:acute )?gout", span).values()]

    assert found((0, len(note.words))) == [[0, 1], [7]]
    assert found(note.sentence_span(7)) == [[7]]
