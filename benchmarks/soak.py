"""Overloads `moeqa serve` on loopback while its store is being indexed: python -m benchmarks.soak [--minutes 10]"""

import argparse
import json
import random
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import httpx

from benchmarks.processes import resident_mb, run_moeqa, server
from moeqa import MoEQA
from moeqa.evaluate.tables import Table

_EXAMPLE_SHOP = Path(__file__).parents[1] / "examples" / "reviews.csv"
_CLIENTS = 128  # twice the server's queue
_PAUSE_WHEN_SHED = 0.5


def _client(client: httpx.Client, number: int, known: list[tuple[Any, Any]], until: float) -> Counter[str]:
    """Half the requests bring new reviews, marked so that a crossed reply shows; the rest have a known answer."""
    rng, outcomes = random.Random(number), Counter[str]()
    while time.monotonic() < until:
        request, expected = rng.choice(known)
        mark = f"{number}-{outcomes.total()}"
        if brings_reviews := rng.random() < 0.5:
            reviews = [{"id": mark, "text": f"Batch {mark} leaks badly. Order {mark} came late."}]
            request = {"question": "Does it leak?", "reviews": reviews, "min_relevance": 0}
        try:
            response = client.post("/predictions/moeqa", json=request)
        except httpx.TransportError as error:
            print(repr(error), file=sys.stderr)
            outcomes["failed"] += 1
            continue
        if response.status_code == httpx.codes.SERVICE_UNAVAILABLE:
            outcomes["shed with 503"] += 1
            time.sleep(_PAUSE_WHEN_SHED)
        elif not response.is_success:
            print(response.text, file=sys.stderr)
            outcomes["failed"] += 1
        else:
            marks = {(piece["review_id"], mark in piece["text"]) for piece in response.json()["evidence"]}
            right = marks == {(mark, True)} if brings_reviews else response.json() == expected
            outcomes["answered rightly" if right else "wrong or crossed"] += 1
    return outcomes


def soak(seconds: float, folder: Path) -> tuple[Counter[str], list[float]]:
    """The outcomes, and the server's memory in MB at each tenth of the time."""
    store, export = folder / "shop.db", folder / "more.jsonl"
    run_moeqa("index", _EXAMPLE_SHOP, "--store", store)
    qa = MoEQA.load(store=store)
    questions = ("Is it waterproof?", "Is it loud?", "How much does it weigh?", "Does autofocus work on a D3300?")
    requests: list[Any] = [{"question": q, "product_id": p} for q in questions for p in ("1001", "1002", "1003")]
    known = [(request, qa.ask(**request).to_dict()) for request in requests]
    with (
        server("moeqa", "serve", "--port=0", "--store", store) as (client, process),
        ThreadPoolExecutor(_CLIENTS) as pool,
    ):
        until, memory = time.monotonic() + seconds, []
        clients = [pool.submit(_client, client, number, known, until) for number in range(_CLIENTS)]
        for tenth in range(10):
            export.write_text(json.dumps([{"sku": f"new-{tenth}", "text": f"Review {n}."} for n in range(500)]))
            run_moeqa("index", export, "--store", store)
            time.sleep(max(until - seconds * (9 - tenth) / 10 - time.monotonic(), 0))
            memory.append(resident_mb(process))
        outcomes = sum((own.result() for own in clients), Counter[str]())
    assert qa.store
    outcomes["reviews indexed meanwhile"] = sum(product["reviews"] for product in qa.store.find_products("new-"))
    return outcomes, memory


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=10)
    with tempfile.TemporaryDirectory() as folder:
        outcomes, memory = soak(60 * parser.parse_args().minutes, Path(folder))
    names = ("answered rightly", "shed with 503", "wrong or crossed", "failed", "reviews indexed meanwhile")
    rows = [[name, f"{outcomes[name]:,}"] for name in names]
    rows.append(["memory at each tenth, MB", ", ".join(f"{mb:.0f}" for mb in memory)])
    print(Table(f"Overload by {_CLIENTS} clients", ["", "Count"], rows).markdown())
    return int(bool(outcomes["wrong or crossed"] or outcomes["failed"] or not outcomes["shed with 503"]))


if __name__ == "__main__":
    raise SystemExit(main())
