"""What each check adds to relevance, cross-validated on questions that the networks never saw."""

import random
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch

from benchmarks.amazon import AmazonBenchmark
from data_prep.public_sets import BENCHMARK_MIN_REVIEWS
from moeqa.analyse.checks import CHECKS
from moeqa.analyse.question import analyse
from moeqa.evaluate.statistics import Bootstrap, mean
from moeqa.evaluate.tables import Table, estimate_row
from moeqa.ingest.judged import Candidate, JudgedQuestion
from moeqa.ingest.sentences import MAX_SENTENCE_CHARS
from moeqa.model.mixture import Mixture
from moeqa.model.scorers import Batch
from moeqa.predict.config import FOLDS, Config
from moeqa.predict.features import SIGNALS
from moeqa.predict.folder import Model
from moeqa.prepare.tables import Prepared, fold_of
from moeqa.train.example_table import Example
from moeqa.train.examples import JUDGED, ExampleSource, judged_example
from moeqa.train.module import relevance_losses, to_tensors

_RIVALS = 4


def _out_of_fold_losses(config: Config, batch: Batch, folds: torch.Tensor) -> np.ndarray:
    losses = torch.zeros(len(folds))
    for fold in range(FOLDS):
        mixture = Mixture(config)
        optimizer = torch.optim.LBFGS(mixture.parameters(), max_iter=25, line_search_fn="strong_wolfe")

        def each(mixture: Mixture = mixture) -> torch.Tensor:
            return relevance_losses(mixture.signal_relevance(batch), batch)

        def loss(mixture: Mixture = mixture, training: torch.Tensor = folds != fold) -> torch.Tensor:
            mixture.zero_grad()
            value = each()[training].mean()
            value.backward()
            return value

        optimizer.step(loss)
        losses[folds == fold] = each().detach()[folds == fold]
    return losses.numpy()


def _threads(data: Prepared) -> Iterator[JudgedQuestion]:
    """Shoppers' questions that name a model or quantity, or expect a type: their answer among the product's others."""
    rng = random.Random(0)
    for product in data.products():
        answers = {q["question"]: q["answers"][0]["text"] for q in product.questions if q["answers"]}
        if product.review_count < BENCHMARK_MIN_REVIEWS or len(answers) <= _RIVALS:
            continue
        for question, own in answers.items():
            analysis = analyse(question)
            if analysis.models or analysis.quantities or analysis.answer_type:
                rivals = rng.sample([answers[other] for other in answers if other != question], _RIVALS)
                candidates = [Candidate(text[:MAX_SENTENCE_CHARS], float(text == own)) for text in (own, *rivals)]
                yield JudgedQuestion(product.id, question, candidates)


def _gains(config: Config, examples: list[Example]) -> Iterator[list[str]]:
    """For each check, the fall in loss and the number of questions where it fires."""
    batch = to_tensors([{name: e.features[name] for name in ("signals", "relevant", "judged")} for e in examples])
    folds = torch.tensor([fold_of(example.product_id) for example in examples])
    without = _out_of_fold_losses(replace(config, checks=""), batch, folds)
    estimate = Bootstrap([example.product_id for example in examples])
    for name in CHECKS:
        gain = without - _out_of_fold_losses(replace(config, checks=name), batch, folds)
        fires = int(batch["signals"][..., SIGNALS.index(name)].any(1).sum())
        yield estimate_row(name, estimate(mean(100 * gain / without.mean()), fires))[1:]


def tables(runs: Path) -> Iterator[Table]:
    benchmark, model = AmazonBenchmark(runs), Model()
    config = benchmark.config
    source = ExampleSource(benchmark.data, config, model.encoder, model.reader)
    judged = list(source.examples(JUDGED))
    threads = [judged_example(question, source.featurize) for question in list(_threads(benchmark.data))[::2]]
    rows = [
        [name, *on_judged, *on_threads, "yes" if name in config.check_names else "no"]
        for name, on_judged, on_threads in zip(CHECKS, _gains(config, judged), _gains(config, threads), strict=True)
    ]
    header = ["", f"Judged, n = {len(judged):,}", "Fires", f"Threads, n = {len(threads):,}", "Fires", "In the default"]
    yield Table("Each check alone: fall in relevance loss, %", header, rows)
