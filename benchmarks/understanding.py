"""Question analysis and the evidence checks: answer types, SubjQA, c@1, and what each check adds."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.amazon import AmazonBenchmark
from benchmarks.judged_sets import PEER, JudgedSet, Scores
from data_prep.corpus import held_out
from data_prep.public_sets import PublicSets
from moeqa.analyse.answer_type import answer_type_by_rule, holds_answer_type
from moeqa.analyse.question import analyse
from moeqa.evaluate.statistics import Bootstrap, Statistic, difference, mean
from moeqa.evaluate.tables import Table, estimate_row
from moeqa.predict.folder import Model
from moeqa.train.calibrate import c_at_1, fit_cutoff
from moeqa.train.examples import OPEN_ENDED, SAME_PRODUCT_ANSWER, TRUE_ANSWER, ExampleSource
from moeqa.train.run import run_identity, train

CHECK_GROUPS = {
    "no checks": "",
    "polarity, focus and answer type": "polarity,focus,answer_type",
    "opinion nearness, category and passage": "opinion_near_topic,first_person_near_topic,category_opinion,passage",
    "place in the review": "late_opinion",
}


def answer_type_tables(sets: PublicSets, benchmark: AmazonBenchmark) -> Iterator[Table]:
    model = Model()
    classifier = model.featurize.answer_types
    assert classifier
    questions, classes = zip(*sets.trec("TREC_10"), strict=True)
    coarse = np.array([name.split(":")[0] for name in classifier.classes])
    probabilities = [classifier.probabilities(question, model.encoder) for question in questions]
    guesses = {
        "rules": [(name.split(":")[0], name) for name in (answer_type_by_rule(q) or "ENTY:other" for q in questions)],
        "maximum entropy": [
            (max(sorted(set(coarse)), key=lambda name: own[coarse == name].sum()), classifier.classes[own.argmax()])
            for own in probabilities
        ],
    }
    truth, estimate = np.array([(name.split(":")[0], name) for name in classes]), Bootstrap(questions)
    rows = [estimate_row(name, *(estimate(mean(right)) for right in (truth == own).T)) for name, own in guesses.items()]
    yield Table("Answer type on TREC-10", ["", "Coarse", "Fine", "n"], rows)

    # Shoppers' questions have no type labels. If a predicted type is right, the real answer should hold it.
    held: dict[str, list[tuple[str, bool | None, bool | None]]] = {"rules": [], "maximum entropy": []}
    for example in ExampleSource(benchmark.data, benchmark.config, model.encoder, model.reader).examples(OPEN_ENDED):
        roles, by_rule = example.features["answer_roles"].tolist(), analyse(example.question).answer_type
        answer_type = by_rule or classifier(example.question, model.encoder)
        if SAME_PRODUCT_ANSWER in roles and holds_answer_type("", answer_type) is not None:
            own, other = (example.answers[roles.index(role)] for role in (TRUE_ANSWER, SAME_PRODUCT_ANSWER))
            row = example.product_id, holds_answer_type(own, answer_type), holds_answer_type(other, answer_type)
            held["rules" if by_rule else "maximum entropy"].append(row)
    rows = []
    for name, found in held.items():
        products, *columns = zip(*found, strict=True)
        rows.append(estimate_row(name, *(Bootstrap(products)(mean(np.array(column))) for column in columns)))
    header = ["Typed by", "Its own answer", "Another answer about the product", "n"]
    yield Table("Shoppers' questions: how often an answer holds the expected type", header, rows)


def _with_checks(checks: str, benchmark: AmazonBenchmark) -> Model:
    """The shipped model, with its mixture trained again under other checks."""
    exclude = str(benchmark.runs / "pairs" / "test_products.txt")
    config = replace(benchmark.config, checks=checks, test_fold=-1, exclude=exclude)
    folder = benchmark.runs / "checks" / run_identity(config, benchmark.data)
    if not folder.exists():
        train(config, benchmark.data.folder, folder)
    return Model(folder)


def _subjqa_table(kind: str, judged: JudgedSet, systems: dict[str, Scores]) -> Table:
    where = judged.answerable & np.array([question.origin.endswith(kind) for question in judged.questions])
    rows = []
    for name, scores in systems.items():
        ranks = judged.ranks(scores)
        average_precision = [(np.arange(1, len(own) + 1) / own).sum() / max(len(own), 1) for own in ranks]
        columns = [*(judged.found_at(scores, k) for k in (1, 5, 10)), [(own <= 3).sum() / 3 for own in ranks]]
        rows.append(
            estimate_row(name, *(judged.mean_of(np.array(own), where) for own in (*columns, average_precision)))
        )
    return Table(f"SubjQA test, {kind} questions", ["", "Found at 1", "At 5", "At 10", "P@3", "MAP", "n"], rows)


def _top(scores: Scores) -> np.ndarray:
    return np.array([own.max() for own in scores])


def _rejection_rows(name: str, tested: JudgedSet, dev: JudgedSet) -> Iterator[list[str]]:
    systems = {"moeqa": lambda judged: judged.relevance(judged.model), PEER: JudgedSet.peer}
    c_scores: list[Statistic] = []
    for system, score in systems.items():
        # Ranks put both systems' scores on the one grid of cut-offs.
        known = np.sort(_top(score(dev)))
        dev_top, top = (np.searchsorted(known, _top(score(judged))) / len(known) for judged in (dev, tested))
        answered, right = top >= fit_cutoff(dev_top, dev.found_at(score(dev))), tested.found_at(score(tested))

        def statistic(weights: np.ndarray, right: np.ndarray = right, answered: np.ndarray = answered) -> float:
            return c_at_1(*(np.repeat(column, weights.astype(int)) for column in (right, answered)))

        c_scores.append(statistic)
        rejections = tested.mean_of(~right, ~answered), tested.mean_of(~answered, ~right)
        yield estimate_row(f"{name}: {system}", tested.estimate(statistic), *rejections)
    yield estimate_row(f"{name}: difference", tested.estimate(difference(*c_scores)), None, None)


def tables(sets: PublicSets, runs: Path) -> Iterator[Table]:
    model, benchmark = Model(), AmazonBenchmark(runs)
    yield from answer_type_tables(sets, benchmark)
    subjqa = JudgedSet([question for question in sets.subjqa("test") if question.candidates], model)
    systems = {"moeqa": subjqa.relevance(model), PEER: subjqa.peer()}
    systems |= {name: subjqa.relevance(_with_checks(checks, benchmark)) for name, checks in CHECK_GROUPS.items()}
    for kind in ("opinion", "factual"):
        yield _subjqa_table(kind, subjqa, systems)
    ours, peer = (mean(subjqa.found_at(systems[name]), subjqa.answerable) for name in ("moeqa", PEER))
    row = estimate_row("all questions", subjqa.estimate(difference(ours, peer), subjqa.answerable.sum()))
    yield Table(f"SubjQA test: P@1 above the {PEER}", ["", "Difference", "n"], [row])

    unseen = (q for q in sets.subjqa("dev") if held_out(q.product_id) or q.product_id in sets.evaluation_products)
    dev = JudgedSet([question for question in unseen if question.candidates], model)
    rows = [*_rejection_rows("SubjQA", subjqa, dev), *_rejection_rows("ePQA", JudgedSet(list(sets.epqa()), model), dev)]
    yield Table(
        "Rejection, with cut-offs from SubjQA dev", ["", "c@1", "Rejections right", "Wrong answers rejected", "n"], rows
    )
