"""Questions of safety, and the sentences that might report harm. The reader decides which of them do."""

import re

HARM_QUESTION = "Did it harm or endanger anyone?"

# "Dishwasher safe" is about the product's own survival.
_SAFE_FOR_THE_PRODUCT = re.compile(
    r"\b(?:dish ?washer|microwave|oven|freezer|dryer|washer|machine|stove(?:top)?|induction|septic|colou?r)[ -]safe\b"
    r"|\bsafe (?:in|for|to (?:put|use|wash|go) in) (?:the |a |my )?(?:dish ?washer|freezer|dryer|washing machine)\b"
    r"|\b(?:the|a|this|my|gun) safe\b(?= (?:have|has|come|fit|hold|open|lock|is|be)\b|\W*$)(?<!is this safe)"
)
_ASKS_IF_SAFE = re.compile(
    r"\b(?:safe|safely|safer|harmless|non[ -]?toxic|hypo-?allergenic)\b"
    r"|\b(?:ok|okay|fine|alright|suitable|good|gentle|appropriate)\b.* (?:for|with|on|during|while|if)\b"
    r".*\b(?:allerg\w+|pregnan\w+|c[oe]+liac|asthma\w*|eczema|sensitive (?:skin|stomach)|newborns?|infants?)\b"
    r"|^can\b.*\b(?:allerg\w+|pregnant|c[oe]+liac)\b.*\b(?:eat|use|have|take|wear|drink)\b"
)
_ASKS_IF_HARMFUL = re.compile(r"\b(?:unsafe|dangerous|harmful|hazard(?:ous)?|toxic|poisonous)\b")
_HARM_WORDS = re.compile(
    r"\b(?:hospital\w*|emergency|er|urgent care|ambulance|doctor|dermatologist|vets?|veterinar\w+|surgery|stitches"
    r"|injur\w+|hurts?|wounds?|bleed\w*|bled|blood\w*|bruis\w+|blisters?|scars?|cuts? (?:my|his|her|me|him|their|into)"
    r"|sliced|pinch\w*|stab\w*|burn\w*|scald\w*|fires?|flames?|smok(?:e|ed|ing)|spark\w*|explo[ds]\w+|blew up|melt\w*"
    r"|overheat\w*|shock(?:s|ed)?|electrocut\w+|fumes|chok\w+|swallow\w*|gag\w*|suffocat\w+|strangl\w+|breath\w*"
    r"|wheez\w+|react\w+|allerg\w+|anaphyl\w+|epi-?pen|rash\w*|hives|welts|swell\w*|swollen|itch\w*|irritat\w+|sting\w*"
    r"|broke (?:\w+ )?out|breakouts?|sick|ill|vomit\w*|threw up|throw\w* up|diarr?h\w+|nause\w+|cramps?|dizz\w+"
    r"|headaches?|migraines?|seizures?|poison\w*|toxic|died|dead|death|kill\w*|danger\w*|unsafe|not safe|hazard\w*"
    r"|recall\w*|shards?|shatter\w*|collaps\w+|tipped over|trapped|infect\w+|pain\w*"
    r"|throat|stomach|lips|tongue|numb|faint\w*|passed out|unconscious|fever|concuss\w+|fractur\w+|sprain\w*|drown\w*"
    r"|(?:head|neck|fingers?|hands?|arms?|legs?|foot|paws?|hair) (?:\w+ )?(?:stuck|caught)|fell (?:off|out of|through)"
    r"|broke (?:my|his|her)|hair (?:loss|fell)|paramedics?|icu|911|scorch\w*|ignit\w+|zap\w*)\b"
)


def side_of_harm(question: str) -> str | None:
    """The answer that a report of harm gives: no to "Is it safe?", yes to "Is it toxic?", else None."""
    text = _SAFE_FOR_THE_PRODUCT.sub("", question.lower())
    return "no" if _ASKS_IF_SAFE.search(text) else "yes" if _ASKS_IF_HARMFUL.search(text) else None


def may_report_harm(sentence: str) -> bool:
    return bool(_HARM_WORDS.search(sentence.lower()))
