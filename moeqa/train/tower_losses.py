"""The encoder's and the reader's losses, under Lightning."""

import math
import random
from collections.abc import Iterator, Sequence
from typing import Any

import pytorch_lightning as pl
import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional
from torch.utils.data import DataLoader

from moeqa.model.config import Config
from moeqa.networks.runtime import READER_HEADS, Network
from moeqa.networks.towers import Packed, pack
from moeqa.read.judged import JudgedQuestion
from moeqa.train import ranks

_STEPS_A_CHECKPOINT = 150
_CHARS_A_STEP = 7000


class Pretraining(pl.LightningModule):
    """Lightning's epochs are short stretches here, since it saves and resumes between them."""

    peak_learning_rate: float

    def __init__(self, tower: nn.Module, tokenizer: Tokenizer, questions: list[JudgedQuestion], config: Config) -> None:
        super().__init__()
        self.tower, self.tokenizer = tower, tokenizer
        rng = random.Random(config.seed)
        shuffled = [q for _ in range(config.pretrain_passes) for q in rng.sample(questions, len(questions))]
        self.steps = list(_steps(shuffled))
        self.stretches = math.ceil(len(self.steps) / _STEPS_A_CHECKPOINT)

    def collate(self, questions: Sequence[JudgedQuestion]) -> Packed:
        raise NotImplementedError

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

    peak_learning_rate = 6e-4

    def __init__(self, teacher: Network, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.teacher = teacher

    def collate(self, questions: Sequence[JudgedQuestion]) -> Packed:
        answered = [position for position, question in enumerate(questions) if question.candidates]
        texts = [q.question for q in questions] + [questions[position].candidates[0].text for position in answered]
        targets = {"teacher": torch.from_numpy(self.teacher(texts)), "answered": torch.tensor(answered).long()}
        return pack(self.tokenizer.encode_batch(texts)) | targets

    def training_step(self, batch: Packed, _index: int) -> Tensor:
        vectors, answered = self.tower(batch), batch["answered"]
        similarities = 15 * vectors[answered] @ vectors[len(vectors) - len(answered) :].T
        return self.total(
            {
                "imitation": 1 - (vectors * batch["teacher"]).sum(1).mean(),
                "matching": -0.05 * similarities.log_softmax(1).diagonal().sum() / max(len(answered), 1),
            }
        )


class ReaderTraining(Pretraining):
    """Each head learns where it has a label; relevance and reply also learn the order within a question."""

    peak_learning_rate = 1.5e-4

    def collate(self, questions: Sequence[JudgedQuestion]) -> Packed:
        rows = [(number, q.question, c) for number, q in enumerate(questions) for c in q.candidates]
        labels = [[getattr(candidate, head) for head in READER_HEADS] for _, _, candidate in rows]
        return pack(self.tokenizer.encode_batch([(question, c.text) for _, question, c in rows])) | {
            "labels": torch.tensor([[math.nan if label is None else float(label) for label in row] for row in labels]),
            "question": torch.tensor([number for number, _, _ in rows]),
        }

    def training_step(self, batch: Packed, _index: int) -> Tensor:
        same_question = batch["question"][:, None] == batch["question"]
        losses = {}
        for head, logits, labels in zip(READER_HEADS, self.tower(batch).T, batch["labels"].T, strict=True):
            known = ~labels.isnan()
            loss = functional.binary_cross_entropy_with_logits(logits[known], labels[known], reduction="sum")
            if head != "vote":
                ahead = same_question & (labels[:, None] - labels > 0.4)
                loss = loss + 0.5 * functional.softplus(logits - logits[:, None])[ahead].sum()
            losses[head] = loss * {"relevance": 1.0, "vote": 2.0, "reply": 0.7}[head] / len(logits)
        return self.total(losses)
