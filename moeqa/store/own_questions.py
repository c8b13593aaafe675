"""The shop's additions to the bank of questions that highlights are drawn from."""

from collections.abc import Iterable
from typing import NamedTuple

from moeqa.store.connection import StoreFile
from moeqa.store.rows import id_of, product_named

_ALL = "SELECT question, product_id FROM own_questions ORDER BY rowid"
_ADD = "INSERT INTO own_questions VALUES (?, ?)"
_CLEAR = ("DELETE FROM own_questions", "DELETE FROM highlights")


class OwnQuestion(NamedTuple):
    question: str
    product_id: str | None  # None for every product


class OwnQuestions:
    def __init__(self, file: StoreFile) -> None:
        self._file = file

    def all(self) -> list[OwnQuestion]:
        with self._file.transaction() as database:
            return list(map(OwnQuestion._make, database.execute(_ALL)))

    def of(self, product: str) -> list[str]:
        with self._file.transaction() as database:
            product_id = id_of(database, product)
        return [own.question for own in self.all() if own.product_id in (None, product_id)]

    def replace(self, questions: Iterable[OwnQuestion]) -> None:
        """Other questions than before end every product's highlights."""
        with self._file.transaction(write=True) as database:
            named = ((question, product and product_named(database, product)[0]) for question, product in questions)
            rows = list(dict.fromkeys(named))
            if rows != database.execute(_ALL).fetchall():
                for statement in _CLEAR:
                    database.execute(statement)
                database.executemany(_ADD, rows)
