"""`moeqa train`: from prepared data and a config to a model folder."""

import shutil
from collections.abc import Callable, Iterable
from contextlib import nullcontext, suppress
from dataclasses import asdict, replace
from functools import cache
from itertools import islice
from pathlib import Path

import pytorch_lightning as pl
from torch import Tensor

from moeqa.disk import staged_folder
from moeqa.errors import InputError
from moeqa.ingest.streams import read_lines
from moeqa.ingest.verdicts import Reading, read_verdicts
from moeqa.model.mixture import Mixture, Outputs
from moeqa.networks.products import write_product_marks
from moeqa.networks.runtime import ENCODER, READER, OnnxNetwork, digest
from moeqa.predict.config import FOLDS, SHIPPED, Config
from moeqa.predict.features import FEATURES_VERSION, SIGNALS, Features, Featurizer
from moeqa.predict.folder import (
    MIXTURE_FILE,
    MODEL_FOLDER,
    PRIOR_FILE,
    PRODUCTS_FILE,
    RULE_PRODUCTS_FILE,
    Model,
    Predictor,
    model_path,
)
from moeqa.predict.prediction import Calibration
from moeqa.predict.verdict import VerdictRule
from moeqa.prepare.tables import Prepared, fold_of
from moeqa.retrieve.terms import words
from moeqa.train import ranks
from moeqa.train.calibrate import calibrate
from moeqa.train.example_table import Example, Examples
from moeqa.train.examples import JUDGED, OPEN_ENDED, YES_NO, ExampleSource
from moeqa.train.fitting import fit
from moeqa.train.module import MixtureTraining, Tasks, to_tensors
from moeqa.train.networks.export import export_graph, sentence_transformer
from moeqa.train.prior_fitting import PriorFitter
from moeqa.train.verdicts import fit_rule, with_all_reviews

_CALIBRATED_ON = 5000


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
    encoder, reader = _networks(config)
    excluded = frozenset(map(str.strip, read_lines(Path(config.exclude)))) if config.exclude else frozenset()
    folds = set(range(FOLDS)) - {config.test_fold, config.validation_fold}

    def inputs(example: Example) -> Features:
        fair_prior = out_of_fold.get(fold_of(example.product_id), prior)
        logit = fair_prior.logit(words(example.question), example.features["question_vector"])
        return example.features | {"ngram_prior": logit}

    def within(task: str, wanted: set[int]) -> Examples:
        return examples(task).where(lambda product, fold: fold in wanted and product not in excluded)

    with ranks.first_process_first():
        source = ExampleSource(data, config, encoder, reader, on_ray)
        examples = cache(source.examples)
        fitter = PriorFitter(data, source.featurize.encoder, config.min_reviews, excluded)
        prior = fitter.fit(folds)
        # The mixture must not see a prior that was fitted on the very question, or it would trust it too much.
        out_of_fold = {fold: fitter.fit(folds - {fold}) for fold in folds}
        training, validation = _split(config, folds, within)
    pl.seed_everything(config.seed, verbose=False)
    module = MixtureTraining(config, training, validation, inputs)
    work = Path(f"{out.resolve()}.training", _identity(config, data, (encoder, reader)), "mixture")
    fit(module, config, work, config.max_epochs, validates=True)
    if ranks.rank():
        return

    with staged_folder(out) as folder:
        _export(module.best_mixture, inputs(next(iter(training.values()))[0]), folder / MIXTURE_FILE)
        prior.save(folder / PRIOR_FILE)
        for network in filter(None, (encoder, reader)):
            network.copy_to(folder)
        # A bilinear scorer can memorise its training folds; the reader's few weights cannot.
        calibration_folds = {config.validation_fold} | (folds if config.scorer == "reader" else set())
        yes_no = [replace(e, features=inputs(e)) for e in islice(within(YES_NO, calibration_folds), _CALIBRATED_ON)]
        judged = within(JUDGED, calibration_folds)
        predict = Predictor(folder, config, Calibration())
        if readings:
            usable = [r for r in readings if r.product_id not in excluded and fold_of(r.product_id) != config.test_fold]
            rule = _fitted_rule(usable, data, source.featurize, predict)
        else:
            rule = _inherited_rule(reader, folder)
        calibration = replace(calibrate(predict, yes_no, judged), rule=rule)
        seen = {p.id for p in data.products() if fitter.may_use(p, folds | {config.validation_fold})}
        write_product_marks(folder / PRODUCTS_FILE, seen | {example.product_id for example in judged})
        _join_logs(work, folder / "training_log.csv")
        stored = {"config": asdict(config), "calibration": asdict(calibration), "signals": SIGNALS}
        MODEL_FOLDER.write(folder, stored)
    shutil.rmtree(work.parent)
    with suppress(OSError):  # another unfinished run may be in it
        work.parents[1].rmdir()


def _fitted_rule(readings: list[Reading], data: Prepared, featurize: Featurizer, predict: Predictor) -> VerdictRule:
    asked = list(with_all_reviews([reading for reading in readings if reading.yes_no], data, featurize))
    if not asked:
        raise InputError(f"{data.folder} has no reviews for the yes/no questions of {predict.config.verdicts}")
    write_product_marks(predict.folder / RULE_PRODUCTS_FILE, (reading.product_id for reading, _ in asked))
    heard = [predict(featured.analysis.text, featured.features).testimony for _, featured in asked]
    return fit_rule(heard, [reading.verdict for reading, _ in asked])


def _inherited_rule(reader: OnnxNetwork | None, folder: Path) -> VerdictRule:
    """The rule that was fitted for this reader, where it comes from a model folder."""
    if reader is None or not (reader.folder / RULE_PRODUCTS_FILE).exists():
        return VerdictRule()
    shutil.copyfile(reader.folder / RULE_PRODUCTS_FILE, folder / RULE_PRODUCTS_FILE)
    return Model(reader.folder).calibration.rule


def run_identity(config: Config, data: Prepared) -> str:
    """Equal for runs that may resume each other."""
    return _identity(config, data, _networks(config))


def _identity(config: Config, data: Prepared, networks: Iterable[OnnxNetwork | None]) -> str:
    tables = [(path.name, path.stat().st_mtime_ns) for path in sorted(data.folder.glob("*.arrow"))]
    files = [digest(Path(name).read_bytes()) for name in (config.judged, config.verdicts, config.exclude) if name]
    fingerprints = [network.fingerprint for network in networks if network]
    return digest(repr((config, FEATURES_VERSION, tables, files, fingerprints)).encode())


def _networks(config: Config) -> tuple[OnnxNetwork, OnnxNetwork | None]:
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


def _split(config: Config, folds: set[int], within: Callable[[str, set[int]], Examples]) -> tuple[Tasks, Tasks]:
    tasks = [YES_NO, OPEN_ENDED] if config.task == "both" else [config.task]
    training: Tasks = {task: examples for task in tasks if (examples := within(task, folds))}
    if not training:
        raise InputError(
            f"the training folds hold no labelled {' or '.join(tasks)} question about a product with "
            f"{config.min_reviews} reviews; add products, or lower --min-reviews"
        )
    if config.scorer == "reader" and (judged := within(JUDGED, folds)):
        training[JUDGED] = judged
    validation: Tasks = {task: within(task, {config.validation_fold}) for task in training}
    if not any(validation.values()):
        raise InputError(f"the validation fold ({config.validation_fold}) is empty; add products or change --test-fold")
    return training, validation


def _export(mixture: Mixture, example: Features, path: Path) -> None:
    batch = to_tensors([example])

    def forward(*values: Tensor) -> Outputs:
        outputs: Outputs = mixture(dict(zip(batch, values, strict=True)))
        return outputs

    free_axes = {name: list(range(value.ndim)) for name, value in batch.items()}
    export_graph(mixture, forward, batch, free_axes, list(Outputs._fields), path)


def _join_logs(work: Path, path: Path) -> None:
    """A resumed run has one log for each start."""
    logs = [
        log.read_text().splitlines() for log in sorted(work.glob("logs/*/metrics.csv"), key=lambda p: p.stat().st_mtime)
    ]
    if logs:
        path.write_text("\n".join([logs[0][0], *(line for log in logs for line in log[1:])]) + "\n")
