"""moeqa pin and hide."""

import argparse
import json
import re
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TypeVar

from moeqa import limits
from moeqa.analyse.question import analyse
from moeqa.answer.pins import matching_pin
from moeqa.cli.options import add_kind
from moeqa.cli.render import printable
from moeqa.errors import InputError
from moeqa.ingest.reviews import text_of
from moeqa.ingest.values import parse_id
from moeqa.label.wording import is_undecided, split_opening
from moeqa.store.database import Store
from moeqa.store.hidden import HiddenReview
from moeqa.store.pins import Pin

Entry = TypeVar("Entry", Pin, HiddenReview)
_EXCERPT_CHARS = 100


def _shared_arguments(command: argparse.ArgumentParser, undo: str) -> None:
    command.add_argument("--product", metavar="ID", help="required when the store has several, except with --list")
    command.add_argument("--store", type=Path, required=True, help="a store made by `moeqa index`")
    job = command.add_mutually_exclusive_group()
    job.add_argument("--undo", action="store_true", help=undo)
    job.add_argument("--list", action="store_true", help="show the product's, or all")
    command.add_argument("--json", action="store_true", help="print --list as JSON")


def pin_arguments(pin: argparse.ArgumentParser) -> None:
    pin.add_argument("question", nargs="?", help="one question, in English; with --undo, also a pin's number")
    pin.add_argument("answer", nargs="?", help="shown as the shop's, for any question that means the same")
    about = 'for a yes/no question (default: the "Yes," or "No," that opens the answer, else neither)'
    pin.add_argument("--verdict", choices=("yes", "no"), type=str.lower, help=about)
    _shared_arguments(pin, "remove the pin of this question")


def pin(args: argparse.Namespace) -> None:
    given = [part is not None for part in (args.question, args.answer)]
    if given != [not args.list, not (args.list or args.undo)] or (args.verdict and not all(given)):
        raise InputError('write `pin "QUESTION" "ANSWER"`, `pin "QUESTION" --undo` or `pin --list`')
    store, product = _store_and_product(args)
    if product is None or args.list:
        _list(store.pins.of(product) if product else store.pins.all(), _pin_text, store, args)
    elif args.undo:
        print("Removed", _pin_text(store.pins.remove(product, args.question)))
    else:
        _add_pin(store, product, args.question, args.answer, args.verdict)


def _add_pin(store: Store, product: str, question: str, answer: str, verdict: str | None) -> None:
    analysis = analyse(text_of(question, limits.QUESTION_CHARS).replace("\n", " "))
    if analysis.other_questions:
        raise InputError(f"pin one question at a time; this also asks: {' '.join(analysis.other_questions)}")
    if verdict and not analysis.is_yes_no:
        raise InputError('that reads as an open question; leave --verdict out, or word it as "Is it…?" or "Does it…?"')
    opening = _opening_verdict(text_of(answer, limits.PIN_CHARS)) if analysis.is_yes_no else None
    if verdict and opening and verdict != opening:
        raise InputError(f"the answer opens with {opening}, but --verdict is {verdict}")
    before = store.pins.of(product)
    added = store.pins.add(product, question, answer, verdict or opening)
    others = [pin for pin in store.pins.of(product) if pin != added]
    print("Added", _pin_text(added))
    if analysis.is_yes_no and not added.verdict:
        print("It is shown without a Yes or No. To have one, pin it again with --verdict.")
    for replaced in (pin for pin in before if pin not in others):
        print("It replaces", _pin_text(replaced))
    if others and (match := matching_pin(added.question, others)):
        meaning = "the opposite" if match.is_opposite else "the same"
        print(f"Check that it agrees with one that seems to ask {meaning}:", _pin_text(match.pin))


def _opening_verdict(answer: str) -> str | None:
    """ "No-slip feet" and "Yes and no" give none."""
    says_yes = None if is_undecided(answer) or re.match(r"\w+-\w", answer) else split_opening(answer)[0]
    return None if says_yes is None else "yes" if says_yes else "no"


def _pin_text(pin: Pin) -> str:
    verdict = f", verdict {pin.verdict}" if pin.verdict else ""
    exchange = textwrap.indent(f"Q: {pin.question}\nA: {pin.answer}", "  ")
    return f"pin {pin.number} of product {printable(pin.product_id)} ({pin.date}{verdict})\n{exchange}"


def hide_arguments(hide: argparse.ArgumentParser) -> None:
    hide.add_argument("--review", metavar="ID", help="as `moeqa ask` shows it")
    add_kind(hide)
    _shared_arguments(hide, "let this review into answers again")


def hide(args: argparse.Namespace) -> None:
    if args.list == (args.review is not None):
        raise InputError("write `hide --review ID`, `hide --review ID --undo` or `hide --list`")
    store, product = _store_and_product(args)
    if product is None or args.list:
        _list(store.hidden.all(product), _hidden_text, store, args)
    elif args.undo:
        print("No longer hidden:", _hidden_text(store.hidden.remove(product, args.review.strip(), args.kind)))
    else:
        print("Hid", _hidden_text(store.hidden.add(product, args.review.strip(), args.kind)))
        print("It stays out of answers through later imports. The same command with --undo brings it back.")


def _hidden_text(entry: HiddenReview) -> str:
    text = "(not in the store at present)" if entry.text is None else entry.text.replace("\n", " / ")
    excerpt = text[:_EXCERPT_CHARS] + "…" * (len(text) > _EXCERPT_CHARS)
    return printable(f"{entry.kind} {entry.review_id} of product {entry.product_id} ({entry.date})") + f"\n  {excerpt}"


def _store_and_product(args: argparse.Namespace) -> tuple[Store, str | None]:
    """No product means all of them, which only --list allows."""
    if args.json and not args.list:
        raise InputError("--json goes with --list")
    store = Store(args.store, None)
    return store, parse_id(args.product) or (None if args.list else store.only_product())


def _list(entries: Sequence[Entry], as_text: Callable[[Entry], str], store: Store, args: argparse.Namespace) -> None:
    if not entries and (product := parse_id(args.product)):
        store.revision(product)  # a mistyped id is an error, not an empty list
    listing = "\n".join(map(as_text, entries)) or "There are none."
    print(json.dumps(list(map(asdict, entries)), indent=2) if args.json else listing)
