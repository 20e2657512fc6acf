"""Runs one engine: its clock, its timer and its external classifier."""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Concatenate, ParamSpec

from bargein import Action, Classify, Engine, Settings
from bargein._recording import open_engine

from ._alarm import Alarm
from ._gateway import GatewayLink
from ._model import ModelRunner
from ._socket import Endpoint

if TYPE_CHECKING:
    from ._call import Call

P = ParamSpec("P")

_MAX_WINDOWS = 8  # more than the default timeout leaves unanswered


class Driver:
    def __init__(self, call: Call, settings: Settings, endpoint: Endpoint | None) -> None:
        self.settings = settings
        self.engine = open_engine(settings, call.options.record, call.options.record_audio)
        self.guard = call.guard
        self._carry_out: Callable[[Action], None] = call.carry_out
        self._alarm = Alarm(self.guard(lambda: self.send(Engine.tick)))
        self.now = self._alarm.now
        self._queue: deque[Action] = deque()
        self._busy = False
        # A verdict's event carries the audio behind it.
        self._asked: deque[Classify] = deque(maxlen=_MAX_WINDOWS)
        self.classifier: ModelRunner | GatewayLink | None = None
        if call.options.model:
            self.classifier = ModelRunner(self, call.options.model)
        elif endpoint and settings["classifier"] == "external":
            self.classifier = GatewayLink(self, endpoint)

    def epoch(self) -> float:
        """The engine's time 0 on the wall clock, in seconds."""
        return time.time() - self.now() / 1000

    def send(
        self,
        event: Callable[Concatenate[Engine, float, P], Sequence[Action]],
        *args: P.args,
        **fields: P.kwargs,
    ) -> None:
        self.run(event(self.engine, self.now(), *args, **fields))

    def push_audio(self, samples: bytes | bytearray | memoryview, rate: int, channels: int) -> None:
        actions = self.engine.push_audio(self.now(), samples, rate, channels)
        if actions or self.engine.next_deadline() is not None:
            self.run(actions)

    def run(self, actions: Sequence[Action]) -> None:
        """Carries out an event's actions. Those of the events that they cause wait their turn."""
        if actions:
            self._queue.extend(actions)
            if not self._busy:
                self._drain()
        self._alarm.set(self.engine.next_deadline())

    def configure(self, settings: Settings) -> None:
        if settings != self.settings:
            self.settings = settings
            self.send(Engine.configure, **settings)
            if isinstance(self.classifier, GatewayLink):
                self.classifier.configure(settings)

    def classify(self, action: Classify) -> None:
        self._asked.append(action)
        if self.classifier:
            self.classifier.classify(action.request, action.audio)

    def answer(
        self, request: int, interruption: bool | None, scores: Sequence[float], took_ms: float
    ) -> None:
        while self._asked and self._asked[0].request < request:
            self._asked.popleft()
        self.run(self.engine.classifier_result(self.now(), request, interruption, scores, took_ms))

    def take_window(self, request: int) -> bytes | None:
        windows = {action.request: action.audio for action in self._asked}
        self._asked.clear()
        return windows.get(request)

    def close(self) -> Sequence[Action]:
        """Stops everything, and returns the last actions."""
        self._alarm.cancel()
        if self.classifier:
            self.classifier.close()
        return self.engine.close(self.now())

    def _drain(self) -> None:
        self._busy = True
        try:
            while self._queue:
                self._carry_out(self._queue.popleft())
        finally:
            self._busy = False
