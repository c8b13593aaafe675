"""The handler on FastAPI, with TorchServe's routes and errors, and the web page."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Depends, FastAPI, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse
from fastapi.security import HTTPBearer
from fastapi.staticfiles import StaticFiles
from fastapi_offline import FastAPIOffline
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, Counter, Gauge, Histogram, generate_latest
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

import moeqa
from moeqa import limits
from moeqa.answer.results import Answer
from moeqa.errors import MoEQAError
from moeqa.jobs import core_count
from moeqa.serve.guards import require_caller
from moeqa.serve.handler import Handler
from moeqa.serve.messages import AskRequest, Failure

_PAGE = Path(__file__).parent / "page"
_PAGE_HEADERS = {"Content-Security-Policy": "default-src 'self'; img-src 'self' data:; base-uri 'none'"}
_FAILURES: dict[int | str, dict[str, Any]] = {code: {"model": Failure} for code in ("4XX", "5XX")}
_REQUEST_BODY = {"required": True, "content": {"application/json": {"schema": AskRequest.model_json_schema()}}}
_UPLOAD_SECONDS = 30


class _Predictions:
    """Runs the handler in worker threads, behind a bounded queue."""

    def __init__(self, handler: Handler, queue: int) -> None:
        self.handler, self.queue, self.in_flight = handler, queue, 0
        self.workers = ThreadPoolExecutor(core_count() + 1)
        self.registry = registry = CollectorRegistry()
        self.replies = Counter("moeqa_requests", "Prediction requests, by status", ["code"], registry=registry)
        self.verdicts = Counter("moeqa_verdicts", "Answers, by verdict", ["verdict"], registry=registry)
        self.seconds = Histogram("moeqa_request_seconds", "Time to answer, with the wait", registry=registry)
        Gauge("moeqa_in_flight", "Requests waiting or running", registry=registry).set_function(lambda: self.in_flight)

    async def reply(self, request: Request) -> Response:
        started = time.perf_counter()
        body = await self._answer(request)
        code = body.get("code", 200)
        self.replies.labels(code).inc()
        if "verdict" in body:
            self.verdicts.labels(body["verdict"]).inc()
            self.seconds.observe(time.perf_counter() - started)
        return JSONResponse(body, code, {"Retry-After": "1"} if code == 503 else None)

    async def _answer(self, request: Request) -> dict[str, Any]:
        if self.in_flight >= self.queue:
            return asdict(Failure.of(503, "the queue is full; try again shortly"))
        self.in_flight += 1
        try:
            payload = await asyncio.wait_for(_read_body(request), _UPLOAD_SECONDS)
            loop = asyncio.get_running_loop()
            return (await loop.run_in_executor(self.workers, self.handler.handle, [{"body": payload}]))[0]
        except (TimeoutError, ClientDisconnect):
            return asdict(Failure.of(408, "the request did not arrive in time"))
        finally:
            self.in_flight -= 1


async def _read_body(request: Request) -> bytearray:
    """Stops just past the limit, which the handler then refuses."""
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > limits.REQUEST_BYTES:
            break
    return body


def _as_failure(_request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return JSONResponse(asdict(Failure.of(error.status_code, error.detail)), error.status_code, error.headers)
    invalid = isinstance(error, RequestValidationError)
    failure = Failure.of(400, "a query parameter is not valid") if invalid else Failure.from_error(error)
    return JSONResponse(asdict(failure), failure.code)


def create_app(handler: Handler, token: str | None = None, queue: int = 64) -> FastAPI:
    app: FastAPI = FastAPIOffline(title="moeqa", version=moeqa.__version__, description=moeqa.__doc__, redoc_url=None)
    for kind in (HTTPException, RequestValidationError, MoEQAError):
        app.add_exception_handler(kind, _as_failure)
    predictions, store = _Predictions(handler, queue), handler.qa.store

    async def caller(request: Request) -> None:
        require_caller(request, token)

    guards: list[Callable[..., Any]] = [caller, HTTPBearer(auto_error=False)] if token else [caller]
    guarded = APIRouter(dependencies=list(map(Depends, guards)), responses=_FAILURES)

    @app.get("/ping")
    async def ping() -> dict[str, str]:
        return {"status": "Healthy"}

    @guarded.post("/predictions/moeqa", response_model=Answer, openapi_extra={"requestBody": _REQUEST_BODY})
    async def answer_a_question(request: Request) -> Response:
        return await predictions.reply(request)

    @guarded.get("/models")
    async def models() -> dict[str, list[dict[str, str]]]:
        return {"models": [{"modelName": "moeqa", "modelUrl": handler.qa.model.folder.name}]}

    @guarded.get("/products")
    def find_products(q: Annotated[str, Query(max_length=200)] = "") -> dict[str, Any]:
        return {"store": store is not None, "products": store.find_products(q) if store else []}

    @guarded.get("/metrics", response_class=Response)
    async def metrics() -> Response:
        return Response(generate_latest(predictions.registry), media_type=CONTENT_TYPE_LATEST)

    @app.get("/", include_in_schema=False)
    async def page() -> Response:
        return FileResponse(_PAGE / "index.html", headers=_PAGE_HEADERS)

    app.include_router(guarded)
    app.mount("/page", StaticFiles(directory=_PAGE))
    return app
