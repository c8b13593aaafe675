"""Reads request bodies. A slow one costs only the bytes that it has sent, and no place in the queue."""

import asyncio

from fastapi import HTTPException, Request
from starlette.requests import ClientDisconnect

from moeqa import limits
from moeqa.serve.messages import busy

_SECONDS = 30


class Uploads:
    """Each has at most `largest` bytes, and all that are under way at most `room`."""

    def __init__(self, largest: int, room: int) -> None:
        self._largest, self._room = largest, room

    async def read(self, request: Request) -> bytearray:
        body = bytearray()
        try:
            async with asyncio.timeout(_SECONDS):
                async for chunk in request.stream():
                    limits.require_within(len(body) + len(chunk), self._largest, "the request's size in bytes")
                    if len(chunk) > self._room:
                        raise busy()
                    self._room -= len(chunk)
                    body += chunk
        except (TimeoutError, ClientDisconnect):
            raise HTTPException(408, "the request did not arrive in time") from None
        finally:
            self._room += len(body)
        return body
