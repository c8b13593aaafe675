"""A row of an export as the store needs it: its review, and what tells it from other rows."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import time
from typing import Any

from moeqa.errors import InputError
from moeqa.ingest.products import Name, has_product_column
from moeqa.ingest.reviews import Review
from moeqa.ingest.values import parse_moment, pseudonym


@dataclass(frozen=True, slots=True)
class Entry:
    review: Review
    names: tuple[Name, ...]  # of its product
    withdrawn: str | None  # why it is not served: it is not published, or its text is erased
    layout: str
    updated: str | None  # the time of its last change, in ISO form
    fields: Mapping[str, Any]

    @property
    def has_product_column(self) -> bool:
        return has_product_column(self.fields)

    @property
    def question(self) -> str | None:
        """As it opens the text of an answer, even of an erased one."""
        return self.fields.get("asked")

    def person(self, field: str) -> str | None:
        cell = self.fields.get(field)
        return pseudonym(" ".join(cell.casefold().split())) if isinstance(cell, str) else None

    def written(self) -> str | None:
        """The date in a form that survives a spreadsheet: no seconds, and day and month in no order."""
        with suppress(InputError):
            if moment := parse_moment(self.fields.get("date"), lambda: True):
                day = "{}-{:02}-{:02}".format(moment.year, *sorted((moment.month, moment.day)))
                return day if moment.time() == time() else f"{day} {moment:%H:%M}"
        return None
