"""What the ICD-9 and ICD-10 alphabetic indexes share: nested terms, synonyms and references."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice, product

_BRACKETED = re.compile(r"\([^()]*\)")
_MOST_WORDINGS = 6
_SHARED_START = 4


@dataclass(frozen=True)
class IndexEntry:
    path: tuple[str, ...]  # The main term, then each subterm.
    codes: tuple[str, ...] = ()  # A code and its manifestation, or the cells of a table's row.
    see: str = ""

    def wordings(self) -> list[str]:
        """ "Ulcer, ulcerated" over "stomach" is both "Ulcer stomach" and "ulcerated stomach"."""
        choices = product(*map(synonyms, self.path))
        return [" ".join(terms) for terms in islice(choices, _MOST_WORDINGS)]


def without_brackets(text: str) -> str:
    """Words in round brackets never change the code."""
    while (shorter := _BRACKETED.sub("", text)) != text:
        text = shorter
    return " ".join(text.split())


def synonyms(term: str) -> list[str]:
    """A comma parts either forms of one word ("abdomen, abdominal") or an inverted phrase."""
    first, *others = (part.strip() for part in term.split(","))
    stem = first[: min(_SHARED_START, max(len(first) - 1, 1))].lower()
    forms = [other for other in others if other.lower().startswith(stem)]
    rest = [other for other in others if other not in forms]
    return [" ".join([form, *rest]) for form in [first, *forms]]


def follow_references(entries: Iterable[IndexEntry]) -> Iterator[IndexEntry]:
    """Entries with codes, among them those that only say "see" and point at one."""
    entries = list(entries)
    by_path = {_key(synonyms(term)[0] for term in e.path): e for e in entries if e.codes}
    for entry in entries:
        if entry.codes:
            yield entry
        elif target := by_path.get(_key(without_brackets(entry.see).split(","))):
            yield replace(entry, codes=target.codes)


def _key(terms: Iterable[str]) -> str:
    return " ".join(" ".join(terms).lower().split())
