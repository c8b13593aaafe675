"""A second look at an answer. Nobody asked for a highlight, so it has to pass a higher bar than an answer does."""

import math
from bisect import bisect

from moeqa.answer.highlights.leads import Lead, evenly, read
from moeqa.answer.results import Answer
from moeqa.ingest.reviews import ANSWER, kind_of
from moeqa.networks.runtime import Network
from moeqa.retrieve.experts import Expert

_MENTIONS_CHECKED = 12
_CLEAR_FROM, _CLEAR_WITHOUT_CUE_FROM = 0.7, 0.9  # leanings
_SPLIT_ABOVE = 0.25  # share of the voices that dissent; about where the readings turn to mixed
_COUNTS_OFF_BY = 0.06  # how far the tally's share may lie on the wrong side of that
_COUNTED_A_CLEAR_VOICE = 3  # at most; past that, the tally is mostly of general praise
_ONE_MORE_VOICE_FROM = (15, 50)  # reviews. The more there are, the more get misread.


def spare_voices(reader: Network | None, lead: Lead, answer: Answer) -> int | None:
    """How many more clear voices back the verdict than it needs to be firm. None if it is not to be shown at all."""
    if (tally := answer.tally) is None or answer.verdict == "unknown":
        return None
    if lead.entry is None and answer.evidence[0].side and kind_of(answer.evidence[0].source) == ANSWER:
        return 0
    if (counted := tally["yes"] + tally["no"]) < 2:
        return None
    counted_dissent = min(tally["yes"], tally["no"]) / counted
    yes, no = _clear_voices(reader, lead, answer)
    needed = 1 + bisect(_ONE_MORE_VOICE_FROM, tally["reviews"])
    if answer.verdict == "mixed":
        backing = min(yes, no)
        holds = backing > _SPLIT_ABOVE * (yes + no) and counted_dissent > _SPLIT_ABOVE - _COUNTS_OFF_BY
        holds &= backing >= min(needed, 2)
    else:
        backing, dissent = (yes, no) if answer.verdict == "yes" else (no, yes)
        holds = dissent <= _SPLIT_ABOVE * (yes + no) and counted_dissent < _SPLIT_ABOVE + _COUNTS_OFF_BY
        holds &= backing >= 2
        needed = max(needed, math.ceil(counted / _COUNTED_A_CLEAR_VOICE))
    return backing - needed if holds else None


def _clear_voices(reader: Network | None, lead: Lead, answer: Answer) -> tuple[int, int]:
    """For yes and for no. A search favours the side that is worded like the question, so other mentions are read."""
    said = [
        ((piece.source, piece.review_id), piece.relevance * (2 * piece.p_yes - 1))
        for piece in answer.evidence
        if piece.side and piece.p_yes is not None
    ]
    if reader:
        heard = {piece.text for piece in answer.evidence}
        others = evenly([expert for expert in lead.of_topic if expert.text not in heard], _MENTIONS_CHECKED)
        said += zip(map(_writer, others), read(reader, lead.question, others).tolist(), strict=True)
    strongest, cued = dict(sorted(said, key=lambda own: abs(own[1]))), set(map(_writer, lead.of_topic))
    clear = [
        leaning > 0
        for writer, leaning in strongest.items()
        if abs(leaning) >= (_CLEAR_FROM if writer in cued else _CLEAR_WITHOUT_CUE_FROM)
    ]
    return clear.count(True), clear.count(False)


def _writer(expert: Expert) -> tuple[str, str]:
    return expert.review.source, str(expert.review.id)
