"""Word vectors as text, the way that word2vec, GloVe and fastText write them."""

import gzip
from collections.abc import Container
from pathlib import Path

import numpy as np

from notecoder.arrays import Floats
from notecoder.errors import UserError


def read_word_vectors(path: Path, wanted: Container[str]) -> dict[str, Floats]:
    """By lower-case word. These files put the commonest spelling first, so the first is kept."""
    vectors: dict[str, Floats] = {}
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        with opener(path, "rt", encoding="utf-8-sig") as lines:
            for line in lines:
                word, *numbers = line.lower().split() or [""]
                # A first line of two numbers gives the file's size.
                if len(numbers) > 1 and word in wanted:
                    vectors.setdefault(word, np.array(numbers, dtype=np.float32))
    except (ValueError, EOFError, gzip.BadGzipFile):
        raise UserError(
            f"{path} is not word vectors as text, with a word and its numbers on each line. "
            "Convert a binary word2vec file to text first."
        ) from None
    if not vectors:
        raise UserError(f"{path} has a vector for none of the model's words.")
    if len(set(map(len, vectors.values()))) > 1:
        raise UserError(f"The vectors in {path} differ in length. It may be cut short.")
    return vectors
