"""Arguments that several commands share."""

import argparse
from collections.abc import Callable
from pathlib import Path

from moeqa.ingest.reviews import ANSWER, DESCRIPTION, REVIEW


def _column(text: str) -> tuple[str, str]:
    field, equals, column = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError("write it as FIELD=COLUMN, such as text=Comment")
    return field.strip(), column.strip()


def whole_number(least: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not text.isdecimal() or int(text) < least:
            raise argparse.ArgumentTypeError(f"give a whole number of {least} or more")
        return int(text)

    return parse


def add_columns(command: argparse.ArgumentParser) -> None:
    about = "read a field from this column, such as text=Comment or product_id=SKU; FIELD= ignores the field"
    command.add_argument("--column", type=_column, action="append", default=[], metavar="FIELD=COLUMN", help=about)


def add_model(command: argparse.ArgumentParser) -> None:
    command.add_argument("--model", type=Path, help="a model folder (default: the shipped model)")


def add_ray(command: argparse.ArgumentParser, work: str) -> None:
    command.add_argument("--ray", action="store_true", help=f"{work} on Ray Data: at $RAY_ADDRESS, or on this machine")


def add_output(command: argparse.ArgumentParser, name: str, about: str) -> None:
    command.add_argument("--out", type=Path, required=True, metavar=name, help=about)
    command.add_argument("--overwrite", action="store_true", help="replace an earlier --out")


def add_kind(command: argparse.ArgumentParser) -> None:
    kinds = (REVIEW, ANSWER, DESCRIPTION)
    command.add_argument("--kind", choices=kinds, default=REVIEW, help="what --review is (default: %(default)s)")
