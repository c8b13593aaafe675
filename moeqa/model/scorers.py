"""What a scorer adds to the mixture: a relevance and a vote for each expert, and its liking for each answer."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from moeqa.predict.features import MATCH_SIGNALS, WORD_BUCKETS

Batch = dict[str, Tensor]


class Scores(NamedTuple):
    relevance: Tensor  # [B, K], on top of the weighted signals
    votes: Tensor  # [B, K] logits
    matches: Tensor  # [B, A, K]


class Scorer(nn.Module):
    signals: dict[str, float]  # the relevance signals that it brings, with their starting weights

    def penalty(self) -> Tensor:
        return torch.zeros(())


class BilinearScorer(Scorer):
    """The paper's scorer, on unigram vectors or on sentence embeddings.

    relevance = <η, f_q∘f_r>    vote = <μ, f_q∘f_r> + <ξ, f_r> + b    match = <μ', f_a∘f_r>

    μ' is a shared scale times one plus a weight a dimension, so that an unseen word still matches itself.
    """

    def __init__(self, signals: dict[str, float]) -> None:
        super().__init__()
        self.signals = signals
        self.weights = nn.Parameter(torch.zeros(WORD_BUCKETS, 4))  # η, μ, ξ, μ'
        self.vote_bias = nn.Parameter(torch.zeros(()))
        self.match_scale = nn.Parameter(torch.tensor(8.0))

    def forward(self, batch: Batch) -> Scores:
        eta, mu, xi, mu_open = nn.functional.embedding(batch["dimensions"], self.weights).unbind(-1)  # [B, V]
        question, experts = batch["question_bag"], batch["expert_bags"].transpose(1, 2)  # [B, V], [B, V, K]
        relevance, votes = (torch.stack([eta * question, mu * question + xi], 1) @ experts).unbind(1)
        matches = self.match_scale * (batch["answer_bags"] * (1 + mu_open[:, None])) @ experts
        return Scores(relevance, votes + self.vote_bias, matches)

    def penalty(self) -> Tensor:
        return self.weights.square().sum()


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
    if name == "reader":
        return ReaderScorer()
    return BilinearScorer({"bm25": 2.0, "rouge_l": 1.0} | ({"cosine": 5.0} if name == "embedding" else {}))
