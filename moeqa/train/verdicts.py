"""Asks the questions of a verdicts file, and fits the verdict rule to their readings."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product as combinations

import numpy as np
from tqdm import tqdm

from moeqa.ingest.text import clean_line
from moeqa.ingest.verdicts import Reading
from moeqa.predict.features import Featured, Featurizer
from moeqa.predict.verdict import Testimony, VerdictRule
from moeqa.prepare.tables import Prepared
from moeqa.retrieve.experts import ProductExperts, encode_reviews

_COST_OF_A_WRONG_CLAIM = 1.0  # beside 1 for a right verdict, and 0 for a needless "the reviews don't say"
# One customer is enough if their sentence is clear (it leans 0.65), and never if it is faint (below 0.55).
_ENOUGH_TO_WIN = (0.3, 0.4)
_ENOUGH_FOR_MIXED = (0.3, 0.4, 0.5, 0.6, 0.7)
_SHARES = (0.2, 0.25, 0.3, 0.35)


def with_all_reviews(
    readings: Sequence[Reading], data: Prepared, featurize: Featurizer
) -> Iterator[tuple[Reading, Featured]]:
    """A reading whose product has no reviews in `data` is left out."""
    by_product = defaultdict(list)
    for reading in readings:
        by_product[reading.product_id].append(reading)
    products = [product for product in data.products() if product.id in by_product and product.review_count]
    for product in tqdm(products, "verdicts", unit=" products", delay=5, mininterval=5):
        reviews, sentences = data.reviews_of(product)
        experts = ProductExperts(encode_reviews(reviews, featurize.encoder, sentences))
        for reading in by_product[product.id]:
            yield reading, featurize(clean_line(reading.question), experts)


def merit(given: np.ndarray, wanted: np.ndarray) -> float:
    wrong_claims = (given != wanted) & (given != "unknown")
    return float((given == wanted).sum() - _COST_OF_A_WRONG_CLAIM * wrong_claims.sum())


def fit_rule(heard: Sequence[Testimony], verdicts: Sequence[str]) -> VerdictRule:
    """The best of a coarse grid. Ties go to the rule most often right, and then to the nearest to the default."""
    default, wanted = VerdictRule(), np.array(verdicts, str)
    sides = list(map(default.sides, heard))

    def rank(rule: VerdictRule) -> tuple[float, ...]:
        given = np.array([rule.decide(*own) for own in sides], str)
        distance = sum(abs(value - getattr(default, name)) for name, value in vars(rule).items())
        return merit(given, wanted), (given == wanted).sum(), -distance

    grid = combinations(_ENOUGH_TO_WIN, _ENOUGH_TO_WIN, _ENOUGH_FOR_MIXED, _SHARES)
    return max(
        (
            replace(default, enough_for_yes=yes, enough_for_no=no, enough_for_mixed=mixed, contested_from=share)
            for yes, no, mixed, share in grid
        ),
        key=rank,
    )
