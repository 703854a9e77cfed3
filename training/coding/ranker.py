"""Fits the ranker to labelled notes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from notecoder.arrays import Bools, Floats
from notecoder.coding.analysis import Analysis, analyse
from notecoder.coding.knowledge import Knowledge
from notecoder.coding.labels.facts import LabelFacts
from notecoder.coding.rank.features import NO_RECORD, Features
from notecoder.coding.rank.network import Network
from notecoder.coding.rank.ranker import (
    Perceptron,
    Ranker,
    TrackRecord,
    first_pass_inputs,
    offered_inputs,
    picked,
)
from notecoder.coding.rank.rivalry import Placements, rivalry_features
from notecoder.runtime.bundle import CodingSpec, RankerInputs
from notecoder.runtime.bundle_writer import BundleWriter
from notecoder.training.coding.labelled_notes import LabelledNote

# Where micro-F1 peaks on the default model's held-out notes.
DEFAULT_THRESHOLD = 0.4
_FOLDS = 10
_UNITS, _MEMBERS = 64, 4
_BATCH = 512
_DECAY = 0.3
_DROPOUT = 0.1
_PASSES, _FEWEST_STEPS = 10, 300
_RATE, _REFIT_RATE = 5e-3, 2e-3
# Where a site has its own experience, other people's counts as no more than this many notes.
_MOST_EARLIER_USES = 8


@dataclass(frozen=True)
class Example:
    features: Features
    placements: Placements
    right: Bools  # For each candidate.
    judged: Bools  # Whether the note's codes speak for or against it at all.


def example_of(note: LabelledNote, knowledge: Knowledge, network: Network) -> Example:
    return analysed_example(note, analyse(note.text, note.encounter, knowledge, network), knowledge)


def analysed_example(note: LabelledNote, analysis: Analysis, knowledge: Knowledge) -> Example:
    right = np.isin(analysis.candidates.labels, note.right_labels(knowledge))
    # Thousands are held at once.
    columns = {name: c.astype(np.float32) for name, c in analysis.features.columns.items()}
    features = replace(analysis.features, columns=columns)
    return Example(features, analysis.placements, right, np.ones_like(right))


def fit_ranker(
    examples: Sequence[Example],
    record_only: Sequence[Example],
    facts: LabelFacts,
    seed: int,
    threshold: float,
    start: Ranker | None = None,
) -> Ranker:
    """`record_only` notes trained the network, so only their matches can be learned from.

    A refit goes on from `start`, with its inputs, and holds to its answers for candidates that are
    not judged. A new ranker takes every input that there is.
    """
    earlier, sample = start.record if start else None, examples[0]
    names = start.inputs if start else offered_inputs(sample.features, sample.placements, facts)
    # A note must not see its own answers in the track record.
    records = [
        track_record(
            [*record_only, *(e for n, e in enumerate(examples) if n % _FOLDS != fold)],
            names,
            earlier,
        )
        for fold in range(_FOLDS)
    ]
    inputs = np.vstack(
        [first_pass_inputs(e.features, records[n % _FOLDS], names) for n, e in enumerate(examples)]
    )
    targets = np.concatenate([_targets(example, start, facts) for example in examples])
    alone = fit_perceptron(inputs, targets, seed, start.alone if start else None)
    by_note = np.split(inputs, np.cumsum([len(example.right) for example in examples])[:-1])
    rivalry = [
        picked(rivalry_features(example.placements, alone(rows), facts), names.rivalry)
        for example, rows in zip(examples, by_note, strict=True)
    ]
    inputs = np.hstack([inputs, np.vstack(rivalry)])
    among_rivals = fit_perceptron(inputs, targets, seed, start.among_rivals if start else None)
    record = track_record([*record_only, *examples], names, earlier)
    return Ranker(record, alone, among_rivals, names, threshold)


def unacquainted(ranker: Ranker, example: Example) -> Ranker:
    """For one of its own training notes: with only that note's records, less its own answers."""
    own, record = track_record([example], ranker.inputs), ranker.record
    rows = record.keys.searchsorted(own.keys).clip(max=len(record.keys) - 1)
    known = record.keys[rows] == own.keys
    seen = (record.seen[rows] * known - own.seen).clip(min=0)
    hits = (record.hits[rows] * known - own.hits).clip(0, seen)
    return replace(ranker, record=TrackRecord(own.keys, hits, seen))


def write_ranker(ranker: Ranker, knowledge: Knowledge, writer: BundleWriter) -> None:
    """The last part of a coding bundle, so it completes the manifest too."""
    writer.arrays("ranker", ranker.arrays())
    writer.manifest.coding = CodingSpec(
        code_system=knowledge.system.name,
        edition=knowledge.edition,
        threshold=ranker.threshold,
        ranker_inputs=ranker.inputs,
    )


def _targets(example: Example, start: Ranker | None, facts: LabelFacts) -> Floats:
    if start is None or example.judged.all():
        return example.right.astype(np.float32)
    held = start.chances(example.features, example.placements, facts)
    return np.where(example.judged, example.right, held)


def track_record(
    examples: Sequence[Example], inputs: RankerInputs, earlier: TrackRecord | None = None
) -> TrackRecord:
    names = inputs.track_record
    keys = TrackRecord.flatten(
        np.vstack([picked(e.features.record_keys, names, np.int64)[e.judged] for e in examples])
    )
    right = np.concatenate([e.right[e.judged] for e in examples])[:, None]
    keys, hits = keys[keys != NO_RECORD], np.broadcast_to(right, keys.shape)[keys != NO_RECORD]
    seen = np.ones(len(keys))
    if earlier:
        outweighed = np.isin(earlier.keys, keys) & (earlier.seen > _MOST_EARLIER_USES)
        scale = np.where(outweighed, _MOST_EARLIER_USES / earlier.seen, 1)
        keys = np.concatenate([keys, earlier.keys])
        hits = np.concatenate([hits, earlier.hits * scale])
        seen = np.concatenate([seen, earlier.seen * scale])
    distinct, rows = np.unique(keys, return_inverse=True)
    return TrackRecord(distinct, *(np.bincount(rows, n).astype(np.float32) for n in (hits, seen)))


def fit_perceptron(
    features: Floats, chances: Floats, seed: int, start: Perceptron | None = None
) -> Perceptron:
    """Several small networks, trained side by side, whose logits are averaged."""
    torch.manual_seed(seed)
    mean, spread = features.mean(axis=0), np.maximum(features.std(axis=0), 0.3)
    inputs = (
        torch.tensor(features, dtype=torch.float32)
        .sub_(torch.tensor(mean))
        .div_(torch.tensor(spread))
    )
    targets = torch.tensor(chances, dtype=torch.float32)[:, None].expand(-1, _MEMBERS)
    hidden = nn.Linear(features.shape[1], _MEMBERS * _UNITS)
    output = nn.Parameter(torch.randn(_MEMBERS, _UNITS) * 0.05)
    bias = nn.Parameter(torch.full((_MEMBERS,), -3.0))
    if start:
        hidden.weight.data[:] = torch.tensor(start.hidden.T * spread)
        hidden.bias.data[:] = torch.tensor(start.hidden_bias + mean @ start.hidden)
        output.data[:] = torch.tensor(start.output * _MEMBERS).view_as(output)
        bias.data[:] = float(start.output_bias)
    groups = [
        {"params": [hidden.weight, output], "weight_decay": _DECAY},
        {"params": [hidden.bias, bias], "weight_decay": 0.0},
    ]
    optimizer = torch.optim.AdamW(groups, fused=True)
    steps = max(_PASSES * len(inputs) // _BATCH, _FEWEST_STEPS)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, _REFIT_RATE if start else _RATE, total_steps=steps
    )
    for _ in range(steps):
        rows = torch.randint(len(inputs), (_BATCH,))
        units = torch.relu(hidden(functional.dropout(inputs[rows], _DROPOUT))).view(
            _BATCH, _MEMBERS, _UNITS
        )
        logits = (units * output).sum(dim=2) + bias
        optimizer.zero_grad()
        functional.binary_cross_entropy_with_logits(logits, targets[rows]).backward()
        optimizer.step()
        schedule.step()
    weights = hidden.weight.detach().numpy().T / spread[:, None]
    return Perceptron(
        hidden=weights.astype(np.float32),
        hidden_bias=(hidden.bias.detach().numpy() - mean @ weights).astype(np.float32),
        output=output.detach().numpy().ravel() / _MEMBERS,
        output_bias=bias.detach().mean().numpy(),
    )
