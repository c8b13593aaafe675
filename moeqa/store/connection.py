"""Opens a store's file, in any released format."""

import secrets
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from functools import lru_cache, partial
from pathlib import Path
from unicodedata import normalize

from moeqa.disk import require_supported
from moeqa.errors import InputError, MoEQAError
from moeqa.ingest.columns import is_blank
from moeqa.ingest.contacts import mask_contacts
from moeqa.ingest.reviews import ANSWER, DESCRIPTION, kind_of, question_in
from moeqa.store import sql
from moeqa.store.identity import key_of, words_of

_LOCKING_ERRORS = ("SQLITE_BUSY", "SQLITE_PROTOCOL", "SQLITE_IOERR_LOCK", "SQLITE_IOERR_RDLOCK", "SQLITE_IOERR_SHM")
_LOCKING_HINT = "; keep it on a local disk, since SQLite's locks and WAL do not work on network file systems"


def folded(text: str) -> str:
    """For searching. SQLite's lower() knows only ASCII."""
    return normalize("NFKC", text).casefold().replace("-", " ")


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

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path).expanduser().absolute()
        self._first_salt = secrets.token_hex(16)  # for a file that has none yet

    @contextmanager
    def transaction(self, write: bool = False) -> Iterator[sqlite3.Connection]:
        with self.connection(write) as database, database:
            yield database

    @contextmanager
    def connection(self, write: bool = False, blank: bool = False) -> Iterator[sqlite3.Connection]:
        """Inside a transaction. A `blank` one is to an empty store that leaves no file."""
        with self._opened("" if blank else f"{self.path.as_uri()}?mode={'rwc' if write else 'rw'}") as database:
            self._add_functions(database)
            self._run(database, [sql.SECURE_DELETE, sql.BEGIN_WRITING if write else sql.BEGIN_READING])
            self._bring_to_format(database, write or blank)
            yield database

    def is_new(self) -> bool:
        """A first import that was killed may leave a file without tables."""
        if not self.path.exists():
            return True
        self.require()
        with self._opened(f"{self.path.as_uri()}?mode=rw") as database:
            return not database.execute(sql.HEADER).fetchone()[2]

    def require(self) -> None:
        if self.path.is_dir():
            raise InputError(f"{self.path} is a folder, and a store is one file, such as {self.path / 'shop.db'}")
        if not self.path.is_file():
            raise InputError(f"there is no store at {self.path}; `moeqa index FILE --store {self.path}` makes one")

    @contextmanager
    def _opened(self, address: str) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(address, uri=True, timeout=120, isolation_level=None)) as database:
                yield database
        except sqlite3.OperationalError as error:
            hint = _LOCKING_HINT if getattr(error, "sqlite_errorname", "").startswith(_LOCKING_ERRORS) else ""
            raise MoEQAError(f"cannot use the store {self.path}: {error}{hint}") from error
        except sqlite3.DatabaseError as error:
            raise MoEQAError(f"{self.path} is damaged or not a store ({error}); index into a new file") from error

    def salt(self, database: sqlite3.Connection) -> str:
        is_format_1 = database.execute(sql.HEADER).fetchone()[1] == 1
        return self._first_salt if is_format_1 else str(database.execute(sql.SALT).fetchone()[0])

    def _add_functions(self, database: sqlite3.Connection) -> None:
        for function in (folded, kind_of, words_of, question_key):
            database.create_function(function.__name__, -1, function, deterministic=True)
        database.create_function("served", 2, lru_cache(1)(_served), deterministic=True)
        database.create_function("salted", 1, partial(salted, self._first_salt), deterministic=True)

    def _bring_to_format(self, database: sqlite3.Connection, write: bool) -> None:
        application, found, has_tables = database.execute(sql.HEADER).fetchone()
        if write and not has_tables:
            self._run(database, sql.CREATE)
        elif application != sql.APPLICATION_ID:
            raise MoEQAError(f"{self.path} is not a moeqa store; choose another --store")
        elif found == 1:
            self._run(database, sql.MIGRATE_FORMAT_1 if write else sql.READ_FORMAT_1)
        else:
            require_supported(found, sql.FORMAT, self.path)

    def _run(self, database: sqlite3.Connection, statements: Iterable[str]) -> None:
        for statement in statements:
            database.execute(statement, {"salt": self._first_salt})
