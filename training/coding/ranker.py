"""Fits the ranker to labelled notes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from app.arrays import Bools, Floats
from app.coding.analysis import analyse
from app.coding.encounter import Encounter
from app.coding.features import NO_RECORD, Features
from app.coding.knowledge import Knowledge
from app.coding.label_facts import LabelFacts
from app.coding.network import Network
from app.coding.ranker import Perceptron, Ranker, TrackRecord, ranker_inputs
from app.coding.rivalry import Footprints, rivalry_features
from training.coding.labelled_notes import LabelledNote

_FOLDS = 10
_UNITS, _MEMBERS = 64, 4
_BATCH = 512
_DECAY = 0.3
_DROPOUT = 0.1
_PASSES, _FEWEST_STEPS = 10, 300


@dataclass(frozen=True)
class Example:
    features: Features
    footprints: Footprints
    right: Bools  # For each candidate.


def example_of(note: LabelledNote, knowledge: Knowledge, network: Network) -> Example:
    analysis = analyse(note.text, Encounter(note.setting), knowledge, network)
    right = np.isin(analysis.candidates.labels, note.right_labels(knowledge.labels))
    return Example(analysis.features, analysis.footprints, right)


def fit_ranker(
    examples: Sequence[Example], record_only: Sequence[Example], facts: LabelFacts, seed: int
) -> Ranker:
    """`record_only` notes trained the network, so only their matches can be learned from."""
    # A note must not see its own answers in the track record.
    records = [
        _track_record([*record_only, *(e for n, e in enumerate(examples) if n % _FOLDS != fold)])
        for fold in range(_FOLDS)
    ]
    inputs = [ranker_inputs(e.features, records[n % _FOLDS]) for n, e in enumerate(examples)]
    right = np.concatenate([example.right for example in examples])
    alone = fit_perceptron(np.vstack(inputs), right, seed)
    rivalry = [
        rivalry_features(example.footprints, alone(rows), facts)
        for example, rows in zip(examples, inputs, strict=True)
    ]
    among_rivals = fit_perceptron(np.hstack([np.vstack(inputs), np.vstack(rivalry)]), right, seed)
    return Ranker(_track_record([*record_only, *examples]), alone, among_rivals)


def _track_record(examples: Sequence[Example]) -> TrackRecord:
    keys = TrackRecord.flatten(np.vstack([example.features.record_keys for example in examples]))
    right = np.broadcast_to(np.concatenate([e.right for e in examples])[:, None], keys.shape)
    distinct, rows = np.unique(keys[keys != NO_RECORD], return_inverse=True)
    hits, seen = np.bincount(rows, right[keys != NO_RECORD]), np.bincount(rows)
    return TrackRecord(distinct, hits.astype(np.float32), seen.astype(np.float32))


def fit_perceptron(features: Floats, right: Bools, seed: int) -> Perceptron:
    """Several small networks, trained side by side, whose logits are averaged."""
    torch.manual_seed(seed)
    mean, spread = features.mean(axis=0), np.maximum(features.std(axis=0), 0.3)
    inputs = torch.tensor((features - mean) / spread, dtype=torch.float32)
    targets = torch.tensor(right, dtype=torch.float32)[:, None].expand(-1, _MEMBERS)
    hidden = nn.Linear(features.shape[1], _MEMBERS * _UNITS)
    output = nn.Parameter(torch.randn(_MEMBERS, _UNITS) * 0.05)
    bias = nn.Parameter(torch.full((_MEMBERS,), -3.0))
    groups = [
        {"params": [hidden.weight, output], "weight_decay": _DECAY},
        {"params": [hidden.bias, bias], "weight_decay": 0.0},
    ]
    optimizer = torch.optim.AdamW(groups, fused=True)
    steps = max(_PASSES * len(inputs) // _BATCH, _FEWEST_STEPS)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 5e-3, total_steps=steps)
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
