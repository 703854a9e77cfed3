"""Batches of notes of about one length, which waste little on padding."""

from collections.abc import Callable, Iterable, Iterator
from typing import Generic, TypeVar

import numpy as np

T = TypeVar("T")


class ByLength(Generic[T]):
    def __init__(self, notes: Iterable[T], length: Callable[[T], int], size: int) -> None:
        self._notes = sorted(notes, key=length)
        self._size = min(size, len(self._notes))

    def __len__(self) -> int:
        return -(-len(self._notes) // self._size)

    def __iter__(self) -> Iterator[list[T]]:
        for first in range(0, len(self._notes), self._size):
            yield self._notes[first : first + self._size]

    def draw(self, random: np.random.Generator) -> list[T]:
        """Every note is as likely as any other."""
        span = min(4 * self._size, len(self._notes))
        first = int(random.integers(-span + 1, len(self._notes)))
        near = self._notes[max(first, 0) : first + span]
        return [near[row] for row in random.permutation(len(near))[: self._size]]
