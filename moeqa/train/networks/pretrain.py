"""Pre-trains an encoder or a reader on tables of pairs, and exports it. Every stage resumes from the cache."""

import copy
import json
from dataclasses import dataclass
from functools import cached_property
from hashlib import file_digest
from pathlib import Path

import numpy as np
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
from moeqa.train.networks.bases import encoder_base, reader_base
from moeqa.train.networks.cached import CachedNetwork
from moeqa.train.networks.export import export_network, sentence_transformer
from moeqa.train.networks.losses import EncoderTraining, Pretraining, ReaderTraining, StudentTraining
from moeqa.train.networks.pairs import Pairs
from moeqa.train.networks.pruning import drop_layers, layers_of, narrow

_STUDENT_LEARNING_RATE, _ENCODER_LEARNING_RATE = 2.5e-4, 6e-4
_PAIRS_TO_PRUNE_BY = 700


def pretrain(config: Config) -> dict[str, str]:
    """The folder, in the cache, of each network that has a table. One that is already there is not trained again."""
    stages = Stages(config)
    roles = [role for role in (READER, ENCODER) if config.pretrains(role)]
    if not roles:
        raise InputError(f"{config.pretrain} holds neither reader.jsonl nor encoder.jsonl; see docs/training.md")
    return {role: str(stages.exported(role)) for role in roles}


@dataclass
class Stages:
    config: Config

    def table(self, role: str) -> Path:
        return Path(self.config.pretrain) / f"{role}.jsonl"

    def exported(self, role: str) -> Path:
        stage = "student" if role == READER and self.config.student_layers else role
        folder = self.work(stage) / "network"
        if not (folder / f"{role}.json").exists():
            trained: Pretraining = getattr(self, stage)
            if not ranks.rank():
                write_product_marks(folder / f"{role}.products", trained.pairs.products, trained.network.product_marks)
                export_network(trained.network, folder, role)
            ranks.wait_for_all()
        typed = Path(self.config.pretrain) / "answer_types.json"
        with ranks.first_process_first():
            if role == ENCODER and typed.exists() and not (folder / CLASSIFIER_FILE).exists():
                fit_answer_types(json.loads(typed.read_text("utf-8")), OnnxNetwork(folder, ENCODER)).save(folder)
        return folder

    def work(self, stage: str) -> Path:
        """Named by all that the stage's result depends on."""
        config = self.config
        start = _base_identity(config.reader_base), config.reader_learning_rate
        own = {
            READER: start,
            "student": (*start, config.student_layers, config.student_units),
            ENCODER: config.encoder_teacher,
        }[stage]
        table = _identity(self.table(ENCODER if stage == ENCODER else READER))
        identity = stage, table, own, config.pretrain_passes, config.pretrain_batch, config.seed
        return cache_folder() / "pretrained" / digest(repr(identity).encode())

    @cached_property
    def reader(self) -> Pretraining:
        config, pairs = self.config, self._pairs(READER)
        network = reader_base(config.reader_base, pairs.texts)
        if config.student_layers > (layers := len(layers_of(network))):
            raise InputError(f"--student-layers is too many: {config.reader_base} has {layers} that can be pruned")
        return self._fitted(READER, ReaderTraining(network, pairs, self._steps(pairs), config.reader_learning_rate))

    @cached_property
    def student(self) -> Pretraining:
        """The reader with fewer layers and feed-forward units, which then learns to follow it."""
        teacher, pairs = self.reader.network, self.reader.pairs.ungrouped()
        network = copy.deepcopy(teacher)
        sample = np.random.default_rng(self.config.seed).integers(len(pairs), size=_PAIRS_TO_PRUNE_BY)
        narrow(network, self.config.student_units, pairs.worded(sample))
        kept = drop_layers(network, self.config.student_layers)
        training = StudentTraining(network, pairs, self._steps(pairs), _STUDENT_LEARNING_RATE)
        training.follow(teacher, kept)
        return self._fitted("student", training)

    @cached_property
    def encoder(self) -> Pretraining:
        name, pairs = self.config.encoder_teacher, self._pairs(ENCODER)
        with ranks.first_process_first():
            teacher = CachedNetwork(sentence_transformer(name), cache_folder() / "outputs")
        network = encoder_base(name, teacher([""]).shape[1], pairs.texts)
        training = EncoderTraining(network, pairs, self._steps(pairs), _ENCODER_LEARNING_RATE)
        training.teacher = teacher
        return self._fitted(ENCODER, training)

    def _pairs(self, role: str) -> Pairs:
        torch.manual_seed(self.config.seed)
        if not (questions := [q for q in read_judged(self.table(role)) if q.candidates or role == ENCODER]):
            raise InputError(f"{self.table(role)} holds no pairs")
        return Pairs.of(questions)

    def _steps(self, pairs: Pairs) -> list[np.ndarray]:
        config, rng = self.config, np.random.default_rng(self.config.seed)
        return [step for _ in range(config.pretrain_passes) for step in pairs.steps(config.pretrain_batch, rng)]

    def _fitted(self, stage: str, training: Pretraining) -> Pretraining:
        fit(training, self.config, self.work(stage) / stage, training.stretches, validates=False)
        return training


def _identity(path: Path) -> str:
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()


def _base_identity(name: str) -> str:
    stored = model_path(name) / f"{READER}.json"
    return _identity(stored) if stored.is_file() else name
