"""Starting word vectors: a small sentence encoder's reading of each word, reduced by PCA."""

import numpy as np
import torch
from rich.progress import track
from sklearn.decomposition import PCA
from transformers import AutoModel, AutoTokenizer

from app.arrays import Floats
from app.coding.vocabulary import PADDING, UNKNOWN, Vocabulary

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
_BATCH = 512
# Long enough that a word's product with itself makes attention sharp from the first step.
_LENGTH = 4.0


def english_words() -> list[str]:
    """The encoder's whole words, which serve as a list of everyday English."""
    pieces = AutoTokenizer.from_pretrained(ENCODER).get_vocab()
    return sorted(piece for piece in pieces if piece.isascii() and piece.isalpha())


@torch.no_grad()
def pretrained_vectors(vocabulary: Vocabulary, width: int) -> Floats:
    """(terms, width). Each term is read as its commonest word."""
    word_of = {term: word for word, term in reversed(vocabulary.terms.items())}
    terms = sorted(word_of, key=lambda term: len(word_of[term]))
    tokenizer, encoder = AutoTokenizer.from_pretrained(ENCODER), AutoModel.from_pretrained(ENCODER)
    encoded = []
    for first in track(range(0, len(terms), _BATCH), "Word vectors"):
        words = [word_of[term] for term in terms[first : first + _BATCH]]
        batch = tokenizer(words, padding=True, return_tensors="pt")
        mask = batch["attention_mask"][..., None]
        encoded.append(((encoder(**batch).last_hidden_state * mask).sum(1) / mask.sum(1)).numpy())
    reduced = PCA(width, random_state=0).fit_transform(np.concatenate(encoded))
    vectors = np.zeros((len(vocabulary), width), dtype=np.float32)
    vectors[terms] = _LENGTH * reduced / np.linalg.norm(reduced, axis=1, keepdims=True)
    vectors[[PADDING, UNKNOWN]] = 0
    return vectors
