import string

import torch
from transformers import BertConfig, BertModel, BertTokenizer


def save_tiny_bert(folder, words, **settings):
    """Untrained. It knows these words, and spells any other."""
    letters = [prefix + letter for letter in string.ascii_lowercase for prefix in ("", "##")]
    marks = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
    pieces = dict.fromkeys([*marks, *letters, *words])
    BertTokenizer(vocab={piece: at for at, piece in enumerate(pieces)}).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "intermediate_size": 32, "max_position_embeddings": 160} | settings
    config = BertConfig(vocab_size=len(pieces), num_hidden_layers=1, num_attention_heads=2, **sizes)
    BertModel(config).save_pretrained(folder)
    return folder
