"""moeqa insights."""

import argparse
import sys
from collections import Counter
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from tqdm import tqdm

from moeqa.answer.engine import MoEQA
from moeqa.cli.loading import load_questions
from moeqa.cli.options import add_columns, add_model, whole_number
from moeqa.ingest.contacts import mask_contacts
from moeqa.ingest.values import parse_id
from moeqa.insights.complaints import find_complaints
from moeqa.insights.questions import UNANSWERED, UNCHECKED, Asked, study
from moeqa.insights.report import Report, report_path
from moeqa.predict.folder import Model
from moeqa.store.database import Store
from moeqa.store.rows import id_of


def insights_arguments(insights: argparse.ArgumentParser) -> None:
    insights.add_argument("--store", type=Path, required=True, help="a store made by `moeqa index`")
    insights.add_argument("--questions", type=Path, metavar="FILE", help="questions to study beside the store's log")
    insights.add_argument("--out", type=Path, required=True, metavar="REPORT", help="a folder, or a file NAME.html")
    insights.add_argument("--product", metavar="ID", help="only this product, which questions that name none are about")
    for flag, default, least, about in (
        ("--top", 50, 1, "most rows in each list of questions"),
        ("--complaints", 20, 0, "most products whose complaints are sought"),
        ("--max-questions", 5_000, 1, "most distinct questions to ask again"),
    ):
        about += " (default: %(default)s)"
        insights.add_argument(flag, type=whole_number(least), default=default, metavar="N", help=about)
    add_model(insights)
    add_columns(insights)


def insights(args: argparse.Namespace) -> None:
    path = report_path(args.out.expanduser())
    store = Store(args.store, None)  # complaints need no vectors
    names = {product["product_id"]: product["name"] for product in store.find_products(limit=-1)[0]}
    only = parse_id(args.product)
    if only:
        only = store.product(only)[0]
    everything = [Asked(e.product_id or "", e.question, e.asked.date(), e.verdict, e.up) for e in store.log.entries()]
    if args.questions:
        everything += _file_questions(args, store, only)
    asked = [own for own in everything if own.product_id in ([only] if only else names)]
    strangers = [own.product_id for own in everything if own.product_id not in names]

    qa = MoEQA.load(args.model, args.store)
    findings = study(qa, asked, args.max_questions)
    reader = qa.model.reader or Model().reader
    assert reader is not None
    askings = Counter(own.product_id for own in asked)
    searched = [only] if only else sorted(names, key=lambda product: -askings[product])  # then the most reviewed
    products = tqdm(searched[: args.complaints], "complaints", unit=" products", delay=2, mininterval=2)
    complaints = {product: find_complaints(reader, store.reviews(product)) for product in products}

    outcomes = Counter(outcome for _, outcome in findings.outcomes)
    notes = []
    if not asked:
        notes.append("There are no questions: keep a log with `moeqa serve --log-questions`, or give --questions FILE.")
    if strangers and not only:
        example = next((f", such as {product[:100]!r}" for product in strangers if product), "")
        notes.append(f"Left out: {len(strangers):,} on products that are not in the store{example}.")
    if outcomes[UNCHECKED]:
        notes.append(f"Not checked: {outcomes[UNCHECKED]:,} without words, or past --max-questions.")
    if 0 < len(complaints) < len(searched):
        notes.append(f"Complaints are of {len(complaints):,} of {len(searched):,} products; --complaints takes more.")
    Report(store.path.absolute(), names, findings, complaints, notes, args.top).write(path)
    for note in notes:
        print(note, file=sys.stderr)
    print(
        f"Questions: {len(asked):,}. Unanswered: {outcomes[UNANSWERED]:,}, in groups: {len(findings.unanswered):,}. "
        f"Answers voted down: {len(findings.voted_down):,}.\nWrote {path}"
    )


def _file_questions(args: argparse.Namespace, store: Store, only: str | None) -> Iterator[Asked]:
    threads = load_questions(args.questions, dict(args.column))
    if not only and not any(thread.product_id for thread in threads):
        only = store.only_product()

    @cache
    def stored_id(name: str) -> str:
        with store.file.transaction() as database:
            return id_of(database, name)

    for thread in threads:
        yield Asked(stored_id(thread.product_id) if thread.product_id else only or "", mask_contacts(thread.question))
