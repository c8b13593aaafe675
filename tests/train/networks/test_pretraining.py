from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import Tokenizer, models, pre_tokenizers, processors
from transformers import AutoConfig, AutoModelForSequenceClassification, PreTrainedTokenizerFast

from moeqa.errors import InputError
from moeqa.ingest.judged import Candidate, JudgedQuestion, write_judged
from moeqa.networks.products import product_mark, read_product_marks
from moeqa.networks.runtime import OnnxNetwork
from moeqa.predict.config import Config
from moeqa.train.networks import bases
from moeqa.train.networks import pretrain as pretraining
from moeqa.train.networks.int8 import dequantised, quantised
from moeqa.train.networks.pairs import Pairs
from moeqa.train.networks.pretrain import pretrain
from moeqa.train.networks.pruning import narrow

PAIRS = [("Is it red?", "It is red."), ("Is it red?", "It is not red."), ("Is it red?", "Shipping was very quick.")]
PIECES = ["[PAD]", "[CLS]", "[SEP]", "[UNK]", *"▁Is ▁it ▁It ▁is ▁not ▁rare ▁red ▁Shipping ▁was ▁ ? . r a e".split()]
SIZES = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 2, "num_attention_heads": 2}
ENTAILMENT = {"id2label": dict(enumerate(("contradiction", "entailment", "neutral")))}
ARCHITECTURES = {
    "bert": {"num_labels": 1, "initializer_range": 0.2},
    "deberta-v2": ENTAILMENT
    | {"relative_attention": True, "position_buckets": 256, "pos_att_type": ["p2c", "c2p"], "initializer_range": 0.2}
    | {"share_att_key": True, "norm_rel_ebd": "layer_norm"},
    "modernbert": {f"{name}_token_id": 1 for name in ("bos", "cls", "eos", "sep")},
    "roberta": {"type_vocab_size": 1, "initializer_range": 0.2},
}


def tiny_base(kind, folder, **sizes):
    torch.manual_seed(0)
    config = AutoConfig.for_model(kind, vocab_size=len(PIECES), pad_token_id=0, **SIZES | sizes, **ARCHITECTURES[kind])
    model = AutoModelForSequenceClassification.from_config(config).eval()
    model.save_pretrained(folder)
    tokenizer = Tokenizer(models.Unigram([(piece, -1.0) for piece in PIECES], unk_id=3))
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    ends = [("[CLS]", 1), ("[SEP]", 2)]
    tokenizer.post_processor = processors.TemplateProcessing("[CLS] $A [SEP]", "[CLS] $A [SEP] $B:1 [SEP]:1", ends)
    PreTrainedTokenizerFast(tokenizer_object=tokenizer, pad_token="[PAD]").save_pretrained(folder)
    return model


@pytest.fixture
def config(tmp_path, monkeypatch):
    monkeypatch.setenv("MOEQA_CACHE", str(tmp_path / "cache"))
    candidates = [Candidate(PAIRS[0][1], 1, 1), Candidate(PAIRS[1][1], 1, 0), Candidate(PAIRS[2][1], 0)]
    write_judged(tmp_path / "reader.jsonl", [JudgedQuestion("P1", "Is it red?", candidates)])
    base = str(tmp_path / "base")
    settings = {
        "reader_base": base,
        "encoder_teacher": base,
        "reader_learning_rate": 5e-3,
        "pretrain_passes": 80,
        "pretrain_batch": 4,
    }
    return Config(pretrain=str(tmp_path), **settings)


def assert_reads_rightly(folder):
    yes, no, unrelated = OnnxNetwork(Path(folder), "reader")(PAIRS)
    assert min(yes[0], no[0]) > 0 > unrelated[0]
    assert yes[1] > 0 > no[1]


@pytest.mark.parametrize("kind", ["deberta-v2", "modernbert", "roberta"])
def test_any_encoder_can_become_a_reader(kind, config):
    tiny_base(kind, config.reader_base)
    assert_reads_rightly(pretrain(config)["reader"])


def test_both_networks_train_and_a_reader_trains_further(config, tmp_path):
    tiny_base("bert", config.reader_base)
    (tmp_path / "encoder.jsonl").write_bytes((tmp_path / "reader.jsonl").read_bytes())
    first = pretrain(config)
    assert np.linalg.norm(OnnxNetwork(Path(first["encoder"]), "encoder")(["a b"])) == pytest.approx(1, abs=1e-5)
    assert str(tmp_path).encode() not in b"".join(path.read_bytes() for path in Path(first["reader"]).iterdir())

    (tmp_path / "encoder.jsonl").unlink()
    write_judged(tmp_path / "reader.jsonl", [JudgedQuestion("P2", "Is it rare?", [Candidate("It is rare.", 1, 1)])])
    further = pretrain(replace(config, reader_base=first["reader"], reader_learning_rate=1e-5, pretrain_passes=2))
    assert_reads_rightly(further["reader"])
    assert read_product_marks(Path(further["reader"])) == {product_mark("P1"), product_mark("P2")}


def test_a_pruned_student_reads_as_its_teacher_does(config, monkeypatch):
    monkeypatch.setattr(pretraining, "_STUDENT_LEARNING_RATE", 5e-3)
    tiny_base("deberta-v2", config.reader_base, num_hidden_layers=3)
    with pytest.raises(InputError, match="has 3 that can be pruned"):
        pretrain(replace(config, student_layers=4))
    student = OnnxNetwork(Path(pretrain(replace(config, student_layers=2, student_units=32))["reader"]), "reader")
    assert_reads_rightly(student.folder)
    assert (student.architecture["num_hidden_layers"], student.architecture["intermediate_size"]) == (2, 32)


def test_changes_smaller_than_an_int8_step_outlast_the_next_export():
    torch.manual_seed(0)
    first = quantised(torch.nn.Sequential(torch.nn.Linear(200, 200)))
    further = torch.nn.Sequential(torch.nn.Linear(200, 200))
    further.load_state_dict(dequantised({name: part.numpy() for name, part in first.state_dict().items()}, True))
    further[0].weight.data += 0.2 * first[0].scales[:, None]
    assert (quantised(further)[0].codes - first[0].codes).float().mean() == pytest.approx(0.2, abs=0.03)


@given(st.lists(st.lists(st.integers(0, 300), min_size=1, max_size=9), min_size=1, max_size=60), st.integers(1, 40))
def test_a_pass_takes_each_pair_once_and_splits_no_group(lengths, size):
    pairs = Pairs.of([JudgedQuestion("P", "q", [Candidate("x" * n) for n in own]) for own in lengths])
    steps = pairs.steps(size, np.random.default_rng(0))
    assert sorted(np.concatenate(steps)) == list(range(len(pairs)))
    assert sum(len(set(pairs.group[step])) for step in steps) == len(lengths)


def test_narrowing_drops_the_units_that_say_nothing(tmp_path):
    tiny_base("bert", tmp_path)
    network = bases.reader_base(str(tmp_path), ()).eval()
    for layer in network.tower.transformer.bert.encoder.layer:
        layer.intermediate.dense.weight.data[::2], layer.intermediate.dense.bias.data[::2] = 0, 1
    before = network(network.spell(PAIRS))
    narrow(network, 32, PAIRS * 2)
    torch.testing.assert_close(network(network.spell(PAIRS)), before, atol=0.02, rtol=0)


def test_a_reader_starts_from_its_bases_own_judgement(tmp_path, monkeypatch):
    monkeypatch.setattr(bases, "_COMMONEST_PIECES", 9)
    model = tiny_base("deberta-v2", tmp_path)
    base = bases.reader_base(str(tmp_path), [text for pair in PAIRS for text in pair])
    assert base.spell.tokenizer.encode("It is rare").tokens[3:-1] == list("▁rare")
    for pair, (_, vote, _) in zip(PAIRS, base.eval()(base.spell(PAIRS[:2])), strict=False):
        ids, segments, _ = base.spell([pair])
        no, yes, _ = model(inputs_embeds=base.words(ids), token_type_ids=segments).logits[0]
        assert vote.item() == pytest.approx(0.4 * (yes - no).item(), abs=1e-4)


def test_a_folder_without_tables_is_named(tmp_path):
    with pytest.raises(InputError, match=r"neither reader\.jsonl"):
        pretrain(Config(pretrain=str(tmp_path)))
