"""Fits the answer-type classifier on (question, class) pairs."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

from moeqa.analyse.type_classifier import AnswerTypeClassifier, named_features, views
from moeqa.networks.runtime import Network

_VIEW_SCALES = (3.0, 3.0, 2.0, 2.0, 1.5)
_COARSE_SHARE = 0.6


def fit_answer_types(labelled: Sequence[tuple[str, str]], encoder: Network) -> AnswerTypeClassifier:
    questions, classes = map(list, zip(*labelled, strict=True))
    vectorizer = CountVectorizer(analyzer=named_features, min_df=3, dtype=np.float32)
    named = vectorizer.fit_transform(questions)
    vectors = encoder([view for question in questions for view in views(question)])
    scales = np.r_[np.ones(named.shape[1]), np.repeat(_VIEW_SCALES, vectors.shape[1])].astype(np.float32)
    inputs = sparse.hstack([named, vectors.reshape(len(questions), -1)]).multiply(scales).tocsr()

    def fitted(labels: list[str]) -> dict[str, np.ndarray]:
        regression = LogisticRegression(C=5, max_iter=200).fit(inputs, labels)
        columns = np.column_stack([regression.coef_ * scales, regression.intercept_])
        return dict(zip(regression.classes_.tolist(), columns, strict=True))

    # Rare fine classes borrow from their coarse class.
    fine, coarse = fitted(classes), fitted([name.split(":")[0] for name in classes])
    weights = np.column_stack([own + _COARSE_SHARE * coarse[name.split(":")[0]] for name, own in fine.items()])
    rows = {name: row for row, name in enumerate(vectorizer.get_feature_names_out())}
    return AnswerTypeClassifier(list(fine), rows, weights.astype(np.float16))
