"""From the mixture's and the reader's outputs to probabilities and a verdict."""

from dataclasses import dataclass, field, replace

import numpy as np

from moeqa.analyse.checks import INDECISIVE
from moeqa.networks.runtime import sigmoid
from moeqa.predict.config import Config
from moeqa.predict.features import SIGNALS, Features
from moeqa.predict.verdict import Side, Testimony, Verdict, VerdictRule, leanings

# `p_yes` also rests on the question's wording, and must not point away from the verdict.
_P_YES_RANGE = {"yes": (0.55, 1.0), "no": (0.0, 0.45)}


@dataclass(frozen=True)
class Calibration:
    """Slopes and intercepts on logits, and what is decided from the probabilities."""

    p_yes: tuple[float, float] = (1.0, 0.0)
    relevance: tuple[float, float] = (1.0, 0.0)
    min_relevance: float = 0.5
    rule: VerdictRule = field(default_factory=VerdictRule)


@dataclass(frozen=True)
class Ruling:
    verdict: Verdict
    p_yes: float
    yes: Side
    no: Side


@dataclass(frozen=True)
class Prediction:
    """One question's outputs. Arrays are over its K experts and A candidate answers."""

    calibration: Calibration
    logit: float  # the mixture's, of yes
    p_yes_prior: float
    relevance: np.ndarray
    weights: np.ndarray
    answer_weights: np.ndarray
    votes: np.ndarray
    bearing: np.ndarray  # the relevance that the verdict goes by; 0 for a sentence that may decide none
    testimony: Testimony
    matches: np.ndarray
    expert_scores: np.ndarray
    answer_scores: np.ndarray

    @classmethod
    def from_outputs(
        cls, outputs: dict[str, np.ndarray], features: Features, config: Config, calibration: Calibration
    ) -> "Prediction":
        answers, experts = features["match_signals"].shape[:2]
        signals, reports_harm = features["signals"], features["reports_harm"] > 0
        bearing = relevance = sigmoid(np.polyval(calibration.relevance, outputs["relevance"][:experts]))
        votes = sigmoid(outputs["votes"][:experts])
        if config.scorer == "reader":
            # The mixture is fitted to shoppers' answers, which rest on more than the reviews say.
            bearing, votes = sigmoid(signals[:, SIGNALS.index("reader_relevance")]), sigmoid(features["reader_vote"])
        vetoed = signals[:, [SIGNALS.index(name) for name in INDECISIVE if name in config.check_names]].any(1)
        bearing = bearing * (features["counted"] > 0) * (reports_harm | ~vetoed)
        return cls(
            calibration=calibration,
            logit=float(outputs["logit"]),
            p_yes_prior=float(sigmoid(outputs["prior_logit"])),
            relevance=relevance,
            weights=np.exp(outputs["log_weights"][:experts]),
            answer_weights=np.exp(outputs["answer_log_weights"][:experts]),
            votes=votes,
            bearing=bearing,
            testimony=Testimony(leanings(bearing, votes), reports_harm, *features["said"].T),
            matches=outputs["matches"][:answers, :experts],
            expert_scores=outputs["expert_scores"][:answers],
            answer_scores=outputs["answer_scores"][:answers],
        )

    def ruling(self, min_relevance: float = 0.0) -> Ruling:
        """For a yes/no question. No cut-off silences a report of harm."""
        calibration, testimony = self.calibration, self.testimony
        heard = (self.relevance >= min_relevance) | testimony.reports_harm
        yes, no = calibration.rule.sides(replace(testimony, leanings=testimony.leanings * heard))
        verdict = calibration.rule.decide(yes, no)
        p_yes = sigmoid(np.polyval(calibration.p_yes, self.logit))
        return Ruling(verdict, float(p_yes.clip(*_P_YES_RANGE.get(verdict, (0, 1)))), yes, no)

    def answering(self, min_relevance: float = 0.0) -> np.ndarray:
        """For an open-ended question: the sentences that answer it."""
        return np.flatnonzero((self.bearing >= self.calibration.rule.answers_from) & (self.relevance >= min_relevance))
