"""The expected answer type, in Li & Roth's classes, and how a sentence shows that it holds one."""

import re

from moeqa.analyse.mentions import mentions

_RULES = [
    (re.compile(pattern), answer_type)
    for pattern, answer_type in [
        (r"\bstands? for\b|\bfull form\b", "ABBR:exp"),
        (r"\babbreviation\b|\bacronym\b", "ABBR:abb"),
        (r"\bhow heavy\b|\bweighs?\b|\bweight\b|\bhow many (?:pounds|lbs|ounces|oz|grams)\b", "NUM:weight"),
        (r"\bhow (?:tall|wide|deep|high|far|thick)\b|\b(?:length|width|height|depth|diameter|distance)\b", "NUM:dist"),
        (r"\bhow long (?:is|are) (?:the |this |these )?(?:\w+ )?(?:cord|cable|hose|strap|wire|it)\b", "NUM:dist"),
        (r"\bhow (?:long|old)\b|\blife ?(?:span|expectancy)\b|\bshelf life\b", "NUM:period"),
        (r"\bhow (?:big|large|small)\b|\b(?:dimensions?|measurements?|capacity|size)\b", "NUM:volsize"),
        (r"\bhow (?:hot|cold)\b|\btemperature\b", "NUM:temp"),
        (r"\bhow fast\b|\bspeed\b", "NUM:speed"),
        (
            r"\bhow much\b.*\b(?:cost|pay|money)\b|^how much (?:is|was|are) |\b(?:the|what) (?:price|cost)\b",
            "NUM:money",
        ),
        (r"\bpercent(?:age)?\b", "NUM:perc"),
        (r"\bhow (?:many|much)\b", "NUM:count"),
        (r"^when\b|\bwhat (?:year|date|day|month)\b|\bexpiration date\b", "NUM:date"),
        (r"\b(?:what|which) colou?rs?\b|\bthe colou?r of\b", "ENTY:color"),
        (r"\bmade (?:out )?(?:of|from)\b|\bmaterials?\b", "ENTY:substance"),
        (r"\b(?:what|which) country\b", "LOC:country"),
        (r"\b(?:what|which) city\b", "LOC:city"),
        (r"\bwhere\b", "LOC:other"),
        (r"\bwho (?:makes|manufactures)\b|\b(?:what|which) (?:brand|company)\b", "HUM:gr"),
        (r"\bwho\b", "HUM:ind"),
        (r"\bwhy\b|\bwhat causes\b|\bhow come\b", "DESC:reason"),
        (r"\bhow (?:do|does|did|can|to|should|would)\b", "DESC:manner"),
        (r"^what(?: is|'s| are) (?:an? )?(?!the )[\w-]+(?: [\w-]+)?\W*$|\bmeans?\b|\bdefinition\b", "DESC:def"),
        (r"\bhow (?:is|are|was|were)\b|\bdifference\b", "DESC:desc"),
    ]
]
DIMENSIONS = {
    "NUM:weight": {"weight"},
    "NUM:dist": {"length"},
    "NUM:period": {"time"},
    "NUM:volsize": {"length", "volume", "storage", "weight"},
    "NUM:temp": {"temperature"},
    "NUM:money": {"money"},
    "NUM:perc": {"share"},
}
_NUMBER = r"\d|\b(?:two|three|four|five|six|seven|eight|nine|ten|twelve|dozen|hundred|couple|single|half)\b"
_PLACE = r"\b(?:in|from|at|on|under|behind|inside) (?:the )?(?:[A-Z]|back|side|bottom|top|front|left|right)"
_SIGNS = {
    "NUM:date": r"\b20\d\d\b|\d/\d|\b(?:january|february|march|april|june|july|august|\w+ember|october)\b",
    "NUM:period": r"\b(?:minutes?|hours?|days?|weeks?|months?|years?)\b",
    "NUM:volsize": r"\d ?x ?\d|dimensions?",
    "NUM:count": _NUMBER,
    "NUM:speed": _NUMBER,
    "NUM:other": _NUMBER,
    "ENTY:color": r"\b(?:black|white|red|blue|green|yellow|pink|purple|orange|brown|gr[ae]y|silver|gold|beige|clear)\b",
    "ENTY:substance": r"\b(?:plastic|metal|steel|alumin\w+|wood\w*|rubber|silicone|leather|cotton|glass|nylon"
    r"|polyester|ceramic|foam|vinyl|brass|made (?:of|from))\b",
}


def answer_type_by_rule(question: str) -> str | None:
    text = question.lower().replace("’", "'")
    return next((answer_type for pattern, answer_type in _RULES if pattern.search(text)), None)


def holds_answer_type(sentence: str, answer_type: str | None) -> bool | None:
    """None for a type that leaves no mark in a sentence."""
    if answer_type is not None and answer_type.startswith("LOC"):
        return bool(re.search(_PLACE, sentence) or re.search(r"\bmade in\b", sentence, re.I))
    if answer_type is None or (answer_type not in DIMENSIONS and answer_type not in _SIGNS):
        return None
    if any(quantity.dimension in DIMENSIONS.get(answer_type, ()) for quantity in mentions(sentence).quantities):
        return True
    return answer_type in _SIGNS and bool(re.search(_SIGNS[answer_type], sentence, re.I))
