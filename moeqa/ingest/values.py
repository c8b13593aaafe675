"""Cells as people and spreadsheets write them."""

import hashlib
import re
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Any

from dateutil import parser as date_parser

from moeqa.errors import InputError

_RATING = re.compile(r"\D{0,12}?(-?\d+(?:[.,]\d+)?)\s*(?:stars?\s*)?(?:(?:/|out of|of)\s*(\d+))?\D*", re.I)
_RATING_WORDS = {word: str(stars) for stars, word in enumerate(("one", "two", "three", "four", "five"), 1)}
_GUESTS = {"", "0", "-1", "-", "n/a", "none", "guest", "anonymous", "unknown"}
_GUESTS |= {"customer", "a customer", "verified buyer", "verified customer", "amazon customer", "aliexpress shopper"}
_EPOCH = datetime(1970, 1, 1)
_ROUNDED_NUMBER = re.compile(r"\d[.,]\d+E\+\d+", re.I)
_SPREADSHEET_DAY_OF_1970 = 25569
_NUMERIC_DATE = re.compile(r"(\d{1,2})[/.-](\d{1,2})[/.-]\d{2,4}\b")


def parse_id(value: Any) -> str | None:
    if value is None:
        return None
    if isinstance(value, bool | list | dict):
        raise InputError("an id must be text or a number")
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    text = str(value).strip().encode("utf-8", "replace").decode()
    if _ROUNDED_NUMBER.fullmatch(text):
        raise InputError("a spreadsheet has rounded the id (as in 7.1E+12); export that column as text")
    # A table that has passed through floats writes 1001 as 1001.0.
    return text[:-2] if re.fullmatch(r"[1-9][0-9]*\.0", text) else text


def _plain(value: Any) -> str:
    """Ordinary digits and spaces, and 1.2E+03 written out."""
    text = unicodedata.normalize("NFKC", str(value).strip()[:60])
    return f"{float(text):f}".rstrip("0").rstrip(".") if re.fullmatch(r"\d(\.\d+)?[eE][+-]?\d\d?", text) else text


def pseudonym(value: Any) -> str | None:
    """A person's id may be an e-mail address, so only its hash goes any further. All guests share an id: none."""
    person = parse_id(value) or ""
    return None if person.lower() in _GUESTS else hashlib.sha256(person.encode()).hexdigest()[:16]


def rating_parts(value: Any) -> tuple[float, int | None]:
    """The points in "4,5", "5 stars", "8/10", "80%" or "★★★☆☆", and the best rating if the cell gives it."""
    text = "" if isinstance(value, dict | list) else _plain(0 if value is None else value)
    text = re.sub(r"^[a-z]+", lambda word: _RATING_WORDS.get(word[0].lower(), word[0]), text, flags=re.I)
    if match := _RATING.fullmatch(text):
        return float(match[1].replace(",", ".")), int(match[2] or 0) or (100 if "%" in text else None)
    if stars := sum(map(text.count, "★⭐*")):
        return stars, max(stars + text.count("☆"), 5)
    raise InputError("the rating is not a number")


def parse_rating(value: Any, best_in_column: Callable[[], float] = lambda: 5) -> float | None:
    """Stars out of five. Shops write 0 for no rating."""
    points, stated = rating_parts(value)
    if not points:
        return None
    best = stated or best_in_column()
    if not 0 < points <= best:
        raise InputError(f"the rating is not 1 to {best:g}")
    return round(points * 5 / best, 4)


def parse_count(value: Any) -> int | None:
    if value is None:
        return None
    digits = re.sub(r"[.,]0{1,2}$|[\s,.'](?=\d{3})", "", _plain(value))
    if not re.fullmatch(r"[0-9]{1,12}", digits):
        raise InputError("a vote count is not a whole number")
    return int(digits)


def day_comes_first(value: Any) -> bool | None:
    """What a date such as 31/01/2024 shows of its column."""
    match = _NUMERIC_DATE.match(_plain(value))
    return None if not match or max(map(int, match.groups())) <= 12 else int(match[1]) > 12


def parse_moment(value: Any, day_first_in_column: Callable[[], bool | None] = lambda: None) -> datetime | None:
    """The date and time as written, whatever their time zone."""
    if value is None:
        return None
    text, day_first = _plain(value), None
    if re.fullmatch(r"[0-9]{9,13}(\.[0-9]+)?", text):
        number = int(float(text))
        return _EPOCH + timedelta(seconds=number // 1000 if number > 10**11 else number)
    if re.fullmatch(r"[3-6][0-9]{4}([.,][0-9]+)?", text):
        return _EPOCH + timedelta(seconds=round((float(text.replace(",", ".")) - _SPREADSHEET_DAY_OF_1970) * 86400))
    with suppress(ValueError):
        return datetime.fromisoformat(text).replace(tzinfo=None)
    if (match := _NUMERIC_DATE.match(text)) and int(match[1]) != int(match[2]):
        day_first = day_first_in_column() if day_comes_first(text) is None else day_comes_first(text)
        if day_first is None:
            raise InputError("the date could be day first or month first; write it as 2024-01-31")
    with suppress(ValueError, ArithmeticError):
        moment = date_parser.parse(text.rpartition(" on ")[2], default=_EPOCH, ignoretz=True, dayfirst=bool(day_first))
        if moment.year != _EPOCH.year:  # else the cell has no year
            return moment
    raise InputError("the date is unreadable")


def parse_time(value: Any) -> int | None:
    """Seconds since 1970."""
    moment = parse_moment(value)
    return None if moment is None else int(moment.replace(tzinfo=UTC).timestamp())
