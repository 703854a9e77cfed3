"""Which of a family's names a note uses, and what it says beside that name."""

from collections.abc import Iterable, Iterator
from functools import cache

from notecoder.coding.conventions.mention import Mention
from notecoder.coding.conventions.sentences import Found
from notecoder.coding.conventions.worksheet import Worksheet

_FILLER = frozenset("a an the of and to in on for with".split())
_LEAST_SHARE = 0.6  # Of a name's words.
_NAME_REACH = 2  # In words. A match may be of a shorter name than the one that is written.


def best_name(sheet: Worksheet, code: str, mentions: Iterable[Mention]) -> tuple[str, str]:
    """The name that is most fully written, and the code that it means. Else "" and `code`."""
    names = sheet.tables.procedure_names.get(sheet.labels.twins(code)[0], {})
    term_of = sheet.knowledge.vocabulary.terms.get
    best, most = ("", code), (_LEAST_SHARE, 0, 0)
    for mention in mentions if names else ():
        span = sheet.sentences.around(mention, _NAME_REACH)
        terms = [term_of(word, word) for word in sheet.sentences.text(span).split()]
        near, own = set(terms), {terms[word - span.start] for word in mention.words}
        for name, meant in names.items():
            wanted = {term_of(word, word) for word in _words(name)}
            fit = (len(wanted & near) / len(wanted), len(wanted), len(wanted & own))
            if fit[2] and fit > most:
                best, most = (name, meant), fit
    return best


def beside(
    sheet: Worksheet, pattern: str, mention: Mention, before: int, after: int
) -> Iterator[tuple[int, Found]]:
    """Each place within so many words of the mention, with how far off it is."""
    for found in sheet.search(pattern, mention, reach=max(before, after) + _NAME_REACH):
        words = found[1].words
        ahead, behind = mention.words[0] - words[-1], words[0] - mention.words[-1]
        if ahead <= before and behind <= after:
            yield max(ahead, behind, 0), found


@cache
def _words(name: str) -> frozenset[str]:
    return frozenset(name.split()) - _FILLER
