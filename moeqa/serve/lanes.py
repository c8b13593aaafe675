"""Shares the worker threads between callers."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from weakref import WeakValueDictionary

from anyio import CapacityLimiter, to_thread

from moeqa.answer.results import Answer
from moeqa.serve.handler import Handler
from moeqa.serve.messages import AskRequest, Failure, busy

_LOADS_AT_ONCE = 8


class Lane:
    """A bounded queue with threads of its own, so that one kind of caller cannot starve another."""

    def __init__(self, handler: Handler, queue: int, threads: int) -> None:
        self.in_flight = 0
        self._handler, self._queue = handler, queue
        self._answering, self._loading = CapacityLimiter(threads), CapacityLimiter(_LOADS_AT_ONCE)
        self._products: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def answer(self, question: AskRequest) -> Answer | Failure:
        with self._place():
            if question.reviews is None:
                # A large product is slow to load. One caller loads it, and those who wait hold no thread.
                async with self._products.setdefault(str(question.product_id), asyncio.Lock()):
                    if failure := await to_thread.run_sync(self._handler.load, question, limiter=self._loading):
                        return failure
            return (await to_thread.run_sync(self._handler.inference, [question], limiter=self._answering))[0]

    @contextmanager
    def _place(self) -> Iterator[None]:
        if self.in_flight >= self._queue:
            raise busy()
        self.in_flight += 1
        try:
            yield
        finally:
            self.in_flight -= 1
