"""Describes each candidate to the ranker: its matches, its network score, its label, its note."""

from dataclasses import dataclass

import numpy as np

from notecoder.arrays import Array, Floats, Ints
from notecoder.coding.candidates import NO_MATCH, PLAIN_MERIT, Candidates
from notecoder.coding.edits import Edits
from notecoder.coding.encounter import Encounter
from notecoder.coding.knowledge import Knowledge
from notecoder.coding.label_facts import AGE_BANDS, LabelFacts
from notecoder.coding.lexicon import Lexicon, Source
from notecoder.coding.matching import ABSENT
from notecoder.coding.network import NetworkScores
from notecoder.coding.reading import Reading
from notecoder.coding.vocabulary import PADDING
from notecoder.text.assertion import HISTORICAL, NEGATED, UNCERTAIN
from notecoder.text.sections import SECTION, SECTIONS

_DIAGNOSIS_SECTIONS = [
    SECTION[name] for name in ("discharge_diagnoses", "assessment", "procedures")
]
NO_RECORD = -1


@dataclass(frozen=True)
class Features:
    columns: Floats  # (candidates, features)
    record_keys: Ints  # (candidates, records): see TrackRecord.


def describe(
    reading: Reading,
    candidates: Candidates,
    scores: NetworkScores,
    encounter: Encounter,
    knowledge: Knowledge,
) -> Features:
    """`encounter` has been completed from the note."""
    facts = knowledge.facts
    per_mention, mention_keys = _mention_features(reading, candidates, knowledge.lexicon)
    # NO_MATCH is -1, and so picks the row that is added here.
    best = np.vstack([per_mention, np.zeros(per_mention.shape[1])])[candidates.best]
    keys = np.vstack([mention_keys, np.full(mention_keys.shape[1], NO_RECORD)])[candidates.best]
    plain = np.append(candidates.mentions.merit, 0)[candidates.best] >= PLAIN_MERIT
    labels, outpatient = candidates.labels, encounter.setting == "outpatient"
    label_keys = [
        labels * 2 + plain,
        labels * 4 + plain * 2 + outpatient,
        facts.category[labels] * 2 + plain,
    ]
    columns = _columns(
        best,
        _tallies(reading, candidates),
        _network_features(reading, candidates, scores, facts),
        _prior_features(reading, labels, encounter, facts, knowledge.edits),
    )
    return Features(columns, record_keys=np.column_stack([keys, *label_keys]))


def _columns(*columns: Array) -> Floats:
    return np.column_stack(columns).astype(np.float32)


def _mention_features(
    reading: Reading, candidates: Candidates, lexicon: Lexicon
) -> tuple[Floats, Ints]:
    note, found = reading.note, candidates.mentions
    phrase, sentence = found.phrase, note.sentence[found.first]
    sentence_start = note.sentence.searchsorted(sentence)
    sentence_length = note.sentence.searchsorted(sentence + 1) - sentence_start
    features = _columns(
        np.ones(len(found)),
        found.coverage,
        found.coverage > 0.999,
        found.weight / 10,
        (found.positions != ABSENT).sum(axis=1) == 1,
        np.log1p(found.strangers),
        np.log1p(found.pauses),
        found.implied,
        found.clause_share,
        found.fit,
        found.mean_claim,
        found.mean_claim > 0.999,
        found.best_claim,
        found.merit,
        lexicon.sources[phrase, None] >> np.arange(len(Source)) & 1,
        np.log(lexicon.namesakes[phrase]),
        lexicon.better_namesakes[phrase] > 0,
        lexicon.partner[phrase] >= 0,
        found.flags & UNCERTAIN > 0,
        found.flags & HISTORICAL > 0,
        np.log1p(sentence_length.clip(max=60)),
        found.first == sentence_start,
    )
    # The words on either side, or PADDING where the clause ends.
    terms, clause = np.append(reading.terms, PADDING), np.append(note.clause, -1)
    sides = [
        np.where(clause[beside] == clause[edge], terms[beside], PADDING)
        for edge, beside in ((found.first, found.first - 1), (found.last, found.last + 1))
    ]
    side_keys = [np.where(found.merit >= PLAIN_MERIT, side, NO_RECORD) for side in sides]
    return features, np.column_stack([phrase * 2 + (found.merit >= PLAIN_MERIT), *side_keys])


def _tallies(reading: Reading, candidates: Candidates) -> Floats:
    """Over all of a candidate's mentions."""
    note, found, count = reading.note, candidates.mentions, len(candidates.labels)

    def most(values: Array, columns: Array | int = 0, width: int = 1) -> Floats:
        table = np.zeros(count * width)
        np.maximum.at(table, candidates.owner * width + columns, values.astype(np.float64))
        return table.reshape(count, width)

    section, plain = note.section[found.first], found.merit >= PLAIN_MERIT
    place = found.first / max(len(note.words), 1)
    section_starts = np.flatnonzero(np.diff(note.section, prepend=-1))
    depth = found.first - section_starts[section_starts.searchsorted(found.first, "right") - 1]
    listed = np.isin(section, _DIAGNOSIS_SECTIONS)
    denials = candidates.dropped.take(candidates.dropped.flags & NEGATED > 0)
    denials = denials.take(denials.merit >= PLAIN_MERIT)
    return _columns(
        most(found.merit**2, section, len(SECTIONS)),
        np.log1p(np.bincount(candidates.owner, plain, count)),
        np.log1p(np.bincount(candidates.owner, found.merit**2, count)),
        most(found.merit * (found.flags & HISTORICAL == 0)),
        most(found.merit * (found.flags & UNCERTAIN == 0)),
        most(found.merit * found.clause_share),
        most(found.merit * found.clause_share * listed),
        most(found.merit * listed / (1 + depth / 5)),
        most(plain * place),
        most(plain * (1 - place)),
        np.isin(candidates.labels, denials.label),
    )


def _network_features(
    reading: Reading, candidates: Candidates, scores: NetworkScores, facts: LabelFacts
) -> Floats:
    logits = scores.logits.clip(-12, 12)
    category = facts.category[candidates.labels]
    best_relative = np.where(category[:, None] == category, logits, -12).max(axis=1, initial=-12)
    same_words = np.abs(scores.peaks[:, None] - scores.peaks) <= 1
    best_rival = np.where(same_words, logits, -12).max(axis=1, initial=-12)
    unmatched = candidates.best == NO_MATCH
    return _columns(
        logits / 4,
        1 / (1 + np.exp(-logits)),
        (logits - best_relative) / 4,
        (logits - best_rival) / 4,
        logits * unmatched / 4,
        candidates.proposal.clip(-6, 12) / 4,
        np.isin(reading.note.section[scores.peaks], _DIAGNOSIS_SECTIONS),
        reading.note.flags[scores.peaks] & HISTORICAL > 0,
    )


def _prior_features(
    reading: Reading, labels: Ints, encounter: Encounter, facts: LabelFacts, edits: Edits
) -> Floats:
    sections = np.bincount(reading.note.section, minlength=len(SECTIONS)) > 0
    # Past the longest training notes, more length says nothing new.
    length = np.log(np.clip(len(reading.terms), 3, 1500))
    of_note = [length, encounter.setting == "outpatient", *sections[_DIAGNOSIS_SECTIONS]]
    of_note += [sections[SECTION[name]] for name in ("hospital_course", "procedure_description")]
    age_fit = np.zeros(len(labels))
    if encounter.age is not None:
        age_fit = facts.age_fit[labels, np.searchsorted(AGE_BANDS, encounter.age, "right") - 1]
    return _columns(
        facts.log_uses[labels] / 3,
        facts.principal_share[labels],
        facts.traits[labels],
        age_fit,
        edits.wrong_age(encounter.age)[labels] | edits.wrong_sex(encounter.sex)[labels],
        np.tile(of_note, (len(labels), 1)),
    )
