"""Opens a store's file, in any released format."""

import secrets
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import lru_cache, partial
from pathlib import Path
from unicodedata import combining, normalize

from moeqa.disk import require_supported
from moeqa.errors import InputError, MoEQAError
from moeqa.ingest.columns import is_blank
from moeqa.ingest.contacts import mask_contacts
from moeqa.ingest.reviews import ANSWER, DESCRIPTION, kind_of, question_in
from moeqa.store import schema
from moeqa.store.identity import key_of, words_of

_LOCKING_ERRORS = ("SQLITE_BUSY", "SQLITE_PROTOCOL", "SQLITE_IOERR_LOCK", "SQLITE_IOERR_RDLOCK", "SQLITE_IOERR_SHM")
_LOCKING_HINT = "; keep it on a local disk, since SQLite's locks and WAL do not work on network file systems"
_PLAIN_LETTERS = str.maketrans("øłđı’", "oldi'") | {ord("æ"): "ae", ord("œ"): "oe"}
_PATIENCE = 120.0  # seconds


class BusyError(MoEQAError):
    """Another connection held the file for longer than the caller would wait."""


def folded(text: str) -> str:
    """For searching, without case or accents. SQLite's lower() knows only ASCII."""
    if not text.isascii():
        letters = normalize("NFKD", normalize("NFKC", text).casefold())
        text = "".join(letter for letter in letters if not combining(letter)).translate(_PLAIN_LETTERS)
    return text.lower().replace("-", " ")


def salted(salt: str | None, person: str | None) -> str | None:
    return key_of(f"{salt} {person}") if salt and person else person


def question_key(text: str, source: str) -> str | None:
    question = question_in(text) if kind_of(source) == ANSWER else None
    return question and words_of(question)


def _served(text: str, source: str) -> str:
    """Format 1 kept contact details, and "nan" for a missing title or body."""
    kept = "\n".join(line for line in text.split("\n") if not is_blank(line)) or text
    return text if kind_of(source) == DESCRIPTION else mask_contacts(kept)


class StoreFile:
    """Reading never changes the file. The first write makes it, or migrates it, in that write's transaction."""

    def __init__(self, path: str | Path, may_create: bool = False) -> None:
        self.path, self._may_create = Path(path).expanduser().absolute(), may_create
        self._first_salt = secrets.token_hex(16)  # for a file that has none yet
        self._damage: tuple[object, str] | None = None

    @contextmanager
    def transaction(self, write: bool = False, patience: float = _PATIENCE) -> Iterator[sqlite3.Connection]:
        with self.connection(write, patience=patience) as database, database:
            yield database

    @contextmanager
    def connection(
        self, write: bool = False, blank: bool = False, patience: float = _PATIENCE
    ) -> Iterator[sqlite3.Connection]:
        """Inside a transaction. A `blank` one is to an empty store that leaves no file."""
        address = "" if blank else f"{self.path.as_uri()}?mode={'rwc' if write and self._may_create else 'rw'}"
        with self._opened(address, patience) as database:
            self._add_functions(database)
            self._run(database, [schema.SECURE_DELETE, schema.BEGIN_WRITING if write else schema.BEGIN_READING])
            self._bring_to_format(database, write or blank)
            yield database

    def is_new(self) -> bool:
        """A first import that was killed may leave a file without tables."""
        if not self.path.exists():
            return True
        self.require()
        with self._opened(f"{self.path.as_uri()}?mode=rw") as database:
            return not database.execute(schema.HEADER).fetchone()[2]

    def require(self) -> None:
        if self.path.is_dir():
            raise InputError(f"{self.path} is a folder, and a store is one file, such as {self.path / 'shop.db'}")
        if not self.path.is_file():
            raise InputError(f"there is no store at {self.path}; `moeqa index FILE --store {self.path}` makes one")

    def require_no_known_damage(self) -> None:
        """Damage that any call met counts until the file changes."""
        if (damage := self._damage) and damage[0] == self._state():
            raise MoEQAError(damage[1])

    def _state(self) -> object:
        status = self.path.stat()
        return status.st_ino, status.st_size, status.st_mtime_ns

    @contextmanager
    def _opened(self, address: str, patience: float = _PATIENCE) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(address, uri=True, timeout=patience, isolation_level=None)) as database:
                yield database
        except sqlite3.OperationalError as error:
            name = getattr(error, "sqlite_errorname", "")
            hint = _LOCKING_HINT if name.startswith(_LOCKING_ERRORS) else ""
            kind = BusyError if name.startswith("SQLITE_BUSY") else MoEQAError
            raise kind(f"cannot use the store {self.path}: {error}{hint}") from error
        except sqlite3.DatabaseError as error:
            message = f"{self.path} is damaged or not a store ({error}); index into a new file"
            with suppress(OSError):
                self._damage = self._state(), message
            raise MoEQAError(message) from error

    def salt(self, database: sqlite3.Connection) -> str:
        is_format_1 = database.execute(schema.HEADER).fetchone()[1] == 1
        return self._first_salt if is_format_1 else str(database.execute(schema.SALT).fetchone()[0])

    def _add_functions(self, database: sqlite3.Connection) -> None:
        for function in (folded, kind_of, words_of, question_key):
            database.create_function(function.__name__, -1, function, deterministic=True)
        database.create_function("served", 2, lru_cache(1)(_served), deterministic=True)
        database.create_function("salted", 1, partial(salted, self._first_salt), deterministic=True)

    def _bring_to_format(self, database: sqlite3.Connection, write: bool) -> None:
        application, found, has_tables = database.execute(schema.HEADER).fetchone()
        if write and not has_tables and self._may_create:
            self._run(database, schema.CREATE)
        elif application != schema.APPLICATION_ID:
            raise MoEQAError(f"{self.path} is not a moeqa store; choose another --store")
        elif found in schema.READ:
            self._run(database, (schema.MIGRATE if write else schema.READ)[found])
        else:
            require_supported(found, schema.FORMAT, self.path)

    def _run(self, database: sqlite3.Connection, statements: Iterable[str]) -> None:
        for statement in statements:
            database.execute(statement, {"salt": self._first_salt})
