"""`moeqa evaluate` and `moeqa crossval`."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from moeqa.errors import InputError
from moeqa.evaluate.agreement import agreement
from moeqa.evaluate.metrics import Metrics, model_metrics
from moeqa.evaluate.outcomes import Outcomes
from moeqa.evaluate.report import write_report
from moeqa.ingest.verdicts import read_verdicts
from moeqa.predict.config import FOLDS, Config
from moeqa.predict.folder import Model
from moeqa.prepare.tables import Prepared
from moeqa.train.examples import OPEN_ENDED, YES_NO, ExampleSource


def _collect(
    outcomes: Outcomes, model: Model, data: Prepared, keep: Callable[[str, int], bool], on_ray: bool = False
) -> None:
    outcomes.add_training(model)
    source = ExampleSource(data, model.config, model.encoder, model.reader, on_ray)
    for task, add in ((YES_NO, outcomes.add_yes_no), (OPEN_ENDED, outcomes.add_open_ended)):
        if model.config.task in (task, "both"):
            add(model, source.examples(task).where(keep))


def evaluate(folder: Path | None, data_folder: Path, out: Path, on_ray: bool = False) -> Metrics:
    model, data, outcomes = Model(folder), Prepared(data_folder), Outcomes()
    products = [product.id for product in data.products() if product.review_count >= model.config.min_reviews]
    left_out = sum(map(model.was_trained_on, products))
    if left_out < len(products):
        _collect(outcomes, model, data, lambda product, _: not model.was_trained_on(product), on_ray)
    if not outcomes.yes_no and not outcomes.open_ended:
        raise InputError(
            f"nothing to evaluate: {len(products):,} products in {data_folder} have enough reviews, "
            f"the model was trained on {left_out:,}, and the rest have no labelled question; use other data"
        )
    about = f"{len(products) - left_out:,} products; {left_out:,} that the model was trained on are left out."
    metrics = {"about": about, "products_left_out": left_out, "models": {model.config.name: model_metrics(outcomes)}}
    write_report(metrics, out)
    return metrics


def evaluate_verdicts(folder: Path | None, data_folder: Path, verdicts: Path, out: Path) -> Metrics:
    model, readings = Model(folder), read_verdicts(verdicts)
    unseen = [reading for reading in readings if not model.verdicts_rest_on(reading.product_id)]
    left_out = len(readings) - len(unseen)
    if not (figures := agreement(model, Prepared(data_folder), unseen)):
        raise InputError(
            f"nothing to evaluate: {verdicts} holds {len(readings):,} verdicts, the model was fitted on the products "
            f"of {left_out:,}, and {data_folder} has no reviews for the rest"
        )
    asked = figures["figures"]["question_type"]["n"]
    about = (
        f"{asked:,} verdicts of {verdicts.name}. Left out are {left_out:,} on products that the model's verdicts were "
        f"fitted on, and {len(unseen) - asked:,} without reviews."
    )
    metrics = {"about": about, "agreement": figures, "models": {}}
    write_report(metrics, out)
    return metrics


def fold_models(config: Config, data: Prepared, folder: Path) -> list[Model]:
    """One model for each test fold. Those already in `folder` are not trained again."""
    from moeqa.train.run import run_identity, train

    models = []
    for fold in range(FOLDS):
        on_fold = replace(config, test_fold=fold)
        path = folder / f"{run_identity(on_fold, data)}-fold{fold}"
        if not path.exists():
            print(f"{config.name}: fold {fold + 1} of {FOLDS}", file=sys.stderr)
            train(on_fold, data.folder, path)
        models.append(Model(path))
    return models


def pooled_outcomes(models: Sequence[Model], data: Prepared, validation: bool = False) -> Outcomes:
    outcomes = Outcomes()
    for model in models:

        def keep(product: str, fold: int, model: Model = model) -> bool:
            if validation:
                return fold == model.config.validation_fold
            return fold == model.config.test_fold and not model.was_trained_on(product)

        _collect(outcomes, model, data, keep)
    return outcomes


def cross_validate(configs: Sequence[Config], data_folder: Path, out: Path, validation: bool = False) -> Metrics:
    if len({config.name for config in configs}) < len(configs):
        raise InputError("two configs have the same name; give each its own")
    data = Prepared(data_folder)
    results = {
        config.name: model_metrics(pooled_outcomes(fold_models(config, data, out / "models"), data, validation))
        for config in configs
    }
    about = (
        f"Five folds split by product, scored on the {'validation' if validation else 'test'} folds. "
        "A yes/no AUC is the mean of the folds' AUCs; other figures are over all their questions."
    )
    metrics = {"about": about, "models": results}
    write_report(metrics, out)
    return metrics
