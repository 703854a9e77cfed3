"""A site's own codes. Each needs only a title and a parent, and is scored as a zero-shot label."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from notecoder.arrays import Ints, extended
from notecoder.coding.knowledge import Knowledge
from notecoder.coding.labels.facts import PAIRS, LabelFacts
from notecoder.coding.labels.space import LabelSpace
from notecoder.coding.labels.titles import title_terms
from notecoder.coding.match.lexicon import Lexicon, Source
from notecoder.coding.match.vocabulary import UNKNOWN, Vocabulary
from notecoder.tables.reading import Row, TableError, read_table


@dataclass(frozen=True)
class _ExtraCode:
    code: str
    title: str
    words: list[str]
    parent: int


def read_extra_codes(path: Path) -> list[Row]:
    if rows := list(read_table(path, ["code", "title", "parent"], ["code_system"])):
        return rows
    raise TableError(path, "it lists no codes")


def with_extra_codes(knowledge: Knowledge, path: Path, rows: Sequence[Row] = ()) -> Knowledge:
    """`rows` are those of the table that are for this code system. By default, all are."""
    extras: dict[str, _ExtraCode] = {}
    for row in rows or read_extra_codes(path):
        try:
            extra = _read_row(row, knowledge)
            if extras.setdefault(extra.code, extra) != extra:
                raise ValueError(f"{extra.code} is listed twice, differently")
        except ValueError as error:
            raise TableError(path, str(error), row.number) from None
    added, labels = list(extras.values()), knowledge.labels
    vocabulary = knowledge.vocabulary.with_words([w for extra in added for w in extra.words])
    titles = [extra.title for extra in added]
    return replace(
        knowledge,
        labels=replace(
            labels,
            codes=[*labels.codes, *extras],
            titles=[*labels.titles, *titles],
            parents=[*labels.parents, *([extra.parent] for extra in added)],
            billable=[*labels.billable, *[True] * len(added)],
            counts=[*labels.counts, *[0] * len(added)],
            stems=labels.stems and [*labels.stems, *range(len(labels), len(labels) + len(added))],
        ),
        extra_codes=knowledge.extra_codes.union(extras),
        vocabulary=vocabulary,
        lexicon=_with_phrases(knowledge.lexicon, added, len(labels), vocabulary),
        facts=_with_facts(knowledge.facts, added, labels),
        titles=_stacked(knowledge.titles, title_terms(titles, vocabulary)),
    )


def _read_row(row: Row, knowledge: Knowledge) -> _ExtraCode:
    for column in ("code", "parent"):
        if not isinstance(row.cells[column], str):
            raise ValueError(
                f"the {column} is a number and may have lost zeros: format the column as text"
            )
    code, parent = (row.text(column).strip().upper() for column in ("code", "parent"))
    title = " ".join(row.text("title").split())
    words = knowledge.phrase_finder.notes.phrase_words(title)
    terms = knowledge.vocabulary.encode(words)
    if not code or not ((terms == UNKNOWN) | (knowledge.lexicon.term_weights[terms] > 0)).any():
        raise ValueError("it needs a code, and a title that names something")
    if code in knowledge.labels.index:
        raise ValueError(f"{code} is already a code")
    system = knowledge.system
    if parent not in knowledge.labels.index:
        raise ValueError(
            f"the parent '{parent}' is not an {system.title} code or heading. "
            "Write its dot and zeros"
        )
    if (kind := system.notation.kind_of(code)) != knowledge.kind_of(parent):
        raise ValueError(
            f"{code} and its parent differ in kind: it is written as a {kind}. Check its zeros"
        )
    return _ExtraCode(code, title, words, knowledge.labels.index[parent])


def _with_phrases(
    lexicon: Lexicon, added: list[_ExtraCode], first_label: int, vocabulary: Vocabulary
) -> Lexicon:
    return lexicon.widened(len(vocabulary), lexicon.term_weights.max()).with_phrases(
        [vocabulary.encode(extra.words).tolist() for extra in added],
        range(first_label, first_label + len(added)),
        # A site words its title as its clinicians write.
        1 << Source.TITLE | 1 << Source.CLINICIAN,
    )


def _with_facts(facts: LabelFacts, added: list[_ExtraCode], labels: LabelSpace) -> LabelFacts:
    """Each new code is taken to be like the least used code under its parent."""
    alike = [
        min(labels.billable_under(extra.parent), key=labels.counts.__getitem__) for extra in added
    ]
    columns = {
        name: extended(column, column[alike])
        for name, column in vars(facts).items()
        if name not in PAIRS
    }
    columns["ranked"][len(labels) :] = True
    columns["log_uses"][len(labels) :] = 0
    columns["parent"][len(labels) :] = [extra.parent for extra in added]
    return replace(facts, **columns)


def _stacked(upper: Ints, lower: Ints) -> Ints:
    width = max(upper.shape[1], lower.shape[1])
    return np.vstack(
        [np.pad(part, ((0, 0), (0, width - part.shape[1]))) for part in (upper, lower)]
    )
