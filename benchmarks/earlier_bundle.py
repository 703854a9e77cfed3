"""Cuts a bundle back to the codes of an earlier day. Its weights have still seen later ones."""

import datetime
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np

from notecoder.arrays import Array, Ints
from notecoder.code_systems.registry import load_knowledge
from notecoder.coding.knowledge import Knowledge
from notecoder.coding.labels.facts import PAIR_BASE, PAIRS
from notecoder.coding.labels.space import LabelSpace
from notecoder.coding.match.vocabulary import PADDING, UNKNOWN, Vocabulary
from notecoder.coding.rank.network import UNREAD_LOGIT
from notecoder.runtime.bundle import Bundle
from notecoder.runtime.bundle_writer import write_bundle
from notecoder.training.coding.knowledge import write_knowledge

GONE = -1
# The track record's keys are a phrase's or a label's number, times this, plus some flags.
_FLAGS = {"phrase": 2, "label": 2, "label_in_setting": 4}


def cut_back(bundle: Bundle, day: datetime.date, out: Path) -> Bundle:
    """`day` is the first of a fiscal year."""
    old = load_knowledge(bundle)
    labels, kept, number = _labels(old.labels, day)
    # A stem that came later hands its phrases and facts to the twin that was valid then.
    source = np.array(kept)
    for label in reversed(labels.billable_labels):
        stem = old.labels.stems[kept[label]]
        if labels.stems[label] == label:
            source[label], number[stem] = stem, label
    rows = np.flatnonzero(number[old.lexicon.label] != GONE)
    columns = {n: c[rows] for n, c in vars(old.lexicon).items() if n != "term_weights"}
    columns |= {name: number[columns[name]].astype(np.int32) for name in ("label", "partner")}
    lexicon = replace(old.lexicon, **columns)
    facts = {name: c[source] for name, c in vars(old.facts).items() if name not in PAIRS}
    facts["parent"] = number[facts["parent"]].astype(np.int32)
    facts["ranked"] &= labels.billable
    for name in PAIRS:
        first, second = (number[part] for part in np.divmod(getattr(old.facts, name), PAIR_BASE))
        facts[name] = np.unique((first * PAIR_BASE + second)[(first != GONE) & (second != GONE)])
    titles = old.titles[source]
    new = replace(
        old,
        edition=f"FY{day.year + 1}",
        labels=labels,
        tables=replace(
            old.tables,
            edits={n: [*filter(labels.is_billable, its)] for n, its in old.tables.edits.items()},
            drugs=_drugs(old, labels, number),
        ),
        vocabulary=_vocabulary(old, [lexicon.terms, titles]),
        lexicon=lexicon,
        facts=replace(old.facts, **facts),
        titles=titles,
    )
    phrase_number = np.full(len(old.lexicon.label), GONE)
    phrase_number[rows] = np.arange(len(rows))
    network = bundle.arrays("network")
    nearest = number[network["nearest_labels"]]
    network["nearest_logits"][nearest == GONE] = UNREAD_LOGIT
    manifest = bundle.manifest.model_copy(deep=True)
    manifest.coding = bundle.coding.model_copy(update={"edition": new.edition})
    with write_bundle(out, manifest, public=True) as writer:
        for name in bundle.manifest.checksums:
            shutil.copyfile(bundle.path(name), writer.folder / name)
        write_knowledge(new, writer)
        writer.arrays("network", network | {"nearest_labels": nearest.clip(0).astype(np.int32)})
        writer.arrays("ranker", _ranker(bundle, number, phrase_number))
    return Bundle.open(out, "coding")


def _labels(old: LabelSpace, day: datetime.date) -> tuple[LabelSpace, list[int], Ints]:
    """Also each new label's old number, and each old label's new one. The last of those is GONE."""
    valid = {label for label in old.billable_labels if old.is_valid(old.codes[label], day)}
    kept = sorted(old.with_headings(valid))
    number = np.full(len(old) + 1, GONE)
    number[kept] = np.arange(len(kept))
    stem_of: dict[int, int] = {}
    for label in sorted(valid, key=lambda label: (old.stems[label] != label, -old.counts[label])):
        stem_of.setdefault(old.stems[label], label)
    labels = LabelSpace(
        codes=[old.codes[label] for label in kept],
        titles=[old.titles[label] for label in kept],
        parents=[number[old.parents[label]].tolist() for label in kept],
        billable=[label in valid for label in kept],
        counts=[old.counts[label] * (label in valid) for label in kept],
        stems=number[[stem_of[old.stems[n]] if n in valid else n for n in kept]].tolist(),
        period=[day.isoformat(), f"{day.year + 1}-09-30"],
    )
    # A later stem that is kept only as a heading has no phrases of its own.
    number[[n for n in kept if n not in valid and old.billable[n] and old.stems[n] == n]] = GONE
    return labels, kept, number


def _drugs(old: Knowledge, labels: LabelSpace, number: Ints) -> dict[str, list[str]]:
    rows = {
        name: [number[old.labels.index[code]] if code else None for code in row]
        for name, row in old.tables.drugs.items()
    }
    return {
        name: ["" if label is None else labels.codes[label] for label in row]
        for name, row in rows.items()
        if GONE not in row
    }


def _vocabulary(old: Knowledge, used: list[Ints]) -> Vocabulary:
    """Without the words that only later codes brought, so that their vectors are lost."""
    vocabulary = old.vocabulary
    implied = [word for pair in vocabulary.implied.items() for word in (pair[0], *pair[1])]
    needed = [*used, vocabulary.encode(implied), np.array([PADDING, UNKNOWN, len(vocabulary) - 1])]
    before = np.union1d(old.lexicon.terms, old.titles)
    lost = set(np.setdiff1d(before, np.concatenate([t.ravel() for t in needed])).tolist())
    terms = {word: term for word, term in vocabulary.terms.items() if term not in lost}
    spellings = {word: count for word, count in vocabulary.spellings.items() if word in terms}
    return replace(vocabulary, terms=terms, spellings=spellings)


def _ranker(bundle: Bundle, labels: Ints, phrases: Ints) -> dict[str, Array]:
    arrays, names = bundle.arrays("ranker"), bundle.coding.ranker_inputs.track_record
    keys, record = np.divmod(arrays["record.keys"], len(names))
    for name, flags in _FLAGS.items():
        rows = (record == names.index(name)) & (keys >= 0)
        numbers, rest = np.divmod(keys[rows], flags)
        renumbered = (phrases if name == "phrase" else labels)[numbers]
        keys[rows] = np.where(renumbered == GONE, GONE, renumbered * flags + rest)
    kept = np.flatnonzero(keys >= 0)
    arrays["record.keys"] = keys * len(names) + record
    order = kept[np.argsort(arrays["record.keys"][kept])]
    return {name: a[order] if name.startswith("record.") else a for name, a in arrays.items()}
