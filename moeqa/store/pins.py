"""The shop's own answers."""

from dataclasses import dataclass
from typing import Literal

from moeqa import limits
from moeqa.errors import InputError
from moeqa.ingest.reviews import text_of
from moeqa.retrieve.terms import words
from moeqa.store.connection import StoreFile
from moeqa.store.rows import id_of, product_named

_OF_PRODUCT = "SELECT * FROM pins WHERE product_id = ? ORDER BY number"
_ALL = "SELECT * FROM pins ORDER BY product_id, number"
_ADD = "INSERT INTO pins VALUES (NULL, ?, ?, ?, ?, date()) RETURNING *"
_REMOVE = "DELETE FROM pins WHERE number = ?"


@dataclass(frozen=True)
class Pin:
    number: int
    product_id: str
    question: str
    answer: str
    verdict: Literal["yes", "no"] | None
    date: str  # as 2024-01-31


class Pins:
    """They outlive their product's reviews, and are back in use when it is imported again."""

    def __init__(self, file: StoreFile) -> None:
        self._file = file

    def add(self, product: str, question: str, answer: str, verdict: str | None = None) -> Pin:
        """It takes the place of a pin with the same words in its question."""
        question = text_of(question, limits.QUESTION_CHARS).replace("\n", " ")
        answer = text_of(answer, limits.PIN_CHARS)
        if not words(question) or not answer:
            raise InputError("a pin needs a question and an answer")
        if verdict not in ("yes", "no", None):
            raise InputError("a pin's verdict is yes or no, or is left out")
        with self._file.transaction(write=True) as database:
            product_id = product_named(database, product)[0]
            pins = [Pin(*row) for row in database.execute(_OF_PRODUCT, (product_id,))]
            database.executemany(_REMOVE, [(pin.number,) for pin in pins if words(pin.question) == words(question)])
            return Pin(*database.execute(_ADD, (product_id, question, answer, verdict)).fetchall()[0])

    def of(self, product: str) -> list[Pin]:
        """Oldest first."""
        with self._file.transaction() as database:
            return [Pin(*row) for row in database.execute(_OF_PRODUCT, (id_of(database, product),))]

    def all(self) -> list[Pin]:
        with self._file.transaction() as database:
            return [Pin(*row) for row in database.execute(_ALL)]

    def remove(self, product: str, which: str | int) -> Pin:
        """`which` is the pin's question or its number."""
        pins, name = self.of(product), text_of(which)
        chosen = [pin for pin in pins if str(pin.number) == name or words(pin.question) == words(name)]
        if not chosen:
            raise InputError(f"product {product[:100]!r} has no pin {name[:100]!r}")
        with self._file.transaction(write=True) as database:
            database.execute(_REMOVE, (chosen[-1].number,))
        return chosen[-1]
