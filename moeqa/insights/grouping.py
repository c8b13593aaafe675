"""Groups one product's questions by meaning."""

from collections.abc import Sequence

import numpy as np

from moeqa.answer.pins import matching_pin
from moeqa.predict.folder import Model
from moeqa.store.pins import Pin

# Each question is compared with a bounded number of groups, so the time is linear in the questions.
_GROUPS_SEARCHED, _GROUPS_JUDGED = 5_000, 6


def groups_by_meaning(model: Model, questions: Sequence[str]) -> list[list[int]]:
    """Positions in `questions`. A group is all that a pin on its first question would answer, so groups never chain."""
    groups: list[list[int]] = []
    vectors = model.encoder(questions)
    firsts = np.empty_like(vectors[:_GROUPS_SEARCHED])
    for position, (question, vector) in enumerate(zip(questions, vectors, strict=True)):
        nearest = np.argsort(-(firsts[: len(groups)] @ vector), kind="stable")[:_GROUPS_JUDGED].tolist()
        pins = [Pin(group, "", questions[groups[group][0]], "", "yes", "") for group in nearest]
        if match := matching_pin(question, pins):
            groups[match.pin.number].append(position)
        else:
            firsts[len(groups) : len(groups) + 1] = vector
            groups.append([position])
    return groups
