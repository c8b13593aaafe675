"""Keeps a long loop from starving other threads."""

import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")
_FIRST_TURN, _TURN = 0.05, 0.001  # seconds


def politely(items: Iterable[Item]) -> Iterator[Item]:
    """A question needs the GIL hundreds of times, and would wait 5 ms for each. A short loop never pauses."""
    pause_at = time.perf_counter() + _FIRST_TURN
    for item in items:
        yield item
        if time.perf_counter() > pause_at:
            time.sleep(1e-6)
            pause_at = time.perf_counter() + _TURN
