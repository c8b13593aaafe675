"""Asks a store from a fresh process, for benchmarks.large_products: the job is read, and the timings printed, as JSON.

It imports little, since its memory is measured.
"""

import json
import os
import re
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path
from typing import Any

PYTHON, COMMAND, HTTP = "Python", "the command", "HTTP"
SAFETY_QUESTIONS = ("Is it safe?", "Is it safe for children?", "Is it toxic?")
Asker = Callable[[str, str], object]  # question, product
Timings = dict[str, list[float]]


def _peak_mb(process_id: int) -> float:
    """Linux only. getrusage would count the parent's memory too."""
    return int(re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{process_id}/status").read_text())[0]) * 1024 / 1e6


@contextmanager
def _asker(way: str, store: str) -> Iterator[tuple[Asker, int]]:
    if way == PYTHON:
        from moeqa import MoEQA

        qa = MoEQA.load(store=store)
        yield (lambda question, product: qa.ask(question, product_id=product)), os.getpid()
        return
    from benchmarks.processes import server

    with server("moeqa", "serve", "--port=0", "--store", store) as (client, process_id):

        def ask(question: str, product: str) -> object:
            request = {"question": question, "product_id": product}
            return client.post("/predictions/moeqa", json=request).raise_for_status()

        yield ask, process_id


def _seconds(ask: Asker, question: str, product: str) -> float:
    started = time.perf_counter()
    ask(question, product)
    return time.perf_counter() - started


def by_command(store: str, questions: list[str], small: list[str], large: list[str]) -> Timings:
    from benchmarks.processes import run_moeqa

    on_large, on_small = (
        run_moeqa("ask", "--store", store, "--product", own[0], "--", questions[0]) for own in (large, small)
    )
    return {"first": [on_large.seconds], "first, small": [on_small.seconds], "MB": [on_large.peak_mb]}


def alone(way: str, store: str, questions: list[str], small: list[str], large: list[str]) -> Timings:
    """One large product, and the same questions on small ones."""
    with _asker(way, store) as (ask, process_id):
        first = _seconds(ask, questions[0], large[0])
        peak, first_small = _peak_mb(process_id), [_seconds(ask, questions[0], product) for product in small]
        timings = {"first": [first], "first, small": first_small, "MB": [peak]}
        for name, own in (("later", questions[1:]), ("safety", SAFETY_QUESTIONS)):
            timings[name] = [_seconds(ask, question, large[0]) for question in own]
            timings[f"{name}, small"] = [_seconds(ask, *job) for job in zip(own, cycle(small))]
    return timings


def together(way: str, store: str, questions: list[str], small: list[str], large: list[str]) -> Timings:
    """One caller asks about small products without a pause, while each large one gets its first question.

    Any three questions share the cores with that caller, so it is also timed beside three about small products.
    """
    with _asker(way, store) as (ask, process_id), ThreadPoolExecutor(len(large)) as callers:
        jobs = list(zip(questions[1:], cycle(small)))

        def beside(products: list[str]) -> tuple[list[float], list[float]]:
            others, own = [callers.submit(_seconds, ask, questions[0], product) for product in products], []
            for job in cycle(jobs):
                own.append(_seconds(ask, *job))
                if all(other.done() for other in others):
                    break
            return [other.result() for other in others], own

        for product in small:
            ask(questions[0], product)
        timings = {"undisturbed": [_seconds(ask, *job) for job in jobs], "beside small": beside(small)[1]}
        timings["three at once"], timings["beside large"] = beside(large)
        return timings | {"MB, three": [_peak_mb(process_id)]}


if __name__ == "__main__":
    trials: dict[str, Any] = {trial.__name__: trial for trial in (by_command, alone, together)}
    print(json.dumps(trials[sys.argv[1]](**json.load(sys.stdin))))
