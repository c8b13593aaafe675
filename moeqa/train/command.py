"""The arguments of `moeqa train` and `python -m moeqa.train`."""

import argparse
from dataclasses import fields
from pathlib import Path
from typing import Any, get_args

from moeqa.predict.config import Config


def add_settings(command: argparse.ArgumentParser) -> None:
    """A flag's value stays text, and is parsed as a YAML file's is."""
    settings = command.add_argument_group("settings, which override the config")
    for setting in fields(Config):
        flags = dict.fromkeys(f"--{name}" for name in (setting.name.replace("_", "-"), setting.name))
        options: dict[str, Any] = {"metavar": "|".join(get_args(setting.type)) or "VALUE"}
        if setting.type is bool:
            options = {"nargs": "?", "const": "true", "metavar": "true|false"}
        settings.add_argument(*flags, default=argparse.SUPPRESS, help=setting.metadata["description"], **options)


def given_settings(args: argparse.Namespace) -> dict[str, Any]:
    return {setting.name: getattr(args, setting.name) for setting in fields(Config) if setting.name in args}


def train_arguments(train: argparse.ArgumentParser) -> None:
    train.add_argument("--config", default="default", help="a YAML file or a packaged name (default: %(default)s)")
    train.add_argument("--data", type=Path, required=True, help="a folder made by `moeqa prepare`")
    train.add_argument("--out", type=Path, required=True, metavar="MODEL", help="run the same command again to resume")
    train.add_argument("--overwrite", action="store_true", help="replace an earlier --out")
    train.add_argument("--ray", action="store_true", help="encode and read on Ray Data: at $RAY_ADDRESS, or here")
    add_settings(train)


def train(args: argparse.Namespace) -> None:
    config = Config.load(args.config, **given_settings(args))
    from moeqa.train.run import train as run

    run(config, args.data, args.out, args.overwrite, args.ray)
    print(f"Trained {config.name} into {args.out}")
