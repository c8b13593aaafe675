"""Keeps shoppers' questions in the store's log. An answer never fails for it."""

import asyncio
import logging
import time
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from anyio import CapacityLimiter, to_thread

from moeqa.serve.messages import cause_of
from moeqa.store.log import QuestionLog

Result = TypeVar("Result")
_PATIENCE = 0.5  # seconds that a reply waits for its entry
_FLUSH_SECONDS, _FORGET_SECONDS = 10, 3600
_log = logging.getLogger(__name__)


class Recorder:
    def __init__(self, log: QuestionLog) -> None:
        self._log, self._writer, self._is_failing = log, CapacityLimiter(1), False

    async def add(self, question: str, product_id: str | None, verdict: str) -> str | None:
        """The entry's id, if it was kept in time."""
        return await self._write(partial(self._log.add, question, product_id, verdict), _PATIENCE)

    async def rate(self, entry_id: str, up: bool) -> bool:
        return bool(await self._write(partial(self._log.rate, entry_id, up), 4 * _PATIENCE))

    async def keep_up(self) -> None:
        """Old entries go even when nobody asks, and those that waited for an import are written, last at the stop."""
        forget_at = time.monotonic()
        try:
            while True:
                if time.monotonic() >= forget_at:
                    forget_at += _FORGET_SECONDS
                    await self._write(self._log.forget, _FLUSH_SECONDS)
                await asyncio.sleep(_FLUSH_SECONDS)
                await self._write(self._log.flush, _FLUSH_SECONDS)
        finally:
            await self._write(self._log.flush, _FLUSH_SECONDS)

    async def _write(self, write: Callable[[], Result], patience: float) -> Result | None:
        try:
            async with asyncio.timeout(patience):
                result = await to_thread.run_sync(write, abandon_on_cancel=True, limiter=self._writer)
        except Exception as error:
            if not self._is_failing:
                _log.warning("questions are not being logged: %s", cause_of(error))
            self._is_failing = True
            return None
        self._is_failing = self._is_failing and not result
        return result
