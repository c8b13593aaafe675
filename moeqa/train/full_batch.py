"""The paper's optimiser: L-BFGS on all the questions at once."""

from typing import Any

import torch
from torch import Tensor
from torch.utils.data import DataLoader

from moeqa.jobs import batched
from moeqa.model.em import e_step
from moeqa.model.scorers import Batch
from moeqa.train.module import MixtureTraining, to_tensors, votes_of
from moeqa.train.ranks import own_share, share_weight

_QUESTIONS_A_PART = 256
_ITERATIONS_A_ROUND = 20
Part = tuple[str, Batch]  # a task, and some of its questions


class FullBatchTraining(MixtureTraining):
    """An epoch is one round: an E-step, then an M-step of L-BFGS iterations that holds the posterior fixed.

    Each round starts L-BFGS afresh, since the E-step changes the objective. So only the weights need resuming.
    """

    def setup(self, stage: str) -> None:
        self._parts = {split: self._in_parts(split) for split in self.tasks}

    def _in_parts(self, split: str) -> list[Part]:
        parts = []
        for task, examples in self.tasks[split].items():
            # Questions with as many answers go together, so that padding costs little.
            order = sorted(range(len(examples)), key=lambda row: len(examples[row].answers))
            if split == "training":
                order = list(own_share(order))
            for rows in batched(order, _QUESTIONS_A_PART):
                batch = to_tensors([self.inputs(examples[row]) for row in rows])
                parts.append((task, self.mixture.scorer.precomputed(batch)))
        return parts

    def train_dataloader(self) -> DataLoader[Any]:
        return _as_they_are([self._parts["training"]])

    def val_dataloader(self) -> DataLoader[Any]:
        return _as_they_are([dict([part]) for part in self._parts["validation"]])

    def configure_optimizers(self) -> Any:
        trained = [weight for weight in self.parameters() if weight.requires_grad]
        return torch.optim.LBFGS(trained, max_iter=_ITERATIONS_A_ROUND, history_size=10, line_search_fn="strong_wolfe")

    def on_train_batch_start(self, parts: list[Part], _index: int) -> None:
        for _, batch in parts:
            if self.noise and "labels" in batch:
                batch["posterior"] = e_step(self.noise.log_joint(votes_of(batch), self.mixture(batch).logit))

    def training_step(self, parts: list[Part], _index: int) -> Tensor:  # type: ignore[override]
        """L-BFGS calls this for each point that it tries."""
        loss = self._mean_loss(parts) + self.penalty()
        # Every process must see the same value, or their line searches would part ways.
        shared: Tensor = self.trainer.strategy.reduce(loss.detach().clone())
        return shared + (loss - loss.detach())

    def on_train_batch_end(self, _outputs: Any, parts: list[Part], _index: int) -> None:
        self.trainer.optimizers[0].state.clear()
        with torch.no_grad():
            self.log_training_loss(self._mean_loss(parts, validating=True))

    def _mean_loss(self, parts: list[Part], validating: bool = False) -> Tensor:
        """This process's part in the sum of the tasks' means."""
        counts = {task: len(examples) for task, examples in self.tasks["training"].items()}
        each = {task: share_weight(count) / len(own_share(range(count))) for task, count in counts.items()}
        losses = [each[task] * len(batch["signals"]) * self.loss(task, batch, validating) for task, batch in parts]
        return torch.stack(losses).sum()


def _as_they_are(steps: Any) -> DataLoader[Any]:
    return DataLoader(steps, batch_size=None, collate_fn=lambda step: step)
