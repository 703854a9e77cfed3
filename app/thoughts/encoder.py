"""Sentence vectors from the bundle's small transformer."""

import json
import re
from collections.abc import Callable, Sequence

import numpy as np
from tokenizers import Tokenizer

from notecoder.arrays import Floats
from notecoder.runtime.bundle import Bundle
from notecoder.runtime.graphs import OnnxGraph
from notecoder.runtime.interruption import stopping_point
from notecoder.text.escapes import without_escapes

MAX_PIECES = 128
# Training situations are shorter, and a longer one would drown the thought.
_SITUATION_WORDS, _SITUATION_CHARACTERS = 40, 400

_APOSTROPHES = re.compile("[‘’ʼ`´]")
_SURROGATES = re.compile("[\ud800-\udfff]")

Encode = Callable[[Sequence[str]], Floats]


def in_situation(thought: str, situation: str) -> str:
    """What the encoder reads for a thought: the thought, then how its situation opens."""
    opening = " ".join(situation[:_SITUATION_CHARACTERS].split()[:_SITUATION_WORDS])
    return f"{thought} [SEP] {opening}" if opening else thought


def word_pieces(tokenizer: Tokenizer, text: str) -> list[list[int]]:
    """Piece ids between the start and end marks: one window, unless the text is too long."""
    plain = _APOSTROPHES.sub("'", _SURROGATES.sub(" ", without_escapes(text)))
    first, *body, last = tokenizer.encode(plain).ids
    room = MAX_PIECES - 2
    return [[first, *body[at : at + room], last] for at in range(0, max(len(body), 1), room)]


class SentenceEncoder:
    """Always runs as ONNX: a TorchScript copy would double the size of the bundle."""

    def __init__(self, bundle: Bundle) -> None:
        self._tokenizer = Tokenizer.from_str(json.dumps(bundle.table("tokenizer")))
        self._graph = OnnxGraph(bundle.path("encoder.onnx"))

    def __call__(self, texts: Sequence[str]) -> Floats:
        """(texts, width), each of unit length. `texts` must not be empty."""
        return np.stack([self._encode(text) for text in texts])

    def _encode(self, text: str) -> Floats:
        # Never in batches: int8 rounds a whole batch on one scale, so a text's vector would
        # depend on its neighbours.
        stopping_point()
        windows = word_pieces(self._tokenizer, text)
        total = np.sum([self._graph(np.array([ids], np.int64))[0][0] for ids in windows], axis=0)
        return np.asarray(total / np.linalg.norm(total))


class EncodedOnce:
    """A sentence is often a passage and a clause too. It holds text: keep it for one record."""

    def __init__(self, encoder: SentenceEncoder) -> None:
        self._encoder = encoder
        self._vectors: dict[str, Floats] = {}

    def __call__(self, texts: Sequence[str]) -> Floats:
        if new := [text for text in dict.fromkeys(texts) if text not in self._vectors]:
            self._vectors.update(zip(new, self._encoder(new), strict=True))
        return np.stack([self._vectors[text] for text in texts])
