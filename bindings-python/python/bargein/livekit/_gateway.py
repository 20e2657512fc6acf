"""Moves bytes between the core's gateway client and a WebSocket."""

from __future__ import annotations

import asyncio
import contextlib
import logging
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import aiohttp
from livekit.agents.utils import http_context

from bargein import Engine, Settings
from bargein.gateway import Gateway, GatewayAction

from ._alarm import Alarm

if TYPE_CHECKING:
    from ._driver import Driver

logger = logging.getLogger("bargein")

_GOODBYE_SECONDS = 1  # for the last message to reach a peer that may have stopped reading


@dataclass(frozen=True)
class Endpoint:
    base_url: str
    headers: Callable[[], dict[str, str]]  # signs a new token each time


class GatewayLink:
    provider = "livekit"
    name = "adaptive interruption"

    def __init__(self, driver: Driver, endpoint: Endpoint) -> None:
        self._driver, self._endpoint = driver, endpoint
        self._client = Gateway(**driver.settings)
        self._alarm = Alarm(driver.guard(self.start))
        self._sockets: dict[int, _Socket] = {}

    def start(self) -> None:
        self._run(self._client.tick(self._alarm.now()))

    def classify(self, request: int, audio: bytes) -> None:
        self._run(self._client.classify(self._alarm.now(), request=request, audio=audio))

    def configure(self, settings: Settings) -> None:
        self._run(self._client.configure(self._alarm.now(), **settings))

    def close(self) -> None:
        self._alarm.cancel()
        for action in self._client.close(self._alarm.now()):
            self._move_bytes(action)

    def _run(self, actions: Sequence[GatewayAction]) -> None:
        for action in actions:
            if action.type == "up":
                self._driver.send(Engine.classifier_up)
            elif action.type == "down":
                self._driver.send(Engine.classifier_down)
            elif action.type == "answer":
                self._driver.answer(
                    action.request,
                    interruption=action.interruption,
                    probabilities=action.probabilities,
                    prediction_ms=action.prediction_ms,
                )
            else:
                self._move_bytes(action)
        self._alarm.set(self._client.next_deadline())

    def _move_bytes(self, action: GatewayAction) -> None:
        if action.type == "connect":
            self._sockets[action.connection] = _Socket(
                self._endpoint, self._events(action.connection)
            )
        elif action.type == "send_text":
            self._sockets[action.connection].outbox.put_nowait(action.text)
        elif action.type == "send_binary":
            self._sockets[action.connection].outbox.put_nowait(action.data)
        elif action.type == "disconnect" and action.connection in self._sockets:
            self._sockets[action.connection].close()

    def _events(self, connection: int) -> _Events:
        client, now, guard = self._client, self._alarm.now, self._driver.guard

        def closed(status: int | None) -> None:
            self._run(client.closed(now(), connection=connection, status=status))
            self._sockets.pop(connection, None)

        return _Events(
            opened=guard(lambda: self._run(client.opened(now(), connection=connection))),
            message=guard(
                lambda text: self._run(client.message(now(), connection=connection, text=text))
            ),
            sent=guard(lambda: self._run(client.sent(now(), connection=connection))),
            closed=guard(closed),
        )


@dataclass(frozen=True)
class _Events:
    opened: Callable[[], None]
    message: Callable[[str], None]
    sent: Callable[[], None]
    closed: Callable[[int | None], None]


class _Socket:
    def __init__(self, endpoint: Endpoint, events: _Events) -> None:
        self.outbox: asyncio.Queue[str | bytes | None] = asyncio.Queue()
        self._endpoint, self._events = endpoint, events
        self._is_open = False
        self._task = asyncio.create_task(self._serve(), name="bargein gateway")

    def close(self) -> None:
        self.outbox.put_nowait(None)
        patience = _GOODBYE_SECONDS if self._is_open else 0
        asyncio.get_running_loop().call_later(patience, self._task.cancel)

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
            while (data := await self.outbox.get()) is not None:
                if isinstance(data, str):
                    await socket.send_str(data)
                else:
                    await socket.send_bytes(data)
                    self._events.sent()
        finally:
            reader.cancel()
            with contextlib.suppress(asyncio.TimeoutError):
                await asyncio.wait_for(socket.close(), _GOODBYE_SECONDS)

    async def _read(self, socket: aiohttp.ClientWebSocketResponse[Any]) -> None:
        async for message in socket:
            if message.type is aiohttp.WSMsgType.TEXT:
                self._events.message(message.data)
        self._events.closed(None)
        self.outbox.put_nowait(None)
