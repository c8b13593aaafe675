"""The encoder's and the reader's losses, under Lightning."""

import math
import random
from collections.abc import Iterator, Sequence
from typing import Any

import pytorch_lightning as pl
import torch
from tokenizers import Encoding
from torch import Tensor
from torch.nn import functional
from torch.utils.data import DataLoader

from moeqa.ingest.judged import JudgedQuestion
from moeqa.jobs import batched
from moeqa.networks.runtime import READER_HEADS, Network
from moeqa.predict.config import Config
from moeqa.train import ranks
from moeqa.train.networks.bases import Base
from moeqa.train.networks.towers import padded

_STEPS_A_CHECKPOINT = 150
_CHARS_A_STEP = 10_000
_TEXTS_A_PART = 16
_RANKING_SHARE = 0.3
_ENCODER_LEARNING_RATE = 6e-4
Step = dict[str, Any]


class Pretraining(pl.LightningModule):
    """Lightning's epochs are short stretches here, since it saves and resumes between them."""

    def __init__(self, base: Base, questions: list[JudgedQuestion], config: Config, peak_learning_rate: float) -> None:
        super().__init__()
        # Without dropout: a single pass does not overfit, and drawing the noise is slow on a CPU.
        self.tower, self.words, self.tokenizer = base.tower.eval(), base.words, base.tokenizer
        self.peak_learning_rate = peak_learning_rate
        rng = random.Random(config.seed)
        shuffled = [q for _ in range(config.pretrain_passes) for q in rng.sample(questions, len(questions))]
        self.steps = list(_steps(shuffled))
        self.stretches = math.ceil(len(self.steps) / _STEPS_A_CHECKPOINT)

    def collate(self, questions: Sequence[JudgedQuestion]) -> Step:
        raise NotImplementedError

    def in_parts(self, texts: Sequence[Encoding]) -> Step:
        """Texts of like length run together, so that padding costs little."""
        order = sorted(range(len(texts)), key=lambda row: len(texts[row]))
        parts = [padded([texts[row] for row in rows], self.words) for rows in batched(order, _TEXTS_A_PART)]
        return {"parts": parts, "places": torch.tensor(order).argsort()}

    def outputs(self, batch: Step) -> Tensor:
        return torch.cat([self.tower(**part) for part in batch["parts"]])[batch["places"]]

    def train_dataloader(self) -> DataLoader[Any]:
        stretch: Any = list(map(ranks.own_share, self.steps[self.current_epoch :: self.stretches]))
        return DataLoader(stretch, batch_size=None, collate_fn=self.collate)

    def configure_optimizers(self) -> Any:
        trainable = [weight for weight in self.parameters() if weight.requires_grad]
        optimizer = torch.optim.AdamW(trainable, self.peak_learning_rate, betas=(0.9, 0.98))
        total = len(self.steps)
        schedule = torch.optim.lr_scheduler.LambdaLR(
            optimizer, lambda step: min((step + 1) / (0.04 * total), 1, (total - step) / (0.6 * total))
        )
        return [optimizer], [{"scheduler": schedule, "interval": "step"}]

    def total(self, losses: dict[str, Tensor]) -> Tensor:
        self.log_dict(losses, on_step=False, on_epoch=True, prog_bar=True, batch_size=1)
        return torch.stack(list(losses.values())).sum()


def _steps(questions: list[JudgedQuestion]) -> Iterator[list[JudgedQuestion]]:
    step, size = [], 0
    for question in questions:
        step.append(question)
        size += sum(len(question.question) + len(c.text) for c in question.candidates) or len(question.question)
        if size >= _CHARS_A_STEP:
            yield step
            step, size = [], 0
    if step:
        yield step


class EncoderTraining(Pretraining):
    """Imitates the teacher's vectors, and draws each question towards its answer."""

    def __init__(self, teacher: Network, base: Base, questions: list[JudgedQuestion], config: Config) -> None:
        super().__init__(base, questions, config, _ENCODER_LEARNING_RATE)
        self.teacher = teacher

    def collate(self, questions: Sequence[JudgedQuestion]) -> Step:
        answered = [position for position, question in enumerate(questions) if question.candidates]
        texts = [q.question for q in questions] + [questions[position].candidates[0].text for position in answered]
        targets = {"teacher": torch.from_numpy(self.teacher(texts)), "answered": torch.tensor(answered).long()}
        return self.in_parts(self.tokenizer.encode_batch(texts)) | targets

    def training_step(self, batch: Step, _index: int) -> Tensor:
        vectors, answered = self.outputs(batch), batch["answered"]
        similarities = 15 * vectors[answered] @ vectors[len(vectors) - len(answered) :].T
        return self.total(
            {
                "imitation": 1 - (vectors * batch["teacher"]).sum(1).mean(),
                "matching": -0.05 * similarities.log_softmax(1).diagonal().sum() / max(len(answered), 1),
            }
        )


class ReaderTraining(Pretraining):
    """Each head learns where it has a label; relevance and reply also learn the order within a question."""

    def collate(self, questions: Sequence[JudgedQuestion]) -> Step:
        rows = [(number, q.question, c) for number, q in enumerate(questions) for c in q.candidates]
        labels = [[getattr(candidate, head) for head in READER_HEADS] for _, _, candidate in rows]
        return self.in_parts(self.tokenizer.encode_batch([(c.text, question) for _, question, c in rows])) | {
            "labels": torch.tensor([[math.nan if label is None else float(label) for label in row] for row in labels]),
            "question": torch.tensor([number for number, _, _ in rows]),
        }

    def training_step(self, batch: Step, _index: int) -> Tensor:
        same_question = batch["question"][:, None] == batch["question"]
        losses = {}
        for head, logits, labels in zip(READER_HEADS, self.outputs(batch).T, batch["labels"].T, strict=True):
            known = ~labels.isnan()
            loss = functional.binary_cross_entropy_with_logits(logits[known], labels[known], reduction="sum")
            if head != "vote":
                ahead = same_question & (labels[:, None] - labels > 0.4)
                loss = loss + _RANKING_SHARE * functional.softplus(logits - logits[:, None])[ahead].sum()
            losses[head] = loss * {"relevance": 1.0, "vote": 1.5, "reply": 0.7}[head] / len(logits)
        return self.total(losses)
