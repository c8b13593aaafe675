import numpy as np
import pytest
import torch
from tokenizers import Tokenizer
from transformers import BertConfig, BertForSequenceClassification, PreTrainedTokenizerFast

from moeqa.model.config import Config
from moeqa.model.folder import model_path
from moeqa.networks.products import product_mark, read_product_marks
from moeqa.networks.runtime import OnnxNetwork
from moeqa.networks.towers import Reader, pack
from moeqa.read.judged import Candidate, JudgedQuestion, write_judged
from moeqa.train import pretrain, tower_losses

PAIRS = [("Is it red?", "It is red."), ("Is it red?", "It is not red."), ("Is it red?", "Shipping was very quick.")]


@pytest.fixture
def tokenizer():
    return Tokenizer.from_file(str(next(model_path(None).glob("tokenizer-*.json"))))


@pytest.fixture
def tiny_bert():
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 2, "num_attention_heads": 2}
    return BertForSequenceClassification(BertConfig(**sizes, num_labels=1, initializer_range=0.2)).eval()


def test_packed_rows_give_the_base_models_own_scores(tiny_bert, tokenizer):
    texts = tokenizer.encode_batch(PAIRS * 8)
    relevance = Reader(tiny_bert)(pack(texts))[:, 0]
    alone = [tiny_bert(torch.tensor([t.ids]), token_type_ids=torch.tensor([t.type_ids])).logits.item() for t in texts]
    np.testing.assert_allclose(relevance.detach(), 0.4 * np.array(alone) + 1.5, atol=1e-5)


def test_pretraining_learns_and_exports(tiny_bert, tokenizer, tmp_path, monkeypatch):
    monkeypatch.setenv("MOEQA_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(tower_losses.ReaderTraining, "peak_learning_rate", 5e-3)
    monkeypatch.setattr(tower_losses, "_CHARS_A_STEP", 1)
    base = tmp_path / "base"
    tiny_bert.save_pretrained(base)
    PreTrainedTokenizerFast(tokenizer_object=tokenizer, pad_token="[PAD]").save_pretrained(base)
    candidates = [Candidate(PAIRS[0][1], 1, 1), Candidate(PAIRS[1][1], 1, 0), Candidate(PAIRS[2][1], 0)]
    for role in ("encoder", "reader"):
        write_judged(tmp_path / f"{role}.jsonl", [JudgedQuestion("P1", "Is it red?", candidates)])
    config = Config(pretrain=str(tmp_path), reader_base=str(base), encoder_teacher=str(base), pretrain_passes=80)
    networks = pretrain.pretrain(config)
    (yes, no, unrelated), vectors = OnnxNetwork(networks, "reader")(PAIRS), OnnxNetwork(networks, "encoder")(["a b"])
    assert min(yes[0], no[0]) > 0 > unrelated[0]
    assert yes[1] > 0 > no[1]
    assert np.linalg.norm(vectors) == pytest.approx(1, abs=1e-5)
    assert len(list(networks.glob("words-*"))) == 1
    assert read_product_marks(networks) == {product_mark("P1")}
