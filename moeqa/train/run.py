"""`moeqa train`: from prepared data and a config to a model folder."""

import shutil
from contextlib import nullcontext, suppress
from dataclasses import replace
from pathlib import Path

import pytorch_lightning as pl

from moeqa.disk import staged_folder
from moeqa.errors import InputError
from moeqa.ingest.verdicts import read_verdicts
from moeqa.networks.runtime import ENCODER, READER, OnnxNetwork, digest
from moeqa.predict.config import SHIPPED, Config
from moeqa.predict.features import FEATURES_VERSION
from moeqa.predict.folder import (
    LOG_FILE,
    MODEL_FOLDER,
    model_path,
)
from moeqa.prepare.tables import Prepared
from moeqa.train import ranks
from moeqa.train.examples import ExampleSource
from moeqa.train.finishing import Networks, write_model
from moeqa.train.fitting import fit
from moeqa.train.folds import Folds
from moeqa.train.full_batch import FullBatchTraining
from moeqa.train.module import MixtureTraining, Tasks
from moeqa.train.networks.export import sentence_transformer


def train(config: Config, data_folder: Path, out: Path, overwrite: bool = False, on_ray: bool = False) -> None:
    with nullcontext() if ranks.rank() else MODEL_FOLDER.claimed(out, overwrite):
        _train(config, Prepared(data_folder), out, on_ray)
    ranks.wait_for_all()


def _train(config: Config, data: Prepared, out: Path, on_ray: bool) -> None:
    if not any(product.review_count >= config.min_reviews for product in data.products()):
        raise InputError(
            f"no product in {data.folder} has questions and {config.min_reviews} reviews; check that both files use "
            "the same product ids, or lower --min-reviews"
        )
    readings = read_verdicts(Path(config.verdicts)) if config.verdicts and config.scorer == "reader" else []
    networks = _networks(config)
    with ranks.first_process_first():
        folds = Folds(ExampleSource(data, config, *networks, on_ray))
        training, validation = folds.split()
    work = Path(f"{out.resolve()}.training", _identity(config, data, networks), "mixture")
    trained = fit_mixture(folds, training, validation, work)
    if ranks.rank():
        return
    with staged_folder(out) as folder:
        _join_logs(work, folder / LOG_FILE)
        write_model(folder, trained, folds, networks, readings)
    shutil.rmtree(work.parent)
    with suppress(OSError):  # another unfinished run may be in it
        work.parents[1].rmdir()


def fit_mixture(folds: Folds, training: Tasks, validation: Tasks, work: Path) -> MixtureTraining:
    config, full_batch = folds.config, folds.config.optimizer == "lbfgs"
    pl.seed_everything(config.seed, verbose=False)
    module = (FullBatchTraining if full_batch else MixtureTraining)(config, training, validation, folds.inputs)
    fit(module, config, work, config.max_epochs, validates=True, exact=full_batch)
    return module


def run_identity(config: Config, data: Prepared) -> str:
    """Equal for runs that may resume each other."""
    return _identity(config, data, _networks(config))


def _identity(config: Config, data: Prepared, networks: Networks) -> str:
    tables = [(path.name, path.stat().st_mtime_ns) for path in sorted(data.folder.glob("*.arrow"))]
    files = [digest(Path(name).read_bytes()) for name in (config.judged, config.verdicts, config.exclude) if name]
    fingerprints = [network.fingerprint for network in networks if network]
    return digest(repr((config, FEATURES_VERSION, tables, files, fingerprints)).encode())


def _networks(config: Config) -> Networks:
    if config.pretrain:
        from moeqa.train.networks.pretrain import pretrain

        trained = pretrain(config)
        config = replace(
            config, encoder=trained.get(ENCODER, config.encoder), reader=trained.get(READER, config.reader)
        )

    def load(name: str, role: str) -> OnnxNetwork:
        if (model_path(name) / f"{role}.onnx").is_file():
            return OnnxNetwork(model_path(name), role)
        if role == READER or name == SHIPPED:
            raise InputError(f"{model_path(name)} holds no {role}; give a model folder that has one")
        return sentence_transformer(name)

    return load(config.encoder, ENCODER), load(config.reader, READER) if config.scorer == "reader" else None


def _join_logs(work: Path, path: Path) -> None:
    """A resumed run has one log for each start."""
    logs = [
        log.read_text().splitlines() for log in sorted(work.glob("logs/*/metrics.csv"), key=lambda p: p.stat().st_mtime)
    ]
    if logs:
        path.write_text("\n".join([logs[0][0], *(line for log in logs for line in log[1:])]) + "\n")
