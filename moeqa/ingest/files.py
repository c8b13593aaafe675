"""Whole files of reviews or questions. A bad row is tallied with its place and does not stop the rest."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from moeqa.errors import InputError, StatusError
from moeqa.ingest.columns import Columns
from moeqa.ingest.contacts import mask_contacts
from moeqa.ingest.conventions import Conventions
from moeqa.ingest.dialects import PRODUCT_FIELDS, VARIANT_ALIASES
from moeqa.ingest.entries import Entry
from moeqa.ingest.log import LoadLog
from moeqa.ingest.moderation import Moderation
from moeqa.ingest.products import OTHER, PARENT, Name, has_product_column, product_names
from moeqa.ingest.reviews import ANSWER, Review, answered_question, review_from_fields
from moeqa.ingest.rows import Row, read_rows
from moeqa.ingest.threads import Thread, answer_text, answers_in, question_text, questions_in, thread_from_fields
from moeqa.ingest.values import parse_id, parse_moment


@dataclass
class FileLoader:
    columns: Columns = field(default_factory=Columns)
    log: LoadLog = field(default_factory=LoadLog)
    needs_product: bool = True
    default_product: str | None = None  # for files without a product column
    moderation: Moderation = field(default_factory=Moderation)

    def reviews(self, paths: Iterable[Path]) -> Iterator[Review]:
        """Published reviews, descriptions and answered questions, whichever each row is."""
        return (entry.review for path in paths for entry in self.entries(path) if not entry.withdrawn)

    def entries(self, path: Path) -> Iterator[Entry]:
        """Those, and the rows that withdraw one."""
        conventions = Conventions(partial(read_rows, path, self.columns, LoadLog()))
        for row in self._rows(path, "text"):
            try:
                entries = list(self._entries_in(row, conventions))
            except StatusError as error:
                raise StatusError(f"{row.place}: {error}") from None
            except InputError as error:
                self.log.skip(str(error), row.place)
                continue
            for entry in entries:
                if entry.withdrawn:
                    self.log.skip(entry.withdrawn, row.place)
                else:
                    self.log.read[f"{entry.review.kind}s"] += 1
                yield entry

    def threads(self, path: Path) -> Iterator[Thread]:
        for row in self._rows(path, "question"):
            try:
                if reason := self.moderation.withheld_reason(row.fields):
                    raise InputError(reason)
                threads = list(self._threads_in(row))
            except StatusError as error:
                raise StatusError(f"{row.place}: {error}") from None
            except InputError as error:
                self.log.skip(str(error), row.place)
                continue
            self.log.read["questions"] += len(threads)
            yield from threads

    def variants(self, path: Path) -> Iterator[tuple[Name, Name]]:
        """The parents and variants in a table of them."""
        for row in read_rows(path, Columns(aliases=VARIANT_ALIASES, content=["variant"]), self.log):
            if "parent" not in row.fields or "variant" not in row.fields:
                raise InputError(f"{path} needs two columns, called parent and variant")
            try:
                parent, variant = parse_id(row.fields["parent"]), parse_id(row.fields["variant"])
            except InputError as error:
                raise InputError(f"{row.place}: {error}") from None
            if parent and variant:
                self.log.read["variants"] += 1
                yield Name(PARENT, parent), Name(OTHER, variant)

    def _threads_in(self, row: Row) -> Iterator[Thread]:
        is_withheld = self.moderation.withheld_reason
        for question in (inner for inner in questions_in(row.fields, self.columns) if not is_withheld(inner)):
            answers = (answer for answer in answers_in(question, self.columns) if not is_withheld(answer))
            thread = thread_from_fields(question, answers, partial(self.log.note, place=row.place))
            yield replace(thread, product_id=next((name.text for name in self._names(question)), None))

    def _entries_in(self, row: Row, conventions: Conventions) -> Iterator[Entry]:
        day_first = partial(conventions.day_first, row)
        for fields, withheld in self._parts(row.fields):
            note = partial((LoadLog() if withheld else self.log).note, place=row.place)
            review = review_from_fields(fields, note, partial(conventions.best_rating, row), day_first)
            # A review that is withdrawn by its id needs no product.
            names = self._names(fields, required=not (review.id and (withheld or not review.text)))
            reason, updated = withheld or (None if review.text else "no text"), None
            if not reason and conventions.is_unticked(row):
                reason = "not published (blank where other rows say published)"
            with suppress(InputError):
                updated = parse_moment(fields.get("updated"), day_first)
            review = replace(review, product_id=names[0].text if names else None)
            yield Entry(review, names, reason, row.layout, updated.isoformat() if updated else None, fields)

    def _parts(self, fields: Mapping[str, Any]) -> Iterator[tuple[Mapping[str, Any], str | None]]:
        """The row itself, or each answer in it, with the reason why the shop withholds it."""
        withheld = self.moderation.withheld_reason(fields)
        if fields.get("question") is None or fields.get("text") is not None:
            yield fields, withheld
            return
        for question in questions_in(fields, self.columns):
            product = {name: question[name] for name in (*PRODUCT_FIELDS, "product_name") if name in question}
            for answer in answers_in(question, self.columns):
                own = {name: answer.get(name) for name in ("id", "date", "updated", "author", "email")}
                asked, answered = question_text(question), answer_text(answer)
                text = answered and answered_question(asked, answered)
                own |= {"source": ANSWER, "text": text, "reviewer_id": answer.get("answerer_id")}
                own["asked"] = mask_contacts(answered_question(asked, ""))
                reasons = map(self.moderation.withheld_reason, (question, answer))
                yield product | own, withheld or next(filter(None, reasons), None)

    def _rows(self, path: Path, bare_field: str) -> Iterator[Row]:
        has_products = bool(self.default_product) or not self.needs_product
        any_rows = False
        for row in read_rows(path, self.columns, self.log, bare_field):
            has_products, any_rows = has_products or has_product_column(row.fields), True
            yield row
        if any_rows and not has_products:
            raise InputError(f"{path} has no product column; give --column product_id=COLUMN or --product ID")

    def _names(self, fields: Mapping[str, Any], required: bool = True) -> tuple[Name, ...]:
        if self.default_product and not has_product_column(fields):
            return (Name(OTHER, self.default_product),)
        if not (names := product_names(fields)) and required and self.needs_product:
            raise InputError("no product id")
        return names
