"""Runs a command that meets a fault. The `victim` fixture calls this in a process of its own."""

import os
import resource
import signal
import sqlite3
import sys
from importlib import import_module
from itertools import count

from moeqa.store import encoding


def run_with_fault(
    arguments,
    log,
    module="moeqa.cli.main",
    killed_at=None,
    killed_at_review=None,
    killed_at_sql=None,
    most_file_bytes=None,
):
    """`killed_at` is an audit event and a part of its path. Any use of the network ends the process with 99."""

    def watch(event, details):
        if killed_at and event == killed_at[0] and killed_at[1] in str(details[0]):
            os.kill(os.getpid(), signal.SIGKILL)
        if event in ("socket.connect", "socket.getaddrinfo", "socket.sendto") and "127.0.0.1" not in str(details):
            os._exit(99)

    def encode_until_killed(encoded, encode=encoding.encode, numbers=count(1)):  # noqa: B008
        if next(numbers) == killed_at_review:
            os.kill(os.getpid(), signal.SIGKILL)
        return encode(encoded)

    def watch_sql(statement):
        if statement.startswith(killed_at_sql):
            os.kill(os.getpid(), signal.SIGKILL)

    def connect_watched(*arguments, connect=sqlite3.connect, **options):
        database = connect(*arguments, **options)
        database.execute("PRAGMA cache_size = 1")  # so that a transaction reaches the file before it commits
        database.set_trace_callback(watch_sql)
        return database

    if killed_at_sql:
        sqlite3.connect = connect_watched
    os.dup2(os.open(log, os.O_WRONLY | os.O_CREAT), 2)
    encoding.encode = encode_until_killed
    sys.addaudithook(watch)
    if most_file_bytes:  # writes past this fail, as on a full disk
        resource.setrlimit(resource.RLIMIT_FSIZE, (most_file_bytes, most_file_bytes))
    sys.exit(import_module(module).main(arguments))
