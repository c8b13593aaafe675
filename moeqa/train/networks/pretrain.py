"""Pre-trains an encoder or a reader on a table of pairs, and exports it."""

import json
from pathlib import Path

import torch

from moeqa.analyse.type_classifier import CLASSIFIER_FILE
from moeqa.disk import cache_folder
from moeqa.errors import InputError
from moeqa.ingest.judged import read_judged
from moeqa.networks.products import write_product_marks
from moeqa.networks.runtime import ENCODER, READER, OnnxNetwork, digest
from moeqa.predict.config import Config
from moeqa.predict.folder import model_path
from moeqa.train import ranks
from moeqa.train.fitting import fit
from moeqa.train.networks.answer_types import fit_answer_types
from moeqa.train.networks.bases import Base, encoder_base, reader_base
from moeqa.train.networks.cached import CachedNetwork
from moeqa.train.networks.export import export_network, sentence_transformer
from moeqa.train.networks.losses import EncoderTraining, Pretraining, ReaderTraining


def pretrain(config: Config) -> dict[str, str]:
    """The folder, in the cache, of each network that has a table. One that is already there is not trained again."""
    roles = [role for role in (ENCODER, READER) if _table(role, config).is_file()]
    if not roles:
        raise InputError(f"{config.pretrain} holds neither reader.jsonl nor encoder.jsonl; see docs/training.md")
    return {role: str(_exported(role, config)) for role in roles}


def _table(role: str, config: Config) -> Path:
    return Path(config.pretrain) / f"{role}.jsonl"


def work_folder(role: str, config: Config) -> Path:
    stored_base = model_path(config.reader_base) / f"{READER}.json"
    base = stored_base.read_text("utf-8") if stored_base.is_file() else config.reader_base
    start = (base, config.reader_learning_rate) if role == READER else config.encoder_teacher
    identity = role, digest(_table(role, config).read_bytes()), start, config.pretrain_passes, config.seed
    return cache_folder() / "pretrained" / digest(repr(identity).encode())


def _exported(role: str, config: Config) -> Path:
    folder = work_folder(role, config) / "network"
    if not (folder / f"{role}.json").exists():
        trained = trained_network(role, config)
        if not ranks.rank():
            products = (question.product_id for question in read_judged(_table(role, config)))
            write_product_marks(folder / f"{role}.products", products, trained.product_marks)
            export_network(trained.tower, trained.words, trained.tokenizer, folder, role)
        ranks.wait_for_all()
    typed = Path(config.pretrain) / "answer_types.json"
    with ranks.first_process_first():
        if role == ENCODER and typed.exists() and not (folder / CLASSIFIER_FILE).exists():
            fit_answer_types(json.loads(typed.read_text("utf-8")), OnnxNetwork(folder, ENCODER)).save(folder)
    return folder


def trained_network(role: str, config: Config) -> Base:
    """In full precision. A finished run comes from its checkpoint."""
    torch.manual_seed(config.seed)
    questions = read_judged(_table(role, config))
    texts = (text for question in questions for text in (question.question, *(c.text for c in question.candidates)))
    training: Pretraining
    if role == READER:
        base = reader_base(config.reader_base, texts)
        training = ReaderTraining(base, questions, config, config.reader_learning_rate)
    else:
        with ranks.first_process_first():
            teacher = CachedNetwork(sentence_transformer(config.encoder_teacher), cache_folder() / "outputs")
        base = encoder_base(config.encoder_teacher, teacher([""]).shape[1], texts)
        training = EncoderTraining(teacher, base, questions, config)
    fit(training, config, work_folder(role, config) / role, training.stretches, validates=False)
    return base
