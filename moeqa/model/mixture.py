"""The mixture of experts, in log space."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import logsigmoid

from moeqa.analyse.checks import DISQUALIFYING, INDECISIVE, STARTING_WEIGHTS
from moeqa.model.scorers import Batch, make_scorer
from moeqa.predict.config import Config
from moeqa.predict.features import ANSWER_SIGNALS, PERSON_BUCKETS, SIGNALS, Features

_ABSENT = -1e4
_DISQUALIFIED = -6.0
_WIDEST_ENCODER = 4096


class Outputs(NamedTuple):
    relevance: Tensor  # [B, K] logits
    log_weights: Tensor  # [B, K + 1]; the null expert is last
    votes: Tensor  # [B, K] logits
    logit: Tensor  # [B] of yes
    prior_logit: Tensor  # [B] of yes, from the question alone
    matches: Tensor  # [B, A, K]
    answer_log_weights: Tensor  # [B, K], the experts' say on open-ended answers
    expert_scores: Tensor  # [B, A]
    answer_scores: Tensor  # [B, A]


class Mixture(nn.Module):
    """Wan & McAuley (ICDM 2016): p(yes | q) = Σ_r softmax_r(v_qr) · σ(w_qr + b).

    v_qr = <κ, signals> + the scorer's relevance + expertise[reviewer]
    w_qr = the scorer's vote · (1 + c · rating + bias[reviewer])

    The bias b carries the share of yes. It is no part of a sentence's own vote, and so decides no verdict.

    The null expert joins the softmax with a learned logit and votes with the question-only prior. With it,
    the prior's logit takes the place of b, so that a sentence that takes no side moves nothing; the sentences of
    one voice share the weight of their best; and checks can take a sentence's vote away.
    """

    def __init__(self, config: Config) -> None:
        super().__init__()
        self.config = config
        self.scorer = make_scorer(config.scorer)
        signals = {"bm25": 0.0, "rouge_l": 0.0} | self.scorer.signals
        signals |= {name: STARTING_WEIGHTS.get(name, 0.0) for name in config.check_names}
        signals |= {"helpful": 0.0, "unhelpful": 0.0} if config.subjective else {}
        self.signal_names = list(signals)
        # The penalty draws these to where they start. The reader's own signals have data enough to go free.
        self._held = {name: signals[name] for name in (config.check_names if config.scorer == "reader" else signals)}
        self.signal_weights = nn.Parameter(torch.tensor(list(signals.values())))
        self.relevance_bias = nn.Parameter(torch.zeros(()))
        # N-gram prior, reader's prior, bias. A fixed blend of the two validates better than a fitted one.
        blended = config.scorer == "reader"
        self.prior_weights = nn.Parameter(torch.tensor([0.7, 0.3, 0.0] if blended else [1.0, 0.0, 0.0]), not blended)
        if config.subjective:
            self.rating_weight = nn.Parameter(torch.zeros(()))
            self.reviewers = nn.Parameter(torch.zeros(PERSON_BUCKETS, 2))  # expertise, bias
        if config.null_expert:
            self.null_logit = nn.Parameter(torch.tensor(1.0))
            self.null_bias = nn.Parameter(torch.zeros(()))
            self.sharpness = nn.Parameter(torch.tensor([1.0, 0.5]))  # of the softmax: yes/no, open-ended
        else:
            self.vote_bias = nn.Parameter(torch.zeros(()))
        if config.direct_answers:
            self.answer_weights = nn.Parameter(torch.full((len(ANSWER_SIGNALS),), 0.3))
            self.expert_share = nn.Parameter(torch.tensor(0.3))
            self.answer_dimensions = nn.Parameter(torch.zeros(_WIDEST_ENCODER, 2))  # of a match, and of an open answer

    def start_from(self, sample: Sequence[Features]) -> None:
        """From a bias of 0, the penalised weights would be spent on the share of yes."""
        self.scorer.start_from(sample)
        if not self.config.null_expert:
            shares = [(features["labels"] > 0).mean() for features in sample if len(features.get("labels", ()))]
            self.vote_bias.data.fill_(math.log((1 + sum(shares)) / (1 + len(shares) - sum(shares))))

    def forward(self, batch: Batch) -> Outputs:
        relevance, votes, matches = self.scorer(batch)
        relevance = relevance + self.signal_relevance(batch)
        if self.config.subjective:
            known = (batch["reviewer"] > 0)[..., None]
            expertise, bias = (nn.functional.embedding(batch["reviewer"], self.reviewers) * known).unbind(-1)
            relevance = relevance + expertise
            votes = votes * (1 + self.rating_weight * batch["rating"] + bias)

        by_ngrams, by_reader, prior_bias = self.prior_weights.unbind()
        prior = by_ngrams * batch["ngram_prior"] + by_reader * batch["reader_prior"] + prior_bias
        absent = _ABSENT * (1 - batch["in_mixture"])
        if self.config.null_expert:
            voting = self.sharpness[0] * relevance + absent + _ABSENT * self._fails(batch, INDECISIVE)
            null_logit = self.null_logit.expand_as(prior)
            all_votes = (prior.detach() + self.null_bias)[:, None] + nn.functional.pad(votes, (0, 1))
            voting = self._one_voice_each(voting, batch["voice"])
            matching = self._one_voice_each(self.sharpness[1] * relevance + absent, batch["voice"])
        else:
            # The prior speaks only where there is no sentence at all.
            null_logit = torch.full_like(prior, _ABSENT / 2)
            all_votes = torch.cat([votes + self.vote_bias, prior.detach()[:, None]], 1)
            voting = matching = relevance + absent
        log_weights = torch.cat([voting, null_logit[:, None]], 1).log_softmax(1)
        log_yes, log_no = ((log_weights + logsigmoid(side * all_votes)).logsumexp(1) for side in (1, -1))

        answer_log_weights = matching.log_softmax(1)
        answer_scores = expert_scores = (answer_log_weights.exp()[:, None] * matches).sum(-1)
        if self.config.direct_answers:
            answer_scores = self.expert_share * expert_scores + self._direct_scores(batch)
        return Outputs(
            relevance, log_weights, votes, log_yes - log_no, prior,
            matches, answer_log_weights, expert_scores, answer_scores,
        )  # fmt: skip

    def signal_relevance(self, batch: Batch) -> Tensor:
        signals = batch["signals"][..., [SIGNALS.index(name) for name in self.signal_names]]
        weighted = (signals * self.signal_weights).sum(-1) + self.relevance_bias
        return weighted + _DISQUALIFIED * self._fails(batch, DISQUALIFYING)

    def penalty(self) -> Tensor:
        moved = [
            (self.signal_weights[self.signal_names.index(name)] - start) ** 2 for name, start in self._held.items()
        ]
        people = self.reviewers.square().sum() + self.rating_weight**2 if self.config.subjective else 0
        dimensions = self.answer_dimensions.square().sum() if self.config.direct_answers else 0
        return self.scorer.penalty() + sum(moved) + people + dimensions

    def _direct_scores(self, batch: Batch) -> Tensor:
        """Weighted signals, and weights on the dimensions of an answer's vector."""
        question, answers = batch["question_vector"], batch["answer_vectors"]  # [B, D], [B, A, D]
        by_match, by_form = self.answer_dimensions[: question.shape[1]].unbind(-1)
        # A product of two unit vectors has small entries, and would otherwise bear the whole penalty.
        wanted = 8 * by_match * question + by_form * batch["is_open"][:, None]
        return (batch["answer_signals"] * self.answer_weights).sum(-1) + (answers * wanted[:, None]).sum(-1)

    def _fails(self, batch: Batch, checks: tuple[str, ...]) -> Tensor:
        in_force = [SIGNALS.index(name) for name in checks if name in self.signal_names]
        return batch["signals"][..., in_force].amax(-1) if in_force else torch.zeros_like(batch["signals"][..., 0])

    def _one_voice_each(self, logits: Tensor, voice: Tensor) -> Tensor:
        """Thousands of experts may follow the shortlist, with no weight to share."""
        size = self.config.shortlist
        heard, voice = logits[:, :size], voice[:, :size]
        own = heard[:, None] + 10 * _ABSENT * (voice[:, :, None] != voice[:, None])  # [B, K, K]
        return torch.cat([heard + own.amax(-1) - own.logsumexp(-1), logits[:, size:]], 1)


def log_preference(outputs: Outputs, question: Tensor, answer: Tensor, rival: Tensor) -> Tensor:
    """For each of N pairs: log p(a beats ā) = log Σ_r softmax_r(v_qr) · σ(match_ar − match_ār)."""
    matches, first = outputs.matches.flatten(0, 1), question * outputs.matches.shape[1]
    margins = matches.index_select(0, first + answer) - matches.index_select(0, first + rival)  # [N, K]
    return (outputs.answer_log_weights.index_select(0, question) + logsigmoid(margins)).logsumexp(-1)
