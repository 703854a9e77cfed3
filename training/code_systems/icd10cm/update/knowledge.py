"""All that a bundle knows, after a release."""

import datetime
from dataclasses import replace

import numpy as np

from notecoder.arrays import Ints
from notecoder.code_systems.icd10cm.notation import kind_of
from notecoder.coding.knowledge import Knowledge
from notecoder.coding.labels.space import LabelSpace
from notecoder.coding.labels.titles import title_terms
from notecoder.coding.match.lexicon import NO_LABEL
from notecoder.coding.match.vocabulary import PADDING, Vocabulary
from notecoder.text.abbreviations import Abbreviations
from notecoder.text.note import NoteReader
from notecoder.training.code_systems.icd10cm.phrases import StemFinder
from notecoder.training.code_systems.icd10cm.update.changes import Changes
from notecoder.training.code_systems.icd10cm.update.dates import first_day, fiscal_year
from notecoder.training.code_systems.icd10cm.update.facts import updated_facts
from notecoder.training.code_systems.icd10cm.update.labels import updated_labels
from notecoder.training.code_systems.icd10cm.update.lexicon import with_wordings
from notecoder.training.code_systems.icd10cm.update.likeness import predecessor
from notecoder.training.code_systems.icd10cm.update.release import Release
from notecoder.training.code_systems.icd10cm.update.tables import updated_tables
from notecoder.training.code_systems.icd10cm.update.wordings import published_phrases
from notecoder.training.coding.lexicon import Wording


def updated_knowledge(old: Knowledge, release: Release, changes: Changes) -> Knowledge:
    labels = updated_labels(old.labels, release, changes)
    index = labels.index
    stems = [index[code] for code in changes.added if labels.stems[index[code]] == index[code]]
    takes_from = _stems_to_name(labels, release, changes)
    named = {labels.codes[stem] for pair in takes_from.items() for stem in pair}
    reader = NoteReader(Abbreviations(old.vocabulary.abbreviations))
    wordings = [
        Wording(
            reader.phrase_words(p.text), index[p.code], p.source, index.get(p.partner, NO_LABEL)
        )
        for p in published_phrases(release, labels, named)
    ]
    finder = StemFinder(labels)
    unread = sorted(labels.with_headings(stems) - {*np.flatnonzero(old.in_network).tolist()})
    titles = {label: finder.shared_title(labels.codes[label]) for label in unread}
    words = [word for w in wordings if w.label in takes_from for word in w.words]
    words += [word for title in titles.values() for word in reader.phrase_words(title)]
    # The singular first, so that the plural shares its term.
    vocabulary = old.vocabulary.with_words([word for word in words if not word.endswith("s")])
    vocabulary = vocabulary.with_words(words)
    return replace(
        old,
        edition=_edition(old, changes.day) if release.listings else old.edition,
        labels=labels,
        tables=updated_tables(old, labels, release, changes),
        vocabulary=vocabulary,
        lexicon=with_wordings(old.lexicon, wordings, takes_from, labels, vocabulary),
        facts=updated_facts(old.facts, labels, stems),
        titles=_with_titles(old.titles, titles, len(labels), vocabulary),
    )


def _stems_to_name(labels: LabelSpace, release: Release, changes: Changes) -> dict[int, int]:
    """The stems of the year's new and revised codes, each with its predecessor's or its own.

    Codes that an earlier run added count too, so the index may come after the order file.
    """
    since = first_day(fiscal_year(changes.day)).isoformat()
    has_names = release.index or release.drugs or release.neoplasms
    kinds = {*release.listings, *(["diagnosis"] if has_names else [])}
    codes = [c for c, days in labels.lifetimes.items() if days[0] >= since and kind_of(c) in kinds]
    found = {}
    for code in filter(labels.is_billable, [*codes, *changes.titles]):
        stem = labels.stems[labels.index[code]]
        is_new = labels.lifetimes.get(labels.codes[stem], [""])[0] >= since
        if is_new or kind_of(code) == "diagnosis":
            earlier = predecessor(labels.codes[stem], labels) if is_new else None
            found[stem] = labels.stems[labels.index[earlier]] if earlier else stem
    return found


def _edition(old: Knowledge, day: datetime.date) -> str:
    year = fiscal_year(day)
    if year < int(old.labels.period[1][:4]):
        return old.edition
    return f"FY{year}" if day == first_day(year) else f"FY{year}, {day:%B} update"


def _with_titles(old: Ints, titles: dict[int, str], labels: int, vocabulary: Vocabulary) -> Ints:
    """An old label keeps the words that the network learned it by, even if its title is revised."""
    terms = title_terms([*titles.values()], vocabulary) if titles else old[:0]
    table = np.full((labels, max(old.shape[1], terms.shape[1])), PADDING, dtype=old.dtype)
    table[: len(old), : old.shape[1]] = old
    table[[*titles], : terms.shape[1]] = terms
    return table
