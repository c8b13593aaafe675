import pytest
from hypothesis import given
from hypothesis import strategies as st

from moeqa.analyse.checks import CHECKS, Case, snippet
from moeqa.analyse.mentions import mentions
from moeqa.analyse.question import analyse
from moeqa.ingest.reviews import Review
from moeqa.retrieve.experts import Expert


def checks(question, *sentences):
    """Of the last sentence."""
    case = Case(analyse(question), Expert(Review(" ".join(sentences)), sentences, len(sentences) - 1, 0))
    return {name: check(case) for name, check in CHECKS.items()}


@pytest.mark.parametrize(
    "spellings",
    [
        ("PS4", "ps 4", "PlayStation 4", "PS-4"),
        ("my iPhone 6+", "an iphone 6 Plus", "iPhone6 plus"),
        ("Galaxy S III", "galaxy s3"),
        ("Xbox One", "x-box 1"),
        ("the D3300", "a Nikon D 3300", "d-3300"),
    ],
)
def test_spellings_of_a_model_are_equal(spellings):
    (models,) = {mentions(text).models for text in spellings}
    assert len(models) == 1


@pytest.mark.parametrize("text", ["I bought 2 for $20", "15.6 inch, 1080p, 64GB", "my 2nd one lasted 3 years"])
def test_numbers_are_not_models(text):
    assert mentions(text).models == ()


@pytest.mark.parametrize(
    ("question", "sentence", "outcome"),
    [
        ("Will it work with the D3300?", "Fine on my D80.", "model_contradicted"),
        ("Will it work with the D3300?", "Fine on my Canon T3i.", "model_contradicted"),
        ("Will it work with the D3300?", "No autofocus on the D3000 series.", "model_met"),
        ("Will it work with the D3300?", "Works on my camera.", "model_open"),
        ("Will it work with the D3300?", "Works with all Nikon bodies.", None),
        ("Does it fit an iPhone 6?", "Fits my iPhone 6 Plus.", "model_contradicted"),
        ("Does it fit an iPhone 5s?", "Fits the iPhone 4, 5 and 5s.", "model_met"),
        ("Can I play it on a Wii U?", "Fun on the Wii.", "model_contradicted"),
        ("Is the WH1000 waterproof?", "It is rated IPX7.", None),
        ("Does it fit a 15 inch laptop?", 'My 13" laptop fits.', "quantity_contradicted"),
        ("Does it fit a 15 inch laptop?", "My 38 cm laptop fits.", "quantity_met"),
        ("Is it 12 oz?", "It is 16 oz.", None),
    ],
)
def test_constraints(question, sentence, outcome):
    fired = {
        name for name, value in checks(question, sentence).items() if value and name.startswith(("model", "quant"))
    }
    assert fired == {outcome} - {None}


def test_a_pronoun_takes_its_subject_from_the_sentence_before():
    assert checks("Does it work on a D3300?", "I have a D80.", "It works well.")["model_contradicted"]
    assert checks("How is the strap?", "Now the strap.", "It is too short.")["antecedent"] == 1


def test_a_snippet_brings_the_subject_and_the_but():
    sentences = ("Nice bag.", "Now the strap.", "It is padded.", "But it is short.", "Bye.")
    case = Case(analyse("How is the strap?"), Expert(Review(" ".join(sentences)), sentences, 2, 0))
    assert snippet(case) == "Now the strap. It is padded. But it is short."


@pytest.mark.parametrize(
    ("question", "expected"),
    [("How heavy is it?", "NUM:weight"), ("What animal is on the label?", "ENTY:animal"), ("Is it heavy?", None)],
)
def test_the_answer_type_comes_from_rules_or_the_classifier(qa, question, expected):
    assert qa.ask(question, reviews=[]).analysis["answer_type"] == expected


def test_a_weight_question_wants_a_weight():
    assert [checks("How heavy is it?", text)["answer_type"] for text in ("About 2 lbs.", "About 2 feet.")] == [1, -1]


def test_polarity_is_judged_at_the_focus():
    question = "What do people dislike about the battery?"
    sentences = ("Great screen, but the battery is poor.", "No problems with the battery.")
    assert [checks(question, sentence)["polarity"] for sentence in sentences] == [1, -1]


@given(st.text(), st.text() | st.text(alphabet='ad3 ,./-"$+'))
def test_checks_stay_in_range_on_any_text(question, sentence):
    assert all(-1 <= value <= 3 for value in checks(question, sentence).values())


def test_only_a_request_for_opinions_prefers_early_sentences():
    review = ("I bought it in May.", "It came fast.", "The sound is rich and it weighs 2 lbs.")
    late = [checks(q, *review)["late_opinion"] > 0 for q in ("How is the sound?", "How heavy is it?", "Is it good?")]
    assert late == [True, False, False]
    assert checks("How is the sound?", review[-1])["late_opinion"] == 0
