"""The arguments of every command. A command's module is imported only when it runs."""

import argparse
from collections.abc import Callable
from dataclasses import fields
from importlib import import_module
from pathlib import Path
from typing import Any

import moeqa
from moeqa.cli.exits import run_command
from moeqa.predict.config import Config


def _lazily(module: str, function: str) -> Callable[[argparse.Namespace], None]:
    return lambda args: getattr(import_module(f"moeqa.cli.{module}"), function)(args)


def _column(text: str) -> tuple[str, str]:
    field, equals, column = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError("write it as FIELD=COLUMN, such as text=Comment")
    return field.strip(), column.strip()


def _add_columns(command: argparse.ArgumentParser) -> None:
    about = "read a field from this column, such as text=Comment or product_id=SKU; FIELD= ignores the field"
    command.add_argument("--column", type=_column, action="append", default=[], metavar="FIELD=COLUMN", help=about)


def _add_model(command: argparse.ArgumentParser) -> None:
    command.add_argument("--model", type=Path, help="a model folder (default: the shipped model)")


def _add_ray(command: argparse.ArgumentParser, work: str) -> None:
    command.add_argument("--ray", action="store_true", help=f"{work} on Ray Data: at $RAY_ADDRESS, or on this machine")


def _add_output(command: argparse.ArgumentParser, name: str, about: str) -> None:
    command.add_argument("--out", type=Path, required=True, metavar=name, help=about)
    command.add_argument("--overwrite", action="store_true", help="replace an earlier --out")


def _ask_arguments(ask: argparse.ArgumentParser) -> None:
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
    _add_ray(ask, "answer --questions")
    _add_model(ask)
    _add_columns(ask)


def _index_arguments(index: argparse.ArgumentParser) -> None:
    index.add_argument(
        "files", type=Path, nargs="*", metavar="FILE", help="CSV, TSV, Excel, JSON, JSON Lines, XML or Parquet"
    )
    index.add_argument("--store", type=Path, required=True, help="the SQLite file to make or update")
    index.add_argument("--product", metavar="ID", help="the product of a file that has no product column")
    index.add_argument("--replace", action="store_true", help="remove these products' reviews that the files lack")
    index.add_argument("--dry-run", action="store_true", help="say what would change, and change nothing")
    index.add_argument("--allow-removals", action="store_true", help="go on even if much of the store is removed")
    repeated: dict[str, Any] = {"action": "append", "default": []}
    index.add_argument("--variants", type=Path, metavar="FILE", help="a table of parent and variant", **repeated)
    index.add_argument("--published", metavar="WORD", help="a status that means published", **repeated)
    index.add_argument("--unpublished", metavar="WORD", help="a status that means not published", **repeated)
    index.add_argument("--reencode", action="store_true", help="make the store's vectors again, for another model")
    _add_ray(index, "encode")
    _add_model(index)
    _add_columns(index)


def _delete_arguments(delete: argparse.ArgumentParser) -> None:
    delete.add_argument("--store", type=Path, required=True)
    delete.add_argument("--product", required=True, metavar="ID")
    delete.add_argument("--review", metavar="ID", help="only this review (default: the whole product)")
    kinds = ("review", "answer", "description")
    delete.add_argument("--kind", choices=kinds, default="review", help="what --review is (default: %(default)s)")


def _serve_arguments(serve: argparse.ArgumentParser) -> None:
    serve.add_argument("--store", type=Path, help="a store made by `moeqa index`; without one, requests bring reviews")
    serve.add_argument("--host", default="127.0.0.1", help="any but loopback needs $MOEQA_TOKEN (default: %(default)s)")
    serve.add_argument("--port", type=int, default=8080, help="default: %(default)s")
    serve.add_argument("--queue", type=int, default=64, metavar="N", help="most questions in flight (default: 64)")
    _add_model(serve)


def _prepare_arguments(prepare: argparse.ArgumentParser) -> None:
    prepare.add_argument("--questions", type=Path, nargs="+", required=True, metavar="FILE", help="with their answers")
    prepare.add_argument("--reviews", type=Path, nargs="+", default=[], metavar="FILE", help="AmazonQA brings its own")
    prepare.add_argument("--keep", type=float, default=0.5, help="the autolabeler's confident share (default: 0.5)")
    _add_output(prepare, "DATA", "the folder to write")
    _add_columns(prepare)


def _train_arguments(train: argparse.ArgumentParser) -> None:
    train.add_argument("--config", default="default", help="a YAML file or a packaged name (default: %(default)s)")
    train.add_argument("--data", type=Path, required=True, help="a folder made by `moeqa prepare`")
    _add_output(train, "MODEL", "the folder to write; run the same command again to resume")
    _add_ray(train, "encode and read")
    _add_settings(train)


def _add_settings(command: argparse.ArgumentParser) -> None:
    settings = command.add_argument_group("settings, which override the config")
    for setting in fields(Config):
        flags = dict.fromkeys(f"--{name}" for name in (setting.name.replace("_", "-"), setting.name))
        options: dict[str, Any] = {"metavar": "|".join(map(str, setting.metadata["choices"])) or "VALUE"}
        if isinstance(setting.default, bool):
            options = {"nargs": "?", "const": "true", "metavar": "true|false"}
        settings.add_argument(*flags, default=argparse.SUPPRESS, help=setting.metadata["help"], **options)


def _evaluate_arguments(evaluate: argparse.ArgumentParser) -> None:
    _add_model(evaluate)
    _add_ray(evaluate, "encode and read")
    evaluate.add_argument("--data", type=Path, required=True, help="a folder made by `moeqa prepare`")
    evaluate.add_argument("--verdicts", type=Path, metavar="FILE", help="report agreement with these verdicts instead")
    evaluate.add_argument("--out", type=Path, required=True, metavar="REPORT", help="for report.html and metrics.json")


def _crossval_arguments(crossval: argparse.ArgumentParser) -> None:
    crossval.add_argument("--configs", nargs="+", required=True, metavar="CONFIG", help="YAML files or packaged names")
    crossval.add_argument("--data", type=Path, required=True, help="a folder made by `moeqa prepare`")
    crossval.add_argument("--out", type=Path, required=True, metavar="REPORT", help="also keeps the models, to resume")
    crossval.add_argument("--validation", action="store_true", help="report the validation folds, to compare designs")
    _add_settings(crossval)


_COMMANDS = {
    "ask": ("answer a question, or a file of questions", _ask_arguments, "asking"),
    "index": ("read review files into a store", _index_arguments, "storing"),
    "delete": ("remove a product or a review from a store", _delete_arguments, "storing"),
    "serve": ("answer over HTTP and in a web page", _serve_arguments, "serving"),
    "prepare": ("join questions and reviews into training data", _prepare_arguments, "research"),
    "train": ("train a model", _train_arguments, "research"),
    "evaluate": ("report on a model, without the products that it was trained on", _evaluate_arguments, "research"),
    "crossval": ("train and report on all five folds", _crossval_arguments, "research"),
}


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="moeqa", description=moeqa.__doc__)
    parser.add_argument("--version", action="version", version=f"moeqa {moeqa.__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, (about, add_arguments, module) in _COMMANDS.items():
        command = commands.add_parser(name, help=about, description=f"{about[0].upper()}{about[1:]}.")
        add_arguments(command)
        command.set_defaults(run=_lazily(module, name))
    return parser


def main(argv: list[str] | None = None) -> int:
    return run_command(build_parser().parse_args(argv))
