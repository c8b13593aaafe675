"""Finds the command. Its module holds `NAME_arguments` and `NAME`, and is imported only when it runs."""

import argparse
import atexit
import gc
import os
import sys
from importlib import import_module

import moeqa
from moeqa.exits import run_command

_COMMANDS = {
    "ask": ("answer a question, or a file of questions", "asking"),
    "index": ("read review files into a store", "storing"),
    "delete": ("remove a product or a review from a store", "storing"),
    "highlights": ("show the questions that a product's reviews settle", "highlighting"),
    "pin": ("store the shop's own answer to a question", "curating"),
    "hide": ("keep a review out of answers", "curating"),
    "insights": ("report on what shoppers ask", "reporting"),
    "serve": ("answer over HTTP, in a widget and in a web page", "serving"),
    "prepare": ("join questions and reviews into training data", "research"),
    "train": ("train a model", "research"),
    "evaluate": ("report on a model, without the products that it was trained on", "research"),
    "crossval": ("train and report on all five folds", "research"),
}


def start() -> int:
    """`main`, in a process of its own. `ask` is spared what would pay only in a long run."""
    if sys.argv[1:2] != ["ask"]:
        return main()
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # numpy's other threads would only spin
    gc.set_threshold(200_000)  # imports make many objects, and little garbage
    code = None
    # Registered first, it runs after every other handler, and skips only the freeing of memory.
    atexit.register(lambda: os._exit(0) if code == 0 else None)
    code = main()
    return code


def main(argv: list[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    is_research = any(argv[:1] == [name] for name, (_, module_name) in _COMMANDS.items() if module_name == "research")
    return run_command(lambda: _run(argv), "train" if is_research else None)


def _run(argv: list[str]) -> None:
    parser = argparse.ArgumentParser(prog="moeqa", description=moeqa.__doc__)
    parser.add_argument("--version", action="version", version=f"moeqa {moeqa.__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, (about, module_name) in _COMMANDS.items():
        command = commands.add_parser(name, help=about, description=f"{about[0].upper()}{about[1:]}.")
        if argv[:1] == [name]:
            module = import_module(f"moeqa.cli.{module_name}")
            getattr(module, f"{name}_arguments")(command)
            command.set_defaults(run=getattr(module, name))
    args = parser.parse_args(argv)
    args.run(args)
