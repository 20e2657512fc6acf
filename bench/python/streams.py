"""LiveKit's stream and a bare bargein host, each with its own socket, behind one interface."""

import asyncio
import os
import time
from collections.abc import Sequence
from typing import Any

import aiohttp
from livekit import rtc
from livekit.agents.inference import interruption as stock

from bargein import Action, Engine
from bargein.gateway import Gateway

GATEWAY_URL = os.environ["LIVEKIT_INFERENCE_URL"]


class Idle:
    """Takes the same calls and does nothing: the cost of the feeding loop."""

    def __init__(self, rate: int, channels: int) -> None:
        """A host chooses its frames' format when it subscribes to a track."""
        self._rate, self._channels = rate, channels

    async def open(self, http: aiohttp.ClientSession) -> None:
        pass

    def event(self, t_ms: float, name: str) -> None:
        pass

    def push(self, t_ms: float, frame: rtc.AudioFrame) -> None:
        pass

    def push_mulaw(self, t_ms: float, frame: rtc.AudioFrame, codes: bytes) -> None:
        """Only bargein reads µ-law. The others get it decoded, at no cost to them."""
        self.push(t_ms, frame)


class Stock(Idle):
    async def open(self, http: aiohttp.ClientSession) -> None:
        detector = stock.AdaptiveInterruptionDetector(base_url=GATEWAY_URL, http_session=http)
        self._stream = detector.stream()
        self._reader = asyncio.create_task(self._read())

    def event(self, t_ms: float, name: str) -> None:
        sentinels: dict[str, Any] = {
            "agent_start": stock._AgentSpeechStartedSentinel(),
            "user_start": stock._OverlapSpeechStartedSentinel(0, time.time()),
            "user_end": stock._OverlapSpeechEndedSentinel(time.time()),
            "agent_end": stock._AgentSpeechEndedSentinel(),
        }
        self._stream.push_frame(sentinels[name])

    def push(self, t_ms: float, frame: rtc.AudioFrame) -> None:
        self._stream.push_frame(frame)

    async def _read(self) -> None:
        async for _ in self._stream:
            pass


class Bargein(Idle):
    async def open(self, http: aiohttp.ClientSession) -> None:
        self._engine, self._gateway = Engine(classifier="external"), Gateway()
        self._speech, self._t_ms = 0, 0.0
        self._outbox: asyncio.Queue[bytes] = asyncio.Queue()
        self._gateway.tick(0)
        self._socket = await http.ws_connect(f"{GATEWAY_URL}/bargein")
        for action in self._gateway.opened(0, 1):
            if action.type == "send_text":
                await self._socket.send_str(action.text)
        self._tasks = [asyncio.create_task(work) for work in (self._read(), self._write())]

    def event(self, t_ms: float, name: str) -> None:
        if name == "agent_start":
            self._speech += 1
            self._engine.playout_start(t_ms, self._speech)
        elif name == "agent_end":
            self._engine.speech_end(t_ms, self._speech)
        else:
            getattr(self._engine, name)(t_ms)

    def push(self, t_ms: float, frame: rtc.AudioFrame) -> None:
        if actions := self._engine.push_audio(t_ms, frame.data, self._rate, self._channels):
            self._ask(t_ms, actions)

    def push_mulaw(self, t_ms: float, frame: rtc.AudioFrame, codes: bytes) -> None:
        if actions := self._engine.push_audio(t_ms, codes, self._rate, encoding="mulaw"):
            self._ask(t_ms, actions)

    def _ask(self, t_ms: float, actions: Sequence[Action]) -> None:
        self._t_ms = t_ms
        for action in actions:
            assert action.type in ("classify", "verdict"), action
            if action.type == "classify":
                for command in self._gateway.classify(t_ms, action.request, action.audio):
                    assert command.type == "send_binary", command
                    self._outbox.put_nowait(command.data)

    async def _write(self) -> None:
        while True:
            await self._socket.send_bytes(await self._outbox.get())
            self._gateway.sent(self._t_ms, 1)

    async def _read(self) -> None:
        async for message in self._socket:
            for a in self._gateway.message(self._t_ms, 1, message.data):
                if a.type == "up":
                    self._engine.classifier_up(self._t_ms)
                elif a.type == "answer":
                    self._engine.classifier_result(
                        self._t_ms, a.request, a.interruption, a.probabilities, a.prediction_ms
                    )


STREAMS = {"idle": Idle, "stock": Stock, "bargein": Bargein}
