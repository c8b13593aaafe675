"""Time and memory beside the peers, in one run: python -m benchmarks.speed --sets FOLDER"""

import argparse
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import cycle
from pathlib import Path
from typing import Any

import httpx
import numpy as np

from benchmarks import chart, large_products
from benchmarks.peers import JUDGING, OURS, PLAIN, TUNED, judge, plain_peer, tuned_peer
from benchmarks.processes import resident_mb, run_moeqa, server
from benchmarks.public_models import JUDGE, Voter
from benchmarks.torchserve import torchserve
from benchmarks.workload import SIZES, Workload
from data_prep.public_sets import PublicSets
from moeqa import MoEQA
from moeqa.evaluate.tables import Table

_QUESTIONS, _CLIENTS, _LARGE_STORE = 30, 16, 1_000_000
_FIRST_QUESTION = "Is it any good?"
Asker = Callable[[str, str], object]  # question, product


def _seconds(work: Callable[..., object], *arguments: object) -> float:
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started


def _over_http(client: httpx.Client, question: str, product: str) -> object:
    return client.post("/predictions/moeqa", json={"question": question, "product_id": product}).raise_for_status()


def _joined(values: Sequence[float] | np.ndarray, form: str) -> str:
    return " / ".join(map(form.format, values))


class SpeedRun:
    def __init__(self, load: Workload) -> None:
        self.load, self.index_seconds = load, load.index()
        self.qa, self.peers = MoEQA.load(store=load.store), {PLAIN: plain_peer(), TUNED: tuned_peer()}
        self.askers: dict[str, Asker] = {OURS: lambda question, product: self.qa.ask(question, product_id=product)}
        self.askers |= {name: peer.ask for name, peer in self.peers.items()}
        self.askers[JUDGING] = partial(judge, self.peers[PLAIN], Voter(JUDGE))
        self.summary: list[list[str]] = []
        self.latency: dict[str, np.ndarray] = {}  # ms, [size, median and p95]

    def new_reviews(self) -> Table:
        def with_peer(name: str, product: str) -> None:
            reviews = self.load.reviews[product]
            self.peers[name].index(product, [sentence for review in reviews for sentence in review.sentences()])
            self.peers[name].ask(_FIRST_QUESTION, product)

        systems: dict[str, Any] = {OURS: lambda product: self.qa.ask(_FIRST_QUESTION, self.load.reviews[product])}
        systems |= {name: partial(with_peer, name) for name in self.peers}
        for peer in self.peers.values():
            peer.index("warm-up", ["It is good.", "It is bad."])
            peer.ask(_FIRST_QUESTION, "warm-up")
        by_product = [
            [[_seconds(ask, p) for ask in systems.values()] for p in own] for own in self.load.products.values()
        ]
        seconds = dict(zip(systems, np.mean(by_product, 1).T, strict=True))
        ratios = seconds[PLAIN] / seconds[OURS]
        self.summary.append(["First question on new reviews, by size", f"{_joined(ratios, '{:.1f}x')} the peer"])
        ratio = np.sum(by_product, (0, 1))[1] / self.index_seconds
        self.summary.append(["`moeqa index` of all nine, from process start", f"{ratio:.1f}x the peer"])
        rows = [[name, *(f"{value:.2f}" for value in own)] for name, own in seconds.items()]
        return Table("The first question on new reviews", ["seconds", *self._sizes()], rows)

    def _sizes(self) -> list[str]:
        counts = ([len(self.load.reviews[product]) for product in own] for own in self.load.products.values())
        return [" to ".join(map(str, sorted({min(own), max(own)}))) + " reviews" for own in counts]

    def _time(self, askers: dict[str, Asker], count: int = _QUESTIONS) -> None:
        """The systems take turns at each question, so that a slow spell of the machine falls on all."""
        for product in self.load.reviews:
            for ask in askers.values():
                ask(_FIRST_QUESTION, product)
        times = [
            [[self._rested(a, job) for a in askers.values()] for job in self.load.questions(s, count)] for s in SIZES
        ]
        self.latency |= dict(zip(askers, 1000 * np.percentile(times, [50, 95], axis=1).T, strict=True))

    @staticmethod
    def _rested(ask: Asker, job: tuple[str, str]) -> float:
        time.sleep(0.02)  # for the last system's threads to stop spinning
        return _seconds(ask, *job)

    def _rate(self, ask: Asker) -> float:
        jobs = [job for size in SIZES for job in self.load.questions(size, _QUESTIONS, series=1)]
        with ThreadPoolExecutor(_CLIENTS) as clients:
            return len(jobs) / _seconds(lambda: list(clients.map(lambda job: ask(*job), jobs)))

    def questions(self) -> Table:
        self._time(self.askers)
        for name in (PLAIN, TUNED, JUDGING):
            for statistic, ratios in zip(("median", "p95"), (self.latency[name] / self.latency[OURS]).T, strict=True):
                self.summary.append([f"A question, {statistic}, by size", f"{_joined(ratios, '{:.1f}x')} the {name}"])
        rates, store = {OURS: self._rate(self.askers[OURS])}, self.load.store
        hosts = {
            "moeqa serve": server("moeqa", "serve", "--port=0", "--store", store),
            "moeqa in TorchServe": torchserve(store, self.load.folder),
        }
        for name, host in hosts.items():
            with host as (client, _):
                self._time({name: partial(_over_http, client)})
                rates[name] = self._rate(partial(_over_http, client))
        with server("benchmarks.peers", store) as (client, _):
            _over_http(client, _FIRST_QUESTION, next(iter(self.load.reviews)))
            rates[PLAIN] = self._rate(partial(_over_http, client))
        ratio, share = rates["moeqa serve"] / rates[PLAIN], rates["moeqa serve"] / rates[OURS]
        measured = f"{ratio:.1f}x the peer behind FastAPI; {share:.0%} of the in-process rate"
        self.summary.append([f"HTTP, {_CLIENTS} clients", measured])

        self._time({"moeqa, count_all": lambda q, product: self.qa.ask(q, product_id=product, count_all=True)}, 6)
        # A store keeps a product's highlights, so each is timed once.
        seconds = [
            [_seconds(lambda p: self.qa.highlights(product_id=p), p) for p in own]
            for own in self.load.products.values()
        ]
        self.latency["moeqa, highlights"] = 1000 * np.percentile(seconds, [50, 95], axis=1).T

        cold = "moeqa ask, from process start"
        self._time({cold: lambda q, product: run_moeqa("ask", "--store", store, "--product", product, "--", q)}, 9)
        self.summary.append(["`moeqa --help`", f"{np.median([run_moeqa('--help').seconds for _ in range(5)]):.2f} s"])
        rows = [
            [name, *(_joined(pair, "{:.0f}") for pair in own), f"{rates[name]:.1f}" if name in rates else "–"]
            for name, own in self.latency.items()
        ]
        header = ["ms, median / p95", *self._sizes(), f"Requests/s, {_CLIENTS} clients"]
        return Table("A question on an indexed product", header, rows)

    def memory(self) -> Table:
        store, products = self.load.large_store(_LARGE_STORE)
        questions, used = [question for question, _ in self.load.questions(SIZES[0], _QUESTIONS)], []
        # The peer holds every product from the start; moeqa must be asked about them to fill its caches.
        hosts = (
            (("moeqa", "serve", "--port=0", "--store", store), products),
            (("benchmarks.peers", store), products[:32]),
        )
        for command, asked in hosts:
            with server(*command) as (client, process_id), ThreadPoolExecutor(_CLIENTS) as clients:
                used.append(
                    max(
                        resident_mb(process_id)
                        for _ in clients.map(partial(_over_http, client), cycle(questions), asked)
                    )
                )
        return Table("Server memory with a million sentences, MB", [OURS, PLAIN], [[f"{own:,.0f}" for own in used]])


def tables(sets: PublicSets, runs: Path, work: Path) -> Iterator[Table]:
    run = SpeedRun(Workload(sets, work))
    yield run.new_reviews()
    yield run.questions()
    yield Table("Summary", ["Work", "Measured"], run.summary)
    medians = {name: own[1, 0] for name, own in run.latency.items()}
    yield chart.draw(sets, runs, run.peers[TUNED].rank, medians)
    yield from large_products.tables(sets, runs)
    yield run.memory()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sets", type=Path, required=True, help="the folder of public data sets")
    parser.add_argument("--runs", type=Path, default=Path("runs"), help="holds amazon-prepared, and gets the chart")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as work:
        for table in tables(PublicSets(args.sets), args.runs, Path(work)):
            print(table.markdown(), flush=True)


if __name__ == "__main__":
    main()
