import pytest

from moeqa.label.autolabeler import Autolabeler
from moeqa.label.question_type import is_yes_no
from moeqa.train.labellers import fitted_autolabeler


@pytest.mark.parametrize(
    "question",
    [
        "I have a D3300. will it fit",
        "hi, does this come with a lid?",
        "Does anyone know if these are kosher?",
        "Can you tell me whether it folds",
        "When it rains, does it leak?",
        "Does it work on a Mac or PC?",
        "Is it waterproof or not?",
        "isnt this the old model",
        "gluten free?",
        "easy to install?",
        "loud?",
        "Is it steel? How heavy is it?",
    ],
)
def test_yes_no_questions(question):
    assert is_yes_no(question)


@pytest.mark.parametrize(
    "question",
    [
        "Is it black or blue?",
        "Does it take batteries or do you plug it in?",
        "does anyone know how to reset it",
        "Can you tell me the dimensions?",
        "I have a D3300. Which adapter do I need?",
        "How big is it? Will it fit a shelf?",
        "model number",
        "Is it steel or plastic?",
        "What do people dislike about the battery?",
    ],
)
def test_open_questions(question):
    assert not is_yes_no(question)


@pytest.mark.parametrize(
    ("answer", "label"),
    [
        ("Yes it does.", True),
        ("Nope", False),
        ("Absolutely not", False),
        ("No, it is too small", False),
        ("No problem, it fits", True),
        ("No idea", None),
        ("Yes and no", None),
        ("Yes I think, but I’m not sure", None),
        ("I bought it for my niece", None),
    ],
)
def test_autolabeler(answer, label):
    assert Autolabeler.load().label("Does it fit?", answer) is label


def test_no_problems_answers_a_question_about_problems_with_no():
    assert Autolabeler.load().label("Any problems with leaks?", "No problems at all", keep=1) is False


def test_a_fitted_autolabeler_keeps_the_confident_share(tmp_path):
    labelled = [("Fit?", "yes it fits", True), ("Fit?", "no it does not", False)] * 9
    typical = [("Fit?", answer) for answer in ("yes it fits", "no it does not", "maybe", "it is blue")]
    fitted_autolabeler(labelled, typical).save(tmp_path / "labeler.json")
    labeler = Autolabeler.load(tmp_path / "labeler.json")
    assert [labeler.label(*pair) for pair in typical] == [True, False, None, None]
