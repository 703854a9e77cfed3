"""Finds the drug table's names beside a mention."""

from collections.abc import Iterator

from notecoder.coding.conventions.mention import Mention
from notecoder.coding.conventions.worksheet import Worksheet
from notecoder.text.assertion import NOT_THE_CASE

# A row of the code system's table, and where the note names it.
NamedDrug = tuple[list[str], Mention]

# The table lists these as preparations, but a note means the patient's own.
_OF_THE_BODY = frozenset(
    """blood plasma liver bile thyroid parathyroid pituitary serum albumin glucose gas air
    oxygen""".split()
)
LONGEST_DRUG_NAME = 5  # In words.


def named_drugs(sheet: Worksheet, words: range, hidden: int = NOT_THE_CASE) -> Iterator[NamedDrug]:
    """The longest name over each word, so a calcium channel blocker is not calcium."""
    sentences, drugs, found = sheet.sentences, sheet.tables.drugs, range(0)
    sentence = sentences.around(sentences.mention(words), LONGEST_DRUG_NAME)
    for position in words:
        for span in () if position in found else _spans_over(position, sentence):
            name = sentences.text(span)
            row = drugs.get(name) or drugs.get(name.removesuffix("s"))
            if row and name not in _OF_THE_BODY and sentences.is_whole(span):
                found, mention = span, sentences.mention(span)
                if not mention.flags & hidden:
                    yield row, mention
                break


def _spans_over(position: int, sentence: range) -> Iterator[range]:
    for length in range(LONGEST_DRUG_NAME, 0, -1):
        for first in range(max(position - length + 1, sentence.start), position + 1):
            if first + length <= sentence.stop:
                yield range(first, first + length)
