"""moeqa prepare, train, evaluate and crossval."""

import argparse
from pathlib import Path

from moeqa.cli.options import add_columns, add_model, add_output, add_ray
from moeqa.cli.render import print_problems
from moeqa.errors import InputError
from moeqa.predict.config import Config
from moeqa.train.command import add_settings, given_settings
from moeqa.train.command import train as train
from moeqa.train.command import train_arguments as train_arguments


def prepare_arguments(prepare: argparse.ArgumentParser) -> None:
    prepare.add_argument("--questions", type=Path, nargs="+", required=True, metavar="FILE", help="with their answers")
    prepare.add_argument("--reviews", type=Path, nargs="+", default=[], metavar="FILE", help="AmazonQA brings its own")
    prepare.add_argument("--keep", type=float, default=0.5, help="the autolabeler's confident share (default: 0.5)")
    add_output(prepare, "DATA", "the folder to write")
    add_columns(prepare)


def prepare(args: argparse.Namespace) -> None:
    from moeqa.ingest.columns import Columns
    from moeqa.ingest.files import FileLoader
    from moeqa.prepare.build import prepare as build

    loader = FileLoader(Columns(dict(args.column)))
    manifest = build(args.questions, args.reviews, args.out, loader, args.keep, args.overwrite)
    print(f"Prepared {args.out}:", *(f"  {count:,} {name}" for name, count in manifest["counts"].items()), sep="\n")
    print_problems(loader.log)


def evaluate_arguments(evaluate: argparse.ArgumentParser) -> None:
    add_model(evaluate)
    add_ray(evaluate, "encode and read")
    evaluate.add_argument("--data", type=Path, required=True, help="a folder made by `moeqa prepare`")
    evaluate.add_argument("--verdicts", type=Path, metavar="FILE", help="report agreement with these verdicts instead")
    evaluate.add_argument("--out", type=Path, required=True, metavar="REPORT", help="for report.html and metrics.json")


def evaluate(args: argparse.Namespace) -> None:
    from moeqa.evaluate.run import evaluate as run
    from moeqa.evaluate.run import evaluate_verdicts
    from moeqa.evaluate.tables import summary

    if args.verdicts and args.ray:
        raise InputError("--verdicts runs on one machine; leave out --ray")
    if args.verdicts:
        metrics = evaluate_verdicts(args.model, args.data, args.verdicts, args.out)
    else:
        metrics = run(args.model, args.data, args.out, args.ray)
    print(summary(metrics), f"Wrote {args.out / 'report.html'}", sep="\n")


def crossval_arguments(crossval: argparse.ArgumentParser) -> None:
    crossval.add_argument("--configs", nargs="+", required=True, metavar="CONFIG", help="YAML files or packaged names")
    crossval.add_argument("--data", type=Path, required=True, help="a folder made by `moeqa prepare`")
    crossval.add_argument("--out", type=Path, required=True, metavar="REPORT", help="also keeps the models, to resume")
    crossval.add_argument("--validation", action="store_true", help="report the validation folds, to compare designs")
    add_settings(crossval)


def crossval(args: argparse.Namespace) -> None:
    if "test_fold" in args:
        raise InputError("--test-fold would have no effect: crossval tests every fold")
    configs = Config.load_all(args.configs, **given_settings(args))
    from moeqa.evaluate.run import cross_validate
    from moeqa.evaluate.tables import summary

    metrics = cross_validate(configs, args.data, args.out, args.validation)
    print(summary(metrics), f"Wrote {args.out / 'report.html'}", sep="\n")
