import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from moeqa.errors import MoEQAError
from moeqa.networks.word_table import WordTable
from moeqa.train.networks.cached import CachedNetwork
from moeqa.train.networks.export import sentence_transformer

TEXTS = ["The strap broke.", "It holds two litres of water and keeps them cold all day long.", "[SEP] 🙂"]


@given(st.integers(0, 1000))
def test_a_word_table_is_within_half_a_step(seed):
    vectors = np.random.default_rng(seed).normal(0, 0.05, (5, 64)).astype(np.float32)
    restored = WordTable.quantise(vectors).lookup(np.arange(5))
    assert np.abs(restored - vectors).max() <= np.abs(vectors).max() / 15 * 1.01


def test_an_output_does_not_depend_on_its_batch(qa):
    pairs = [("Is it big?", text) for text in TEXTS]
    for network, inputs in ((qa.model.encoder, TEXTS), (qa.model.reader, pairs)):
        np.testing.assert_array_equal(network(inputs), np.concatenate([network([item]) for item in inputs]))


def test_the_cache_runs_each_text_once(tmp_path):
    seen = []

    def lengths(texts):
        seen.extend(texts)
        return np.array([[len(text)] for text in texts])

    lengths.fingerprint = "lengths"
    CachedNetwork(lengths, tmp_path)(["a", "bb", "a"])
    assert CachedNetwork(lengths, tmp_path)(["bb", "ccc", "a"]).tolist() == [[2], [3], [1]]
    assert seen == ["a", "bb", "ccc"]


def test_an_exported_sentence_transformer_agrees_with_the_original(tmp_path, monkeypatch):
    from sentence_transformers import SentenceTransformer

    monkeypatch.setenv("MOEQA_CACHE", str(tmp_path))
    name = "sentence-transformers/all-MiniLM-L6-v2"
    cosines = (sentence_transformer(name)(TEXTS[:2]) * SentenceTransformer(name).encode(TEXTS[:2])).sum(1)
    assert cosines.min() > 0.97


def test_a_missing_base_model_is_named(tmp_path):
    with pytest.raises(MoEQAError, match="cannot load the base model"):
        sentence_transformer(str(tmp_path / "nothing"))
