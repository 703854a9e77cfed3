import pytest

from notecoder.coding.analysis import analyse
from notecoder.coding.coder import finished_worksheet
from notecoder.coding.conventions.durations import weeks_since
from notecoder.coding.encounter import Encounter


def stated(coder, text, name):
    """What is said of the likeliest code's mention that holds the word `name`."""
    analysis = analyse(text, Encounter(), coder.knowledge, coder.network)
    sheet = finished_worksheet(analysis, coder.ranker, coder.knowledge, rules=())
    word = analysis.matched_note.note.words.index(name)
    mention = next(m for s in sheet.listed() for m in s.mentions if word in m.words)
    return {
        key: sheet.sentences.text(value) if isinstance(value, range) else value
        for key, value in mention.attributes._asdict().items()
    }


@pytest.mark.parametrize(
    ("text", "name", "attributes"),
    [
        ("Severe left sciatica.", "sciatica", {"severity": "severe", "side": "left"}),
        ("Glaucoma, stage 2.", "glaucoma", {"stage": "stage2"}),
        ("Gout and stage 2 glaucoma.", "gout", {"stage": None}),
        ("Gout due to furosemide.", "gout", {"cause": "furosemide"}),
        ("Gout, not due to furosemide.", "gout", {"cause": None}),
        ("Cholera four years ago, and now gout.", "cholera", {"date": "four years ago"}),
        ("Cholera four years ago, and now gout.", "gout", {"date": None}),
        ("Overdose of unknown intent.", "overdose", {"intent": "undetermined"}),
    ],
)
def test_a_mention_has_its_own_attributes_and_not_its_neighbours(coder, text, name, attributes):
    assert stated(coder, text, name).items() >= attributes.items()


@pytest.mark.parametrize(
    ("date", "weeks"),
    [("3 weeks ago", 3), ("fourteen", None), ("in 1998", float("inf")), ("3 4 2026", None)],
)
def test_a_date_gives_weeks_only_where_it_can(date, weeks):
    assert weeks_since(date) == weeks
