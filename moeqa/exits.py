"""Errors as one line and an exit code."""

import io
import os
import re
import sqlite3
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from moeqa.errors import MoEQAError, missing_extra

# Arrow and SQLite report a full disk in words alone.
_NO_SPACE = re.compile("No space left|File too large|quota exceeded|disk is full|disk I/O error")
_EXTRA_OF = {"pyarrow": "parquet"}


@contextmanager
def _naming_the_extra(extra: str | None) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        package = str(error.name).partition(".")[0]
        extra = extra or _EXTRA_OF.get(package)
        if extra is None or package == "moeqa":
            raise
        raise missing_extra(extra, package) from None


def run_command(command: Callable[[], object], extra: str | None = None) -> int:
    """`extra` is the one that holds the command's dependencies."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        with _naming_the_extra(extra):
            command()
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (MoEQAError, OSError, sqlite3.OperationalError) as error:
        remedy = "; free some space, and run the command again" if _NO_SPACE.search(str(error)) else ""
        print(f"moeqa: error: {error}{remedy}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
