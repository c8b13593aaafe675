"""The routes: TorchServe's, the widget's and the web page's."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Depends, FastAPI, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse
from fastapi.security import HTTPBearer
from fastapi.staticfiles import StaticFiles
from fastapi_offline import FastAPIOffline
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from starlette.exceptions import HTTPException

import moeqa
from moeqa.answer.results import Answer
from moeqa.errors import MoEQAError
from moeqa.serve.handler import Handler, guarded
from moeqa.serve.highlighter import Highlights
from moeqa.serve.messages import AskRequest, Failure, Feedback, Message, ShopperQuestion
from moeqa.serve.public import QUESTIONS_A_MINUTE, Gate, PublicCors
from moeqa.serve.service import Service

_PAGE = Path(__file__).parent / "page"
_PAGE_HEADERS = {"Content-Security-Policy": "default-src 'self'; img-src 'self' data:; base-uri 'none'"}
# A page that sets `integrity` or isolates itself may load the script too.
_WIDGET_HEADERS = {
    "Cache-Control": "max-age=300",
    "Access-Control-Allow-Origin": "*",
    "Cross-Origin-Resource-Policy": "cross-origin",
}
_FAILURES: dict[int | str, dict[str, Any]] = {code: {"model": Failure} for code in ("4XX", "5XX")}
_QUESTION_PATHS = ("/predictions/moeqa", "/ask")


def _body(message: type[Message]) -> dict[str, Any]:
    """We read bodies ourselves, within limits, so FastAPI has to be told their shape."""
    return {"requestBody": {"required": True, "content": {"application/json": {"schema": message.model_json_schema()}}}}


def _failure_of(error: Exception) -> Failure:
    if isinstance(error, HTTPException):
        return Failure.of(error.status_code, error.detail)
    if isinstance(error, RequestValidationError):
        return Failure.of(400, "a query parameter is missing or not valid")
    return Failure.from_error(error)


def create_app(
    handler: Handler,
    token: str | None = None,
    queue: int = 64,
    public_origins: Sequence[str] = (),
    rate_limit: int = QUESTIONS_A_MINUTE,
    log_questions: bool = False,
) -> FastAPI:
    gate = Gate(token, public_origins, rate_limit)
    service, store = Service(handler, queue, bool(public_origins), log_questions), handler.qa.store
    app: FastAPI = FastAPIOffline(
        title="moeqa", version=moeqa.__version__, description=moeqa.__doc__, redoc_url=None, lifespan=service.running
    )
    if gate.origins:
        app.add_middleware(PublicCors, gate.origins)

    async def reply_with_failure(request: Request, error: Exception) -> Response:
        failure = _failure_of(error)
        if request.url.path in _QUESTION_PATHS:
            service.metrics.replies.labels(failure.code).inc()
        return JSONResponse(asdict(failure), failure.code, getattr(error, "headers", None))

    for kind in (HTTPException, RequestValidationError, MoEQAError):
        app.add_exception_handler(kind, reply_with_failure)

    def behind(guard: Callable[[Request], Awaitable[None]]) -> APIRouter:
        guards: list[Callable[..., Any]] = [guard, HTTPBearer(auto_error=False)] if token else [guard]
        return APIRouter(dependencies=list(map(Depends, guards)), responses=_FAILURES)

    private, questions, lookups = behind(gate.private), behind(gate.question), behind(gate.lookup)

    @app.get("/ping", response_model=dict[str, str], responses={503: {"model": dict[str, str]}})
    async def ping() -> Response:
        is_healthy = await service.is_healthy()
        return JSONResponse({"status": "Healthy" if is_healthy else "Unhealthy"}, 200 if is_healthy else 503)

    @private.post("/predictions/moeqa", response_model=Answer, openapi_extra=_body(AskRequest))
    async def answer_a_question(request: Request) -> Response:
        return await service.predict(request)

    @questions.post("/ask", response_model=Answer, openapi_extra=_body(ShopperQuestion))
    async def answer_a_shopper(request: Request) -> Response:
        return await service.ask(request)

    @lookups.get("/highlights")
    async def highlights(product_id: Annotated[str, Query(min_length=1, max_length=1000)]) -> Highlights:
        return await service.highlights(product_id)

    @lookups.post("/feedback", openapi_extra=_body(Feedback))
    async def rate_an_answer(request: Request) -> dict[str, str]:
        await service.rate(request)
        return {"status": "Recorded"}

    @private.get("/models")
    async def models() -> dict[str, list[dict[str, str]]]:
        return {"models": [{"modelName": "moeqa", "modelUrl": handler.qa.model.folder.name}]}

    @private.get("/products")
    def find_products(
        q: Annotated[str, Query(max_length=200)] = "",
        limit: Annotated[int, Query(ge=1, le=100)] = 20,
        offset: Annotated[int, Query(ge=0, le=10**9)] = 0,
    ) -> dict[str, Any]:
        found = guarded(lambda words: store.find_products(words, limit, offset) if store else ([], 0), q)
        if isinstance(found, Failure):
            raise found.raised()
        products, total = found
        return {"store": store is not None, "products": products, "total": total}

    @private.get("/metrics", response_class=Response)
    async def metrics() -> Response:
        return Response(generate_latest(service.metrics.registry), media_type=CONTENT_TYPE_LATEST)

    @app.get("/", include_in_schema=False)
    async def page() -> Response:
        return FileResponse(_PAGE / "index.html", headers=_PAGE_HEADERS)

    @app.get("/widget.js", include_in_schema=False)
    async def widget() -> Response:
        return FileResponse(_PAGE / "widget.js", headers=_WIDGET_HEADERS, media_type="text/javascript")

    for router in (private, questions, lookups):
        app.include_router(router)
    app.mount("/page", StaticFiles(directory=_PAGE))
    return app
