import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from moeqa.ingest.sentences import MAX_SENTENCE_CHARS, split_sentences
from moeqa.ingest.text import clean


@pytest.mark.parametrize(
    ("raw", "cleaned"),
    [
        ("Fits &amp; works&#33;<br />Really", "Fits & works!\nReally"),
        ("the 5&amp;quot; one", 'the 5" one'),
        ('<p><a href="x">Good</a> <b>buy</b></p>', "Good buy"),
        ("R&D cut&copy, I <3 it, 2<a few>1", "R&D cut&copy, I <3 it, 2<a few>1"),
        ("a\x00\x1b b\u202e \t c\r\n\r\nd", "a b c\nd"),
    ],
)
def test_clean(raw, cleaned):
    assert clean(raw) == cleaned


def test_run_together_sentences_are_split_and_decimals_are_not():
    assert split_sentences("I rate it 4.Battery is 3.5 volts!works well") == [
        "I rate it 4.",
        "Battery is 3.5 volts!",
        "works well",
    ]


def test_an_unpunctuated_review_is_cut_between_words():
    sentences = split_sentences("word " * 400 + "waterproof")
    assert max(map(len, sentences)) <= MAX_SENTENCE_CHARS
    assert " ".join(sentences).split() == ["word"] * 400 + ["waterproof"]


@given(st.text() | st.text(alphabet='aB4 .!?\n"(é', max_size=900))
def test_sentences_are_verbatim_in_order_and_lose_no_word(raw):
    text, end = clean(raw), 0
    sentences = split_sentences(text)
    for sentence in sentences:
        end = text.index(sentence, end) + len(sentence)
    assert re.findall(r"\w", "".join(sentences)) == re.findall(r"\w", text)


@pytest.mark.parametrize(
    "sentences",
    [
        ["It is not compatible with Dr.Brown bottles.", "Pity."],
        ["It holds approx. 12 oz. of tea.", "It weighs 3 lbs.", "The lid leaks."],
        ["Three faults: 1. the lid leaks, 2. the base rocks and 3. the cord is short."],
        ["1. The lid leaks.", "2. The base rocks.", "I gave it a 1.", "Never again."],
        ['Fits my 13" laptop.', "The zip is great.", 'My 15" one does not fit.'],
        ["Waterproof? No.", "Is it light? Not at all, sadly.", "Why buy it?", "The colour."],
        ["The box says that it floats. That is a lie.", "It should fold. It doesn't.", "It is not red."],
        ["They promise a strap. Well, there isn't.", "See shop.example.com for more."],
    ],
)
def test_sentences_survive_abbreviations_lists_and_inch_marks_and_keep_their_retorts(sentences):
    assert split_sentences(" ".join(sentences)) == sentences


def test_lower_case_sentences_without_spaces_are_split():
    assert split_sentences("nice colour.the lid leaks.i sent it back.") == [
        "nice colour.",
        "the lid leaks.",
        "i sent it back.",
    ]
