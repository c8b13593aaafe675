"""What the shipped weights must get right. These made-up sentences are in no training set."""

import random

import pytest

OPPOSITES = [
    ("Is it waterproof?", "it is waterproof", "it is not waterproof"),
    ("Is it waterproof?", "no issues with water", "stopped being waterproof"),
    ("Is it loud?", "the noise is unbearable", "it runs almost silently"),
    ("Is the handle ergonomic?", "The handle is really ergonomic.", "The handle isn't ergonomic in the least."),
    ("Does it come with a tripod?", "A tripod was in the package.", "No tripod comes with it."),
    ("Can it be wall mounted?", "I mounted mine on the kitchen wall.", "There is no way to mount it on a wall."),
]
PRAISE = ["Absolutely wonderful, my favourite buy this year!", "Top marks. The parcel came a day early."]
SPLIT = {
    "yes": [
        "The zipper is very durable.",
        "After two years the zipper still works like new.",
        "Tough, durable zipper.",
    ],
    "no": ["The zipper broke within a week.", "The zipper is not durable.", "My zipper fell apart on day three."],
}
LENS = ["Works perfectly on my D80.", "Autofocus is quick with my D70 body.", "It works great with the D7000."]


@pytest.mark.parametrize(("question", "says_yes", "says_no"), OPPOSITES)
def test_the_vote_follows_the_meaning(qa, question, says_yes, says_no):
    yes, no = (qa.ask(question, reviews=[text], min_relevance=0).evidence[0] for text in (says_yes, says_no))
    assert yes.p_yes > 0.5 > no.p_yes


@pytest.mark.parametrize("side", SPLIT)
def test_agreeing_reviews_give_their_verdict(qa, side):
    answer = qa.ask("Is the zipper durable?", reviews=SPLIT[side] + PRAISE)
    assert answer.verdict == side
    assert {piece.text for piece in answer.evidence} == set(SPLIT[side])


@pytest.mark.parametrize("question", ["Is it waterproof?", "Does it work with a Mac?", "How much does it weigh?"])
def test_unrelated_praise_is_no_answer(qa, question):
    answer = qa.ask(question, reviews=PRAISE)
    assert (answer.verdict, answer.evidence) == ("unknown", [])


def test_split_reviews_are_mixed_and_show_both_sides(qa):
    answer = qa.ask("Is the zipper durable?", reviews=SPLIT["yes"] + SPLIT["no"], top_k=2)
    assert answer.verdict == "mixed"
    assert {piece.side for piece in answer.evidence} == {"yes", "no"}


def test_the_order_of_reviews_changes_nothing(qa):
    reviews = [{"id": text[:20], "text": text} for text in SPLIT["yes"] + SPLIT["no"] + PRAISE + LENS]
    shuffled = random.Random(0).sample(reviews, len(reviews))
    assert qa.ask("Is the zipper durable?", reviews=reviews) == qa.ask("Is the zipper durable?", reviews=shuffled)


def test_one_long_review_does_not_outvote_three(qa):
    long = " ".join(f"The zipper is durable, as trip {number} showed." for number in range(30))
    answer = qa.ask("Is the zipper durable?", reviews=[long, *SPLIT["no"]])
    assert answer.verdict in ("no", "mixed")
    assert answer.p_yes < 0.5


def test_a_reviews_asides_are_not_evidence(qa):
    review = {"title": "Drippy", "text": "The lid leaks when it is full. Support sent me a new seal."}
    answer = qa.ask("Does the lid leak?", reviews=[review])
    assert (answer.verdict, [piece.text for piece in answer.evidence]) == ("yes", ["The lid leaks when it is full."])


def test_a_question_about_dislikes_finds_the_complaint(qa):
    reviews = ["The battery is excellent.", "The battery is a disappointment.", "The screen is terrible."]
    assert qa.ask("What do people dislike about the battery?", reviews=reviews).evidence[0].text == reviews[1]


def test_other_models_do_not_decide(qa):
    question = "Will this work with the D3300?"
    assert qa.ask(question, reviews=[*LENS, "It works with my camera."]).verdict == "unknown"
    assert qa.ask(question, reviews=LENS, min_relevance=0).verdict == "unknown"
    answer = qa.ask(question, reviews=[*LENS, "It will not work on a D 3300, so I returned it."])
    assert (answer.verdict, [piece.review_id for piece in answer.evidence]) == ("no", ["3"])


def test_another_model_does_not_answer_an_open_question(qa):
    question, review = "How do I pair it with an iPhone 6?", "To pair it with an iPhone {}, hold the button."
    assert [qa.ask(question, [review.format(n)]).verdict for n in (5, 6)] == ["unknown", "answered"]


def test_another_size_does_not_decide(qa):
    assert qa.ask("Will it fit a 17 inch laptop?", reviews=["It fits my 13 inch laptop well."]).verdict == "unknown"


def test_a_reviewers_own_question_does_not_decide(qa):
    assert (
        qa.ask("Is it waterproof?", reviews=["Is it waterproof?", "Not sure if it's waterproof."]).verdict == "unknown"
    )


@pytest.mark.parametrize(
    ("question", "review"),
    [
        ("¿Es resistente al agua?", "No es resistente al agua."),
        ("Is it waterproof?", "Das ist nicht waterproof."),
        ("Is het waterdicht?", "Het is waterdicht."),
        ("Est-ce étanche ?", "Étanche."),
        ("Czy jest wodoodporny?", "Wodoodporny."),
        ("防水ですか?", "防水です。"),
    ],
)
def test_other_languages_get_unknown(qa, question, review):
    assert qa.ask(question, reviews=[review], min_relevance=0).verdict == "unknown"


def test_descriptions_and_earlier_answers_testify(qa):
    sources = {"description": "The bowl is dishwasher safe.", "answer": "Q: Is the bowl dishwasher safe? A: Yes it is."}
    answer = qa.ask("Can the bowl go in the dishwasher?", [{"text": t, "source": s} for s, t in sources.items()])
    assert answer.verdict == "yes"
    assert {piece.source: piece.text for piece in answer.evidence} == sources


def test_the_true_answer_scores_highest(qa):
    candidates = ["Mine came in green.", "About nine inches tall and four wide.", "Hold the button to reset it."]
    scores = qa.score_answers("How big is it?", candidates, reviews=["It stands nine inches tall.", *PRAISE])
    assert max(scores) == scores[1]


@pytest.mark.parametrize(
    "both", ["Is it waterproof? Does it come with a strap?", "is it waterproof and does it come with a strap"]
)
def test_a_second_question_does_not_answer_the_first(qa, both):
    answer = qa.ask(both, reviews=["It does not come with a strap.", "No strap in the box."])
    assert (answer.verdict, len(answer.analysis["other_questions"])) == ("unknown", 1)


@pytest.mark.parametrize(
    "question", ["Will it work with my camera? I have a D3300.", "Will it work with my camera? Is a D3300 ok?"]
)
def test_a_model_named_after_the_question_still_counts(qa, question):
    answer = qa.ask(question, reviews=LENS)
    assert (answer.verdict, answer.analysis["constraints"], answer.analysis["other_questions"]) == (
        "unknown",
        ["d3300"],
        [],
    )


@pytest.mark.parametrize(
    "review", ["it leaks all over the place would not buy again", "It leaks 😡💦", "Nice.<br>It leaks."]
)
def test_reviews_as_people_type_them(qa, review):
    assert qa.ask("does it leak", reviews=[review]).verdict == "yes"


@pytest.mark.parametrize(
    "question",
    ["non GMO?", "Is jalapeño in it?", "LA pro and con list?", "Does it fit a Citroën C4?", "Fits Les Paul?"],
)
def test_english_with_a_foreign_looking_word_is_english(qa, question):
    assert qa.ask(question, reviews=[]).analysis["english"]
