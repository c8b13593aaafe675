"""Overloads `moeqa serve` on loopback while its store is being indexed: python -m benchmarks.soak [--minutes 10]"""

import argparse
import json
import random
import socket
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import httpx

from benchmarks.processes import resident_mb, run_moeqa, server
from moeqa import MoEQA
from moeqa.evaluate.tables import Table

_EXAMPLE_SHOP = Path(__file__).parents[1] / "examples" / "reviews.csv"
_CLIENTS = 128  # twice the server's queue
_SHOPPERS, _IDLE_UPLOADS = 32, 128
_PAUSE_WHEN_SHED = 0.5
_ORIGIN = "https://shop.example"
_RIGHT = ("answered rightly", "shed with 503", "shoppers answered rightly", "shoppers limited with 429")
_CHECKS = ("answered past idle uploads", "unhealthy while damaged", "healthy once restored")
_WRONG = ("wrong or crossed", "failed")


def _client(client: httpx.Client, number: int, known: list[tuple[Any, Any]], until: float) -> Counter[str]:
    """Some requests bring new reviews, marked so that a crossed reply shows; the rest have a known answer."""
    rng, outcomes, is_shopper = random.Random(number), Counter[str](), number >= _CLIENTS
    # Shoppers come as through a proxy, in pairs that share an address.
    headers = {"Origin": _ORIGIN, "X-Forwarded-For": f"192.0.2.{number // 2}"} if is_shopper else {}
    while time.monotonic() < until:
        request, expected = rng.choice(known)
        mark = f"{number}-{outcomes.total()}"
        if brings_reviews := not is_shopper and rng.random() < 0.5:
            reviews = [{"id": mark, "text": f"Batch {mark} leaks badly. Order {mark} came late."}]
            request = {"question": "Does it leak?", "reviews": reviews, "min_relevance": 0}
        try:
            response = client.post("/ask" if is_shopper else "/predictions/moeqa", json=request, headers=headers)
        except httpx.TransportError as error:
            print(repr(error), file=sys.stderr)
            outcomes["failed"] += 1
            continue
        if refusal := {503: "shed with 503", 429: "shoppers limited with 429"}.get(response.status_code):
            outcomes[refusal] += 1
            time.sleep(_PAUSE_WHEN_SHED)
        elif not response.is_success:
            print(response.text, file=sys.stderr)
            outcomes["failed"] += 1
        else:
            marks = {(piece["review_id"], mark in piece["text"]) for piece in response.json()["evidence"]}
            right = marks == {(mark, True)} if brings_reviews else response.json() == expected
            outcomes[f"{'shoppers ' * is_shopper}answered rightly" if right else "wrong or crossed"] += 1
    return outcomes


@contextmanager
def _idle_uploads(client: httpx.Client) -> Iterator[None]:
    """On each route, twice as many as the queue holds."""
    with ExitStack() as connections:
        for path in ("/predictions/moeqa", "/ask"):
            for number in range(_IDLE_UPLOADS):
                proxied = f"X-Forwarded-For: 198.51.100.{number}\r\n" * (path == "/ask")
                start = f"POST {path} HTTP/1.1\r\nHost: localhost\r\n{proxied}Content-Length: 100\r\n\r\n{{"
                address = client.base_url.host, client.base_url.port or 80
                connections.enter_context(socket.create_connection(address)).sendall(start.encode())
        yield


def _faults(client: httpx.Client, store: Path, request: Any) -> Counter[str]:
    def is_answered() -> bool:
        return all(client.post(path, json=request).is_success for path in ("/predictions/moeqa", "/ask"))

    with _idle_uploads(client):
        passed = [is_answered()]
    whole = store.rename(store.with_suffix(".whole"))
    store.write_bytes(whole.read_bytes()[:4096].ljust(whole.stat().st_size, b"x"))
    passed.append(client.get("/ping").status_code == httpx.codes.SERVICE_UNAVAILABLE)
    whole.replace(store)
    passed.append(client.get("/ping").is_success and is_answered())
    return Counter(name if has_passed else "failed" for name, has_passed in zip(_CHECKS, passed, strict=True))


def soak(seconds: float, folder: Path) -> tuple[Counter[str], list[float]]:
    """The outcomes, and the server's memory in MB at each tenth of the time."""
    store, export = folder / "shop.db", folder / "more.jsonl"
    run_moeqa("index", _EXAMPLE_SHOP, "--store", store)
    qa = MoEQA.load(store=store)
    questions = ("Is it waterproof?", "Is it loud?", "How much does it weigh?", "Does autofocus work on a D3300?")
    requests: list[Any] = [{"question": q, "product_id": p} for q in questions for p in ("1001", "1002", "1003")]
    known = [(request, qa.ask(**request).to_dict()) for request in requests]
    public = "--public-origin", _ORIGIN, "--rate-limit=6", "--log-questions"
    with (
        server("moeqa", "serve", "--port=0", "--store", store, *public) as (client, process),
        ThreadPoolExecutor(_CLIENTS + _SHOPPERS) as pool,
    ):
        until, memory = time.monotonic() + seconds, []
        clients = [pool.submit(_client, client, number, known, until) for number in range(_CLIENTS + _SHOPPERS)]
        for tenth in range(10):
            export.write_text(json.dumps([{"sku": f"new-{tenth}", "text": f"Review {n}."} for n in range(500)]))
            run_moeqa("index", export, "--store", store)
            time.sleep(max(until - seconds * (9 - tenth) / 10 - time.monotonic(), 0))
            memory.append(resident_mb(process))
        outcomes = sum((own.result() for own in clients), Counter[str]())
        outcomes += _faults(client, store, requests[0])
    assert qa.store
    outcomes["reviews indexed meanwhile"] = sum(product["reviews"] for product in qa.store.find_products("new-")[0])
    return outcomes, memory


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=10)
    with tempfile.TemporaryDirectory() as folder:
        outcomes, memory = soak(60 * parser.parse_args().minutes, Path(folder))
    names = (*_RIGHT, *_WRONG, "reviews indexed meanwhile", *_CHECKS)
    rows = [[name, f"{outcomes[name]:,}"] for name in names]
    rows.append(["memory at each tenth, MB", ", ".join(f"{mb:.0f}" for mb in memory)])
    print(Table(f"Overload by {_CLIENTS} clients and {_SHOPPERS} shoppers", ["", "Count"], rows).markdown())
    return int(any(outcomes[name] for name in _WRONG) or not outcomes["shed with 503"])


if __name__ == "__main__":
    raise SystemExit(main())
