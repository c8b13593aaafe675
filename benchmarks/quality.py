"""Prints the tables of docs/results.md: python -m benchmarks.quality --sets FOLDER [SECTION ...]"""

import argparse
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks import amazon, check_ablation, judged_sets, labelling, pins, understanding, verdicts, votes
from data_prep.public_sets import PublicSets
from moeqa.evaluate.tables import Table
from moeqa.predict.folder import Model

SECTIONS: dict[str, Callable[[PublicSets, Path], Iterator[Table]]] = {
    "verdicts": verdicts.tables,
    "pins": pins.tables,
    "labels": lambda sets, _: labelling.tables(sets),
    "votes": lambda sets, _: votes.tables(sets.root / "crowd"),
    "amazon": lambda _, runs: amazon.AmazonBenchmark(runs).test_tables(),
    "ablation": lambda _, runs: amazon.AmazonBenchmark(runs).ablation_tables(),
    "amazonqa": lambda sets, runs: amazon.amazonqa_tables(sets.root, runs),
    "epqa": lambda sets, _: judged_sets.epqa_tables(sets, Model()),
    "checks": lambda _, runs: check_ablation.tables(runs),
    "understanding": understanding.tables,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sets", type=Path, required=True, help="the folder of public data sets")
    parser.add_argument("--runs", type=Path, default=Path("runs"), help="holds amazon-prepared and pairs")
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"of {', '.join(SECTIONS)} (default: all)")
    args = parser.parse_args()
    sets = PublicSets(args.sets)
    for section in args.sections or SECTIONS:
        for table in SECTIONS[section](sets, args.runs):
            print(table.markdown(), flush=True)


if __name__ == "__main__":
    main()
