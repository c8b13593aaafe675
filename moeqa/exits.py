"""Errors as one line and an exit code."""

import argparse
import io
import os
import re
import sqlite3
import sys

from moeqa.errors import MoEQAError

# Arrow and SQLite report a full disk in words alone.
_NO_SPACE = re.compile("No space left|File too large|quota exceeded|disk is full|disk I/O error")


def run_command(args: argparse.Namespace) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        args.run(args)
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
