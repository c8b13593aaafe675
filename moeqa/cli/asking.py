"""moeqa ask. What only files need is imported late, so that one question to a store starts quickly."""

import argparse
import csv
import json
import sys
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache, partial
from itertools import chain
from pathlib import Path
from typing import Any, TextIO
from uuid import uuid4

from moeqa.answer.engine import MoEQA
from moeqa.answer.results import Answer
from moeqa.cli.options import add_columns, add_model, add_ray
from moeqa.cli.render import TABLE_COLUMNS, answer_text, table_row
from moeqa.disk import staged_file
from moeqa.errors import InputError, MoEQAError, several_products, unknown_product
from moeqa.ingest.reviews import Review
from moeqa.jobs import batched, run_jobs

_QUESTIONS_A_JOB = 32


def ask_arguments(ask: argparse.ArgumentParser) -> None:
    asked = ask.add_mutually_exclusive_group(required=True)
    asked.add_argument("question", nargs="?", help="in English")
    asked.add_argument(
        "--questions", type=Path, metavar="FILE", help="a table or list of questions; writes a CSV table"
    )
    source = ask.add_mutually_exclusive_group(required=True)
    source.add_argument("--reviews", type=Path, action="append", metavar="FILE", help="a review file; may be repeated")
    source.add_argument("--store", type=Path, help="a store made by `moeqa index`")
    ask.add_argument("--product", metavar="ID", help="required when the reviews are of several products")
    ask.add_argument("--top-k", type=int, default=5, metavar="N", help="most sentences to show (default: 5)")
    ask.add_argument("--min-relevance", type=float, metavar="P", help="0 to 1 (default: the model's cut-off)")
    ask.add_argument("--count-all", action="store_true", help="read all that could bear on it, to complete the tally")
    ask.add_argument("--json", action="store_true", help="print JSON; with --questions, one object a line")
    ask.add_argument("--out", type=Path, metavar="FILE", help="write the answers to --questions here")
    ask.add_argument("--overwrite", action="store_true", help="replace an earlier --out")
    add_ray(ask, "answer --questions")
    add_model(ask)
    add_columns(ask)


def ask(args: argparse.Namespace) -> None:
    if (args.out or args.ray) and not args.questions:
        raise InputError("--out and --ray go with --questions")
    if args.out and args.out.exists() and not args.overwrite:
        raise InputError(f"{args.out} already exists; choose another --out, or pass --overwrite")
    if args.out and args.out.suffix.lower() in (".xlsx", ".xls", ".ods", ".parquet"):
        raise InputError(f"answers are written as CSV, or JSON Lines with --json; name the file {args.out.stem}.csv")
    if args.questions is None:
        answer = _Asker.of(args, {args.product}).ask(args.question, args.product)
        print(json.dumps(answer.to_dict(), indent=2) if args.json else answer_text(answer))
    else:
        _ask_all(args)


def _ask_all(args: argparse.Namespace) -> None:
    from tqdm import tqdm

    from moeqa.cli.loading import load_questions

    own_columns = {name: column for name, column in args.column if args.store or name == "question"}
    threads = load_questions(args.questions, own_columns)
    questions = [(thread.question, thread.product_id or args.product) for thread in threads]
    asker = _Asker.of(args, {product for _, product in questions})
    answered = chain.from_iterable(run_jobs(asker.rows, batched(questions, _QUESTIONS_A_JOB), args.ray))
    rows = tqdm(answered, "answering", len(questions), unit=" questions", delay=2, mininterval=2)
    if args.out:
        # The byte-order mark is how Excel knows that a CSV file is UTF-8.
        encoding = "utf-8" if args.json else "utf-8-sig"
        with staged_file(args.out) as staging, staging.open("w", encoding=encoding, newline="") as file:
            verdicts = _write(rows, file, args.json)
    else:
        verdicts = _write(rows, sys.stdout, args.json)
    print(f"{len(threads):,} questions:", ", ".join(f"{n:,} {name}" for name, n in verdicts.items()), file=sys.stderr)
    if verdicts["failed"] == len(threads):
        raise InputError("no question could be asked; the error column says why")


@lru_cache(maxsize=1)
def _engine(model: Path | None, store: Path | None, run: str) -> MoEQA:
    """One for each process, and for each `run`, since Ray's workers outlive a command."""
    return MoEQA.load(model, store)


@dataclass(frozen=True)
class _Asker:
    model: Path | None
    store: Path | None
    options: dict[str, Any]  # of `MoEQA.ask`
    by_product: dict[str | None, list[Review]] | None
    run: str = field(default_factory=lambda: uuid4().hex)

    @classmethod
    def of(cls, args: argparse.Namespace, products: set[str | None]) -> "_Asker":
        by_product = None
        if args.reviews:
            from moeqa.cli.loading import load_reviews

            columns = {name: column for name, column in args.column if name != "question"}
            by_product = load_reviews(args.reviews, columns, products)
        model, store = (path and path.expanduser().absolute() for path in (args.model, args.store))
        options = {name: getattr(args, name) for name in ("top_k", "min_relevance", "count_all")}
        asker = cls(model, store, options, by_product)
        _engine(model, store, asker.run)  # a bad model or store is one error, not one a question
        return asker

    def ask(self, question: str, product: str | None) -> Answer:
        ask = partial(_engine(self.model, self.store, self.run).ask, question, **self.options)
        if self.by_product is None:
            return ask(product_id=product)
        if None in self.by_product or not self.by_product:
            return ask(reviews=self.by_product.get(None, []))
        named = map(str, self.by_product)
        if product is None and len(self.by_product) > 1:
            raise several_products(list(named))
        if product is not None and product not in self.by_product:
            raise unknown_product(product, named)
        return ask(reviews=self.by_product[product or next(named)])

    def rows(self, questions: list[tuple[str, str | None]]) -> list[dict[str, Any]]:
        rows = []
        for question, product in questions:
            try:
                outcome = self.ask(question, product).to_dict()
            except MoEQAError as error:
                outcome = {"error": str(error)}
            rows.append({"product_id": product, "question": question, **outcome})
        return rows


def _write(rows: Iterable[dict[str, Any]], file: TextIO, as_json: bool) -> Counter[str]:
    verdicts: Counter[str] = Counter()
    table = csv.writer(file, lineterminator="\n")
    if not as_json:
        table.writerow(TABLE_COLUMNS)
    for row in rows:
        verdicts[row.get("verdict", "failed")] += 1
        if as_json:
            print(json.dumps(row), file=file)
        else:
            table.writerow(table_row(row))
    return verdicts
