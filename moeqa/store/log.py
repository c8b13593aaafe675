"""What shoppers asked, with nothing about who asked it."""

import secrets
import sqlite3
import threading
import time
from collections import OrderedDict
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from moeqa import limits
from moeqa.ingest.contacts import mask_contacts
from moeqa.ingest.text import clean_line
from moeqa.store import sql
from moeqa.store.connection import BusyError, StoreFile
from moeqa.store.rows import id_of

_DAY = 86_400  # seconds
_PATIENCE = 0.1  # seconds. A writer that waits keeps new readers waiting too.
_MOST_WAITING = 1_000
_ADD = "INSERT OR IGNORE INTO questions VALUES (NULL, ?, ?, ?, ?, ?, ?)"
_RATE = "UPDATE questions SET up = ? WHERE id = ?"
_ENTRIES = """SELECT id, asked, question, product_id, verdict, up FROM questions
    WHERE asked >= ?1 AND (?2 IS NULL OR product_id = ?2) ORDER BY number"""
_FORGET_OLD = "DELETE FROM questions WHERE asked < ?"
_FORGET_EXCESS = "DELETE FROM questions WHERE number <= (SELECT max(number) FROM questions) - ?"


@dataclass(frozen=True)
class LogEntry:
    id: str
    asked: datetime
    question: str
    product_id: str | None
    verdict: str
    up: bool | None = None  # the shopper's thumb


class QuestionLog:
    """While an import holds the file, entries wait in memory for the next write, and no caller waits long."""

    def __init__(self, file: StoreFile) -> None:
        self._file = file
        self._waiting: OrderedDict[str, LogEntry] = OrderedDict()
        self._lock = threading.Lock()

    def add(self, question: str, product: str | None, verdict: str) -> str:
        """Returns the entry's id, which nobody can guess."""
        masked = mask_contacts(clean_line(question[: limits.QUESTION_CHARS]))[: limits.LOG_QUESTION_CHARS]
        entry = LogEntry(secrets.token_urlsafe(16), _moment(time.time()), masked, product, verdict)
        with self._lock:
            self._waiting[entry.id] = entry
            if len(self._waiting) > _MOST_WAITING:
                self._waiting.popitem(last=False)
        self.flush()
        return entry.id

    def rate(self, entry_id: str, up: bool) -> bool:
        """False if there is no such entry, or if the store is busy."""
        with self._lock:
            if entry := self._waiting.get(entry_id):
                self._waiting[entry_id] = replace(entry, up=up)
        self.flush()
        with suppress(BusyError), self._file.transaction(write=True, patience=10 * _PATIENCE) as database:
            return bool(database.execute(_RATE, (up, entry_id)).rowcount)
        return entry is not None

    def flush(self) -> None:
        """Writes the entries that wait, unless the store is busy."""
        with self._lock:
            entries = list(self._waiting.values())
        if not entries:
            return
        with suppress(BusyError):
            with self._file.transaction(write=True, patience=_PATIENCE) as database:
                for entry in entries:
                    _write(database, entry)
                database.execute(_FORGET_OLD, (_days_ago(limits.LOG_DAYS),))
                database.execute(_FORGET_EXCESS, (limits.LOG_ENTRIES,))
            with self._lock:
                for entry in entries:
                    self._waiting.pop(entry.id, None)

    def entries(self, product: str | None = None) -> list[LogEntry]:
        """Oldest first."""
        with self._file.transaction() as database:
            values = _days_ago(limits.LOG_DAYS), product and id_of(database, product)
            rows = database.execute(_ENTRIES, values).fetchall()
        return [
            LogEntry(entry_id, _moment(asked), question, product_id, verdict, None if up is None else bool(up))
            for entry_id, asked, question, product_id, verdict, up in rows
        ]

    def forget(self, days: float = limits.LOG_DAYS) -> int:
        """Those older than that. Returns how many."""
        with self._file.transaction(write=True) as database:
            return database.execute(_FORGET_OLD, (_days_ago(days),)).rowcount


def _moment(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)


def _days_ago(days: float) -> float:
    return time.time() - days * _DAY


def _write(database: sqlite3.Connection, entry: LogEntry) -> None:
    """A product that was deleted meanwhile has no log."""
    product = (None,) if entry.product_id is None else database.execute(sql.PRODUCT, (entry.product_id,)).fetchone()
    if product:
        database.execute(_ADD, (entry.id, entry.asked.timestamp(), entry.question, product[0], entry.verdict, entry.up))
