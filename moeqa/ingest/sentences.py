"""Sentence splitting, the same for training and for answering."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

import sentencex

MAX_SENTENCE_CHARS = 320

_INCH_MARK = re.compile(r'["”](?<=\d.)')
_MISSED_BOUNDARY = re.compile(
    r"\n|(?<=[.!?])(?:"  # tested first, which spares every other character the alternatives
    r"(?<=[a-z0-9)%][.!?])(?=[A-Z][a-z' ])|(?<=[!?])(?=[A-Za-z]{2})|(?<=[!?]) (?=[a-z])|(?<=\.\.\.) ?(?=[A-Z])"
    r"|(?<=[a-z]{3}\.)(?!(?:com?|net|org|edu|gov|ca|de|io|exe|jpe?g|png|pdf|html?|txt|zip)\b)(?=[a-z']{1,20} ))"
)
_TITLE = re.compile(r"\b(?:Dr|Mrs?|Ms|St|Mt|Prof|[Vv]s)\.$")
_ABBREVIATION = re.compile(
    r"(?:\b(?:app?rox|appx|incl|esp|avg|max|min|ca|vol|ver|fl|sq|cu)"
    r"|\d ?(?:oz|lbs?|ft|in|qt|pt|gal|tb?sp|hrs?|mins?|secs?|mos?|yrs?|pcs?|ct))\.$",
    re.I,
)
_LIST_NUMBER = re.compile(r"(?:^|[,:;]|\band) ?\d{1,2}\.$")
_REPLY = re.compile(r"\W*(?:yes|yep|yeah|no|nope|nah|not|never|hardly|absolutely|definitely|sort of|kind of)\b", re.I)
_RETORT = re.compile(
    r"(?:(?:but|well|sadly|unfortunately|trust me)\W+)?"
    r"(?:(?:it|this|that|they|these|mine|there)\W?\w{0,4} ?(?:(?:really|simply|just) )?(?:not|n['’]?t)"
    r"|(?:(?:this|that|it|what)\W?\w{0,3} )?(?:(?:simply|just|totally) )?"
    r"(?:an? (?:\w+ )?(?:lie|joke)|lies?|false(?: advertising)?|untrue|not (?:true|so|the case|at all|even close))"
    r"|nope|wrong|no way|yeah,? right|no,? (?:it|they)\W?\w{0,4} ?(?:not|n['’]?t))\W*",
    re.I,
)
_LONGEST_QUESTION_OR_REPLY = 80
_WORD = re.compile(r"\w")


def split_sentences(text: str) -> list[str]:
    """Verbatim pieces of a cleaned text, in order. A sentence keeps the reply or the denial that follows it."""
    if not text:
        return []
    spans: list[tuple[int, int]] = []
    for start, end in _candidate_spans(text):
        fits = spans and end - spans[-1][0] <= MAX_SENTENCE_CHARS
        if fits and _belong_together(text[spans[-1][0] : start], text[start:end].strip()):
            start = spans.pop()[0]
        spans.append((start, end))
    return [piece for start, end in spans for piece in _cut_to_length(text[start:end].strip()) if _WORD.search(piece)]


def sentence_spans(text: str, sentences: Iterable[str]) -> list[tuple[int, int]]:
    spans, end = [], 0
    for sentence in sentences:
        start = text.index(sentence, end)
        end = start + len(sentence)
        spans.append((start, end))
    return spans


def _candidate_spans(text: str) -> Iterator[tuple[int, int]]:
    # sentencex never splits between two quotation marks, which inch marks look like.
    masked = _INCH_MARK.sub("x", text)
    stretches = (stretch for stretch in _MISSED_BOUNDARY.split(masked) if stretch)
    pieces = (piece for stretch in stretches for part in sentencex.segment("en", stretch) if (piece := part.strip()))
    return pairwise([*(start for start, _ in sentence_spans(masked, pieces)), len(text)])


def _belong_together(before_with_gap: str, after: str) -> bool:
    before = before_with_gap.strip()
    is_short_exchange = before.endswith("?") and max(len(before), len(after)) <= _LONGEST_QUESTION_OR_REPLY
    if _RETORT.fullmatch(after) or (is_short_exchange and _REPLY.match(after)):
        return True
    if before_with_gap.endswith("\n") or not before.endswith("."):
        return False
    ending = before if len(before) < 16 else f"_{before[-15:]}"
    return bool(
        _TITLE.search(ending)
        or _LIST_NUMBER.search(ending)
        or (_ABBREVIATION.search(ending) and not after[0].isupper())
    )


def _cut_to_length(sentence: str) -> Iterator[str]:
    """Unpunctuated reviews would otherwise be read only as far as the networks' token limit."""
    start = 0
    while len(sentence) - start > MAX_SENTENCE_CHARS:
        earliest, latest = start + MAX_SENTENCE_CHARS // 3, start + MAX_SENTENCE_CHARS
        cuts = (sentence.rfind(mark, earliest, latest) + 1 for mark in (". ", "; ", ", ", " "))
        end = next((cut for cut in cuts if cut), latest)
        yield sentence[start:end].strip()
        start = end
    yield sentence[start:].strip()
