"""Works out all that an import will change before it changes anything, on disk and not in memory."""

import json
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import count
from pathlib import Path
from typing import Any

from tqdm import tqdm

from moeqa.ingest.entries import Entry
from moeqa.ingest.files import FileLoader
from moeqa.ingest.products import Catalogue, Name
from moeqa.ingest.reviews import DESCRIPTION, Review
from moeqa.store import schema, sql
from moeqa.store.connection import question_key, salted
from moeqa.store.identity import words_of
from moeqa.store.matching import Matcher, pages

_REPORTED_AS = {"rewritten": "updated", "renumbered": "unchanged"}


class Plan:
    """`database` is a store's connection. Only its temporary tables are written, and it is locked only briefly."""

    def __init__(self, database: sqlite3.Connection, salt: str | None) -> None:
        self.database, self.salt = database, salt
        self.origins: dict[int, str] = dict(database.execute(sql.ORIGINS))
        self.catalogue = Catalogue(self._namesakes)
        self._files, self._numbers = 0, count(1)
        database.commit()
        for statement in sql.START_PLAN:
            database.execute(statement)

    def read(
        self,
        paths: Sequence[Path],
        loader: FileLoader,
        variants: Iterable[Path] = (),
        on_published: Callable[[Review], None] | None = None,
    ) -> None:
        """Stages the files' rows, and gives each its product."""
        self.database.execute(schema.BEGIN_READING)
        for path in paths:
            for entry in tqdm(loader.entries(path), path.name, unit=" rows", delay=2, mininterval=2, leave=False):
                self._stage(entry)
                if on_published and not entry.withdrawn:
                    on_published(entry.review)
            self._files += 1
        self.database.commit()
        for _, names in self._spellings():
            self.catalogue.link(names)
        for path in variants:
            for pair in loader.variants(path):
                self.catalogue.link(pair)
        self._name_products()
        if repeats := self.database.execute(sql.DROP_REPEATS).rowcount:
            loader.log.problems["skipped, the same review again in one file"] += repeats
        self.database.execute(sql.MARK_UNIQUE_IDS)

    def match(self, replace: bool = False) -> Counter[str]:
        """Takes the files in order, as if each had its own command. Returns the changes."""
        self.database.execute(sql.OPEN_LEDGER)
        self.database.execute(schema.BEGIN_READING)
        for file in range(self._files):
            for (layout,) in self.database.execute(sql.LAYOUTS, (file,)).fetchall():
                Matcher(self.database, file, layout, self.origins).run()
            self.database.execute(sql.REMOVE_OLD_LISTINGS, {"file": file})
        if replace:
            self.database.execute(sql.REMOVE_UNMENTIONED)
        self.database.commit()
        self.database.execute(sql.CLASSIFY)
        changes: Counter[str] = Counter()
        for change, number in self.database.execute(sql.CHANGES):
            changes[_REPORTED_AS.get(change, change)] += number
        return changes

    def has_rows(self) -> bool:
        return bool(self.database.execute(sql.HAS_ROWS).fetchone()[0])

    def writes(self) -> Iterator[dict[str, Any]]:
        return pages(self.database, sql.WRITES)

    def _stage(self, entry: Entry) -> None:
        review = entry.review
        row = {name: getattr(review, name) for name in (*sql.REVIEW_COLUMNS, "kind", "product_name")} | {
            "number": next(self._numbers),
            "file": self._files,
            "layout": entry.layout,
            "names": json.dumps(entry.names),
            "withdrawn": bool(entry.withdrawn),
            "product_id": None,
            "origin": None,
            # Files that --product names may well share reviews.
            "movable_id": review.id if entry.has_product_column and review.kind != DESCRIPTION else None,
            "words": words_of(review.text),
            "length": len(review.text),
            "reviewer": salted(self.salt, review.reviewer),
            "email": salted(self.salt, entry.person("email")),
            "author": salted(self.salt, entry.person("author")),
            "written": entry.written(),
            "question": question_key(entry.question or review.text, review.source),
            "updated": entry.updated,
        }
        self.database.execute(sql.STAGE_ROW, row)
        self.database.execute(sql.STAGE_SPELLING, row)
        if not entry.withdrawn:
            self.database.execute(sql.STAGE_CONTENT, row)

    def _spellings(self) -> Iterator[tuple[int, list[Name]]]:
        for row in pages(self.database, sql.SPELLINGS):
            if names := [Name(*name) for name in json.loads(row["names"])]:
                yield row["number"], names

    def _namesakes(self, text: str) -> Mapping[str, set[Name]]:
        products = defaultdict(set)
        for product_id, kind, name in self.database.execute(sql.NAMESAKES, (text,)):
            products[product_id].add(Name(kind, name))
        return products

    def _name_products(self) -> None:
        for number, names in self._spellings():
            product_id = self.catalogue.product_id(names)
            self.database.execute(sql.SET_PRODUCT, (product_id, number))
            if len(names) == 1:
                self.database.execute(sql.ADD_NAME, (names[0].text, names[0].kind, product_id))
        linked = ((name.text, name.kind, product_id) for name, product_id in self.catalogue.names())
        self.database.executemany(sql.ADD_NAME, linked)
        self.database.executemany(sql.ADD_RENAME, self.catalogue.renamed())
        for statement in sql.PLACE_ROWS:
            self.database.execute(statement)
