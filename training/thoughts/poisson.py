"""Exponential-family sparse coding of word counts (Wang et al. 2012, section 3.2).

Counts x are Poisson with log rates eta = background + D a. The paper has no background term;
without one, the atoms are spent on explaining that most words are absent.
"""

import math

import numpy as np
import torch
from torch import Tensor, nn

from notecoder.arrays import Floats

PENALTY = 0.2
STEPS = 40
_BATCH = 256
_LEARNING_RATE = 0.5


class PoissonCoder(nn.Module):
    """Minimises equation 15 over the codes by FISTA, in a fixed number of steps so it exports."""

    atoms: Tensor  # (atoms, words): D transposed
    background: Tensor  # (words,)

    def __init__(self, atoms: Tensor, background: Tensor) -> None:
        super().__init__()
        self.register_buffer("atoms", atoms.half())  # As stored, so that training sees the same.
        self.register_buffer("background", background)
        self.penalty, self.steps = PENALTY, STEPS
        self.squared_norm = float(torch.linalg.eigvalsh(atoms @ atoms.T)[-1])

    def forward(self, counts: Tensor) -> Tensor:
        """(texts, words) -> (texts, atoms)"""
        atoms = self.atoms.float()
        transposed = atoms.T
        # exp has no Lipschitz gradient, so no step size is safe. Capping the rate above any that
        # fits the counts gives it one, and leaves the minimum where it was.
        cap = counts.amax(dim=1, keepdim=True) + 1  # (texts, 1)
        log_cap, step = cap.log(), 1 / (cap * self.squared_norm)
        shrink = step * self.penalty
        observed = counts @ transposed
        codes = ahead = torch.zeros_like(observed)
        momentum = 1.0
        for _ in range(self.steps):
            rates = torch.minimum(ahead @ atoms + self.background, log_cap).exp()
            moved = ahead - step * (rates @ transposed - observed)
            previous, codes = codes, (moved - shrink).relu() - (-shrink - moved).relu()
            earlier, momentum = momentum, (1 + math.sqrt(1 + 4 * momentum**2)) / 2
            ahead = codes + (earlier - 1) / momentum * (codes - previous)
        return codes

    def encode(self, counts: Floats) -> Floats:
        with torch.no_grad():
            return torch.cat([self(part) for part in torch.tensor(counts).split(_BATCH)]).numpy()

    def objective(self, counts: Tensor, codes: Tensor) -> Tensor:
        """Equation 15 for each text, less log h(x), which is constant. Its penalty is L1."""
        log_rates = codes @ self.atoms.float() + self.background
        loss = (log_rates.exp() - counts * log_rates).sum(dim=1)
        return loss + self.penalty * codes.abs().sum(dim=1)


def learn_poisson_coder(counts: Floats, atom_count: int, epochs: int = 2) -> PoissonCoder:
    """Alternates, a batch at a time, between the codes and a projected step on the dictionary."""
    generator = torch.Generator().manual_seed(0)
    data = torch.tensor(counts)
    background = ((data.sum(dim=0) + 0.5) / len(data)).log()
    # Each atom starts as one common word. Started from whole texts, they all share "I" and "the",
    # and atoms that are alike slow the coder down.
    atoms = 0.001 * torch.randn(atom_count, data.shape[1], generator=generator)
    commonest = background.argsort(descending=True)[:atom_count]
    atoms[torch.arange(len(commonest)), commonest] = 1
    for _ in range(epochs):
        for rows in torch.randperm(len(data), generator=generator).split(_BATCH):
            codes = PoissonCoder(atoms, background)(data[rows])  # (batch, atoms)
            gradient = codes.T @ ((codes @ atoms + background).exp() - data[rows])
            # Scaled by its use, an atom learns at one pace whether it is common or rare.
            atoms -= _LEARNING_RATE * gradient / (codes.square().sum(dim=0) + 1).unsqueeze(1)
            atoms /= atoms.norm(dim=1, keepdim=True).clamp(min=1)  # ||d_j|| <= 1
    return PoissonCoder(atoms.half().float(), background)


def coder_from_arrays(arrays: dict[str, Floats]) -> PoissonCoder:
    atoms, background = (arrays[name].astype(np.float32) for name in ("atoms", "background"))
    return PoissonCoder(torch.tensor(atoms), torch.tensor(background))
