"""moeqa serve."""

import argparse
import ipaddress
import os
import signal
import socket
import sys
from pathlib import Path

import uvicorn

from moeqa import limits
from moeqa.answer.engine import MoEQA
from moeqa.cli.options import add_model
from moeqa.errors import InputError
from moeqa.serve.app import create_app
from moeqa.serve.guards import is_loopback
from moeqa.serve.handler import Handler
from moeqa.serve.public import QUESTIONS_A_MINUTE

_LOOPBACK = ["127.0.0.1", "::1"]


def serve_arguments(serve: argparse.ArgumentParser) -> None:
    serve.add_argument("--store", type=Path, help="a store made by `moeqa index`; without one, requests bring reviews")
    serve.add_argument("--host", default="127.0.0.1", help="any but loopback needs $MOEQA_TOKEN (default: %(default)s)")
    serve.add_argument("--port", type=int, default=8080, help="default: %(default)s")
    serve.add_argument("--queue", type=int, default=64, metavar="N", help="most questions in flight (default: 64)")
    about = "let this origin's pages use the widget without a token, such as https://shop.example; may be repeated"
    serve.add_argument("--public-origin", action="append", default=[], metavar="URL", help=about)
    about = f"public questions a minute from each client (default: {QUESTIONS_A_MINUTE})"
    serve.add_argument("--rate-limit", type=int, metavar="N", help=about)
    about = "an address or network, beside loopback, whose X-Forwarded-For is believed; may be repeated"
    serve.add_argument(
        "--trusted-proxy", type=ipaddress.ip_network, action="append", default=[], metavar="CIDR", help=about
    )
    about = f"keep questions, verdicts and thumbs in the store for {limits.LOG_DAYS} days, for `moeqa insights`"
    serve.add_argument("--log-questions", action="store_true", help=about)
    add_model(serve)


def _check(args: argparse.Namespace, token: str) -> None:
    if not token and not is_loopback(args.host):
        raise InputError(f"serving on {args.host!r} needs a token; set MOEQA_TOKEN to a long random string")
    if args.queue < 1 or (args.rate_limit is not None and args.rate_limit < 1):
        raise InputError(f"{'--queue' if args.queue < 1 else '--rate-limit'} must be at least 1")
    if not args.public_origin and (args.rate_limit or args.trusted_proxy):
        raise InputError("--rate-limit and --trusted-proxy are for public callers; add --public-origin")
    if any(network.prefixlen == 0 for network in args.trusted_proxy):
        raise InputError("trusting every address lets any client forge its own; name the proxy in --trusted-proxy")


def serve(args: argparse.Namespace) -> None:
    token = os.environ.get("MOEQA_TOKEN", "").strip()
    _check(args, token)
    handler, rate_limit = Handler(MoEQA.load(args.model, args.store)), args.rate_limit or QUESTIONS_A_MINUTE
    app = create_app(handler, token, args.queue, args.public_origin, rate_limit, args.log_questions)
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
    config = uvicorn.Config(
        app,
        access_log=False,
        log_level="warning",
        # Idle connections outlast a client's or a balancer's own timeout, so that none closes under a new request.
        timeout_keep_alive=75,
        # The client is the last address in X-Forwarded-For that is none of these, so what it writes there is unread.
        forwarded_allow_ips=[*_LOOPBACK, *map(str, args.trusted_proxy)],
    )
    uvicorn.Server(config).run([listener])
