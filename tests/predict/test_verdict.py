import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from moeqa.predict import verdict
from moeqa.predict.verdict import VerdictRule
from moeqa.train.verdicts import fit_rule

# voice, leaning, reports harm (which leans to no)
SAID = st.lists(st.tuples(st.integers(0, 12), st.floats(-1, 1), st.sampled_from([False] * 9 + [True])), max_size=30)
RULES = st.builds(VerdictRule, *[st.floats(0.1, 0.9)] * 3, st.floats(0.1, 0.4), st.floats(0.1, 0.9))


def heard(said):
    voices, leanings, harm = (np.array([row[at] for row in said], kind) for at, kind in enumerate((int, float, bool)))
    leanings = np.where(harm, -0.5 - np.abs(leanings) / 2, leanings)
    return verdict.Testimony(leanings, harm, np.arange(len(said)), voices, voices > 0)


def customers(*leanings):
    return heard([(voice, leaning, False) for voice, leaning in enumerate(leanings, 1)])


@given(SAID, RULES)
def test_the_verdict_never_contradicts_the_tally_or_a_report_of_harm(said, rule):
    yes, no = rule.sides(heard(said))
    assert yes.voices + no.voices <= len({voice for voice, _, _ in said})
    assert not yes.sentences & no.sentences
    assert {
        "yes": yes.voices > no.voices and yes.customers >= no.customers and not any(harm for _, _, harm in said),
        "no": no.voices > yes.voices and no.customers >= yes.customers,
        "mixed": yes.voices and no.voices,
        "unknown": True,
    }[rule.decide(yes, no)]


@given(SAID, RULES)
def test_saying_it_again_changes_nothing(said, rule):
    once, thrice = (rule.sides(heard(said * times)) for times in (1, 3))
    assert [(side.customers, side.support) for side in once] == [(side.customers, side.support) for side in thrice]


@pytest.mark.parametrize(
    ("leanings", "expected"),
    [
        ([], "unknown"),
        ([0.3] * 20, "unknown"),
        ([0.5], "unknown"),
        ([0.5, 0.5], "yes"),
        ([-0.9], "no"),
        ([0.9, -0.9], "mixed"),
        ([0.8] * 50 + [-1.0] * 8, "yes"),
        ([0.6] * 50 + [-1.0] * 12, "mixed"),
    ],
)
def test_a_show_of_hands(leanings, expected):
    assert VerdictRule().decide(*VerdictRule().sides(customers(*leanings))) == expected


def test_the_rule_is_fitted_to_the_verdicts():
    testimonies = [customers(0.6), customers(-0.6), customers(0.9, 0.9, -0.9)]
    for wanted in (["yes", "unknown", "yes"], ["unknown", "no", "mixed"]):
        rule = fit_rule(testimonies, wanted)
        assert [rule.decide(*rule.sides(own)) for own in testimonies] == wanted
