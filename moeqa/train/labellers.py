"""Fits the logistic regressions of `moeqa.label`, which are small enough to keep as JSON."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

from moeqa.label.autolabeler import Autolabeler, answer_features
from moeqa.label.question_type import QuestionTyper, question_features


def fitted_autolabeler(labelled: Sequence[tuple[str, str, bool]], typical: Sequence[tuple[str, str]]) -> Autolabeler:
    """`labelled` holds (question, answer, is yes); `typical` is a sample of answers, clear or not."""
    rows = [(answer_features(question, answer), label) for question, answer, label in labelled]
    unranked = Autolabeler(*_weights(rows, min(8, len(labelled) // 20 + 1), C=0.5, class_weight="balanced"), [])
    confidences = [abs(unranked.logit(question, answer)) for question, answer in typical]
    return Autolabeler(unranked.weights, unranked.bias, np.percentile(confidences, range(101)).round(3).tolist())


def fitted_question_typer(labelled: Sequence[tuple[str, bool]]) -> QuestionTyper:
    return QuestionTyper(*_weights([(question_features(text), label) for text, label in labelled], fewest=3, C=1.0))


def _weights(rows: Sequence[tuple[list[str], bool]], fewest: int, **options: Any) -> tuple[dict[str, float], float]:
    """The weights that matter, of features seen at least `fewest` times, and the bias."""
    features, labels = zip(*rows, strict=True)
    vectorizer = CountVectorizer(analyzer=list, min_df=fewest)
    regression = LogisticRegression(max_iter=1000, **options).fit(vectorizer.fit_transform(features), labels)
    named = zip(vectorizer.get_feature_names_out(), regression.coef_[0].round(2).tolist(), strict=True)
    return {name: weight for name, weight in named if abs(weight) >= 0.1}, round(float(regression.intercept_[0]), 3)
