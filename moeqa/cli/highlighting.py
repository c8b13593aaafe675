"""moeqa highlights."""

import argparse
import json
import sys
from contextlib import suppress
from itertools import islice
from pathlib import Path

from tqdm import tqdm

from moeqa import limits
from moeqa.answer.engine import MoEQA
from moeqa.answer.highlights.bank import LONGEST_QUESTION, MOST_OWN_QUESTIONS, unfitness
from moeqa.cli.options import add_columns, add_model
from moeqa.cli.render import answer_text, print_problems
from moeqa.errors import InputError, UnknownProductError
from moeqa.ingest.columns import Columns
from moeqa.ingest.files import FileLoader
from moeqa.store.database import Store
from moeqa.store.own_questions import OwnQuestion, OwnQuestions


def highlights_arguments(highlights: argparse.ArgumentParser) -> None:
    highlights.add_argument("--store", type=Path, required=True, help="a store made by `moeqa index`")
    job = highlights.add_mutually_exclusive_group()
    job.add_argument("--product", metavar="ID", help="show this product's; required when the store has several")
    job.add_argument("--all", action="store_true", help="compute and store those that are missing or out of date")
    about = "keep these yes/no questions in the store as the shop's own, in the place of earlier ones"
    job.add_argument("--questions", type=Path, metavar="FILE", help=about)
    job.add_argument("--list-questions", action="store_true", help="show the shop's own questions")
    job.add_argument("--clear-questions", action="store_true", help="remove the shop's own questions")
    highlights.add_argument("--json", action="store_true", help="print JSON")
    add_model(highlights)
    add_columns(highlights)


def highlights(args: argparse.Namespace) -> None:
    if args.column and not args.questions:
        raise InputError("--column goes with --questions")
    if args.json and (args.all or args.questions or args.clear_questions):
        raise InputError("--json goes with --product or --list-questions")
    if args.all:
        _store_all(MoEQA.load(args.model, args.store))
    elif args.list_questions:
        _list_questions(OwnQuestions(Store(args.store, None).file).all(), args.json)
    elif args.questions or args.clear_questions:
        kept = OwnQuestions(Store(args.store, None).file)
        kept.replace(_read_questions(args.questions, Columns(dict(args.column))) if args.questions else [])
        print(
            f"The shop's own questions: {len(kept.all()):,}. `moeqa highlights --all` brings every product up to date."
        )
    else:
        _show(MoEQA.load(args.model, args.store), args.product, args.json)


def _show(qa: MoEQA, product_id: str | None, as_json: bool) -> None:
    found = qa.highlights(product_id=product_id)
    if as_json:
        print(json.dumps([highlight.to_dict() for highlight in found], indent=2))
        return
    texts = (f"{own.question} {answer_text(own)}".replace("\n\n", "\n") for own in found)
    print("\n\n".join(texts) or "The reviews settle none of the questions yet.")


def _store_all(qa: MoEQA) -> None:
    stale = qa.stale_highlights()
    for product_id in tqdm(stale, "highlights", unit=" products", delay=2, mininterval=2):
        with suppress(UnknownProductError):  # deleted meanwhile
            qa.store_highlights(product_id)
    print(f"Products brought up to date: {len(stale):,}." if stale else "Every product's highlights are up to date.")


def _list_questions(questions: list[OwnQuestion], as_json: bool) -> None:
    if as_json:
        print(json.dumps([own._asdict() for own in questions], indent=2))
        return
    lines = (question + (f"  [product {product!r}]" if product else "") for question, product in questions)
    print("\n".join(lines) or "The shop has added no questions.")


def _read_questions(path: Path, columns: Columns) -> list[OwnQuestion]:
    loader = FileLoader(columns, needs_product=False)
    threads = list(islice(loader.threads(path), MOST_OWN_QUESTIONS + 1))
    limits.require_within(len(threads), MOST_OWN_QUESTIONS, "the number of the shop's own questions")
    print_problems(loader.log)
    questions = []
    for thread in threads:
        if reason := unfitness(thread.question):
            print(f"skipped, {reason}: {thread.question[:LONGEST_QUESTION]!r}", file=sys.stderr)
        else:
            questions.append(OwnQuestion(thread.question, thread.product_id))
    if not questions:
        raise InputError(f"{path} holds no yes/no questions; if it is a table, give --column question=COLUMN")
    return questions
