import json
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from moeqa import InputError, LimitError, MoEQA, MoEQAError
from moeqa.predict.folder import Model, model_path

REVIEWS = ["Lovely colour.", {"text": "The lid <b>leaks</b> badly. Sad.", "id": 7, "rating": "2 stars"}]


def test_the_fields_of_a_yes_no_answer(qa):
    answer = json.loads(json.dumps(qa.ask("Does the lid leak?", reviews=REVIEWS).to_dict()))
    (piece,) = answer["evidence"]
    assert (answer["question_type"], answer["verdict"]) == ("yes_no", "yes")
    assert answer["p_yes"] > answer["p_yes_prior"]
    assert [piece[name] for name in ("review_id", "text", "rating", "source")] == [
        "7",
        "The lid leaks badly.",
        2,
        "review",
    ]


def test_an_open_question_has_no_probability(qa):
    answer = qa.ask("How well does the lid seal?", reviews=REVIEWS)
    assert (answer.question_type, answer.verdict, answer.p_yes, answer.p_yes_prior) == (
        "open_ended",
        "answered",
        None,
        None,
    )


def test_a_cutoff_of_zero_returns_top_k_and_leaves_the_probability_alone(qa):
    reviews = [f"I keep {number} pens in it." for number in range(30)]
    few, many = (qa.ask("Is it waterproof?", reviews, top_k=k, min_relevance=0) for k in (2, 25))
    relevances = [piece.relevance for piece in many.evidence]
    assert (len(few.evidence), len(many.evidence), many.verdict) == (2, 25, "unknown")
    assert relevances == sorted(relevances, reverse=True)
    assert few.p_yes == pytest.approx(many.p_yes, abs=1e-5)


@pytest.mark.parametrize("reviews", [[], [""], ["..."], [{"text": None}], [{"text": "It leaks.", "status": "spam"}]])
def test_no_usable_review_is_unknown(qa, reviews):
    answer = qa.ask("Does it leak?", reviews=reviews)
    assert (answer.verdict, answer.evidence) == ("unknown", [])
    assert 0 < answer.p_yes < 1
    assert len(qa.score_answers("How big?", ["Huge"], reviews)) == 1


def test_reviews_are_encoded_once():
    model, encoded = Model(), []
    encoder = model.encoder
    model.encoder = lambda texts: encoded.extend(texts) or encoder(texts)
    qa = MoEQA(model)
    for reviews in (["Red."], ["Red."], ["Big.", "Red."]):
        qa.ask("Is it red?", reviews)
    assert encoded == ["Red.", "Big."]


def test_an_answers_score_does_not_depend_on_the_others(qa):
    together = qa.score_answers("What colour?", ["Blue", "Ten feet"], REVIEWS)
    assert qa.score_answers("What colour?", ["Ten feet"], REVIEWS) == pytest.approx(together[1:], abs=1e-4)
    assert qa.score_answers("What colour?", [], REVIEWS) == []


def test_products_are_never_pooled(qa):
    reviews = [{"text": "It leaks.", "product_id": "A"}, {"text": "It never leaks.", "product_id": "B"}]
    with pytest.raises(InputError, match="several products"):
        qa.ask("Does it leak?", reviews)
    assert [piece.text for piece in qa.ask("Does it leak?", reviews, "B").evidence] == ["It never leaks."]


def test_threads_get_their_own_answers(qa):
    work = [(f"Does it hold {n} cups?", [f"It holds {n} cups."]) for n in range(2, 14)]
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(lambda job: qa.ask(*job), work)) == [qa.ask(*job) for job in work]


@pytest.mark.parametrize(
    ("arguments", "error", "cause"),
    [
        ({"question": " ?"}, InputError, "empty"),
        ({"question": None}, InputError, "string"),
        ({"question": "x" * 6000}, LimitError, "5,000"),
        ({"reviews": "one string"}, InputError, "a list"),
        ({"reviews": [3]}, InputError, "review 0"),
        ({"reviews": ["x" * 200_000]}, LimitError, "100,000"),
        ({"reviews": None}, InputError, "give reviews"),
        ({"top_k": 0}, InputError, "top_k"),
        ({"min_relevance": float("nan")}, InputError, "min_relevance"),
    ],
)
def test_bad_arguments_are_named(qa, arguments, error, cause):
    with pytest.raises(error, match=cause):
        qa.ask(**{"question": "Is it red?", "reviews": REVIEWS} | arguments)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [("reader.onnx", "junk", "damaged"), ("model.json", "{", "damaged"), ("model.json", '{"format": 9}', "upgrade")],
)
def test_a_broken_model_is_named(tmp_path, name, content, cause):
    folder = shutil.copytree(model_path(None), tmp_path / "model")
    (folder / name).write_text(content)
    with pytest.raises(MoEQAError, match=cause):
        MoEQA.load(folder)


def test_answering_imports_no_training_library():
    script = "import sys, moeqa; moeqa.MoEQA.load().ask('Is it red?', ['Red.']); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "onnxruntime" in modules
    assert not {"torch", "pytorch_lightning", "transformers", "sklearn"} & set(modules)
