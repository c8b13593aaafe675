"""The encoder's and the reader's losses, under Lightning."""

import math
from typing import Any

import numpy as np
import pytorch_lightning as pl
import torch
from torch import Tensor
from torch.nn import functional
from torch.utils.data import DataLoader

from moeqa.networks.runtime import READER_HEADS, RELEVANCE, REPLY, VOTE, Network
from moeqa.train import ranks
from moeqa.train.networks.pairs import Pairs
from moeqa.train.networks.pruning import layers_of, outputs_of
from moeqa.train.networks.towers import WholeNetwork

_HEAD_SHARES = {"relevance": 1.0, "vote": 1.5, "reply": 0.7}
_RANKING_SHARE = 0.3
_STEPS_A_CHECKPOINT = 150
Step = dict[str, Tensor]


class Pretraining(pl.LightningModule):
    """Lightning's epochs are stretches of some minutes here, since it saves and resumes between them."""

    def __init__(self, network: WholeNetwork, pairs: Pairs, steps: list[np.ndarray], learning_rate: float) -> None:
        super().__init__()
        # Without dropout: so few passes do not overfit, and drawing the noise is slow on a CPU.
        self.network, self.pairs, self.steps, self.learning_rate = network.eval(), pairs, steps, learning_rate
        self.stretches = math.ceil(len(steps) / _STEPS_A_CHECKPOINT)

    def collate(self, rows: list[int]) -> Step:
        return {
            "tokens": self.network.spell(self.pairs.worded(rows)),
            "targets": torch.from_numpy(self.pairs.targets[rows]),
            "group": torch.from_numpy(self.pairs.group[rows]),
        }

    def train_dataloader(self) -> DataLoader[Any]:
        stretch = self.steps[self.current_epoch * _STEPS_A_CHECKPOINT :][:_STEPS_A_CHECKPOINT]
        shares: Any = [ranks.own_share(rows.tolist()) for rows in stretch]
        return DataLoader(shares, batch_size=None, collate_fn=self.collate)

    def configure_optimizers(self) -> Any:
        trainable = [weight for weight in self.parameters() if weight.requires_grad]
        optimizer = torch.optim.AdamW(trainable, self.learning_rate, betas=(0.9, 0.98))
        total = len(self.steps)
        schedule = torch.optim.lr_scheduler.LambdaLR(
            optimizer, lambda step: min((step + 1) / (0.04 * total), 1, (total - step) / (0.6 * total))
        )
        return [optimizer], [{"scheduler": schedule, "interval": "step"}]

    def total(self, losses: dict[str, Tensor]) -> Tensor:
        self.log_dict(losses, on_step=False, on_epoch=True, prog_bar=True, batch_size=1)
        return torch.stack(list(losses.values())).sum()


class ReaderTraining(Pretraining):
    """Each head learns where it has a label; relevance and reply also learn the order within a question."""

    def training_step(self, batch: Step, _index: int) -> Tensor:
        same_question = batch["group"][:, None] == batch["group"]
        losses = {}
        for head, logits, labels in zip(READER_HEADS, self.network(batch["tokens"]).T, batch["targets"].T, strict=True):
            known = ~labels.isnan()
            loss = functional.binary_cross_entropy_with_logits(logits, labels.nan_to_num(), known, reduction="sum")
            if head != "vote":
                ahead = same_question & (labels[:, None] - labels > 0.4)
                loss = loss + _RANKING_SHARE * (functional.softplus(logits - logits[:, None]) * ahead).sum()
            losses[head] = loss * _HEAD_SHARES[head] / len(logits)
        return self.total(losses)


class StudentTraining(Pretraining):
    """Follows a teacher's outputs and the states of its layers, and a little the labels."""

    def follow(self, teacher: WholeNetwork, kept: list[int]) -> None:
        """`kept` are the teacher's layers that the student has. Each now stands also for the dropped ones after it."""
        self.teacher, self.followed = teacher.requires_grad_(False), [place - 1 for place in kept[1:]]

    def training_step(self, batch: Step, _index: int) -> Tensor:
        tokens, labels = batch["tokens"], batch["targets"]
        with outputs_of(layers_of(self.network)[:-1]) as states:
            logits = self.network(tokens)
        with outputs_of([layers_of(self.teacher)[place] for place in self.followed]) as taught_states:
            taught = self.teacher(tokens)
        errors = functional.binary_cross_entropy_with_logits(logits, taught.sigmoid(), reduction="none")
        errors = errors + 0.05 * functional.huber_loss(logits, taught, reduction="none", delta=2)
        labelled = functional.binary_cross_entropy_with_logits(logits, labels.nan_to_num(), ~labels.isnan())
        losses = {
            "relevance": errors[:, RELEVANCE].mean(),
            "vote": (errors[:, VOTE] * (0.3 + 2 * taught[:, RELEVANCE].sigmoid())).mean(),  # where the sentence counts
            "reply": 0.3 * errors[:, REPLY].mean(),
            "labels": 0.75 * labelled,
        }
        if states:
            apart = 1 - functional.cosine_similarity(torch.stack(states), torch.stack(taught_states), -1)  # [L, B, T]
            losses["states"] = 4 * apart[:, tokens[2] > 0].mean() + apart[-3:, :, 0].mean()
        return self.total(losses)


class EncoderTraining(Pretraining):
    """Imitates the teacher's vectors, and draws each question towards its first candidate."""

    teacher: Network

    def collate(self, rows: list[int]) -> Step:
        question, sentence = self.pairs.question[rows], self.pairs.sentence[rows]
        is_answer = (np.diff(self.pairs.group[rows], prepend=-1) != 0) & (question != sentence)
        asked, owner = np.unique(question, return_inverse=True)
        texts = [self.pairs.texts[row] for row in (*asked, *sentence[is_answer])]
        answers = (np.arange(len(asked))[:, None] == owner[is_answer]).astype(np.float32)
        return {
            "tokens": self.network.spell(texts),
            "teacher": torch.from_numpy(self.teacher(texts)),
            "answers": torch.from_numpy(answers / answers.sum(1, keepdims=True).clip(1)),
        }

    def training_step(self, batch: Step, _index: int) -> Tensor:
        vectors, answers = self.network(batch["tokens"]), batch["answers"]  # [Q + S, D], [Q, S]
        similarities = 15 * (vectors[: len(answers)] @ vectors[len(answers) :].T).float()
        return self.total(
            {
                "imitation": 1 - (vectors * batch["teacher"]).sum(1).mean(),
                "matching": -0.05 * (similarities.log_softmax(1) * answers).sum() / answers.sum().clamp(1),
            }
        )
