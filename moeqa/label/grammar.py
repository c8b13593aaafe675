"""Grammar rules, made for how shoppers write: where a question ends, and whether it looks like a yes/no one."""

import re

_AUXILIARY = (
    r"(?:is|are|am|was|were|do|does|dose|doe|did|can|could|will|would|should|shall|may|might|must|has|have|had"
    r"|(?:is|are|was|were|do|does|did|ca|could|wo|would|should|has|have)n'?t|cannot)"
)
_WH = r"(?:what|what'?s|wat|how|how'?s|why|where|where'?s|when|which|who|who'?s|whose)"
_SOMEONE = r"(?:you|u|any ?one|any ?body|some ?one|some ?body|you guys|the seller)"
_CLAUSE_BREAK = re.compile(r"[.!;:]+\s|\.{2,}|,|\s-+\s|--|[()]|(?<=[a-z]{2})\.(?=[a-z])")
_FILLER = re.compile(
    r"^(?:\W+|(?:hi|hello|hey|hola|ok|okay|so|and|but|also|or|then|please|just|sorry|now|well|question|if so|if not"
    r"|exactly|approximately|roughly|about)\b)+"
)
_ASKS_INDIRECTLY = re.compile(
    rf"\b(?:know|knows|tell me|tell us|tell|wonder|wondering|wondered|confirm|verify|ask|asking|curious|advise|idea"
    rf"|explain|find out|clarify)\b(?: \w+){{0,2}}? (?:(if|whether|weather)|{_WH})\b"
)
_REQUEST = re.compile(
    rf"{_AUXILIARY} {_SOMEONE} (?:please |pls |kindly )?(?:(?:tell|give|show|let) (?:me|us)|know (?:the|of|a|about)"
    r"|recommend (?:a|an|some|any|another|me)|suggest|explain|describe|provide|list|post|help|advise|share"
    r"|have (?:any |an? )?(?:idea|suggestion|recommendation|advice|tip)s?)\b"
)
_OPENS_WH = re.compile(rf"(?:(?:in|on|at|for|from|to|with|of|up to) )?{_WH}\b")
_SUBORDINATE = re.compile(r"(?:when|which|where) (?:i|you|it|the|this|we|they|my|\w+ing)\b|which is ")
_OPENS_AUXILIARY = re.compile(rf"{_AUXILIARY}\b")
_NOT_INVERTED = re.compile(
    rf"(?:have|had|has|am) (?:a|an|to|had|been|just|\w+ed|\w+ing|bought)\b|{_AUXILIARY} (?:not|be|like|love)\b"
    r"|(?:do|ca|did|wo|does)n'?t (?:want|know|see|find|seem|get|have|need|work)\b"
)
_INVERSION = re.compile(r"\b(?:is|are|does|do|will|would|can|could) (?:it|this|these|they|there|i|you)\b")
_OR_INCLUSIVE = re.compile(
    r"\bor (?:not|no|so|more|less|something|anything|any|other|similar|what)\b|\b(?:and/or|and or)\b"
    r"|\b(?:any|either|contains?)\b.*\bor\b"
)
_OR_SECOND_QUESTION = re.compile(rf"\bor,? (?:{_AUXILIARY} (?:it|this|i|you|they|there|these|the|that)|just|only)\b")
_COPULA = re.compile(r"(?:is|are|was|were|should)\b")
_ELLIPTIC = re.compile(
    r"\b(?:compatible|works?|fits?|free|safe|included?|includes|comes? with|waterproof|unlocked|ok|okay|right|correct"
    r"|available|organic|vegan|kosher|any|good for|suitable|\w+able|\w+proof|resistant|required|needed)\b"
)
_SECOND_QUESTION = re.compile(
    rf",? (?:and|also|and also),? (?={_AUXILIARY} (?:it|this|these|they|there|i|you)\b"
    rf"|(?:how|what|where)(?:'s| (?:\w+ )?{_AUXILIARY})\b)",
    re.I,
)


def split_questions(text: str) -> tuple[str, list[tuple[str, bool]]]:
    """The first question with what leads up to it, and each later sentence with whether it is another question."""
    head, mark, tail = text.partition("?")
    first, *joined = _SECOND_QUESTION.split(head + mark)
    if not _asks(first):
        return text, []
    later = [*joined, *(part.strip() for part in re.split(r"(?<=\?)|(?<=[.!]) ", tail) if re.search(r"\w", part))]
    return first + mark * bool(joined), [(part, _asks(part) and not re.match(r"or\b", part, re.I)) for part in later]


def _asks(text: str) -> bool:
    return _judge_sentences(text.lower().replace("’", "'")) is not None


def looks_yes_no(question: str) -> bool:
    """Where there are several questions, the first decides."""
    text = question.lower().replace("’", "'")
    if (verdict := _judge_sentences(text)) is not None:
        return verdict
    if re.search(rf"\b{_WH}\b", text) and not _INVERSION.search(text):
        return False
    if inversion := _INVERSION.search(text):
        asks_wh = re.search(rf"\b{_WH}(?: \w+){{0,3}} $", text[: inversion.start()])
        return not asks_wh and not _offers_alternatives(text[inversion.start() :].split("?")[0])
    return bool(_ELLIPTIC.search(text)) and " or " not in text and ("?" in text or len(text.split()) <= 8)


def _judge_sentences(text: str) -> bool | None:
    for stretch in re.findall(r"[^?]+\??", text):
        # What stands just before the question mark is the question; what precedes it is background.
        for sentence in reversed(re.split(r"(?<=[.!])\s+", stretch)):
            for start in [0, *(mark.end() for mark in _CLAUSE_BREAK.finditer(sentence))]:
                if (verdict := _judge_clause(_FILLER.sub("", sentence[start:]))) is not None:
                    return verdict
    return None


def _judge_clause(rest: str) -> bool | None:
    """`rest` runs from a clause's start to its sentence's end. None if the clause asks nothing."""
    clause = _CLAUSE_BREAK.split(rest, 1)[0]
    if _OPENS_WH.match(clause) and not _SUBORDINATE.match(clause):
        return False
    if indirect := _ASKS_INDIRECTLY.search(clause):
        return bool(indirect[1]) and not _offers_alternatives(rest[indirect.end() :])
    if _REQUEST.match(clause):
        return False
    if _OPENS_AUXILIARY.match(clause) and not _NOT_INVERTED.match(clause):
        return not _offers_alternatives(rest)
    return None


def _offers_alternatives(clause: str) -> bool:
    """ "Is it black or blue?" wants a choice; "Does it work on a Mac or PC?" takes a yes."""
    if not re.search(r"\bor\b", clause):
        return False
    if _OR_SECOND_QUESTION.search(clause):
        return True
    if _OR_INCLUSIVE.search(clause):
        return False
    return bool(_COPULA.match(clause) or re.search(r"\b(?:is|are)\b|\d\w* or (?:a |the )?\d|\bone or\b", clause))
