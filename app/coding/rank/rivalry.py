"""How a note's candidates relate to one another, for the ranker's second pass."""

from dataclasses import dataclass

import numpy as np

from notecoder.arrays import Bools, Floats, Ints
from notecoder.coding.labels.facts import DIAGNOSIS, PAIR_BASE, LabelFacts
from notecoder.coding.match.candidates import NO_MATCH, Candidates
from notecoder.coding.match.matches import ABSENT
from notecoder.coding.rank.features import Columns

# Only the likeliest candidates can take anything from another.
_RIVALS = 32
_LEAST_QUALITY = 0.4


@dataclass(frozen=True)
class Placements:
    """Where in the note each candidate stands."""

    labels: Ints
    words: Ints  # (candidates, LONGEST_PHRASE): its best match, or the network's peak.
    owners: Ints  # With `positions`: every word of every fair match.
    positions: Ints
    weights: Floats  # Of each one's best match.
    partners: Ints


def placements_of(candidates: Candidates, peaks: Ints, partners: Ints) -> Placements:
    found, matched = candidates.mentions, candidates.best != NO_MATCH
    words = np.full((len(peaks), found.positions.shape[1]), ABSENT)
    words[:, 0] = peaks
    words[matched] = found.positions[candidates.best[matched]]
    row, column = np.nonzero(
        (found.positions != ABSENT) & (found.quality >= _LEAST_QUALITY)[:, None]
    )
    return Placements(
        candidates.labels,
        words,
        candidates.owner[row],
        found.positions[row, column],
        np.append(found.weight * found.exactness, 0)[candidates.best],
        np.append(partners[found.phrase], -1)[candidates.best],
    )


def related(pairs: Ints, first: Ints, second: Ints) -> Bools:
    """(first, second): whether each pair is among the sorted keys `pairs`."""
    keys = first[:, None].astype(np.int64) * PAIR_BASE + second
    if not len(pairs):
        return np.zeros(keys.shape, dtype=bool)
    return np.asarray(pairs.take(pairs.searchsorted(keys), mode="clip") == keys)


def rivalry_features(placements: Placements, logits: Floats, facts: LabelFacts) -> Columns:
    order = np.argsort(-logits, kind="stable")
    rivals, labels = order[:_RIVALS], placements.labels
    theirs = labels[rivals]
    chance = 1 / (1 + np.exp(-logits))
    rival_chance = np.where(labels[:, None] != theirs, chance[rivals], 0)  # (candidates, rivals)

    # The extra last row, which ABSENT picks, stays empty.
    rows = max(placements.words.max(initial=0), placements.positions.max(initial=0)) + 2
    # Likewise the extra last column takes every candidate that is no rival.
    column = np.full(len(labels), len(rivals))
    column[rivals] = np.arange(len(rivals))
    covered = np.zeros((rows, len(rivals) + 1), dtype=bool)
    covered[placements.positions, column[placements.owners]] = True
    overlap = (
        covered[placements.words, :-1].sum(axis=1)
        / (placements.words != ABSENT).sum(axis=1)[:, None]
    )

    def same(values: Ints) -> Bools:
        return np.equal(values[labels][:, None], values[theirs])

    def listed(pairs: Ints) -> Bools:
        return related(pairs, labels, theirs)

    partners = placements.partners[:, None] == theirs
    together = listed(facts.coded_with)
    competing = overlap * same(facts.role) * ~partners
    stronger = placements.weights[rivals] > placements.weights[:, None]
    is_disease = (facts.role[theirs] == DIAGNOSIS) & ~facts.symptom[theirs]
    cooccurrence = facts.cooccurrence[labels] @ facts.cooccurrence[theirs].T
    relations = {
        "rival_on_its_words": competing,
        "rival_on_all_its_words": competing > 0.99,
        "stronger_rival_on_its_words": competing * stronger,
        "category_rival_on_its_words": competing * same(facts.category),
        "other_role_on_its_words": overlap * ~same(facts.role),
        "same_category": same(facts.category),
        "same_parent": same(facts.parent),
        "same_role": same(facts.role),
        "partner": partners,
        "coded_with": together,
        "coded_with_on_its_words": together * overlap,
        "excluded_by": listed(facts.excluded_by),
        "explained_by": listed(facts.explained_by),
        "symptom_beside_disease": facts.symptom[labels][:, None] & is_disease,
    }
    cooccurring = cooccurrence * rival_chance * (competing == 0)
    return {
        "first_pass_logit": logits.clip(-10, 10) / 4,
        "first_pass_chance": chance,
        # For each relation, the chance of the likeliest rival that stands in it.
        **{name: (held * rival_chance).max(axis=1, initial=0) for name, held in relations.items()},
        "share_of_its_words": chance / (chance + (rival_chance * competing).sum(axis=1) + 0.02),
        "best_cooccurrence": cooccurring.max(axis=1, initial=0),
        "mean_cooccurrence": cooccurring.sum(axis=1) / (1 + rival_chance.sum(axis=1)),
        "first_pass_rank": np.log1p(np.argsort(order)),
        "expected_codes": np.log1p(rival_chance.sum(axis=1)),
    }
