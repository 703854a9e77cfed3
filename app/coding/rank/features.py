"""Describes each candidate to the ranker: its matches, its network score, its label, its note."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from notecoder.arrays import Array, Floats, Ints
from notecoder.coding.encounter import Encounter
from notecoder.coding.knowledge import Knowledge
from notecoder.coding.labels.edits import Edits
from notecoder.coding.labels.facts import AGE_BANDS, LabelFacts
from notecoder.coding.match.candidates import NO_MATCH, PLAIN_QUALITY, Candidates
from notecoder.coding.match.lexicon import Lexicon, Source
from notecoder.coding.match.matches import ABSENT, Matches
from notecoder.coding.match.phrase_finder import MatchedNote
from notecoder.coding.match.vocabulary import PADDING
from notecoder.coding.rank.network import NetworkScores
from notecoder.reader.answers import Status
from notecoder.text.assertion import HISTORICAL, NEGATED, UNCERTAIN
from notecoder.text.sections import SECTION, SECTIONS

_DIAGNOSIS_HEADINGS = ("discharge_diagnoses", "assessment", "procedures")
_DIAGNOSIS_SECTIONS = [SECTION[name] for name in _DIAGNOSIS_HEADINGS]
_TELLING_SECTIONS = (*_DIAGNOSIS_HEADINGS, "hospital_course", "procedure_description")
_TELLING_STATUSES = (Status.PRESENT, Status.PROBABLE, Status.PAST, Status.PLANNED)
NO_RECORD = -1


Columns = dict[str, Array]  # One value for each candidate, by the name that manifests list.


@dataclass(frozen=True)
class Features:
    """Add a column freely, but keep each name and its meaning: stored rankers rely on both."""

    columns: Columns
    record_keys: Columns  # What to look up in each TrackRecord.


def describe(
    matched_note: MatchedNote,
    candidates: Candidates,
    scores: NetworkScores,
    encounter: Encounter,
    knowledge: Knowledge,
) -> Features:
    """`encounter` has been completed from the note."""
    facts = knowledge.facts
    per_mention, mention_keys = _mention_features(matched_note, candidates, knowledge.lexicon)
    best = _of_best_mention(per_mention, candidates.best, np.float32(0))
    keys = _of_best_mention(mention_keys, candidates.best, np.int64(NO_RECORD))
    plain = np.append(candidates.mentions.quality, 0)[candidates.best] >= PLAIN_QUALITY
    labels, outpatient = candidates.labels, encounter.setting == "outpatient"
    keys |= {
        "label": labels * 2 + plain,
        "label_in_setting": labels * 4 + plain * 2 + outpatient,
        "category": facts.category[labels] * 2 + plain,
    }
    columns = (
        best
        | _tallies(matched_note, candidates)
        | _network_features(matched_note, candidates, scores, facts)
        | _label_features(labels, encounter, facts, knowledge.edits)
        | _note_features(matched_note, encounter, len(labels))
    )
    return Features(columns, keys)


def _of_best_mention(columns: Columns, best: Ints, unmatched: np.number[Any]) -> Columns:
    # NO_MATCH is -1, and so picks the value that is added here.
    table = np.array(list(columns.values()), dtype=unmatched.dtype)
    table = np.column_stack([table, np.full(len(table), unmatched)])
    return dict(zip(columns, table[:, best], strict=True))


def _mention_features(
    matched_note: MatchedNote, candidates: Candidates, lexicon: Lexicon
) -> tuple[Columns, Columns]:
    note, found = matched_note.note, candidates.mentions
    phrase, sentence = found.phrase, note.sentence[found.first]
    sentence_start = note.sentence.searchsorted(sentence)
    sentence_length = note.sentence.searchsorted(sentence + 1) - sentence_start
    chances = _status_chances(matched_note, found)
    features: Columns = {
        "matched": np.ones(len(found)),
        "coverage": found.coverage,
        "whole_phrase": found.coverage > 0.999,
        "phrase_weight": found.weight / 10,
        "one_word": (found.positions != ABSENT).sum(axis=1) == 1,
        "words_between": np.log1p(found.words_between),
        "clause_breaks": np.log1p(found.clause_breaks),
        "implied_words": found.implied,
        "clause_share": found.clause_share,
        "exactness": found.exactness,
        "mean_relative_strength": found.mean_relative_strength,
        "strongest_on_its_words": found.mean_relative_strength > 0.999,
        "best_relative_strength": found.best_relative_strength,
        "quality": found.quality,
        **{f"source:{s.name.lower()}": lexicon.sources[phrase] >> s & 1 for s in Source},
        "same_phrase_labels": np.log(lexicon.same_phrase_labels[phrase]),
        "has_better_sourced_label": lexicon.better_sourced_labels[phrase] > 0,
        "has_partner": lexicon.partner[phrase] >= 0,
        "uncertain": found.flags & UNCERTAIN > 0,
        "historical": found.flags & HISTORICAL > 0,
        **{f"read_as:{s.name.lower()}": chances[:, s] for s in _TELLING_STATUSES},
        "sentence_length": np.log1p(sentence_length.clip(max=60)),
        "opens_sentence": found.first == sentence_start,
    }
    terms, clause = np.append(matched_note.terms, PADDING), np.append(note.clause, -1)
    plain = found.quality >= PLAIN_QUALITY

    def neighbour(edge: Ints, step: int) -> Ints:
        """The word on one side, or PADDING where the clause ends."""
        term = np.where(clause[edge + step] == clause[edge], terms[edge + step], PADDING)
        return np.where(plain, term, NO_RECORD)

    return features, {
        "phrase": phrase * 2 + plain,
        "word_before": neighbour(found.first, -1),
        "word_after": neighbour(found.last, 1),
    }


def _status_chances(matched_note: MatchedNote, found: Matches) -> Floats:
    """(mentions, statuses), by each one's rarest word."""
    return matched_note.reading.chances[found.positions[:, 0]]


def _tallies(matched_note: MatchedNote, candidates: Candidates) -> Columns:
    """Over all of a candidate's mentions."""
    note, found, count = matched_note.note, candidates.mentions, len(candidates.labels)

    def most(values: Array, rows: Array | int = 0, height: int = 1) -> Floats:
        table = np.zeros(height * count)
        np.maximum.at(table, rows * count + candidates.owner, values.astype(np.float64))
        return table

    section, plain = note.section[found.first], found.quality >= PLAIN_QUALITY
    place = found.first / max(len(note.words), 1)
    section_starts = np.flatnonzero(np.diff(note.section, prepend=-1))
    depth = found.first - section_starts[section_starts.searchsorted(found.first, "right") - 1]
    listed = np.isin(section, _DIAGNOSIS_SECTIONS)
    present = _status_chances(matched_note, found)[:, Status.PRESENT]
    dropped = candidates.dropped
    denied = dropped.label[(dropped.flags & NEGATED > 0) & (dropped.quality >= PLAIN_QUALITY)]
    by_section = most(found.quality**2, section, len(SECTIONS)).reshape(len(SECTIONS), count)
    return {
        **{f"quality_in:{name}": by_section[row] for name, row in SECTION.items()},
        "plain_mentions": np.log1p(np.bincount(candidates.owner, plain, count)),
        "total_quality": np.log1p(np.bincount(candidates.owner, found.quality**2, count)),
        "current_quality": most(found.quality * (found.flags & HISTORICAL == 0)),
        "present_quality": most(found.quality * present),
        "present_in_diagnoses": most(found.quality * present * listed),
        "certain_quality": most(found.quality * (found.flags & UNCERTAIN == 0)),
        "fills_clause": most(found.quality * found.clause_share),
        "fills_diagnosis_clause": most(found.quality * found.clause_share * listed),
        "early_in_diagnoses": most(found.quality * listed / (1 + depth / 5)),
        "late_in_note": most(plain * place),
        "early_in_note": most(plain * (1 - place)),
        "also_denied": np.isin(candidates.labels, denied),
    }


def _network_features(
    matched_note: MatchedNote, candidates: Candidates, scores: NetworkScores, facts: LabelFacts
) -> Columns:
    logits = scores.logits.clip(-12, 12)
    category = facts.category[candidates.labels]
    best_relative = np.where(category[:, None] == category, logits, -12).max(axis=1, initial=-12)
    same_words = np.abs(scores.peaks[:, None] - scores.peaks) <= 1
    best_rival = np.where(same_words, logits, -12).max(axis=1, initial=-12)
    unmatched = candidates.best == NO_MATCH
    return {
        "network_logit": logits / 4,
        "network_chance": 1 / (1 + np.exp(-logits)),
        "network_lead_in_category": (logits - best_relative) / 4,
        "network_lead_on_its_words": (logits - best_rival) / 4,
        "network_logit_if_unmatched": logits * unmatched / 4,
        "one_word_logit": candidates.proposal.clip(-6, 12) / 4,
        "attends_to_diagnoses": np.isin(
            matched_note.note.section[scores.peaks], _DIAGNOSIS_SECTIONS
        ),
        "attends_to_history": matched_note.note.flags[scores.peaks] & HISTORICAL > 0,
    }


def _label_features(labels: Ints, encounter: Encounter, facts: LabelFacts, edits: Edits) -> Columns:
    age_log_ratio = np.zeros(len(labels))
    if encounter.age is not None:
        age_log_ratio = facts.age_log_ratio[
            labels, np.searchsorted(AGE_BANDS, encounter.age, "right") - 1
        ]
    unsuited = edits.wrong_age(encounter.age)[labels] | edits.wrong_sex(encounter.sex)[labels]
    return {
        "uses": facts.log_uses[labels] / 3,
        "principal_share": facts.principal_share[labels],
        # Numbered, since each bundle stores its own.
        **{f"trait:{number}": trait for number, trait in enumerate(facts.traits[labels].T)},
        "age_log_ratio": age_log_ratio,
        "wrong_age_or_sex": unsuited,
    }


def _note_features(matched_note: MatchedNote, encounter: Encounter, candidates: int) -> Columns:
    present = np.bincount(matched_note.note.section, minlength=len(SECTIONS)) > 0
    values = {
        # Past the longest training notes, more length says nothing new.
        "note_length": np.log(np.clip(len(matched_note.terms), 3, 1500)),
        "outpatient": encounter.setting == "outpatient",
        **{f"note_has:{name}": present[SECTION[name]] for name in _TELLING_SECTIONS},
    }
    table = np.array(list(values.values()), dtype=np.float32)[:, None].repeat(candidates, axis=1)
    return dict(zip(values, table, strict=True))
