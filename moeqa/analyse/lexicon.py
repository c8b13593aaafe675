"""Word lists for opinion and polarity."""

from collections.abc import Sequence

from moeqa.retrieve.terms import stem


def _stems(text: str) -> frozenset[str]:
    return frozenset(map(stem, text.split()))


POSITIVE = _stems(
    "good great excellent amazing awesome fantastic wonderful perfect perfectly love like nice best better superb "
    "outstanding impressive impressed happy pleased satisfied recommend easy comfortable solid sturdy reliable durable "
    "beautiful crisp clear smooth delicious tasty yummy fresh fast quick flawless enjoy favorite favourite fun decent "
    "fine handy convenient worth praise terrific incredible brilliant pros advantage strength benefit"
)
NEGATIVE = _stems(
    "bad poor terrible awful horrible worst worse hate dislike disappointing disappointed useless junk garbage waste "
    "broke broken fail failure defective flimsy cheaply annoying frustrating difficult uncomfortable slow weak noisy "
    "problem issue trouble complaint complain drawback downside cons flaw unfortunately sadly died dies dead drain "
    "leak crack stale bland gross disgusting mediocre unreliable overpriced wrong lousy unbearable pain sucks lack "
    "disadvantage weakness negative"
)
JUDGING = _stems("think feel opinion quality experience recommend worth taste flavor look sound comfort value")
FIRST_PERSON = frozenset("i me my we our us".split())
PRONOUNS = frozenset("it its they this these that".split())
_NEGATORS = frozenset("not no never without hardly zero nothing".split())

# A topic's category, and the words with which people judge things of that category.
CATEGORY_OPINIONS = {
    _stems(topics): _stems(opinions)
    for topics, opinions in {
        "sound audio bass speaker volume noise music mic": "loud quiet clear crisp tinny muffled rich deep distorted",
        "taste flavor coffee tea aroma smell": "sweet bitter salty bland rich strong mild smooth delicious sour",
        "picture image screen display photo video color": "sharp bright blurry grainy vivid clear dim crisp dark",
        "price cost value deal": "cheap expensive reasonable affordable worth bargain pricey high low",
        "size weight fit": "big small large tiny heavy light bulky compact tight loose snug",
        "battery power charge": "last long short drain hours days dead",
        "setup install instruction use interface": "easy simple hard difficult quick confusing intuitive",
        "quality build material texture case": "solid sturdy flimsy cheap durable soft crunchy chewy thick thin",
    }.items()
}


def polarity(words: Sequence[str]) -> int:
    """1, -1 or 0. A negator turns the opinion words just after it."""
    total = 0
    for position, word in enumerate(words):
        value = (stem(word) in POSITIVE) - (stem(word) in NEGATIVE)
        total += -value if _NEGATORS.intersection(words[max(position - 4, 0) : position]) else value
    return (total > 0) - (total < 0)
