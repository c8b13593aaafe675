"""The mixture's losses under Lightning, with Adam on minibatches that stream from disk."""

import math
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import pytorch_lightning as pl
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy
from torch.nn.functional import logsigmoid
from torch.utils.data import DataLoader

from moeqa.model.em import AnswerNoise, Votes, e_step, m_objective
from moeqa.model.mixture import Mixture, Outputs, log_preference
from moeqa.model.scorers import Batch
from moeqa.predict.config import Config
from moeqa.predict.features import PERSON_BUCKETS, WORD_BUCKETS, Features, collate
from moeqa.train.example_table import Example
from moeqa.train.examples import JUDGED, OPEN_ENDED, TRUE_ANSWER, YES_NO
from moeqa.train.fitting import TRAINING_LOSS, VALIDATION_LOSS
from moeqa.train.ranks import own_share, share_weight

_FEWEST_STEPS_AN_EPOCH = 12
_REMEMBERED_EXAMPLES = 8192
_STARTING_SAMPLE = 4000
Tasks = dict[str, Sequence[Example]]


def to_tensors(examples: Sequence[Features]) -> Batch:
    return {name: torch.from_numpy(array) for name, array in collate(examples).items()}


def _spread_over(examples: Sequence[Example]) -> list[Example]:
    return [examples[row] for row in range(0, len(examples), 1 + len(examples) // _STARTING_SAMPLE)]


class MixtureTraining(pl.LightningModule):
    """Each step takes a batch of every task. The best weights so far are part of the state, and so survive a kill.

    Processes split each training batch, so their number changes nothing; each validates on everything.
    """

    def __init__(self, config: Config, training: Tasks, validation: Tasks, inputs: Callable[[Example], Features]):
        super().__init__()
        self.config, self.inputs, self.tasks = config, inputs, {"training": training, "validation": validation}
        self._features = lru_cache(_REMEMBERED_EXAMPLES)(lambda split, task, row: inputs(self.tasks[split][task][row]))
        self.mixture = Mixture(config)
        self.mixture.start_from([example.features for task in training.values() for example in _spread_over(task)])
        self.best_mixture = Mixture(config).requires_grad_(False)
        self.best_loss = torch.nn.Buffer(torch.tensor(math.inf))
        self.noise = AnswerNoise(WORD_BUCKETS, PERSON_BUCKETS) if config.labels == "em" else None

    def train_dataloader(self) -> DataLoader[Any]:
        rng, size = np.random.default_rng([self.config.seed, self.current_epoch]), self.config.batch_size
        steps = max(_FEWEST_STEPS_AN_EPOCH, *(math.ceil(len(task) / size) for task in self.tasks["training"].values()))
        orders = {
            task: np.resize(rng.permutation(len(examples)), (steps, min(size, len(examples))))
            for task, examples in self.tasks["training"].items()
        }
        plan = [{task: own_share(rows[step].tolist()) for task, rows in orders.items()} for step in range(steps)]
        return self._loader("training", plan)

    def val_dataloader(self) -> DataLoader[Any]:
        size = self.config.batch_size
        plan = [
            {task: range(start, min(start + size, len(examples)))}
            for task, examples in self.tasks["validation"].items()
            for start in range(0, len(examples), size)
        ]
        return self._loader("validation", plan)

    def _loader(self, split: str, plan: Any) -> DataLoader[Any]:
        def fetch(step: Any) -> dict[str, Batch]:
            return {task: to_tensors([self._features(split, task, row) for row in rows]) for task, rows in step.items()}

        return DataLoader(plan, batch_size=None, collate_fn=fetch)

    def training_step(self, batches: dict[str, Batch], _index: int) -> Tensor:
        sizes = {task: min(self.config.batch_size, len(rows)) for task, rows in self.tasks["training"].items()}
        loss = torch.stack([share_weight(sizes[t]) * self.loss(t, batch) for t, batch in batches.items()]).sum()
        self.log_training_loss(loss)
        return loss + self.penalty()

    def log_training_loss(self, loss: Tensor) -> None:
        self.log(TRAINING_LOSS, loss, on_step=False, on_epoch=True, batch_size=1, sync_dist=True)

    def penalty(self) -> Tensor:
        return self.config.l2 * (self.mixture.penalty() + (self.noise.penalty() if self.noise else 0))

    def validation_step(self, batches: dict[str, Batch], _index: int) -> None:
        for task, batch in batches.items():
            loss = self.loss(task, batch, validating=True)
            self.log(VALIDATION_LOSS, loss, batch_size=len(batch["signals"]), prog_bar=True)

    def on_validation_end(self) -> None:
        loss = self.trainer.callback_metrics[VALIDATION_LOSS]
        if loss < self.best_loss:
            self.best_loss.copy_(loss)
            self.best_mixture.load_state_dict(self.mixture.state_dict())

    def configure_optimizers(self) -> Any:
        optimizer = torch.optim.Adam([p for p in self.parameters() if p.requires_grad], self.config.learning_rate)
        return [optimizer], [torch.optim.lr_scheduler.ExponentialLR(optimizer, 0.85)]

    def loss(self, task: str, batch: Batch, validating: bool = False) -> Tensor:
        outputs: Outputs = self.mixture(batch)
        if task == OPEN_ENDED:
            return self._open_ended_loss(outputs, batch["answer_roles"])
        yes, voted = (batch["labels"] > 0).sum(1), (batch["labels"] != 0).sum(1)
        share_of_yes = yes / voted.clamp(min=1)
        if self.noise:
            log_joint = self.noise.log_joint(votes_of(batch), outputs.logit)
            posterior = batch.get("posterior", e_step(log_joint))  # a minibatch has an E-step of its own
            losses = -(log_joint.logsumexp(1) if validating else m_objective(log_joint, posterior))
        else:
            target = share_of_yes if self.config.labels == "soft" else (batch["labels"][:, 0] > 0).float()
            losses = cross_entropy(outputs.logit, target, reduction="none")
        loss = (losses * (voted > 0)).mean()
        if task == YES_NO:
            return loss + cross_entropy(outputs.prior_logit, share_of_yes)
        assert task == JUDGED
        return loss + relevance_losses(outputs.relevance, batch).mean()

    def _open_ended_loss(self, outputs: Outputs, roles: Tensor) -> Tensor:
        true = roles == TRUE_ANSWER
        if self.config.answers == "top":
            true = true & (true.cumsum(1) == 1)
        pairs = true[:, :, None] & (roles > TRUE_ANSWER)[:, None]
        question, answer, rival = pairs.nonzero(as_tuple=True)
        log_wins = log_preference(outputs, question, answer, rival)
        if self.config.direct_answers:
            scores = outputs.answer_scores
            log_wins = log_wins + logsigmoid(scores[question, answer] - scores[question, rival])
        return -(log_wins / pairs.sum((1, 2))[question]).sum() / len(roles)


def votes_of(batch: Batch) -> Votes:
    cast = batch["labels"] != 0
    question = cast.nonzero()[:, 0]
    return Votes(
        question, batch["answerer"][cast], batch["labels"][cast] > 0, batch["dimensions"], batch["question_bag"]
    )


def relevance_losses(logits: Tensor, batch: Batch) -> Tensor:
    """For each question: its sentences' own probabilities, and the chance that a relevant one comes first."""
    relevant, judged = batch["relevant"], batch["judged"]
    each = (cross_entropy(logits, relevant, reduction="none") * judged).sum(1) / judged.sum(1).clamp(min=1)
    log_shares = (logits - 1e4 * (1 - judged)).log_softmax(1)
    first = -(log_shares - 1e4 * (relevant < 0.5)).logsumexp(1) * (relevant >= 0.5).any(1)
    return 2 * each + first
