"""moeqa prepare, train, evaluate and crossval."""

import argparse
from dataclasses import fields
from typing import Any

from moeqa.cli.render import print_problems
from moeqa.errors import InputError
from moeqa.predict.config import Config


def _settings(args: argparse.Namespace) -> dict[str, Any]:
    return {setting.name: getattr(args, setting.name) for setting in fields(Config) if setting.name in args}


def prepare(args: argparse.Namespace) -> None:
    from moeqa.ingest.columns import Columns
    from moeqa.ingest.files import FileLoader
    from moeqa.prepare.build import prepare as build

    loader = FileLoader(Columns(dict(args.column)))
    manifest = build(args.questions, args.reviews, args.out, loader, args.keep, args.overwrite)
    print(f"Prepared {args.out}:", *(f"  {count:,} {name}" for name, count in manifest["counts"].items()), sep="\n")
    print_problems(loader.log)


def train(args: argparse.Namespace) -> None:
    config = Config.load(args.config, **_settings(args))
    from moeqa.train.run import train as run

    run(config, args.data, args.out, args.overwrite, args.ray)
    print(f"Trained {config.name} into {args.out}")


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


def crossval(args: argparse.Namespace) -> None:
    configs = [Config.load(name, **_settings(args)) for name in args.configs]
    from moeqa.evaluate.run import cross_validate
    from moeqa.evaluate.tables import summary

    metrics = cross_validate(configs, args.data, args.out, args.validation)
    print(summary(metrics), f"Wrote {args.out / 'report.html'}", sep="\n")
