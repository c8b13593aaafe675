"""The mixture against the paper's equations, written out in float64 with loops and no logarithms."""

import math

import numpy as np
import pytest
import torch

from moeqa.model.mixture import Mixture, log_preference
from moeqa.predict.config import Config
from moeqa.predict.features import SIGNALS
from moeqa.train.module import to_tensors


def sigmoid(x):
    return 1 / (1 + math.exp(-x))


def random_example(rng, experts, dimensions):
    def sparse(shape):
        return rng.random(shape) * (rng.random(shape) < 0.7)

    return {
        "signals": rng.random((experts, len(SIGNALS))),
        "in_mixture": np.ones(experts),
        "voice": np.arange(1, experts + 1),
        "rating": rng.uniform(-1, 1, experts),
        "reviewer": rng.integers(0, 4, experts),
        "dimensions": rng.permutation(10)[:dimensions],
        "question_bag": sparse(dimensions),
        "expert_bags": sparse((experts, dimensions)),
        "answer_bags": sparse((2, dimensions)),
        "ngram_prior": np.array(0.3),
        "reader_prior": np.array(0.0),
    }


def by_the_equations(weights, names, example):
    """p(yes | q), and p(first answer beats second)."""
    example = {name: a.astype(np.float32).astype(float) if a.dtype.kind == "f" else a for name, a in example.items()}
    eta, mu, xi, mu_open = weights["scorer.weights"][example["dimensions"]].T
    rarity = weights["scorer.rarity"][example["dimensions"]]
    f_q, (f_a, f_other) = example["question_bag"], example["answer_bags"]
    exp_v, yes, beats = [], [], []
    for r, f_r in enumerate(example["expert_bags"]):
        expertise, bias = weights["reviewers"][example["reviewer"][r]] if example["reviewer"][r] else (0, 0)
        signals = [example["signals"][r, SIGNALS.index(name)] for name in names]
        exp_v.append(math.exp(weights["signal_weights"] @ signals + eta @ (f_q * f_r) + expertise))
        w = mu @ (f_q * f_r) + xi @ f_r
        yes.append(sigmoid(w * (1 + weights["rating_weight"] * example["rating"][r] + bias) + weights["vote_bias"]))
        shared = (np.sign(f_a) - np.sign(f_other)) * np.sign(f_r)
        beats.append(sigmoid(weights["scorer.match_scale"] * (rarity + mu_open) @ shared))
    return np.array([np.dot(exp_v, yes), np.dot(exp_v, beats)]) / sum(exp_v)


@pytest.mark.parametrize("precomputed", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_values_and_gradients_in_a_padded_batch(seed, precomputed):
    rng = np.random.default_rng(seed)
    mixture = Mixture(Config(subjective=True)).double()
    weights = {name: rng.normal(0, 0.5, tuple(value.shape)) for name, value in mixture.state_dict().items()}
    mixture.load_state_dict({name: torch.tensor(value) for name, value in weights.items()})
    examples = [random_example(rng, 2, 7), random_example(rng, 5, 3)]
    batch = {name: a.double() if a.is_floating_point() else a for name, a in to_tensors(examples).items()}
    outputs = mixture(mixture.scorer.precomputed(batch) if precomputed else batch)
    pairs = torch.tensor([[0, 1], [0, 0], [1, 1]])
    ours = torch.stack([outputs.logit.sigmoid(), log_preference(outputs, *pairs).exp()], 1)

    def expected(values):
        return np.array([by_the_equations(values, mixture.signal_names, example) for example in examples])

    np.testing.assert_allclose(ours.detach(), expected(weights), rtol=1e-9)
    ours.log().sum().backward()
    for name, parameter in mixture.named_parameters():
        step = 1e-6 * rng.normal(size=tuple(parameter.shape))
        up, down = (np.log(expected(weights | {name: weights[name] + sign * step})).sum() for sign in (1, -1))
        gradient = 0 if parameter.grad is None else (parameter.grad.numpy() * step).sum()
        assert gradient == pytest.approx((up - down) / 2, abs=1e-12), name


def reader_example(relevances, votes, voices):
    signals = np.zeros((len(votes), len(SIGNALS)))
    signals[:, SIGNALS.index("reader_relevance")] = relevances
    return {
        "signals": signals,
        "in_mixture": np.ones(len(votes)),
        "voice": np.array(voices),
        "reader_vote": np.array(votes, float),
        "match_signals": np.zeros((0, len(votes), 4)),
        "ngram_prior": np.array(0.8),
        "reader_prior": np.array(0.8),
    }


def null_expert_logits(*examples):
    return Mixture(Config(scorer="reader", null_expert=True))(to_tensors(examples)).logit.tolist()


def test_the_null_expert_takes_the_weight_when_nothing_is_relevant():
    irrelevant, relevant = null_expert_logits(reader_example([-20], [-3], [1]), reader_example([20], [-3], [1]))
    assert (irrelevant, relevant) == pytest.approx((0.8, 0.8 - 3), abs=1e-4)


def test_a_voice_weighs_as_much_as_its_best_sentence():
    once, one_voice, three_voices = null_expert_logits(
        reader_example([1], [-2], [1]),
        reader_example([1, 1, 0], [-2] * 3, [1, 1, 1]),
        reader_example([1, 1, 0], [-2] * 3, [1, 2, 3]),
    )
    assert one_voice == pytest.approx(once, abs=1e-5)
    assert three_voices < once - 0.3


def test_extreme_votes_stay_finite():
    assert null_expert_logits(reader_example([500], [-500], [1]))[0] == pytest.approx(-500, abs=5)
