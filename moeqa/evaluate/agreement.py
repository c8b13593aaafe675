"""How a model's answers agree with a careful reader's verdicts."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from moeqa.answer.compose import compose
from moeqa.answer.results import Answer
from moeqa.evaluate.metrics import Metrics
from moeqa.evaluate.statistics import Bootstrap, Estimate, mean, ratio
from moeqa.ingest.reviews import Review
from moeqa.ingest.text import clean_line
from moeqa.ingest.verdicts import Reading
from moeqa.predict.features import Featurizer
from moeqa.predict.folder import Model
from moeqa.prepare.tables import Prepared
from moeqa.retrieve.experts import ProductExperts, encode_reviews
from moeqa.train.bulk import for_research
from moeqa.train.verdicts import with_all_reviews


def agreement(model: Model, data: Prepared, readings: Sequence[Reading]) -> Metrics:
    """Empty where `data` has the reviews of none of the readings."""
    featurize = for_research(model.featurize, data.cache)
    answered = [(own, compose(model, featured)) for own, featured in with_all_reviews(readings, data, featurize)]
    if not answered:
        return {}
    estimate = Bootstrap([reading.product_id for reading, _ in answered])
    yes_no, typed_yes_no, same = np.array(
        [(r.yes_no, answer.question_type == "yes_no", answer.verdict == r.verdict) for r, answer in answered]
    ).T
    closed = [(reading, answer.verdict) for reading, answer in answered if reading.yes_no]
    labelled = [reading for reading, _ in closed if reading.sentences]
    return {
        "figures": verdict_figures(closed)
        | _sentence_figures(labelled, [_given_its_sentences(reading, model, featurize) for reading in labelled])
        | {
            "open_ended_agreement": estimate(mean(same, ~yes_no), (~yes_no).sum()),
            "question_type": estimate(mean(yes_no == typed_yes_no)),
        },
        "confusion": {
            wanted: Counter(given for reading, given in closed if reading.verdict == wanted)
            for wanted in ("yes", "no", "mixed", "unknown")
        },
    }


def verdict_figures(closed: Sequence[tuple[Reading, str]]) -> dict[str, Estimate]:
    """Of yes/no questions, each with the verdict that some system gave."""
    wanted, given = np.array([(reading.verdict, verdict) for reading, verdict in closed], str).reshape(-1, 2).T
    estimate = Bootstrap([reading.product_id for reading, _ in closed])
    right, takes_a_side = given == wanted, np.isin(given, ("yes", "no"))

    def share(values: np.ndarray, where: np.ndarray) -> Estimate:
        return estimate(mean(values, where), where.sum())

    return {
        "agreement": estimate(mean(right)),
        "always_unknown": estimate(mean(wanted == "unknown")),
        "precision": share(right, takes_a_side),
        "yes_found": share(right, wanted == "yes"),
        "no_found": share(right, wanted == "no"),
        "opposite": share(~right & np.isin(wanted, ("yes", "no")), takes_a_side),
        "mixed_precision": share(right, given == "mixed"),
    }


def _given_its_sentences(reading: Reading, model: Model, featurize: Featurizer) -> Answer:
    """Each sentence stands for one customer."""
    texts = list(map(clean_line, reading.sentences))
    reviews = [Review(text, str(position)) for position, text in enumerate(texts)]
    experts = ProductExperts(encode_reviews(reviews, featurize.encoder, [[text] for text in texts]))
    return compose(model, featurize(clean_line(reading.question), experts, count_all=True))


def _sentence_figures(readings: Sequence[Reading], answers: Sequence[Answer]) -> dict[str, Estimate]:
    counts = []
    for reading, answer in zip(readings, answers, strict=True):
        sides, tally = reading.sides, answer.tally or {"yes": 0, "no": 0}
        shown = [piece.side == sides[int(piece.review_id)] for piece in answer.evidence if piece.side]
        yes, no = sides.count("yes"), sides.count("no")
        counts.append((sum(shown), len(shown), abs(tally["yes"] - yes) + abs(tally["no"] - no), yes + no))
    right, shown_count, miscounted, true_count = np.reshape(counts, (-1, 4)).T
    estimate = Bootstrap([reading.product_id for reading in readings])
    return {
        "right_side": estimate(ratio(right, shown_count), shown_count.sum()),
        "tally_error": estimate(ratio(miscounted, true_count), true_count.sum()),
    }
