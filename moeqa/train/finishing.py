"""Makes a trained mixture into a model folder, with its networks, calibration and verdict rule."""

import shutil
from dataclasses import asdict, replace
from itertools import islice
from pathlib import Path

from moeqa.errors import InputError
from moeqa.ingest.verdicts import Reading
from moeqa.networks.products import write_product_marks
from moeqa.networks.runtime import OnnxNetwork
from moeqa.predict.features import SIGNALS
from moeqa.predict.folder import (
    MIXTURE_FILE,
    MODEL_FOLDER,
    PRIOR_FILE,
    PRODUCTS_FILE,
    RULE_PRODUCTS_FILE,
    Predictor,
    load_rule,
)
from moeqa.predict.prediction import Calibration
from moeqa.predict.verdict import VerdictRule
from moeqa.prepare.tables import fold_of
from moeqa.train.calibrate import calibrate
from moeqa.train.examples import JUDGED, YES_NO
from moeqa.train.folds import Folds
from moeqa.train.mixture_export import export_mixture
from moeqa.train.module import MixtureTraining
from moeqa.train.verdicts import fit_rule, with_all_reviews

Networks = tuple[OnnxNetwork, OnnxNetwork | None]  # the encoder and the reader
_CALIBRATED_ON = 5000


def write_model(
    folder: Path, trained: MixtureTraining, folds: Folds, networks: Networks, readings: list[Reading]
) -> None:
    config, example = trained.config, next(iter(trained.tasks["training"].values()))[0]
    export_mixture(trained.best_mixture, folds.inputs(example), folder / MIXTURE_FILE)
    folds.prior.save(folder / PRIOR_FILE)
    for network in filter(None, networks):
        network.copy_to(folder)
    # A bilinear scorer can memorise its training folds; the reader's few weights cannot.
    fair = {config.validation_fold} | (folds.training if config.scorer == "reader" else set())
    yes_no = [replace(e, features=folds.inputs(e)) for e in islice(folds.examples(YES_NO, fair), _CALIBRATED_ON)]
    judged = folds.examples(JUDGED, fair)
    predict = Predictor(folder, config, Calibration())
    rule = _fitted_rule(readings, folds, predict) if readings else _inherited_rule(networks[1], folder)
    calibration = replace(calibrate(predict, yes_no, judged), rule=rule)
    write_product_marks(folder / PRODUCTS_FILE, folds.products_seen() | {example.product_id for example in judged})
    MODEL_FOLDER.write(folder, {"config": asdict(config), "calibration": asdict(calibration), "signals": SIGNALS})


def _fitted_rule(readings: list[Reading], folds: Folds, predict: Predictor) -> VerdictRule:
    config, data = folds.config, folds.source.data
    usable = [
        r
        for r in readings
        if r.yes_no and r.product_id not in folds.excluded and fold_of(r.product_id) != config.test_fold
    ]
    asked = list(with_all_reviews(usable, data, folds.source.featurize))
    if not asked:
        raise InputError(f"{data.folder} has no reviews for the yes/no questions of {config.verdicts}")
    write_product_marks(predict.folder / RULE_PRODUCTS_FILE, (reading.product_id for reading, _ in asked))
    heard = [predict(featured.analysis.text, featured.features).testimony for _, featured in asked]
    return fit_rule(heard, [reading.verdict for reading, _ in asked])


def _inherited_rule(reader: OnnxNetwork | None, folder: Path) -> VerdictRule:
    """The rule that was fitted for this reader, where it comes from a model folder."""
    if reader is None or not (reader.folder / RULE_PRODUCTS_FILE).exists():
        return VerdictRule()
    shutil.copyfile(reader.folder / RULE_PRODUCTS_FILE, folder / RULE_PRODUCTS_FILE)
    return load_rule(reader.folder)
