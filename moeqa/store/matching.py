"""Takes a file's rows through the steps of the identity rule, against a plan's ledger."""

import sqlite3
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from moeqa.store import sql
from moeqa.store.identity import FORMAT_1_ORIGIN, STEPS, Identity, Numbering, Pair, Step, former_wordings, is_older

Row = dict[str, Any]
_ROWS_THAT_SHOW_THE_APP = 500
_MOST_RIVALS = 200  # where more stored rows than this share an id, it identifies none


def pages(database: sqlite3.Connection, query: str, **values: Any) -> Iterator[Row]:
    """A query's rows, with no cursor left open while the caller writes."""
    after = 0
    while page := list(_rows(database, query, values | {"after": after})):
        after = page[-1]["number"]
        yield from page


def _rows(database: sqlite3.Connection, query: str, values: Row) -> Iterator[Row]:
    cursor = database.execute(query, values)
    names = [column[0] for column in cursor.description]
    return (dict(zip(names, row, strict=True)) for row in cursor)


def _identity(row: Row) -> Identity:
    return Identity._make(map(row.get, Identity._fields))


class Matcher:
    """For the rows of one layout in one file. A new app is added to `origins`, which gives each app's layout."""

    def __init__(self, database: sqlite3.Connection, file: int, layout: str, origins: dict[int, str]) -> None:
        self.database, self.place = database, {"file": file, "layout": layout}
        self.has_ledger = bool(database.execute(sql.HAS_LEDGER).fetchone()[0])
        self.has_format_1_rows = FORMAT_1_ORIGIN in origins
        alike = [origin for origin, known in origins.items() if known == layout and origin != FORMAT_1_ORIGIN]
        same_ids = ([pair for pair, _ in islice(self._pairs(row, ("id",)), _MOST_RIVALS)] for row in self._unplaced())
        sample = islice(filter(None, same_ids), _ROWS_THAT_SHOW_THE_APP)
        self.numbering = Numbering.of(sample, alike)
        self.origin = self.numbering.own or max(origins, default=FORMAT_1_ORIGIN) + 1
        origins.setdefault(self.origin, layout)

    def run(self) -> None:
        for step in STEPS:
            for row in self._unplaced():
                if line := self._line_for(row, step):
                    self._take(row, line)
        self.database.execute(sql.ADD_LINES, self.place | {"origin": self.origin})

    def _unplaced(self) -> Iterator[Row]:
        """Published rows first: of two that are alike, the one that stays takes the stored review."""
        groups = (False, True) if self.has_ledger else ()
        return chain.from_iterable(pages(self.database, sql.UNPLACED, **self.place, withdrawn=flag) for flag in groups)

    def _pairs(self, row: Row, keys: tuple[str, ...]) -> Iterator[tuple[Pair, Row]]:
        if row[keys[0]] is not None:
            own = _identity(row)
            for line in _rows(self.database, sql.candidates(keys), row | self.place):
                yield Pair(own, _identity(line), row["withdrawn"]), line

    def _line_for(self, row: Row, step: Step) -> Row | None:
        pairs = self._pairs(row, step.keys)
        if step.tries_former_wordings and self.has_format_1_rows and not row["withdrawn"]:
            pairs = chain(pairs, self._format_1_pairs(row, step))
        if step.takes_any:
            return next((line for pair, line in pairs if step.accepts(pair, self.numbering)), None)
        rivals = list(islice(pairs, _MOST_RIVALS))
        accepted = [line for pair, line in rivals if step.accepts(pair, self.numbering)]
        return accepted[0] if len(accepted) == 1 and len(rivals) < _MOST_RIVALS else None

    def _format_1_pairs(self, row: Row, step: Step) -> Iterator[tuple[Pair, Row]]:
        (text,) = self.database.execute(sql.ROW_TEXT, (row["number"],)).fetchone()
        for words in former_wordings(text):
            pairs = self._pairs(row | {"words": words}, step.keys)
            yield from ((pair, line) for pair, line in pairs if line["origin"] == FORMAT_1_ORIGIN)

    def _take(self, row: Row, line: Row) -> None:
        change = sql.KEEP_LINE if is_older(row, line) else sql.REMOVE_LINE if row["withdrawn"] else sql.REVISE_LINE
        values = row | self.place | {"line": line["number"], "origin": self.origin}
        self.database.execute(change, values)
        self.database.execute(sql.MARK_PLACED, values)
