"""When a row of a file is a stored review. docs/importing.md states the rule; in doubt, they are two."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from moeqa.ingest.reviews import ANSWER, SIDE_LABEL
from moeqa.ingest.text import clean

FORMAT_1_ORIGIN = 0  # of rows stored before origins were
# Two customers seldom write the same text of this length, and hardly ever under the same id.
_DISTINCTIVE_CHARS, _DISTINCTIVE_CHARS_UNDER_ONE_ID = 60, 20
_UNIQUE_ID_CHARS = 12
_FIRST_NUMBERS = ("0", "1")
_PERSON = {"reviewer", "email"}


class Identity(NamedTuple):
    number: int
    product_id: str | None
    kind: str
    id: str | None
    origin: int  # the app that numbered it
    words: str
    length: int
    # The marks, which agree, differ or are missing.
    reviewer: str | None
    email: str | None
    author: str | None
    written: str | None
    question: str | None


def key_of(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def words_of(text: str) -> str:
    """A key that survives other spacing, case and sentence boundaries."""
    return key_of("".join(SIDE_LABEL.sub("", text).casefold().split()))


class Pair:
    """A row of a file, and a stored row of the same kind that it might be."""

    def __init__(self, row: Identity, stored: Identity, withdraws: bool) -> None:
        self.row, self.stored, self.withdraws = row, stored, withdraws
        self.agree: set[str] = set()
        self.differ: set[str] = set()
        for mark in ("reviewer", "email", "author", "written", "question"):
            if (ours := getattr(row, mark)) and (theirs := getattr(stored, mark)):
                # A date agrees with any time on that day.
                (self.agree if ours.startswith(theirs) or theirs.startswith(ours) else self.differ).add(mark)
        self.same_words = row.words == stored.words
        enough = _DISTINCTIVE_CHARS_UNDER_ONE_ID if row.id and row.id == stored.id else _DISTINCTIVE_CHARS
        self.is_distinctive = self.same_words and row.length >= enough
        self.same_person = bool(self.agree & _PERSON) and self.differ <= {"written"}

    @property
    def is_copy(self) -> bool:
        """Whichever apps they come from. Many customers write "Great" on one day."""
        support = len(self.agree - {"written"}) + self.is_distinctive
        return self.same_words and support >= max(len(self.differ), 1) and "reviewer" not in self.differ


@dataclass(frozen=True)
class Numbering:
    """Whose ids a file uses."""

    own: int | None  # None for an app that the store has not met
    proven: frozenset[int]  # origins that the file shares reviews with
    presumed: frozenset[int]  # origins that nothing speaks against
    alike: frozenset[int]  # origins with the file's layout

    @classmethod
    def of(cls, same_ids: Iterable[Sequence[Pair]], alike: Sequence[int]) -> "Numbering":
        """`same_ids` has, for each row, the stored rows with its id. `alike` are the origins with the file's layout."""
        met: Counter[int] = Counter()
        support: Counter[int] = Counter()
        for pairs in same_ids:
            met.update({pair.stored.origin: _doubt(pair) for pair in sorted(pairs, key=_doubt)})
            for pair in pairs:
                support[pair.stored.origin] += _support(pair, alike)
        proven = [origin for origin, count in support.most_common() if count > met[origin]]
        # Its layout speaks for an app, unless two apps have it, or the file's numbers hold other reviews.
        presumed = [origin for origin in (*(alike if len(alike) == 1 else ()), FORMAT_1_ORIGIN) if met[origin] < 2]
        own = next((origin for origin in proven + presumed if origin != FORMAT_1_ORIGIN), None)
        return cls(own, frozenset(proven), frozenset(presumed), frozenset(alike))

    def covers(self, pair: Pair) -> bool:
        return pair.stored.origin in self.proven | self.presumed or len(pair.row.id or "") >= _UNIQUE_ID_CHARS

    def is_sure(self, pair: Pair) -> bool:
        """Every app has a review 1, so a number needs more than a layout behind it."""
        return pair.stored.origin in self.proven or (self.covers(pair) and not str(pair.row.id).isdigit())


def _doubt(pair: Pair) -> int:
    """Any two apps that count share their first number, so other text there is as telling as under two later ones."""
    row, stored = pair.row, pair.stored
    if not (row.length and str(row.id).isdigit()):
        return 0
    is_unrelated = row.product_id == stored.product_id and not (pair.same_words or pair.agree)
    return 2 if row.id in _FIRST_NUMBERS and is_unrelated else 1


def _support(pair: Pair, alike: Sequence[int]) -> int:
    """How many ids with other text this pair outweighs, as a sign that the file continues the stored row's app."""
    is_alike = pair.stored.origin in (*alike, FORMAT_1_ORIGIN)
    if pair.row.product_id != pair.stored.product_id or (pair.differ and not pair.is_copy):
        return 0
    if pair.is_copy or (is_alike and (pair.same_words or pair.same_person or len(pair.agree) > 1)):
        return 10
    return 2 if pair.same_words or (is_alike and pair.agree) else 0  # a day or a name may agree by chance


def _same_id_and_words(pair: Pair, numbering: Numbering) -> bool:
    return not pair.row.id or pair.is_copy or (numbering.covers(pair) and "reviewer" not in pair.differ)


def _same_words(pair: Pair, numbering: Numbering) -> bool:
    row, stored = pair.row, pair.stored
    if row.id and stored.id:
        # As when a shop takes its reviews to another app.
        return pair.is_copy and not pair.differ and stored.origin != numbering.own
    return not pair.differ or pair.same_person


def _edited_under_its_id(pair: Pair, numbering: Numbering) -> bool:
    if pair.same_person or "reviewer" in pair.differ:
        return pair.same_person
    if numbering.is_sure(pair):  # an edit may change the date, and an erasure the name
        may_be_redated = bool(pair.agree) or pair.stored.origin in numbering.alike
        return not pair.differ or "written" in pair.agree or (pair.differ == {"written"} and may_be_redated)
    is_other_spam = pair.withdraws and pair.row.length and not pair.agree
    return numbering.covers(pair) and not pair.differ and not is_other_spam


def _edited_without_an_id(pair: Pair, numbering: Numbering) -> bool:
    if pair.differ:
        return False
    if pair.row.id and pair.stored.id:  # one that several rows share, as answers do their question's
        return pair.row.id == pair.stored.id and pair.stored.origin in numbering.proven
    return pair.row.kind != ANSWER or bool(pair.agree - {"question"}) or numbering.covers(pair)


def _moved(pair: Pair, numbering: Numbering) -> bool:
    if pair.row.product_id == pair.stored.product_id or pair.differ:
        return False
    if pair.row.product_id is None:
        return numbering.covers(pair)
    if pair.same_words:
        return numbering.is_sure(pair) or pair.is_copy or bool(pair.agree)
    return numbering.is_sure(pair) and (pair.same_person or len(str(pair.row.id)) >= _UNIQUE_ID_CHARS)


@dataclass(frozen=True)
class Step:
    keys: tuple[str, ...]  # the columns that are equal. The row must have the first.
    accepts: Callable[[Pair, Numbering], bool] = lambda *_: True
    takes_any: bool = False  # else it takes a stored row only if that is the only one
    tries_former_wordings: bool = False


# Every row of a file goes through one step before any goes through the next, and a stored row is taken once.
STEPS = (
    Step(("words", "product_id", "id", "reviewer", "email", "author", "written"), _same_id_and_words, takes_any=True),
    Step(("id", "product_id", "words"), _same_id_and_words, takes_any=True),
    Step(("words", "product_id"), _same_words, takes_any=True, tries_former_wordings=True),
    Step(("unique_id", "product_id"), _edited_under_its_id),
    Step(("occasion", "product_id"), _edited_without_an_id),
    Step(("movable_id",), _moved),
    Step(("listing", "product_id"), takes_any=True),
)


def is_hidden_again(pair: Pair, has_own_id: bool, is_gone: bool) -> bool:
    """Whether a new row is the hidden review `pair.stored`. While that one is still stored, only its copies are."""
    row, hidden = pair.row, pair.stored
    if pair.is_copy or not is_gone:
        return pair.is_copy
    if not (row.id and hidden.id):
        is_edit = pair.same_person and "written" in pair.agree and not pair.differ
        return is_edit or (pair.same_words and (not pair.differ or pair.same_person))
    if row.id != hidden.id or "reviewer" in pair.differ:
        return False
    is_unique = len(row.id) >= _UNIQUE_ID_CHARS
    is_same_app = is_unique or hidden.origin in (row.origin, FORMAT_1_ORIGIN)
    may_be_edited = not pair.differ or (pair.differ == {"written"} and (is_unique or bool(pair.agree)))
    return pair.same_words or (has_own_id and (pair.same_person or (is_same_app and may_be_edited)))


def former_wordings(text: str) -> list[str]:
    """What format 1 may hold of this review: it had no pros and cons, missed some titles and garbled some files."""
    lines = [line for line in text.splitlines() if not SIDE_LABEL.match(line)]
    garbled = [clean(line.encode().decode("cp1252", "replace")) for line in lines]
    return list(dict.fromkeys(words_of("".join(kept)) for kept in (lines, lines[1:], garbled) if kept))


def is_older(row: Mapping[str, str | None], stored: Mapping[str, str | None]) -> bool:
    """An old export does not undo what a newer one said."""
    if row["updated"] and stored["updated"]:
        return row["updated"] < stored["updated"]
    return bool(row["date"] and stored["date"] and row["words"] != stored["words"] and row["date"] < stored["date"])
