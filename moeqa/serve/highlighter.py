"""Serves stored highlights, and computes the missing ones in a background thread that yields to questions."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from copy import copy
from dataclasses import dataclass
from typing import Any, cast

from cachetools import TTLCache

from moeqa.answer.engine import MoEQA
from moeqa.answer.highlights import Highlight
from moeqa.predict.folder import Model
from moeqa.serve.messages import cause_of

_MOST_WANTED = 1_000
_POLL_SECONDS = 0.05
_LONGEST_YIELD = 1.0  # seconds before each step, so that a server that is never idle still gets its highlights
_SWEEP_SECONDS, _RETRY_SECONDS = 60, 3600
_FAILURES_A_SWEEP = 3  # more suggest a read-only store, where a sweep would be wasted
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Highlights:
    highlights: list[Highlight]
    pending: bool  # there are none yet; ask again in a few seconds


class _Stopped(BaseException):
    pass


class _PausingModel:
    """A model that calls `pause` before each question."""

    def __init__(self, model: Model, pause: Callable[[], None]) -> None:
        self._model, self._pause = model, pause

    def __getattr__(self, name: str) -> Any:
        return getattr(self._model, name)

    def featurize(self, *arguments: Any, **options: Any) -> Any:
        self._pause()
        return self._model.featurize(*arguments, **options)


class Highlighter:
    """Products that were asked for come first. With `sweeps`, all the others follow, most reviewed first."""

    def __init__(self, qa: MoEQA, is_busy: Callable[[], bool], sweeps: bool) -> None:
        self._qa = copy(qa)  # which shares the products in memory
        self._qa.model = cast(Model, _PausingModel(qa.model, self._yield))
        self._is_busy, self._sweeps = is_busy, sweeps
        self._wanted: dict[str, None] = {}
        self._failed: TTLCache[str, bool] = TTLCache(_MOST_WANTED, _SWEEP_SECONDS)
        self._lock, self._stop = threading.Lock(), threading.Event()
        self._worker = threading.Thread(target=self._work, name="highlights", daemon=True)

    def stored(self, product_id: str) -> Highlights:
        kept = self._qa.stored_highlights(product_id)
        if not (kept and kept.is_current):
            with self._lock:
                if len(self._wanted) < _MOST_WANTED and product_id not in self._failed:
                    self._wanted[product_id] = None
        return Highlights(kept.highlights if kept else [], pending=kept is None)

    @contextmanager
    def running(self) -> Iterator[None]:
        self._worker.start()
        try:
            yield
        finally:
            self._stop.set()
            self._worker.join(10)

    def _work(self) -> None:
        sweep_at = 0.0
        with suppress(_Stopped):
            while not self._stop.wait(_POLL_SECONDS):
                self._compute_wanted()
                if self._sweeps and time.monotonic() >= sweep_at:
                    rest = _SWEEP_SECONDS if self._sweep() else _RETRY_SECONDS
                    sweep_at = time.monotonic() + rest

    def _sweep(self) -> bool:
        stale: list[str] = []
        self._attempt(lambda: stale.extend(self._qa.stale_highlights()))
        failures = 0
        for product_id in stale:
            self._compute_wanted()
            failures += not self._attempt(self._renew, product_id)
            if failures == _FAILURES_A_SWEEP:
                break
        return not failures

    def _renew(self, product_id: str) -> None:
        if not ((kept := self._qa.stored_highlights(product_id)) and kept.is_current):
            self._qa.store_highlights(product_id)

    def _compute_wanted(self) -> None:
        while self._wanted:
            with self._lock:
                product_id = next(iter(self._wanted))
            succeeded = self._attempt(self._qa.highlights, None, product_id)
            with self._lock:
                del self._wanted[product_id]
                if not succeeded:
                    self._failed[product_id] = True

    def _attempt(self, step: Callable[..., object], *arguments: str | None) -> bool:
        self._yield()
        try:
            step(*arguments)
        except Exception as error:
            _log.warning("highlights were not made: %s", cause_of(error))
            return False
        return True

    def _yield(self) -> None:
        if threading.current_thread() is not self._worker:
            return
        until = time.monotonic() + _LONGEST_YIELD
        while self._is_busy() and time.monotonic() < until:
            time.sleep(_POLL_SECONDS)
        if self._stop.is_set():
            raise _Stopped
