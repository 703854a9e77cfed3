"""Runs the reader's network over a note."""

import json
from functools import cache

import numpy as np
from tokenizers import Tokenizer

from notecoder.reader.answers import OUTPUTS
from notecoder.reader.reading import Reading
from notecoder.reader.rows import PADDING, inputs_of, packed
from notecoder.reader.windows import NO_WORD, windows_of
from notecoder.runtime.bundle import DEFAULT_MODELS, Bundle
from notecoder.runtime.devices import CPU
from notecoder.runtime.graphs import Runtime, open_graph
from notecoder.runtime.interruption import stopping_point
from notecoder.text.note import Note


class Reader:
    def __init__(self, bundle: Bundle, runtime: Runtime = Runtime.ONNX, device: str = CPU) -> None:
        self._tokenizer = Tokenizer.from_str(json.dumps(bundle.table("tokenizer")))
        pieces = bundle.arrays("pieces")
        self._levels, self._scales = pieces["levels"], pieces["scales"]
        self._scales[PADDING] = 0
        in_int8 = (runtime, device) == (Runtime.ONNX, CPU)
        self._tagger = open_graph(bundle, "tagger_int8" if in_int8 else "tagger", runtime, device)

    def __call__(self, note: Note) -> Reading:
        logits = np.zeros((len(note.words), OUTPUTS), dtype=np.float32)
        for row in packed(windows_of(note)):
            stopping_point()
            pieces, hints, positions, words = inputs_of(row, note.flags, self._tokenizer)
            vectors = (self._levels[pieces] * self._scales[pieces]).sum(axis=1)
            vectors /= (pieces != PADDING).sum(axis=1, keepdims=True).clip(min=1)
            (answers,) = self._tagger(vectors[None], hints[None], positions[None])[0]
            logits[words[words != NO_WORD]] = answers[words != NO_WORD]
        # The words of an abbreviation share its token, which stands for the first of them.
        return Reading(logits[note.starts.searchsorted(note.starts)], note.flags)


@cache
def default_reader(runtime: Runtime = Runtime.ONNX, device: str = CPU) -> Reader:
    """It serves every coding bundle."""
    return Reader(Bundle.open(DEFAULT_MODELS / "reader", "reader"), runtime, device)
