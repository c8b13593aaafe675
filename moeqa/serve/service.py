"""What the routes do, from a request to its reply."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from anyio import CapacityLimiter, to_thread
from fastapi import HTTPException, Request, Response
from fastapi.responses import JSONResponse

from moeqa import limits
from moeqa.errors import InputError, MoEQAError
from moeqa.ingest.values import parse_id
from moeqa.jobs import core_count
from moeqa.serve.handler import Handler, guarded
from moeqa.serve.highlighter import Highlighter, Highlights
from moeqa.serve.lanes import Lane
from moeqa.serve.messages import AskRequest, Failure, Feedback, ShopperQuestion
from moeqa.serve.metrics import Metrics
from moeqa.serve.public import ANSWER_ID
from moeqa.serve.recorder import Recorder
from moeqa.serve.uploads import Uploads

_SHOPPER_BYTES = 4096
_log = logging.getLogger(__name__)


class Service:
    """Shoppers have their own uploads, queue and threads, so that no crowd of them shuts out a token's holder."""

    def __init__(self, handler: Handler, queue: int, is_public: bool, logs_questions: bool) -> None:
        self._store = store = handler.qa.store
        if store is None and (is_public or logs_questions):
            raise InputError(f"{'--public-origin' if is_public else '--log-questions'} needs a --store")
        self._lane, self._shoppers_lane = Lane(handler, queue, core_count() + 1), Lane(handler, queue, core_count())
        self._uploads = Uploads(limits.REQUEST_BYTES, room=queue * limits.REQUEST_BYTES)
        self._shoppers_uploads = Uploads(_SHOPPER_BYTES, room=limits.REQUEST_BYTES)
        self._lookups, self._checks, self._damage = CapacityLimiter(2), CapacityLimiter(1), ""
        self._highlighter = Highlighter(handler.qa, lambda: self._in_flight() > 0, sweeps=is_public)
        self._recorder = Recorder(store.log) if store and logs_questions else None
        self.metrics = Metrics(self._in_flight)

    @asynccontextmanager
    async def running(self, _app: object) -> AsyncIterator[None]:
        chores = [asyncio.create_task(self._recorder.keep_up())] if self._recorder else []
        with self._highlighter.running():
            yield
        for chore in chores:
            chore.cancel()
        await asyncio.gather(*chores, return_exceptions=True)

    async def is_healthy(self) -> bool:
        try:
            if self._store:
                await to_thread.run_sync(self._store.check, limiter=self._checks)
        except MoEQAError as error:
            if str(error) != self._damage:
                _log.error("unhealthy: %s", error)
            self._damage = str(error)
            return False
        self._damage = ""
        return True

    async def predict(self, request: Request) -> Response:
        reply = await self._answer(AskRequest.parse(await self._uploads.read(request)), self._lane)
        if isinstance(reply, Failure):
            raise reply.raised()
        return reply

    async def ask(self, request: Request) -> Response:
        question = ShopperQuestion.parse(await self._shoppers_uploads.read(request))
        reply = await self._answer(AskRequest(**vars(question)), self._shoppers_lane)
        if isinstance(reply, Failure):
            raise reply.for_shoppers().raised()
        return reply

    async def highlights(self, product_id: str) -> Highlights:
        found = await to_thread.run_sync(guarded, self._highlighter.stored, product_id, limiter=self._lookups)
        if isinstance(found, Failure):
            raise found.for_shoppers().raised()
        return found

    async def rate(self, request: Request) -> None:
        feedback = Feedback.parse(await self._shoppers_uploads.read(request))
        if not (self._recorder and await self._recorder.rate(feedback.id, feedback.up)):
            raise HTTPException(404, "no such answer is in the log")

    async def _answer(self, question: AskRequest, lane: Lane) -> Response | Failure:
        answer = await self.metrics.observe(lane.answer(question))
        if isinstance(answer, Failure):
            return answer
        entry_id = None
        if self._recorder and question.reviews is None:
            entry_id = await self._recorder.add(question.question, parse_id(question.product_id), answer.verdict)
        return JSONResponse(answer.to_dict(), headers={ANSWER_ID: entry_id} if entry_id else None)

    def _in_flight(self) -> int:
        return self._lane.in_flight + self._shoppers_lane.in_flight
