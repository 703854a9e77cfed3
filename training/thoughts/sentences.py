"""Model labels for single sentences of the crowd's thoughts.

Thoughts written to show an error show it plainly. These are the sentences on which an earlier model
was least sure, so they teach where one error ends and the next begins.
"""

import hashlib
from collections.abc import Iterable

from notecoder.tables.reading import read_table
from notecoder.thoughts.spans import sentences
from notecoder.training.thoughts.examples import DATA, Example, parse_labels

LABELS = DATA / "thoughts" / "labelled_sentences.tsv"


def key_of(sentence: str) -> str:
    """The repository holds the labels under this, and none of the text."""
    return hashlib.sha256(sentence.encode()).hexdigest()[:16]


def labelled_sentences(thoughts: Iterable[Example]) -> list[Example]:
    labels = {
        row.text("key"): parse_labels(row.text("labels"))
        for row in read_table(LABELS, ["key", "labels"])
    }
    found = {key_of(span.text): span.text for e in thoughts for span in sentences(e.text)}
    return [Example(text, labels[key]) for key, text in found.items() if key in labels]
