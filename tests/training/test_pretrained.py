from notecoder.training.pretrained import load_bert
from tests.tiny_bert import save_tiny_bert


def test_a_cut_down_encoder_keeps_the_vectors_of_the_pieces_in_use(tmp_path, monkeypatch):
    monkeypatch.setattr("notecoder.training.pretrained._ALWAYS_KEPT", 57)  # Marks and letters.
    folder = str(save_tiny_bert(tmp_path, ["my", "never"]))
    (whole, all_pieces), (cut, kept) = (load_bert(folder, ["never"], n) for n in (99, 58))
    before = whole.get_input_embeddings().weight[all_pieces.encode("never").ids]
    assert cut.get_input_embeddings().weight[kept.encode("never").ids].equal(before)
    assert kept.get_vocab_size() == 58
    assert kept.encode("my").tokens == ["[CLS]", "m", "##y", "[SEP]"]
