"""Gives a `Session` a clock, a timer and the way to its external classifier."""

import asyncio
import math
import time
from collections import deque
from collections.abc import Callable
from typing import Any, Concatenate, ParamSpec

from bargein import Session
from bargein.aio._model import Model, ModelRunner
from bargein.aio._socket import Connect, Socket
from bargein.aio._stream import Stream
from bargein.commands import Reply

P = ParamSpec("P")

_MAX_PIECE = 16_384  # characters of the agent's text that the core is sure to take
_ROUNDING_SECONDS = 1e-6  # so that the clock, read back in milliseconds, has reached the deadline


class Driver(Stream[Session, Reply]):
    """A stream of a session's commands and actions, but for those of its classifier's link.

    Args:
        model: The classifier, for the link `model`.
        connect: Opens an aiohttp WebSocket to the gateway, for the link `gateway`.
        on_reply: Takes the place of the stream, for a host that must act before its event returns.
            The replies to any event that it sends wait their turn.
        on_failure: Called while an exception is being handled, which then goes no further.
    """

    def __init__(
        self,
        session: Session,
        *,
        model: Model | None = None,
        connect: Connect | None = None,
        on_reply: Callable[[Reply], object] | None = None,
        on_failure: Callable[[], object] | None = None,
    ) -> None:
        super().__init__(session)
        self._model = ModelRunner(model, self.send) if model else None
        self._connect, self._on_failure = connect, on_failure
        self._on_reply = on_reply or (lambda reply: self._pass_on([reply]))
        self._socket: Socket | None = None
        self._loop: asyncio.AbstractEventLoop | None = None
        self._zero = 0.0
        self._queue: deque[Reply] = deque()
        self._busy = False
        self._due = -math.inf  # no timer is set before the start
        self._timer: asyncio.TimerHandle | None = None

    def start(self) -> None:
        """Starts the clock, on the running loop. Until then the time is 0."""
        if self._loop is None:
            self._loop = asyncio.get_running_loop()
            self._zero, self._due = self._loop.time(), math.inf

    def now(self) -> float:
        return (self._loop.time() - self._zero) * 1000 if self._loop else 0.0

    def to_wall_clock(self, t_ms: float) -> float:
        return time.time() + (t_ms - self.now()) / 1000

    def from_wall_clock(self, seconds: float) -> float:
        return max(0, (seconds - self.to_wall_clock(0)) * 1000)

    def call_at(self, t_ms: float, callback: Callable[[], None]) -> asyncio.TimerHandle:
        loop = self._loop or asyncio.get_running_loop()
        # On a coarse clock a timer can fire early, and the retry must not spin.
        when = max(self._zero + t_ms / 1000 + _ROUNDING_SECONDS, loop.time() + 0.001)
        return loop.call_at(when, callback)

    def send(
        self,
        event: Callable[Concatenate[Session, float, P], list[Reply]],
        *args: P.args,
        **fields: P.kwargs,
    ) -> list[Reply]:
        replies: list[Reply] = []
        try:
            replies = event(self.core, self.now(), *args, **fields)
            if replies or self._queue:
                self._run(replies)
            # Each audio frame moves a deadline later, and must not cost a new timer.
            if (deadline := self.core.next_deadline()) is not None and deadline < self._due:
                self._set_timer(deadline)
        except Exception:
            if not self._on_failure:
                raise
            self._on_failure()
        return replies

    def push_audio(self, samples: Any, rate: int, channels: int = 1) -> bytes | None:
        """Takes the caller's audio. If it has echo, returns what the STT should get instead."""
        self.send(Session.push_audio, samples, rate, channels)
        return self.core.clean_audio

    def agent_text(self, speech: int, piece: str) -> None:
        """Takes whatever an LLM streams, even half of an emoji."""
        self.send(Session.agent_text, speech, piece[:_MAX_PIECE].encode(errors="replace").decode())

    def close(self) -> None:
        self.send(Session.close)
        if self._model:
            self._model.close()
        if self.core.next_deadline() is None:  # or else the agent's audio plays on
            self._set_timer(math.inf)
        super().close()

    def _run(self, replies: list[Reply]) -> None:
        self._queue.extend(replies)
        while self._queue and not self._busy:
            self._busy = True
            try:
                self._carry_out(self._queue.popleft())
            finally:
                self._busy = False

    def _carry_out(self, reply: Reply) -> None:
        if reply.type == "send_binary" and self._socket:
            self._socket.send(reply.data)
        elif reply.type == "send_text" and self._socket:
            self._socket.send(reply.text)
        elif reply.type == "connect" and self._connect:
            self._socket = Socket(self.send, reply.connection, self._connect)
        elif reply.type == "disconnect" and self._socket:
            self._socket.close()
        elif reply.type == "ask" and self._model:
            self._model.ask(reply)
        else:
            self._on_reply(reply)

    def _set_timer(self, due: float) -> None:
        if self._timer:
            self._timer.cancel()
        self._due, self._timer = due, self.call_at(due, self._tick) if due < math.inf else None

    def _tick(self) -> None:
        self._due = math.inf
        try:
            self.send(Session.tick)
        except Exception as error:
            self._pass_on([error])
