"""Whether a row is a customer's text that the shop shows."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any
from unicodedata import normalize

from moeqa.errors import StatusError
from moeqa.ingest.columns import is_listing, normal

_YES = set("1 true yes y t x on checked ✓ ✔ ✅ ☑ wahr vrai verdadero ja oui sí".split())
_NO = set("0 -1 false no n f off ✗ ✘ ❌ ☐ - falsch faux falso nein non".split())
_SHOWN = _YES | set(
    "ok published publish approved approve accepted active live visible public verified enabled shown displayed "
    "online posted featured answered autoapproved autopublished".split()
)
_WITHHELD = _NO | set(
    "spam pending unpublished notpublished rejected reject declined denied disapproved unapproved notapproved hidden "
    "hide invisible notvisible deleted removed removedbyclient trash trashed posttrashed archived draft private "
    "internal inactive disabled offline hold held onhold heldforreview flagged reported blocked banned withdrawn "
    "submitted new waiting queued unanswered unlisted notyet inreview underreview inmoderation undermoderation "
    "pendingapproval pendingreview pendingmoderation awaitingapproval awaitingmoderation awaitingreview".split()
)
_IS_SHOWN = dict.fromkeys(_SHOWN, True) | dict.fromkeys(_WITHHELD, False)
_MEANINGS = {
    "status": _IS_SHOWN,
    "status_id": _IS_SHOWN | {"2": False, "3": False},  # Magento's pending and not approved
    "published": _IS_SHOWN,
    "hidden": _IS_SHOWN | dict.fromkeys(_YES, False) | dict.fromkeys(_NO, True),
}
_STAFF = set("shop store merchant seller owner storeowner shopowner shopmanager admin administrator staff".split())
_REPLIES = {who + what for who in ("", *_STAFF) for what in ("reply", "response")}
# These columns may as well name a product's parent, so they mark only rows that lack their rating.
_PARENTS = {"parent", "parentid"}
_NOTES = set("ordernote shoporder internalnote privatenote webhookdelivery actionlog pingback trackback".split())
_NOT_CUSTOMERS = _REPLIES | _STAFF | _NOTES | {"note"}
# Columns in which only these words mark a row as no customer's review.
_ROLES = {"source": _REPLIES, "commentagent": {"woocommerce"}, "commentauthor": {"woocommerce"}}
_REGION = re.compile(r"(?!NO)[A-Z]{2}")
_DATE = re.compile(r"\d{9}|\d+[/.-]\d+[/.-]\d+|\w+ \w+,? \d{4}")


def _word(cell: Any) -> str:
    text = normalize("NFKC", str(cell)[:60]).strip().removesuffix(".0").replace("\ufe0f", "")
    return text if text.startswith("-") else normal(text) or text


def is_tick(cell: Any) -> bool:
    return _word(cell) not in _WITHHELD


class Moderation:
    """`shown` and `withheld` are further words that a status column may hold."""

    def __init__(self, shown: Iterable[str] = (), withheld: Iterable[str] = ()) -> None:
        self._taught = dict.fromkeys(map(_word, shown), True) | dict.fromkeys(map(_word, withheld), False)

    def withheld_reason(self, fields: Mapping[str, Any]) -> str | None:
        """To guess at a word that we do not know would either leak the row or lose it, so that is an error."""
        if reason := next(_not_a_review(fields), None):
            return reason
        doubt = None
        for field in ("status", "status_id", "published", "hidden"):
            for column, cell in fields.get(field, {}).items():
                if _says_nothing(column, cell, fields):
                    continue
                is_time = _DATE.match(str(cell)) or (normal(column).endswith("at") and _word(cell) not in _NO)
                word = "1" if field in ("published", "hidden") and is_time else _word(cell)
                is_shown = self._taught.get(word, _MEANINGS[field].get(word))
                if is_shown is None:
                    doubt = (
                        f"column {column!r} holds {str(cell).strip()[:40]!r}, which could mean published or not; "
                        "tell `moeqa index` which with --published WORD or --unpublished WORD, "
                        f"or ignore the column with --column {field}="
                    )
                elif not is_shown:
                    return f"not published ({field} {word!r})"
        if doubt:
            raise StatusError(doubt)
        return None


def _says_nothing(column: Any, cell: Any, fields: Mapping[str, Any]) -> bool:
    is_an_address = normal(column) == "state" and _REGION.fullmatch(str(cell).strip())
    # Judge.me publishes some reviews before they are curated, and MySQL writes "never" as a date of zeros.
    return bool(is_an_address or (_word(cell) == "notyet" and fields.get("published")) or str(cell)[:5] == "0000-")


def _not_a_review(fields: Mapping[str, Any]) -> Iterator[str]:
    # The shop may well be the one who answers a question, or describes a product.
    is_review = "question" not in fields and not is_listing(fields)
    is_unrated = "rating" in fields and _word(fields["rating"] or 0) == "0"
    for column, cell in fields.get("reply", {}).items():
        if is_review and _word(cell) not in _NO and (is_unrated or normal(column) not in _PARENTS):
            yield "a reply to a review"
    for column, cell in fields.get("role", {}).items():
        if _word(cell) in _ROLES.get(normal(column), _NOT_CUSTOMERS if is_review else _NOTES):
            yield f"not a customer's review ({_word(cell)!r})"
