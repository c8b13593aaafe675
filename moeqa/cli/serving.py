"""moeqa serve."""

import argparse
import os
import signal
import socket
import sys
from pathlib import Path

import uvicorn

from moeqa.answer.engine import MoEQA
from moeqa.cli.options import add_model
from moeqa.errors import InputError
from moeqa.serve.app import create_app
from moeqa.serve.guards import is_loopback
from moeqa.serve.handler import Handler


def serve_arguments(serve: argparse.ArgumentParser) -> None:
    serve.add_argument("--store", type=Path, help="a store made by `moeqa index`; without one, requests bring reviews")
    serve.add_argument("--host", default="127.0.0.1", help="any but loopback needs $MOEQA_TOKEN (default: %(default)s)")
    serve.add_argument("--port", type=int, default=8080, help="default: %(default)s")
    serve.add_argument("--queue", type=int, default=64, metavar="N", help="most questions in flight (default: 64)")
    add_model(serve)


def serve(args: argparse.Namespace) -> None:
    token = os.environ.get("MOEQA_TOKEN", "").strip()
    if not token and not is_loopback(args.host):
        raise InputError(f"serving on {args.host!r} needs a token; set MOEQA_TOKEN to a long random string")
    if args.queue < 1:
        raise InputError("--queue must be at least 1")
    app = create_app(Handler(MoEQA.load(args.model, args.store)), token, args.queue)
    is_ipv6 = ":" in args.host
    try:
        listener = socket.create_server((args.host, args.port), family=socket.AF_INET6 if is_ipv6 else socket.AF_INET)
    except (OSError, OverflowError) as error:
        raise InputError(f"cannot listen on port {args.port} ({error}); choose another --port") from error
    # Accepted connections inherit this; without it, each reply on a kept connection waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    host = f"[{args.host}]" if is_ipv6 else args.host
    print(f"Serving on http://{host}:{listener.getsockname()[1]}", file=sys.stderr, flush=True)
    # uvicorn finishes what is in flight and then raises the signal again, which is a clean stop.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    # Idle connections outlast a client's or a balancer's own timeout, so that none closes under a new request.
    uvicorn.Server(uvicorn.Config(app, access_log=False, log_level="warning", timeout_keep_alive=75)).run([listener])
