"""Finds billable codes by the start of a code, or by words of their titles."""

from notecoder.coding.knowledge import Knowledge
from notecoder.text.tokens import tokenize


class CodeSearch:
    def __init__(self, knowledge: Knowledge) -> None:
        self._knowledge, labels = knowledge, knowledge.labels
        self._spell_out = knowledge.phrase_finder.notes.phrase_words
        self._titles = {
            leaf: " " + " ".join(tokenize(labels.titles[leaf]).words)
            for leaf in sorted(labels.billable_labels, key=lambda leaf: -labels.counts[leaf])
        }

    def find(self, query: str) -> list[int]:
        """By code with diagnoses first, or by title with the most used first."""
        knowledge, labels = self._knowledge, self._knowledge.labels
        billable = (labels.codes[leaf] for leaf in self._titles)
        found = knowledge.system.notation.starting_with(query.strip().upper(), billable)
        if found is not None:
            found.sort(key=lambda code: (knowledge.kind_of(code) == "procedure", code))
            return [labels.index[code] for code in found]
        return list(
            dict.fromkeys(
                self._titled(self._spell_out(query)) + self._titled(tokenize(query).words)
            )
        )

    def _titled(self, words: list[str]) -> list[int]:
        starts = [f" {word}" for word in words]
        return [
            leaf
            for leaf, title in self._titles.items()
            if starts and all(s in title for s in starts)
        ]
