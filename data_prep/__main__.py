"""python -m data_prep"""

import argparse
import os
import random
from pathlib import Path

from moeqa.exits import run_command


def _download(args: argparse.Namespace) -> None:
    from data_prep.download import QUESTIONS_BASE, REVIEWS_BASE, download_category

    for path in download_category(args.category, args.out, args.base or QUESTIONS_BASE, args.base or REVIEWS_BASE):
        print(path)


def _autolabeler(args: argparse.Namespace) -> None:
    from data_prep.autolabeler import fit_autolabeler
    from data_prep.public_sets import PublicSets

    fit_autolabeler(PublicSets(args.sets)).save(args.out)


def _question_types(args: argparse.Namespace) -> None:
    from data_prep.own_labels import made_up_question_types
    from data_prep.public_sets import PublicSets
    from moeqa.train.labellers import fitted_question_typer

    labelled = [(group["question"], group["yes_no"]) for group in PublicSets(args.sets).readings]
    fitted_question_typer(labelled + made_up_question_types()).save(args.out)


def _pairs(args: argparse.Namespace) -> None:
    from data_prep.corpus import Corpus
    from data_prep.pairs import PairBuilder
    from data_prep.public_sets import PublicSets

    PairBuilder(Corpus(PublicSets(args.sets)), random.Random(0)).write(args.out)


def _matcher(args: argparse.Namespace) -> None:
    from data_prep.likeness import write_matcher
    from data_prep.public_sets import PublicSets

    write_matcher(PublicSets(args.sets).readings, args.out)


def main(argv: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m data_prep", description="Turn public data into moeqa's tables.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    download = commands.add_parser("download", help="fetch one category of Amazon questions and reviews")
    download.add_argument("category", help="such as Video_Games")
    download.add_argument("--out", type=Path, default=Path("runs/amazon"), help="default: %(default)s")
    download.add_argument("--base", default=os.environ.get("MOEQA_DATA_BASE"), help="a mirror; also $MOEQA_DATA_BASE")
    download.set_defaults(run=_download)

    autolabeler = commands.add_parser("autolabeler", help="fit the autolabeler")
    types = commands.add_parser("question-types", help="fit the model that tells yes/no questions from open ones")
    pairs = commands.add_parser("pairs", help="write the tables that pre-train the encoder and the reader")
    matcher = commands.add_parser("matcher", help="add the network that compares questions to the model folder --out")
    for command, run in {autolabeler: _autolabeler, types: _question_types, pairs: _pairs, matcher: _matcher}.items():
        command.add_argument("--sets", type=Path, required=True, help="the folder of public data sets")
        command.add_argument("--out", type=Path, required=True)
        command.set_defaults(run=run)
    args = parser.parse_args(argv)
    return run_command(lambda: args.run(args), extra="train")


if __name__ == "__main__":
    raise SystemExit(main())
