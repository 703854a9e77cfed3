"""Loads a pretrained BERT, cut down to the word pieces that a bundle has room for."""

import json
from collections import Counter
from collections.abc import Iterable

from tokenizers import Tokenizer
from torch import nn
from transformers import AutoModel, AutoTokenizer, PreTrainedModel

from notecoder.errors import UserError

# BERT's vocabulary opens with its marks and single characters, which can spell any other word.
_ALWAYS_KEPT = 2000


def load_bert(name: str, texts: Iterable[str], pieces: int) -> tuple[PreTrainedModel, Tokenizer]:
    """It keeps the `pieces` that `texts` use most."""
    try:
        bert = AutoModel.from_pretrained(name, attn_implementation="eager")
        tokenizer = AutoTokenizer.from_pretrained(name).backend_tokenizer
    except (OSError, ValueError):
        raise UserError(
            f"Cannot load the encoder {name}. Allow its download, or give --encoder a folder."
        ) from None
    if bert.config.model_type != "bert":
        raise UserError(f"The encoder {name} is not a BERT model.")
    tokenizer.no_padding()
    tokenizer.no_truncation()

    uses = Counter(piece for text in texts for piece in tokenizer.encode(text).ids)
    ranked = sorted(
        range(tokenizer.get_vocab_size()), key=lambda piece: (piece >= _ALWAYS_KEPT, -uses[piece])
    )
    kept = sorted(ranked[:pieces])
    vectors = bert.get_parameter("embeddings.word_embeddings.weight").detach()
    bert.set_input_embeddings(nn.Embedding.from_pretrained(vectors[kept]))
    layout = json.loads(tokenizer.to_str())
    layout["model"]["vocab"] = {tokenizer.id_to_token(old): new for new, old in enumerate(kept)}
    return bert, Tokenizer.from_str(json.dumps(layout))
