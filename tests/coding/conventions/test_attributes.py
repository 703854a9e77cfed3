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
        if value
    }


@pytest.mark.parametrize(
    ("text", "name", "attributes"),
    [
        ("Severe left sciatica.", "sciatica", {"severity": "severe", "side": "left"}),
        ("Pancreatitis, acute on chronic.", "pancreatitis", {"acuity": "acute_on_chronic"}),
        ("Gout and severe asthma.", "gout", {}),
        ("Gout due to furosemide.", "gout", {"cause": "furosemide"}),
        ("Shingles four years ago, and now gout.", "shingles", {"date": "four years ago"}),
        ("Shingles four years ago, and now gout.", "gout", {}),
        ("Hypokalemia arose during the stay.", "hypokalemia", {"onset": "hospital"}),
        ("Deliberate overdose.", "overdose", {"intent": "self_harm"}),
    ],
)
def test_a_mention_has_its_own_attributes_and_not_its_neighbours(coder, text, name, attributes):
    assert stated(coder, text, name) == attributes


@pytest.mark.parametrize(
    ("date", "weeks"),
    [("3 weeks ago", 3), ("fourteen", None), ("in 1998", float("inf")), ("3 4 2026", None)],
)
def test_a_date_gives_weeks_only_where_it_can(date, weeks):
    assert weeks_since(date) == weeks
