"""One WebSocket to the gateway, behind plain calls."""

from __future__ import annotations

import asyncio
import contextlib
import logging
import re
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import aiohttp
from livekit.agents.utils import http_context

logger = logging.getLogger("bargein")

_GOODBYE_SECONDS = 1  # for the last message to reach a peer that may have stopped reading


@dataclass(frozen=True)
class Endpoint:
    base_url: str
    headers: Callable[[], dict[str, str]]  # signs a new token each time


@dataclass(frozen=True)
class Events:
    opened: Callable[[], None]
    message: Callable[[str], None]
    sent: Callable[[], None]
    closed: Callable[[int | None], None]


class Socket:
    def __init__(self, endpoint: Endpoint, events: Events) -> None:
        # Not an `asyncio.Queue`, which costs several times as much. None is the end.
        self._outbox: deque[str | bytes | None] = deque()
        self._loop = asyncio.get_running_loop()
        self._news: asyncio.Future[None] = self._loop.create_future()
        self._endpoint, self._events = endpoint, events
        self._is_open = False
        self._task = asyncio.create_task(self._serve(), name="bargein gateway")

    def send(self, data: str | bytes | None) -> None:
        self._outbox.append(data)
        if not self._news.done():
            self._news.set_result(None)

    def close(self) -> None:
        self.send(None)
        patience = _GOODBYE_SECONDS if self._is_open else 0
        self._loop.call_later(patience, self._task.cancel)

    async def _serve(self) -> None:
        status = None
        try:
            url = re.sub("^http", "ws", self._endpoint.base_url) + "/bargein"
            headers = self._endpoint.headers()
            await self._talk(await http_context.http_session().ws_connect(url, headers=headers))
        except aiohttp.WSServerHandshakeError as error:
            status = error.status
        except Exception as error:
            # Only its type: the error itself may hold the request, and so the token.
            logger.warning("the gateway's socket failed with %s", type(error).__name__)
        finally:
            self._events.closed(status)

    async def _talk(self, socket: aiohttp.ClientWebSocketResponse[Any]) -> None:
        self._is_open = True
        reader = asyncio.create_task(self._read(socket), name="bargein gateway reader")
        try:
            self._events.opened()
            await self._write(socket)
        finally:
            reader.cancel()
            with contextlib.suppress(asyncio.TimeoutError):
                await asyncio.wait_for(socket.close(), _GOODBYE_SECONDS)

    async def _write(self, socket: aiohttp.ClientWebSocketResponse[Any]) -> None:
        while True:
            if not self._outbox:
                self._news = self._loop.create_future()
                await self._news
            if (data := self._outbox.popleft()) is None:
                return
            if isinstance(data, str):
                await socket.send_str(data)
            else:
                await socket.send_bytes(data)
                self._events.sent()

    async def _read(self, socket: aiohttp.ClientWebSocketResponse[Any]) -> None:
        async for message in socket:
            if message.type is aiohttp.WSMsgType.TEXT:
                self._events.message(message.data)
        self._events.closed(None)
        self.send(None)
