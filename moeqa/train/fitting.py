"""The Lightning trainer that every stage uses: seeded, logged, and resumed after a kill."""

import io
import logging
import os
import sys
import warnings
from dataclasses import asdict
from pathlib import Path
from typing import Any

import pytorch_lightning as pl
import torch
from pytorch_lightning.callbacks import EarlyStopping, ModelCheckpoint, TQDMProgressBar
from pytorch_lightning.loggers import CSVLogger, Logger, WandbLogger
from pytorch_lightning.plugins.io import TorchCheckpointIO

from moeqa.disk import write_whole
from moeqa.predict.config import Config
from moeqa.train import ranks
from moeqa.train.networks.device import has_bf16_gpu

TRAINING_LOSS, VALIDATION_LOSS = "training_loss", "validation_loss"


def fit(
    module: pl.LightningModule, config: Config, work: Path, epochs: int, validates: bool, exact: bool = False
) -> None:
    """`module` makes each epoch's batches from the seed and the epoch, so a resumed run repeats an unbroken one.

    A line search needs `exact` losses and gradients: in full precision, and unclipped.
    """
    logging.getLogger("pytorch_lightning").setLevel(logging.ERROR)
    shows_bar = sys.stderr.isatty()
    callbacks: list[pl.Callback] = [
        ModelCheckpoint(work, "latest", enable_version_counter=False, save_on_train_epoch_end=True),
        TQDMProgressBar() if shows_bar else _EpochLines(work.name),
    ]
    if validates:
        callbacks.append(EarlyStopping(VALIDATION_LOSS, 1e-4, config.patience, check_on_train_epoch_end=True))
    latest = work / "latest.ckpt"
    with warnings.catch_warnings(action="ignore"):
        trainer = pl.Trainer(
            max_epochs=epochs,
            accelerator="cuda" if torch.cuda.is_available() else "cpu",  # "auto" may pick MPS, where DDP does not run
            devices=ranks.processes_here(),
            num_nodes=ranks.process_count() // ranks.processes_here(),
            strategy="ddp_find_unused_parameters_true" if ranks.process_count() > 1 else "auto",
            use_distributed_sampler=False,
            precision="bf16-mixed" if has_bf16_gpu() and not exact else "32-true",
            plugins=[_WholeCheckpoints()],
            logger=_logger(config, work),
            callbacks=callbacks,
            gradient_clip_val=None if exact else 1.0,
            reload_dataloaders_every_n_epochs=1,
            num_sanity_val_steps=0,
            log_every_n_steps=10,
            enable_model_summary=False,
            enable_progress_bar=shows_bar,
            default_root_dir=work,
        )
        trainer.fit(module, ckpt_path=latest if latest.exists() else None, weights_only=True)
    if trainer.is_global_zero and isinstance(trainer.logger, WandbLogger):
        trainer.logger.experiment.finish()
    module.cpu().eval()


def _logger(config: Config, work: Path) -> Logger:
    if config.logger == "csv":
        return CSVLogger(work, name="logs")
    return WandbLogger(project=os.environ.get("WANDB_PROJECT", "moeqa"), name=config.name, config=asdict(config))


class _WholeCheckpoints(TorchCheckpointIO):
    """Lightning's own writer goes through the temporary folder, and a move between disks is not atomic."""

    def save_checkpoint(self, checkpoint: dict[str, Any], path: Any, storage_options: Any = None) -> None:
        content = io.BytesIO()
        torch.save(checkpoint, content)
        write_whole(Path(path), content.getvalue())


class _EpochLines(pl.Callback):
    """Progress for a log file, where a bar would be noise."""

    def __init__(self, stage: str) -> None:
        self.stage = stage

    def on_train_epoch_end(self, trainer: pl.Trainer, pl_module: pl.LightningModule) -> None:
        losses = ", ".join(f"{name} {value:.4f}" for name, value in sorted(trainer.callback_metrics.items()))
        if trainer.is_global_zero:
            print(f"{self.stage}: epoch {trainer.current_epoch + 1}, {losses}", file=sys.stderr, flush=True)
