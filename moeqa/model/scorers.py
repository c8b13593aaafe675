"""What a scorer adds to the mixture: a relevance and a vote for each expert, and its liking for each answer."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from moeqa.predict.features import MATCH_SIGNALS, WORD_BUCKETS, Features

Batch = dict[str, Tensor]


class Scores(NamedTuple):
    relevance: Tensor  # [B, K], on top of the weighted signals
    votes: Tensor  # [B, K] logits
    matches: Tensor  # [B, A, K]


class Scorer(nn.Module):
    signals: dict[str, float]  # the relevance signals that it brings, with their starting weights

    def penalty(self) -> Tensor:
        return torch.zeros(())

    def start_from(self, sample: Sequence[Features]) -> None:
        """Sets the weights that training starts from."""

    def precomputed(self, batch: Batch) -> Batch:
        """The batch in a form that gives the same scores sooner, for when it will be scored many times."""
        return batch


class BilinearScorer(Scorer):
    """The paper's scorer, here on sentence embeddings.

    relevance = <η, f_q∘f_r>    vote = <μ, f_q∘f_r> + <ξ, f_r>    match = scale · <1 + μ', f_a∘f_r>
    """

    def __init__(self, signals: dict[str, float], match_scale: float) -> None:
        super().__init__()
        self.signals = {"bm25": 2.0, "rouge_l": 1.0} | signals
        self.weights = nn.Parameter(torch.zeros(WORD_BUCKETS, 4))  # η, μ, ξ, μ'
        self.match_scale = nn.Parameter(torch.tensor(match_scale))

    def forward(self, batch: Batch) -> Scores:
        eta, mu, xi, mu_open = nn.functional.embedding(batch["dimensions"], self.weights).unbind(-1)  # [B, V]
        question, experts = batch["question_bag"], batch["expert_bags"].transpose(1, 2)  # [B, V], [B, V, K]
        relevance, votes = (torch.stack([eta * question, mu * question + xi], 1) @ experts).unbind(1)
        return Scores(relevance, votes, self.match_scale * self._matches(batch, mu_open))

    def _matches(self, batch: Batch, mu_open: Tensor) -> Tensor:
        return (batch["answer_bags"] * (1 + mu_open[:, None])) @ batch["expert_bags"].transpose(1, 2)

    def penalty(self) -> Tensor:
        return self.weights.square().sum()


class WordScorer(BilinearScorer):
    """The paper's scorer on unigram vectors. A match is scale · Σ (rarity + μ') over the words of both texts.

    Few words recur often enough to learn their μ', so the penalty draws a word's weight to its rarity, not to 0.
    """

    def __init__(self) -> None:
        super().__init__({}, match_scale=2.0)
        self.rarity = nn.Buffer(torch.ones(WORD_BUCKETS))

    def forward(self, batch: Batch) -> Scores:
        if "f_r" not in batch:
            return super().forward(batch)
        eta, mu, xi, mu_open = self.weights.T.contiguous()
        shape = batch["answer_bags"].shape[:2] + batch["in_mixture"].shape[1:]  # [B, A, K]
        votes = _times(batch["f_qr"], mu) + _times(batch["f_r"], xi)
        matches = _times(batch["f_ar"], self.match_scale * (self.rarity + mu_open))
        return Scores(_times(batch["f_qr"], eta).view(shape[::2]), votes.view(shape[::2]), matches.view(shape))

    def _matches(self, batch: Batch, mu_open: Tensor) -> Tensor:
        weights = self.rarity[batch["dimensions"]] + mu_open
        return (batch["answer_bags"].sign() * weights[:, None]) @ batch["expert_bags"].sign().transpose(1, 2)

    def start_from(self, sample: Sequence[Features]) -> None:
        sentences, with_word = 1, np.zeros(WORD_BUCKETS)
        for features in sample:
            sentences += len(features["expert_bags"])
            with_word[features["dimensions"]] += np.count_nonzero(features["expert_bags"], axis=0)
        idf = np.log(sentences / (with_word + 5)).clip(0)
        self.rarity.copy_(torch.from_numpy((idf / 5) ** 3))

    def precomputed(self, batch: Batch) -> Batch:
        """The products f_q∘f_r and f_a∘f_r, and f_r, as sparse matrices with a column for each word."""
        questions, experts, answers = batch["question_bag"], batch["expert_bags"], batch["answer_bags"]
        (size, count, _), answer_count = experts.shape, answers.shape[1]
        b, k, v = experts.nonzero(as_tuple=True)
        f_r, word = experts[b, k, v], batch["dimensions"][b, v]
        entry, a = answers[b, :, v].nonzero(as_tuple=True)
        match_rows = (b[entry] * answer_count + a) * count + k[entry]
        asked = questions.abs().topk(int(questions.count_nonzero(1).max())).indices
        return {name: value for name, value in batch.items() if name != "expert_bags"} | {
            "f_r": _sparse(b * count + k, word, f_r, size * count),
            "f_qr": _sparse(b * count + k, word, f_r * questions[b, v], size * count),
            "f_ar": _sparse(
                match_rows,
                word[entry],
                (f_r[entry] * answers[b[entry], a, v[entry]]).sign(),
                size * answer_count * count,
            ),
            "answer_bags": answers.new_empty(size, answer_count, 0),
            # The answerers' noise still reads the question's own words.
            "dimensions": batch["dimensions"].gather(1, asked),
            "question_bag": questions.gather(1, asked),
        }


def _sparse(rows: Tensor, words: Tensor, values: Tensor, row_count: int) -> Tensor:
    indices = torch.stack([rows, words])[:, values != 0]
    return torch.sparse_coo_tensor(indices, values[values != 0], (row_count, WORD_BUCKETS), check_invariants=False)


def _times(matrix: Tensor, weights: Tensor) -> Tensor:
    """matrix @ weights, whose gradient torch would sort the matrix for at every step."""
    (rows, words), values = matrix._indices(), matrix._values()
    return values.new_zeros(len(matrix)).index_add(0, rows, values * weights.index_select(0, words))


class ReaderScorer(Scorer):
    """The cross-encoder has read each sentence with the question; this rescales what it found."""

    def __init__(self) -> None:
        super().__init__()
        self.signals = {"reader_relevance": 1.0}
        self.signals |= dict.fromkeys(("reader_reply", "cosine", "length", "is_description", "is_answer"), 0.0)
        self.vote_scale = nn.Parameter(torch.ones(()))
        self.match_weights = nn.Parameter(torch.full((len(MATCH_SIGNALS),), 0.4))

    def forward(self, batch: Batch) -> Scores:
        votes = self.vote_scale * batch["reader_vote"]
        return Scores(torch.zeros_like(votes), votes, 10 * (batch["match_signals"] * self.match_weights).sum(-1))


def make_scorer(name: str) -> Scorer:
    if name == "embedding":
        return BilinearScorer({"cosine": 5.0}, match_scale=8.0)
    return ReaderScorer() if name == "reader" else WordScorer()
