"""Gives an import's rows their sentences and vectors, while the calling thread plans and writes."""

import sys
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from typing import Any

from moeqa.ingest.reviews import Review
from moeqa.jobs import run_jobs
from moeqa.networks.runtime import Network
from moeqa.retrieve.experts import encode_reviews
from moeqa.store.rows import encode

Row = dict[str, Any]
Text = tuple[str, str]  # with its source
_JOBS_AT_ONCE = 2  # one is split into sentences while the other is in the encoder
_EARLY_TEXTS_A_JOB, _MOST_EARLY_TEXTS = 100, 10_000
_GIL_TURN = 0.0002  # seconds. The encoder's threads need the GIL for each sentence, and would wait 5 ms for it.


def _columns(encoder: Network, texts: list[Text]) -> dict[Text, Row]:
    reviews = encode_reviews([Review(text, source=source) for text, source in texts], encoder)
    return {text: encode(own) | {"encoder": encoder.fingerprint} for text, own in zip(texts, reviews, strict=True)}


def _with_vectors(encoder: Network, early: dict[Text, Future[dict[Text, Row]]], rows: list[Row]) -> list[Row]:
    """Only new text is encoded."""
    fresh = [(row, (row["text"], row["source"])) for row in rows if row.get("change") not in ("updated", "renumbered")]
    columns = _columns(encoder, [text for _, text in fresh if text not in early])
    for row, text in fresh:
        row.update((early[text].result() if text in early else columns)[text])
    return rows


class Encoding:
    def __init__(self, encoder: Network, threads: ThreadPoolExecutor | None) -> None:
        """Without threads, the work goes to Ray."""
        self._encoder, self._threads = encoder, threads
        self._early: dict[Text, Future[dict[Text, Row]]] = {}
        self._expected: list[Text] = []
        self._early_jobs: list[Future[dict[Text, Row]]] = []

    def expect(self, review: Review) -> None:
        """A review that is sure to be new may be encoded before the plan is ready, if the encoder is idle."""
        if self._threads is None or len(self._early) >= _MOST_EARLY_TEXTS:
            return
        self._expected.append((review.text, review.source))
        if len(self._expected) == _EARLY_TEXTS_A_JOB:
            texts, self._expected = self._expected, []
            self._early_jobs = [job for job in self._early_jobs if not job.done()]
            if len(self._early_jobs) < _JOBS_AT_ONCE:
                self._early_jobs.append(self._threads.submit(_columns, self._encoder, texts))
                self._early |= dict.fromkeys(texts, self._early_jobs[-1])

    def of(self, batches: Iterable[list[Row]]) -> Iterator[list[Row]]:
        """In their order."""
        work = partial(_with_vectors, self._encoder, self._early)
        if self._threads is None:
            yield from run_jobs(work, batches, on_ray=True)
            return
        jobs: deque[Future[list[Row]]] = deque()
        for batch in batches:
            jobs.append(self._threads.submit(work, batch))
            if len(jobs) > _JOBS_AT_ONCE:
                yield jobs.popleft().result()
        yield from (job.result() for job in jobs)


@contextmanager
def encoding(encoder: Network, on_ray: bool) -> Iterator[Encoding]:
    threads, usual_turn = ThreadPoolExecutor(_JOBS_AT_ONCE, "moeqa-index"), sys.getswitchinterval()
    sys.setswitchinterval(_GIL_TURN)
    try:
        yield Encoding(encoder, None if on_ray else threads)
    finally:
        threads.shutdown(cancel_futures=True)
        sys.setswitchinterval(usual_turn)
