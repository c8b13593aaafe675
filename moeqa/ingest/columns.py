"""Finds our fields among a record's columns."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from moeqa.errors import InputError
from moeqa.ingest.dialects import ALIASES, DIALECTS, MODERATION_FIELDS, PRODUCT_FIELDS, VALUE_KEYS

CONTENT_FIELDS = ("text", "pros", "cons", "description", "features", "question")
_EVERY_COLUMN = {"sku", "skus", *MODERATION_FIELDS}
_MAY_REPEAT = {"author", "email", "role", "price"}
_MAY_BE_OBJECTS = {"rating", "details"}
# What pandas, databases and spreadsheets write for a missing value, and review sites for an erased one.
_NO_VALUE = {"", "nan", "null", "<na>", "#n/a", "\\n", "[deleted]", "[removed]"}
_ABSENT = object()


def is_blank(value: Any) -> bool:
    if isinstance(value, str):
        return value.strip()[:10].lower() in _NO_VALUE
    return value is None or value != value  # NaN


def is_listing(fields: Mapping[str, Any]) -> bool:
    """Whether a row is a catalogue's. In a sheet with ratings and no prices, "description" is the review."""
    describes = "text" not in fields and ("description" in fields or "features" in fields)
    return describes and ("rating" not in fields or "price" in fields)


@lru_cache(maxsize=4096)
def normal(name: object) -> str:
    return re.sub(r"[\W_]", "", str(name).casefold())


def _cell(value: Any, path: tuple[str, ...]) -> Any:
    if isinstance(value, list) and path:
        cells = [cell for item in value if (cell := _cell(item, path)) is not _ABSENT]
        return _ABSENT if not cells else cells[0] if len(cells) == 1 else cells
    if not isinstance(value, dict):
        return _ABSENT if path else value
    if not path:
        return next((_cell(value[key], ()) for key in VALUE_KEYS if key in value), value)
    # PowerReviews lists properties as {"key": "pros", "value": [...]}.
    named = [(str(value["key"]), value.get("value"))] if "key" in value else []
    inner = [cell for key, cell in (*value.items(), *named) if normal(key) == path[0]]
    return _cell(inner[0], path[1:]) if inner else _ABSENT


@dataclass(frozen=True)
class Match:
    places: dict[str, list[tuple[Any, tuple[str, ...]]]]  # for each field: a column, and the path within its cell
    fixed: dict[str, Any]


class Columns:
    """Recognises columns by name. `overrides` maps a field to a column, or to "" to ignore the field."""

    def __init__(
        self,
        overrides: Mapping[str, str] | None = None,
        aliases: Mapping[str, str] = ALIASES,
        content: Iterable[str] = CONTENT_FIELDS,
    ) -> None:
        self.overrides, self._aliases, self._content = dict(overrides or {}), aliases, set(content)
        if unknown := self.overrides.keys() - aliases.keys():
            raise InputError(f"no field is called {min(unknown)!r}; the fields are {', '.join(aliases)}")
        self._chosen = {field: ".".join(map(normal, column.split("."))) for field, column in self.overrides.items()}
        if "product_id" in self._chosen:  # then no other column names the product
            self._chosen = dict.fromkeys(PRODUCT_FIELDS, "") | self._chosen
        if "status" in self._chosen:
            self._chosen.setdefault("status_id", "")
        self.match = lru_cache(maxsize=256)(self._match)

    def _match(self, header: tuple[Any, ...]) -> Match:
        by_normal: dict[str, list[Any]] = {}
        for name in header:
            by_normal.setdefault(normal(name), []).append(name)
        aliases = dict(self._aliases)
        fixed: dict[str, Any] = {}
        for dialect in DIALECTS if self._aliases is ALIASES else ():
            if all(sign in by_normal for sign in dialect.signs.split()):
                aliases |= dialect.aliases
                fixed |= dialect.fixed
        taken = set(map(normal, self._chosen.values()))
        places = {}
        for field, names in (aliases | self._chosen).items():
            found: list[tuple[Any, tuple[str, ...]]] = []
            for alias in names.split():
                if field in self._chosen or normal(alias) not in taken:
                    first, *path = alias.split(".")
                    found += [(name, ()) for name in by_normal.get(normal(alias), ())]
                    found += [(name, tuple(path)) for name in by_normal.get(first, ()) if path]
            if found:
                places[field] = found
        return Match(places, {} if "rating" in self._chosen else fixed)

    def header_score(self, cells: Iterable[Any]) -> int:
        """How many fields these cells name, or 0 when none of them holds text to read."""
        places = self.match(tuple(cells)).places
        named = {field for field, found in places.items() if any(not path for _, path in found)}
        return len(named) if named & self._content else 0

    def has_content(self, fields: Mapping[str, Any]) -> bool:
        return not self._content.isdisjoint(fields)

    def check_header(self, header: list[Any], file: object) -> None:
        places = self.match(tuple(header)).places
        for field, column in self.overrides.items():
            if column and field not in places:
                raise InputError(f"{file} has no column {column!r}; its columns are {', '.join(map(str, header))}")
        for field, found in places.items():
            if header.count(found[0][0]) > 1 and not found[0][1] and field not in _MAY_REPEAT:
                raise InputError(f"{file} has two columns called {found[0][0]!r}; rename or remove one")

    def pick(self, record: Mapping[Any, Any]) -> dict[str, Any]:
        """The record under our field names, None where blank. Every other column is dropped here.

        A field that every column counts for maps the columns to their cells, without the blank ones.
        """
        match = self.match(tuple(record))
        picked = dict(match.fixed)
        for field, places in match.places.items():
            found = [(name, cell) for name, path in places if (cell := _cell(record[name], path)) is not _ABSENT]
            # An object is another thing under a familiar name: in Yotpo's reviews, `comment` is the shop's reply.
            plain = [(name, cell) for name, cell in found if not isinstance(cell, dict)]
            if not (cells := plain or (found if field in _MAY_BE_OBJECTS else [])):
                continue
            if field in _EVERY_COLUMN:
                picked[field] = {name: cell for name, cell in cells if not is_blank(cell)}
            else:
                # Exports fill one of a product's columns; any other field has one column, even when it is blank.
                usable = cells if field in PRODUCT_FIELDS else cells[:1]
                picked[field] = next((cell for _, cell in usable if not is_blank(cell)), None)
        return picked

    def layout(self, record: Mapping[Any, Any]) -> str:
        """What the record calls its id and its text: one app's exports agree in these, and two apps' seldom do."""
        places = self.match(tuple(record)).places
        return " ".join(normal(places[field][0][0]) for field in ("id", "text", "answer") if field in places)
