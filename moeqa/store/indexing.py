"""Brings a store up to date with review files, a short transaction at a time."""

import sqlite3
from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tqdm import tqdm

from moeqa import limits
from moeqa.disk import writer_lock
from moeqa.errors import InputError, MoEQAError
from moeqa.ingest.files import FileLoader
from moeqa.ingest.reviews import Review
from moeqa.jobs import batched
from moeqa.networks.runtime import Network
from moeqa.store import sql
from moeqa.store.connection import StoreFile
from moeqa.store.encoding import Encoding, Row, encoding
from moeqa.store.hidden import hide_returning
from moeqa.store.log import QuestionLog
from moeqa.store.planning import Plan
from moeqa.store.saved_experts import save_experts, unsaved_products

_REVIEWS_A_TRANSACTION = 400


@dataclass(frozen=True)
class Import:
    """With `replace`, the files' products also lose the stored reviews that the files do not have."""

    paths: Sequence[Path]
    loader: FileLoader
    variants: Sequence[Path] = ()
    replace: bool = False
    allow_removals: bool = False


class Indexer:
    def __init__(self, path: Path, encoder: Network, on_ray: bool = False) -> None:
        self.file, self.encoder, self.on_ray = StoreFile(path, may_create=True), encoder, on_ray

    def preview(self, job: Import) -> Counter[str]:
        with self._planned(job) as (_, changes):
            return changes

    def run(self, job: Import) -> Counter[str]:
        # The lock keeps a plan true until it is carried out. Readers never take it.
        with (
            writer_lock(self.file.path),
            encoding(self.encoder, self.on_ray) as vectors,
            self._planned(job, vectors.expect) as (plan, changes),
        ):
            self._write_names(plan)
            with self.file.transaction() as database:
                before_import = _last_number(database)
            for rows in _encoded(vectors, plan.writes(), changes["added"] + changes["updated"]):
                with self.file.transaction(write=True) as database:
                    before_batch = _last_number(database)
                    for row in rows:
                        _write(database, row)
                    hide_returning(database, before_batch)
            with self.file.transaction(write=True) as database:
                database.executemany(sql.DELETE_REVIEW, plan.database.execute(sql.REMOVALS))
                hide_returning(database, before_import)  # those that take the place of a removed one
                database.executemany(sql.SET_TITLE, plan.database.execute(sql.PRODUCT_TITLES))
            self._encode_again(vectors, sql.STALE_REVIEWS)
            QuestionLog(self.file).forget()  # a server that no longer logs would not
        return changes

    def reencode(self) -> None:
        self.file.require()
        with writer_lock(self.file.path), encoding(self.encoder, self.on_ray) as vectors:
            self._encode_again(vectors, sql.ALL_REVIEWS)

    @contextmanager
    def _planned(
        self, job: Import, on_new: Callable[[Review], None] | None = None
    ) -> Iterator[tuple[Plan, Counter[str]]]:
        is_new = self.file.is_new()
        with self.file.connection(blank=is_new) as database:
            plan = Plan(database, self.file.salt(database))
            plan.read(job.paths, job.loader, job.variants, on_new if is_new else None)
            changes = plan.match(job.replace)
            if not job.loader.log.read and (is_new or not plan.has_rows()):
                raise InputError("; ".join(["the files hold nothing to index", *job.loader.log.problem_lines()]))
            if doubts := plan.database.execute(sql.DOUBTS).fetchone()[0]:
                job.loader.log.problems["added beside a stored review with the same id, as another app's"] = doubts
            if not job.allow_removals:
                _require_few_removals(plan, job)
            yield plan, changes

    def _write_names(self, plan: Plan) -> None:
        with self.file.transaction(write=True) as database:
            if self.file.salt(database) != plan.salt:
                raise MoEQAError(f"{self.file.path} was upgraded or replaced meanwhile; run the command again")
            database.executemany(sql.ADD_ORIGIN, plan.origins.items())
            for old, new in plan.database.execute(sql.RENAMES):
                names = {"old": old, "new": new}
                names["offset"] = database.execute(sql.NEXT_POSITION, names).fetchone()[0]
                for statement in sql.RENAME_PRODUCT:
                    database.execute(statement, names)
            database.executemany(sql.SET_NAME, plan.database.execute(sql.NEW_NAMES))
            for statement in sql.ADOPT:
                database.execute(statement)

    def _encode_again(self, vectors: Encoding, query: str) -> None:
        for rows in _encoded(vectors, self._stored_rows(query)):
            with self.file.transaction(write=True) as database:
                database.executemany(sql.SET_VECTORS, rows)
        for product_id in unsaved_products(self.file, self.encoder.fingerprint):
            save_experts(self.file, product_id)

    def _stored_rows(self, query: str) -> Iterator[Row]:
        with self.file.transaction(write=True) as database:
            numbers = array("q", (number for (number,) in database.execute(query, {"own": self.encoder.fingerprint})))
        for batch in batched(numbers, _REVIEWS_A_TRANSACTION):
            with self.file.transaction() as database:
                rows = [row for number in batch for row in database.execute(sql.TEXT, (number,))]
            yield from ({"number": number, "text": text, "source": source} for number, text, source in rows)


def _encoded(vectors: Encoding, rows: Iterable[Row], total: int | None = None) -> Iterator[list[Row]]:
    counted = tqdm(rows, "indexing", total, unit=" reviews", delay=2, mininterval=2)
    return vectors.of(batched(counted, _REVIEWS_A_TRANSACTION))


def _last_number(database: sqlite3.Connection) -> int:
    return int(database.execute(sql.LAST_NUMBER).fetchone()[0])


def _write(database: sqlite3.Connection, row: Row) -> None:
    database.execute(sql.ADD_PRODUCT, row)
    database.execute(sql.ADD_REVIEW if row["stored"] is None else sql.UPDATE_REVIEW, row)
    if row["change"] == "rewritten":
        database.execute(sql.SET_VECTORS, row | {"number": row["stored"]})


def _require_few_removals(plan: Plan, job: Import) -> None:
    if (losses := plan.database.execute(sql.LOSSES).fetchone()[0]) <= limits.FREE_REMOVALS:
        return
    held = plan.database.execute(sql.REVIEW_COUNT).fetchone()[0]
    if losses > held * limits.REMOVED_SHARE:
        causes = ["--replace removes what the files lack"] * job.replace + job.loader.log.problem_lines()[:3]
        raise InputError(
            f"this would remove {losses:,} of the store's {held:,} reviews ({'; '.join(causes)}), so nothing was "
            "changed; if that is right, add --allow-removals"
        )
