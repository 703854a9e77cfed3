"""From mentions to the evidence that a reply quotes."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

from notecoder.coding.conventions.mention import Mention
from notecoder.coding.reply import Evidence
from notecoder.text.assertion import assertion_name
from notecoder.text.note import Note
from notecoder.text.sections import SECTIONS

_MOST_EVIDENCE = 3


@dataclass(frozen=True)
class Quotes:
    """A stay's note is its documents end to end, in an order of its own."""

    note: Note
    starts: Sequence[int] = (0,)  # Each document's first character in the note, rising.
    documents: Sequence[int] = (0,)  # Each one's index among those that were sent.

    def evidence(self, mentions: list[Mention]) -> list[Evidence]:
        note, found = self.note, {}
        for mention in mentions[:_MOST_EVIDENCE]:
            start, end = int(note.starts[mention.words[0]]), int(note.ends[mention.words[-1]])
            part = bisect_right(self.starts, start) - 1
            found[start, end] = Evidence(
                start=start - self.starts[part],
                end=end - self.starts[part],
                text=note.text[start:end],
                section=SECTIONS[note.section[mention.words[0]]],
                assertion=assertion_name(mention.flags),
                document=self.documents[part],
            )
        return list(found.values())
