"""Packs windows into the rows that the reader's network takes."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from notecoder.arrays import Floats, Ints
from notecoder.reader.windows import LONGEST_WINDOW, NO_WORD, Token, Window

PADDING = 0
MOST_PIECES = 4  # Of one word. Its vector is their mean, so that a long name costs no more.
CUE_BITS = 6
HINTS = CUE_BITS + 1


class Inputs(NamedTuple):
    """One entry a token. A window starts wherever `positions` is 0."""

    pieces: Ints  # (tokens, MOST_PIECES)
    hints: Floats  # (tokens, HINTS): what the cue words say of it, and whether it governs.
    positions: Ints
    words: Ints


def inputs_of(windows: Sequence[Window], cues: Ints, tokenizer: Tokenizer) -> Inputs:
    """`cues` has the flags of each of the note's words."""
    tokens = [token for window in windows for token in window]
    pieces = {text: _pieces(text, tokenizer) for text in {token.text for token in tokens}}
    words = np.array([token.word for token in tokens])
    bits = np.where(words == NO_WORD, 0, cues[words])[:, None] >> np.arange(CUE_BITS) & 1
    return Inputs(
        np.array([pieces[token.text] for token in tokens]),
        np.column_stack([bits, [token.governs for token in tokens]]).astype(np.float32),
        np.concatenate([np.arange(len(window)) for window in windows]),
        words,
    )


def packed(windows: Iterable[list[Token]]) -> Iterator[list[Window]]:
    """Short windows share a row, in which none sees another."""
    row: list[Window] = []
    for window in windows:
        if sum(map(len, row)) + len(window) > LONGEST_WINDOW:
            yield row
            row = []
        row.append(window)
    if row:
        yield row


def _pieces(text: str, tokenizer: Tokenizer) -> list[int]:
    whole = tokenizer.token_to_id(text)
    ids = tokenizer.encode(text, add_special_tokens=False).ids if whole is None else [whole]
    if len(ids) > MOST_PIECES:  # The ending is what tells "-itis" from "-ectomy".
        del ids[MOST_PIECES // 2 : -MOST_PIECES // 2]
    return ids + [PADDING] * (MOST_PIECES - len(ids))
