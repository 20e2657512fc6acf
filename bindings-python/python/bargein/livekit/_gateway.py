"""Moves bytes between the core's gateway client and its sockets."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from bargein import Engine, Settings
from bargein.gateway import Gateway, GatewayAction

from ._alarm import Alarm
from ._socket import Endpoint, Events, Socket

if TYPE_CHECKING:
    from ._driver import Driver


class GatewayLink:
    provider = "livekit"
    name = "adaptive interruption"

    def __init__(self, driver: Driver, endpoint: Endpoint) -> None:
        self._driver, self._endpoint = driver, endpoint
        self._client = Gateway(**driver.settings)
        self._alarm = Alarm(driver.guard(self.start))
        self._sockets: dict[int, Socket] = {}

    def start(self) -> None:
        self._run(self._client.tick(self._alarm.now()))

    def classify(self, request: int, audio: bytes) -> None:
        self._run(self._client.classify(self._alarm.now(), request, audio))

    def configure(self, settings: Settings) -> None:
        self._run(self._client.configure(self._alarm.now(), **settings))

    def close(self) -> None:
        self._alarm.cancel()
        for action in self._client.close(self._alarm.now()):
            self._move_bytes(action)

    def _run(self, actions: Sequence[GatewayAction]) -> None:
        for action in actions:
            if action.type == "answer":
                scores, took_ms = action.probabilities, action.prediction_ms
                self._driver.answer(action.request, action.interruption, scores, took_ms)
            elif action.type == "up":
                self._driver.send(Engine.classifier_up)
            elif action.type == "down":
                self._driver.send(Engine.classifier_down)
            else:
                self._move_bytes(action)
        self._alarm.set(self._client.next_deadline())

    def _move_bytes(self, action: GatewayAction) -> None:
        if action.type == "send_binary":
            self._sockets[action.connection].send(action.data)
        elif action.type == "send_text":
            self._sockets[action.connection].send(action.text)
        elif action.type == "connect":
            events = self._events(action.connection)
            self._sockets[action.connection] = Socket(self._endpoint, events)
        elif action.type == "disconnect" and action.connection in self._sockets:
            self._sockets[action.connection].close()

    def _events(self, connection: int) -> Events:
        client, now, guard = self._client, self._alarm.now, self._driver.guard

        def closed(status: int | None) -> None:
            self._run(client.closed(now(), connection, status))
            self._sockets.pop(connection, None)

        return Events(
            opened=guard(lambda: self._run(client.opened(now(), connection))),
            message=guard(lambda text: self._run(client.message(now(), connection, text))),
            sent=guard(lambda: self._run(client.sent(now(), connection))),
            closed=guard(closed),
        )
