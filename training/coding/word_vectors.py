"""Starting word vectors: from a sentence encoder, a file, the default bundle or chance."""

from pathlib import Path

import numpy as np
import torch
from sklearn.decomposition import PCA

from notecoder.arrays import Floats
from notecoder.coding.match.vocabulary import PADDING, UNKNOWN, Vocabulary
from notecoder.runtime.bundle import Bundle
from notecoder.training.reports import track
from notecoder.training.sources.word2vec import read_word_vectors

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
_BATCH = 512
# Long enough that a word's product with itself makes attention sharp from the first step.
_LENGTH = 4.0


def english_words() -> list[str]:
    """The encoder's whole words, which serve as a list of everyday English."""
    from transformers import AutoTokenizer  # Slow to import.

    pieces = AutoTokenizer.from_pretrained(ENCODER).get_vocab()
    return sorted(piece for piece in pieces if piece.isascii() and piece.isalpha())


@torch.no_grad()
def pretrained_vectors(vocabulary: Vocabulary, width: int) -> Floats:
    """(terms, width). Each term is read as its commonest word, and PCA narrows the result."""
    from transformers import AutoModel, AutoTokenizer

    word_of = vocabulary.first_words()
    terms = sorted(word_of, key=lambda term: len(word_of[term]))
    tokenizer, encoder = AutoTokenizer.from_pretrained(ENCODER), AutoModel.from_pretrained(ENCODER)
    encoded = []
    for first in track(range(0, len(terms), _BATCH), "Word vectors"):
        words = [word_of[term] for term in terms[first : first + _BATCH]]
        batch = tokenizer(words, padding=True, return_tensors="pt")
        mask = batch["attention_mask"][..., None]
        encoded.append(((encoder(**batch).last_hidden_state * mask).sum(1) / mask.sum(1)).numpy())
    vectors = np.zeros((len(vocabulary), width), dtype=np.float32)
    vectors[terms] = _scaled(PCA(width, random_state=0).fit_transform(np.concatenate(encoded)))
    return vectors


def carried_over(start: Bundle, vocabulary: Vocabulary, pretrained: Floats) -> Floats:
    """The vectors that `start` learned. A new word's is mapped linearly from its pretrained one."""
    old_terms, learned = start.table("vocabulary")["terms"], start.arrays("network")["word_vectors"]
    pairs = {t: old_terms[w] for w, t in reversed(vocabulary.terms.items()) if w in old_terms}
    terms, known = list(pairs), learned[list(pairs.values())].astype(np.float32)
    inputs = np.column_stack([pretrained, np.ones(len(pretrained))])
    vectors = inputs @ np.linalg.lstsq(inputs[terms], known)[0]
    vectors[terms], vectors[[PADDING, UNKNOWN]] = known, learned[[PADDING, UNKNOWN]]
    return np.asarray(vectors, dtype=np.float32)


def starting_vectors(source: str, start: Bundle, vocabulary: Vocabulary, width: int) -> Floats:
    """`source` is "default", "random" or a file. A term that it lacks gets a random vector.

    `vocabulary` is that of `start`, the default bundle, with any new words after.
    """
    vectors = np.random.default_rng(0).normal(size=(len(vocabulary), width))
    if source != "random":
        terms, given = _given_vectors(source, start, vocabulary)
        if min(given.shape) > width:
            given = PCA(width, random_state=0).fit_transform(given)
        vectors[terms] = 0
        vectors[terms, : given.shape[1]] = given[:, :width]
    vectors[[PADDING, UNKNOWN]] = 0
    return _scaled(vectors)


def _given_vectors(source: str, start: Bundle, vocabulary: Vocabulary) -> tuple[list[int], Floats]:
    if source == "default":
        learned = start.arrays("network")["word_vectors"]
        return list(range(len(learned))), learned.astype(np.float32)
    by_word = read_word_vectors(Path(source), vocabulary.terms)
    by_term = {
        t: by_word[word] for word, t in reversed(vocabulary.terms.items()) if word in by_word
    }
    given = np.array(list(by_term.values()))
    # What all words share would draw every label's attention alike.
    return list(by_term), given - given.mean(axis=0)


def _scaled(vectors: Floats) -> Floats:
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return np.asarray(_LENGTH * vectors / lengths.clip(min=1e-9), dtype=np.float32)
