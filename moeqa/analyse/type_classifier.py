"""Lau's maximum-entropy classifier over Li & Roth's 50 answer types, for the questions that no rule covers."""

import json
import re
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
from safetensors import numpy as safetensors
from safetensors import safe_open

from moeqa.analyse.answer_type import answer_type_by_rule
from moeqa.disk import write_whole
from moeqa.networks.runtime import Network
from moeqa.retrieve.terms import stem

CLASSIFIER_FILE = "encoder.answer_types.safetensors"  # it reads that encoder's vectors, and travels with it
_WH = {"what", "which", "who", "whom", "whose", "where", "when", "why", "how", "name"}
_BEFORE_HEAD = {"is", "are", "was", "were", "'s", "the", "a", "an", "of", "one", "some"}
_EMPTY_HEADS = {"name", "names", "kind", "kinds", "type", "types", "sort", "part", "one", "form", "breed", "species"}
_AFTER_HEAD = frozenset(
    "is are was were do does did has have had can could will would of in on for to from that which who with by at as "
    "the a an and or ? , made won wrote".split()
)


def _tokens(question: str) -> list[str]:
    return re.findall(r"'s\b|\w+(?:[-.]\w+)*|[?,]", question)


def head_phrase(question: str) -> list[str]:
    """The noun phrase that the question word asks about: "metal" in "What kind of metal is it?"."""
    tokens = [token.lower() for token in _tokens(question)]
    start = next((position + 1 for position, token in enumerate(tokens) if token in _WH), 0)
    asks_what_is = tokens[start : start + 1] in (["is"], ["are"], ["was"], ["were"], ["'s"])
    phrase: list[str] = []
    for token in tokens[start:]:
        if not phrase and token in _BEFORE_HEAD:
            continue
        if (token == "'s" and asks_what_is) or (token == "of" and phrase[-1] in _EMPTY_HEADS):
            phrase = []
        elif token in _AFTER_HEAD or token == "'s" or (phrase and token.endswith("ed")):
            break
        else:
            phrase.append(token)
    return phrase


def named_features(question: str) -> list[str]:
    tokens, head = _tokens(question), head_phrase(question)
    stems = [stem(token.lower()) for token in tokens if token != "?"]
    shapes = [
        token.lower() if token.lower() in _WH | _BEFORE_HEAD | _AFTER_HEAD
        else "CAPS" if token.isupper() else "Name" if token[0].isupper() else "word"
        for token in tokens
    ]  # fmt: skip
    outline = [shape for before, shape in pairwise(["", *shapes]) if shape != before and shape != "?"]
    wh = next((token for token in stems if token in _WH), "")
    return sorted(
        {*stems, *(f"{first} {second}" for first, second in pairwise(["^", *stems, "$"]))}
        | {f"rule:{answer_type_by_rule(question)}", f"outline:{' '.join(outline[:5])}", f"ends:{wh} {outline[-1:]}"}
        | {*(f"head:{stem(word)}" for word in head[-1:]), *(f"phrase:{stem(word)}" for word in head)}
    )


def views(question: str) -> list[str]:
    """The parts that are embedded: the whole, the head word, the opening, the head phrase and the ending."""
    tokens, head = _tokens(question), head_phrase(question)
    return [question, *map(" ".join, (head[-1:], tokens[:4], head, tokens[-3:]))]


@dataclass(frozen=True)
class AnswerTypeClassifier:
    classes: list[str]
    rows: dict[str, int]  # of the named features; the vector's dimensions and the bias follow them
    weights: np.ndarray

    def probabilities(self, question: str, encoder: Network) -> np.ndarray:
        named = self.weights[[self.rows[name] for name in named_features(question) if name in self.rows]]
        by_dimension, bias = self.weights[len(self.rows) : -1], self.weights[-1]
        dense = encoder(views(question)).ravel()[: len(by_dimension)]  # a classifier may use only the first views
        logits = named.sum(0, dtype=np.float32) + np.einsum("d,dc->c", dense, by_dimension) + bias
        shares: np.ndarray = np.exp(logits - logits.max())
        return shares / shares.sum()

    def __call__(self, question: str, encoder: Network) -> str | None:
        """None unless one type is likelier than all the others together."""
        probabilities = self.probabilities(question, encoder)
        return self.classes[probabilities.argmax()] if probabilities.max() > 0.5 else None

    def save(self, folder: Path) -> None:
        about = json.dumps({"classes": self.classes, "features": list(self.rows)})
        content = safetensors.save({"weights": np.ascontiguousarray(self.weights)}, {"about": about})
        write_whole(folder / CLASSIFIER_FILE, content)

    @classmethod
    def load(cls, folder: Path) -> "AnswerTypeClassifier | None":
        if not (folder / CLASSIFIER_FILE).exists():
            return None
        with safe_open(folder / CLASSIFIER_FILE, "numpy") as file:
            about, weights = json.loads(file.metadata()["about"]), file.get_tensor("weights")
        return cls(about["classes"], {name: row for row, name in enumerate(about["features"])}, weights)
