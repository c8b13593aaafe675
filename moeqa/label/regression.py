"""Logistic regression on named features, small enough to keep as JSON."""

from collections.abc import Sequence
from typing import Any


def fit_weights(rows: Sequence[tuple[list[str], bool]], fewest: int, **options: Any) -> tuple[dict[str, float], float]:
    """The weights that matter, of features seen at least `fewest` times, and the bias."""
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.linear_model import LogisticRegression

    features, labels = zip(*rows, strict=True)
    vectorizer = CountVectorizer(analyzer=list, min_df=fewest)
    regression = LogisticRegression(max_iter=1000, **options).fit(vectorizer.fit_transform(features), labels)
    named = zip(vectorizer.get_feature_names_out(), regression.coef_[0].round(2).tolist(), strict=True)
    return {name: weight for name, weight in named if abs(weight) >= 0.1}, round(float(regression.intercept_[0]), 3)
