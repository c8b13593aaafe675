"""Pre-trains the encoder and the reader on tables of pairs, and exports them."""

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path

import torch
from tokenizers import Tokenizer
from torch import nn
from transformers import AutoModel, AutoModelForSequenceClassification, AutoTokenizer

from moeqa.analyse.type_classifier import CLASSIFIER_FILE
from moeqa.model.config import Config
from moeqa.networks.cached import CachedNetwork
from moeqa.networks.export import MAX_TOKENS, base_model, export_network, sentence_transformer
from moeqa.networks.products import write_product_marks
from moeqa.networks.runtime import ENCODER, READER, OnnxNetwork, digest
from moeqa.networks.towers import Encoder, Reader
from moeqa.networks.word_table import WordTable
from moeqa.read.judged import read_judged
from moeqa.storage import cache_folder
from moeqa.train import ranks
from moeqa.train.answer_types import fit_answer_types
from moeqa.train.fitting import fit
from moeqa.train.tower_losses import EncoderTraining, Pretraining, ReaderTraining

_ENCODER_LAYERS = 2
_EARLIER_ROUNDS_SHARE = 0.3  # averaging the weights keeps what a later round would forget


def pretrain(config: Config) -> Path:
    """Returns the exported networks' folder, in the cache. A stage that is already there is not run again."""
    networks = work_folder(config) / "networks"
    networks.mkdir(parents=True, exist_ok=True)
    for role in (ENCODER, READER):
        if not (networks / f"{role}.json").exists():
            _export(role, config, networks)
    typed = Path(config.pretrain) / "answer_types.json"
    with ranks.first_process_first():
        if typed.exists() and not (networks / CLASSIFIER_FILE).exists():
            fit_answer_types(json.loads(typed.read_text("utf-8")), OnnxNetwork(networks, ENCODER)).save(networks)
    return networks


def work_folder(config: Config) -> Path:
    tables = [digest(table.read_bytes()) for role in (ENCODER, READER) for table in _rounds(config, role)]
    identity = tables, config.reader_base, config.encoder_teacher, config.pretrain_passes, config.seed
    return cache_folder() / "pretrained" / digest(repr(identity).encode())


def _rounds(config: Config, role: str) -> list[Path]:
    """reader.jsonl, then reader_2.jsonl and so on: each has its own rise and fall of the learning rate."""
    folder = Path(config.pretrain)
    return [folder / f"{role}.jsonl", *sorted(folder.glob(f"{role}_*.jsonl"))]


def _export(role: str, config: Config, networks: Path) -> None:
    tower, words, tokenizer = trained_tower(role, config)
    if not ranks.rank():
        products = (question.product_id for table in _rounds(config, role) for question in read_judged(table))
        write_product_marks(networks / f"{role}.products", products)
        export_network(tower, tower.read_one, words, tokenizer.to_str(), networks, role)
    ranks.wait_for_all()


def trained_tower(role: str, config: Config) -> tuple[Reader | Encoder, WordTable, Tokenizer]:
    """In full precision. Finished rounds come from their checkpoints."""
    torch.manual_seed(config.seed)
    base = base_model(AutoModelForSequenceClassification.from_pretrained, config.reader_base)
    tokenizer: Tokenizer = base_model(AutoTokenizer.from_pretrained, config.reader_base).backend_tokenizer
    tokenizer.no_padding()
    tokenizer.enable_truncation(MAX_TOKENS)
    # Both networks train on the table as it will be stored, and so can share it.
    embeddings = base.bert.embeddings
    words = WordTable.quantise(embeddings.word_embeddings.weight.detach().numpy())
    embeddings.word_embeddings.weight.data = torch.from_numpy(words.lookup(torch.arange(len(words.codes)).numpy()))
    embeddings.position_embeddings = nn.Embedding.from_pretrained(embeddings.position_embeddings.weight[:MAX_TOKENS])

    tower: Reader | Encoder
    make_training: Callable[..., Pretraining]
    if role == READER:
        tower, make_training = Reader(base), ReaderTraining
    else:
        with ranks.first_process_first():
            teacher = CachedNetwork(sentence_transformer(config.encoder_teacher), cache_folder() / "outputs")
        layers = base_model(AutoModel.from_pretrained, config.encoder_teacher).encoder.layer[:_ENCODER_LAYERS]
        tower = Encoder(embeddings, layers, teacher([""]).shape[1])
        make_training = partial(EncoderTraining, teacher)
    for number, table in enumerate(_rounds(config, role)):
        before = [weight.detach().clone() for weight in tower.parameters()]
        training = make_training(tower, tokenizer, read_judged(table), config)
        fit(training, config, work_folder(config) / table.stem, training.stretches, validates=False)
        for weight, earlier in zip(tower.parameters(), before, strict=True):
            weight.data.lerp_(earlier, _EARLIER_ROUNDS_SHARE if number else 0.0)
    return tower, words, tokenizer
