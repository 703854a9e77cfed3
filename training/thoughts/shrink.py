"""Cuts a pretrained BERT down to what a bundle has room for."""

import json
from collections import Counter
from collections.abc import Iterable

from tokenizers import Tokenizer
from torch import nn
from transformers import PreTrainedModel

LAYERS = 9
PIECES = 17_000
# BERT's vocabulary opens with its marks and single characters, which can spell any other word.
_ALWAYS_KEPT = 2000


def shrink(
    transformer: PreTrainedModel, tokenizer: Tokenizer, texts: Iterable[str], pieces: int = PIECES
) -> Tokenizer:
    """Drop the top layers, and the word pieces that `texts` use least. Returns their tokenizer."""
    layers = transformer.get_submodule("encoder.layer")
    assert isinstance(layers, nn.ModuleList)
    del layers[LAYERS:]

    uses = Counter(piece for text in texts for piece in tokenizer.encode(text).ids)
    ranked = sorted(
        range(tokenizer.get_vocab_size()), key=lambda piece: (piece >= _ALWAYS_KEPT, -uses[piece])
    )
    kept = sorted(ranked[:pieces])
    vectors = transformer.get_parameter("embeddings.word_embeddings.weight").detach()
    transformer.set_input_embeddings(nn.Embedding.from_pretrained(vectors[kept]))
    layout = json.loads(tokenizer.to_str())
    layout["model"]["vocab"] = {tokenizer.id_to_token(old): new for new, old in enumerate(kept)}
    return Tokenizer.from_str(json.dumps(layout))
