import pytest
from hypothesis import given
from hypothesis import strategies as st

from moeqa.analyse.asked_value import AskedValue
from moeqa.analyse.measures import measures
from moeqa.analyse.question import analyse


def quotes(text, found=None):
    return [text[value.start : value.end] for value in (measures(text) if found is None else found)]


@pytest.mark.parametrize(
    "value",
    ["about six feet", "4-5 hrs", "between 4 and 5 hours", "30 minutes to 1 hour", "an hour and a half", "9x11 inches",
     "12 in. x 14 in. x 4in", '3-5/8"', "2½ cups", "5'4\"", "2 lbs 4 oz", "just under $1,200", "less than two weeks",
     "a couple of days", "forty-five", "up to 10 inches", "3.7 frames per second"],
)  # fmt: skip
def test_a_value_is_found_whole(value):
    assert quotes(f"Mine was {value}, I think.") == [value]


@pytest.mark.parametrize("text", ["Fits my D3300.", "Films in 4k or 1080p.", "I got a second unit.", "On 12/25/2019."])
def test_names_and_dates_are_no_values(text):
    assert measures(text) == []


@pytest.mark.parametrize(
    ("first", "second", "agree"),
    [("6 ft", "72 inches", True), ("six feet", "1.8 meters", True), ("6 ft", "5 ft", False), ("6 ft", "6 lbs", False),
     ("an hour and a half", "90 minutes", True), ("half an hour", "30 min", True), ("4-6 hours", "5 hours", True),
     ("2 hours", "4 hours", False), ("two dozen", "24", True), ("24", "25", False), ("$20", "twenty bucks", True),
     ('11 x 9"', "9 by 11 inches", True), ('9 x 11"', '9 x 14"', False), ("1 1/2 lbs", "1 lb 8 oz", True)],
)  # fmt: skip
def test_agreement_goes_by_the_amount(first, second, agree):
    (one,), (other,) = measures(first), measures(second)
    assert one.agrees_with(other) == other.agrees_with(one) == agree


@given(st.integers(1, 999))
def test_feet_agree_with_their_inches_and_not_with_twice_as_many(feet):
    in_feet, same, double = measures(f"{feet} ft; {12 * feet:,} inches; {24 * feet:,} inches")
    assert (in_feet.agrees_with(same), in_feet.agrees_with(double)) == (True, False)


PIECES = ["1", "0", "2.5", "1/2", "½", ",", ".", " ", " ", "-", "x", "$", '"', "'", "in", "ft", "hour", "a", "half",
          " to ", " and ", "about ", "ten", "hundred", "İ", "ſix", "mın", "٣"]  # fmt: skip


@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_values_lie_in_order_within_any_text(text):
    ends = [end for value in measures(text) for end in (value.start, value.end)]
    assert [0, *ends, len(text)] == sorted([0, *ends, len(text)])


@pytest.mark.parametrize(
    ("question", "sentence", "found"),
    [
        ("How long is the cord?", "The hose is 6 feet and the cable is 20 feet.", ["20 feet"]),
        ("How long is the cord?", "The hose is 6 feet long.", []),
        ("How long is the cord?", "It has a 6 foot hose and a short cord.", []),
        ("How long is the cord?", "The cord is fine, the length is 6 feet.", ["6 feet"]),
        ("How long is the cord?", "I wish the cord was 6 feet.", []),
        ("How long is the cord?", "The cord is 4 ft, not 6 ft.", ["4 ft"]),
        ("How long is the cord?", "The cord is 2 feet shorter than before.", []),
        ("How wide is it?", "It is 30 inches tall and 12 inches wide.", ["12 inches wide"]),
        ("How wide is it?", "It is 30 inches tall.", []),
        ("How long does the battery last?", "It takes 2 hours to charge but lasts 9 hours.", ["9 hours"]),
        ("How long does it take to charge?", "It takes 2 hours to charge but lasts 9 hours.", ["2 hours"]),
        ("How long does it last?", "I bought it 2 years ago for my 3 year old.", []),
        ("How much does it weigh?", "It holds 200 lbs.", []),
        ("How much weight can it hold?", "It weighs 9 lbs and holds 200 lbs.", ["200 lbs"]),
        ("How long is it?", "I am 5'4\" and it reaches my knees.", []),
        ("How many pieces are there?", "My 2 boys love the 25 large pieces.", ["25 large pieces"]),
        ("How many people can play?", "It is for 2-5 players.", ["2-5 players"]),
        ("How many come in a box?", "They come in a box of 20.", ["20"]),
        ("How many USB ports are there?", "It has 2 HDMI ports.", []),
        ("How much does it cost?", "It is $9.99 a month for 3 phones.", ["$9.99 a month"]),
    ],
)
def test_only_the_value_asked_for_is_found(question, sentence, found):
    assert quotes(sentence, AskedValue.of(analyse(question)).found_in(sentence)) == found


@pytest.mark.parametrize(
    "question", ["Is it 6 feet long?", "What colour is it?", "What size should I get?", "Why is the weight so high?"]
)
def test_some_questions_ask_for_no_value(question):
    assert AskedValue.of(analyse(question)) is None
