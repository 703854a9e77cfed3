import numpy as np

from notecoder.coding.match import matcher
from notecoder.coding.match.matches import turn_in_group


def test_a_sentence_of_many_pieces_names_each_label_once(coder):
    find = coder.knowledge.phrase_finder.find
    matches = find("gout asthma " * matcher.PIECE_WORDS * 2).matches
    assert sorted(matches.label) == sorted(find("gout asthma " * 3).matches.label)
    assert (np.diff(matches.quality) <= 0).all()


def test_a_flood_of_matches_is_bounded_and_drowns_no_code(coder, monkeypatch):
    text = "Diagnosis: tularemia.\n" + "He has gout. " * 2000 + "No asthma. He has kuru."
    whole = coder.code(text)
    assert len(coder.knowledge.phrase_finder.find(text).matches) > 1000
    monkeypatch.setattr(matcher, "_MOST_MATCHES", 1000)
    assert len(coder.knowledge.phrase_finder.find(text).matches) <= 1000
    thinned = coder.code(text)
    assert thinned.set_aside == whole.set_aside != []
    order = thinned.sequence
    assert {order.principal, *order.secondary} == {"021.9", "274.9", "046.0"}


def test_thinning_keeps_each_assertion_of_a_label(coder):
    matches = coder.knowledge.phrase_finder.find("Gout. " * 9 + "No gout.").matches
    thinned = matches.thinned(1)
    pairs = [sorted(zip(m.label, m.flags, strict=True)) for m in (matches, thinned)]
    assert pairs[1] == sorted(set(pairs[0])) != pairs[0]


def test_turns_count_within_each_group():
    assert turn_in_group(np.array([7, 3, 7, 7, 3])).tolist() == [0, 0, 1, 2, 1]
