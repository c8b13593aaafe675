"""moeqa prepare, train, evaluate and crossval."""

import argparse
from dataclasses import fields
from pathlib import Path
from typing import Any

from moeqa.cli.options import add_columns, add_model, add_output, add_ray
from moeqa.cli.render import print_problems
from moeqa.errors import InputError
from moeqa.predict.config import Config


def _add_settings(command: argparse.ArgumentParser) -> None:
    settings = command.add_argument_group("settings, which override the config")
    for setting in fields(Config):
        flags = dict.fromkeys(f"--{name}" for name in (setting.name.replace("_", "-"), setting.name))
        options: dict[str, Any] = {"metavar": "|".join(map(str, setting.metadata["choices"])) or "VALUE"}
        if isinstance(setting.default, bool):
            options = {"nargs": "?", "const": "true", "metavar": "true|false"}
        settings.add_argument(*flags, default=argparse.SUPPRESS, help=setting.metadata["help"], **options)


def _settings(args: argparse.Namespace) -> dict[str, Any]:
    return {setting.name: getattr(args, setting.name) for setting in fields(Config) if setting.name in args}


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


def train_arguments(train: argparse.ArgumentParser) -> None:
    train.add_argument("--config", default="default", help="a YAML file or a packaged name (default: %(default)s)")
    train.add_argument("--data", type=Path, required=True, help="a folder made by `moeqa prepare`")
    add_output(train, "MODEL", "the folder to write; run the same command again to resume")
    add_ray(train, "encode and read")
    _add_settings(train)


def train(args: argparse.Namespace) -> None:
    config = Config.load(args.config, **_settings(args))
    from moeqa.train.run import train as run

    run(config, args.data, args.out, args.overwrite, args.ray)
    print(f"Trained {config.name} into {args.out}")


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
    _add_settings(crossval)


def crossval(args: argparse.Namespace) -> None:
    configs = [Config.load(name, **_settings(args)) for name in args.configs]
    from moeqa.evaluate.run import cross_validate
    from moeqa.evaluate.tables import summary

    metrics = cross_validate(configs, args.data, args.out, args.validation)
    print(summary(metrics), f"Wrote {args.out / 'report.html'}", sep="\n")
