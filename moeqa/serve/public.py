"""What lets a shop's visitors call without a token: allowed origins, and a rate limit for each client."""

import ipaddress
import math
import time
from collections.abc import Callable, Sequence

from cachetools import LRUCache
from fastapi import HTTPException, Request
from pydantic import HttpUrl, ValidationError
from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp, Receive, Scope, Send

from moeqa.errors import InputError
from moeqa.serve.guards import has_token, is_same_origin, require_caller

ANSWER_ID = "Answer-Id"
QUESTIONS_A_MINUTE = 30
_PATHS = ("/ask", "/highlights", "/feedback")
_LOOKUPS_A_QUESTION = 10  # highlights and thumbs cost far less than a question
_REMEMBERED_CLIENTS = 100_000
_SUBSCRIBER_PREFIX = 56  # one household can send from any IPv6 address of such a network


def origin_of(address: str) -> str:
    """As a browser writes it: lower case, in Punycode, without the default port."""
    try:
        url = HttpUrl(address)
    except ValidationError:
        url = None
    if url is None or "*" in address or url.path != "/" or url.query or url.fragment or url.username:
        raise InputError(f"{address!r} is not an origin; give a scheme and one host, such as https://shop.example")
    return str(url).removesuffix("/")


def client_of(address: str) -> str:
    """Whatever is not an address counts as one client."""
    try:
        parsed = ipaddress.ip_address(address.partition("%")[0])
    except ValueError:
        return ""
    if isinstance(parsed, ipaddress.IPv4Address):
        return str(parsed)
    return str(parsed.ipv4_mapped or ipaddress.IPv6Network((parsed, _SUBSCRIBER_PREFIX), strict=False))


class RateLimit:
    """A token bucket for each client, which holds a third of a minute's requests."""

    def __init__(self, a_minute: int, clock: Callable[[], float] = time.monotonic) -> None:
        self._interval, self._burst, self._clock = 60 / a_minute, math.ceil(a_minute / 3), clock
        self._full_at: LRUCache[str, float] = LRUCache(_REMEMBERED_CLIENTS)

    def wait(self, client: str) -> float:
        """Seconds until the client may call. At 0, this call is counted."""
        now = self._clock()
        owed = max(self._full_at.get(client, now) - now, 0)
        if (early := owed - (self._burst - 1) * self._interval) > 1e-6:
            return early
        self._full_at[client] = now + owed + self._interval
        return 0


class Gate:
    """Admits callers to the widget's routes, which without origins are guarded like all the others."""

    def __init__(self, token: str | None, origins: Sequence[str], questions_a_minute: int) -> None:
        self._token, self.origins = token, [origin_of(address) for address in origins]
        self._questions = RateLimit(questions_a_minute)
        self._lookups = RateLimit(questions_a_minute * _LOOKUPS_A_QUESTION)

    async def private(self, request: Request) -> None:
        # A proxy in front of a public server makes every visitor look local.
        require_caller(request, self._token, refuse_proxied=bool(self.origins))

    async def question(self, request: Request) -> None:
        await self._admit(request, self._questions)

    async def lookup(self, request: Request) -> None:
        await self._admit(request, self._lookups)

    async def _admit(self, request: Request, limit: RateLimit) -> None:
        if not self.origins or has_token(request, self._token):
            return await self.private(request)
        if request.headers.get("origin") not in self.origins and not is_same_origin(request):
            raise HTTPException(403, "this origin is not one of the server's --public-origin")
        if wait := limit.wait(client_of(request.client.host if request.client else "")):
            raise HTTPException(429, "too many requests; try again shortly", {"Retry-After": str(math.ceil(wait))})
        return None


class PublicCors:
    """Lets the origins' pages read the replies of the widget's routes, and of no other."""

    def __init__(self, app: ASGIApp, origins: Sequence[str]) -> None:
        self._app = app
        self._shared = CORSMiddleware(app, origins, ["GET", "POST"], expose_headers=[ANSWER_ID, "Retry-After"])

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await (self._shared if scope.get("path") in _PATHS else self._app)(scope, receive, send)
