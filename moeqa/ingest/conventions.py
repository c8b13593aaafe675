"""What no cell says by itself: a column's scale of ratings, its order of day and month, and what its blanks mean."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property

from moeqa.errors import InputError
from moeqa.ingest.moderation import is_tick
from moeqa.ingest.rows import Row
from moeqa.ingest.values import day_comes_first, rating_parts


class Conventions:
    """Reads the file once more, and only if a cell needs it. Each sheet of a workbook has its own."""

    def __init__(self, rows: Callable[[], Iterable[Row]]) -> None:
        self._rows = rows

    def best_rating(self, row: Row) -> int:
        """The share keeps a slip such as 45 among five-star ratings from rescaling them all."""
        ratings = self._survey[0][row.sheet]
        if ratings[100] > ratings.total() / 2:
            return 100
        return 10 if ratings[10] > ratings.total() / 10 else 5

    def day_first(self, row: Row) -> bool | None:
        orders = self._survey[1][row.sheet] - {None}
        return orders.pop() if len(orders) == 1 else None

    def is_unticked(self, row: Row) -> bool:
        """In a column that only ever says "published", a blank is the way to say no."""
        is_silent = row.fields.get("published") == {} and not any(map(row.fields.get, ("status", "status_id")))
        return is_silent and self._survey[2][row.sheet] == {True}

    @cached_property
    def _survey(self) -> tuple[dict[str, Counter[int]], dict[str, set[bool | None]], dict[str, set[bool]]]:
        ticks: dict[str, set[bool]] = defaultdict(set)
        least_scales: dict[str, Counter[int]] = defaultdict(Counter)
        orders: dict[str, set[bool | None]] = defaultdict(set)
        for row in self._rows():
            orders[row.sheet].update(day_comes_first(row.fields.get(field)) for field in ("date", "updated"))
            ticks[row.sheet].update(map(is_tick, row.fields.get("published", {}).values()))
            with suppress(InputError):
                points, best = rating_parts(row.fields.get("rating"))
                if best is None and 0 < points <= 100:
                    least_scales[row.sheet][5 if points <= 5 else 10 if points <= 10 else 100] += 1
        return least_scales, orders, ticks
