"""Gives the core's `Session` a clock and a timer, and passes its replies on one at a time."""

import asyncio
import math
import time
from collections import deque
from collections.abc import Callable
from typing import Any, Concatenate, ParamSpec

from bargein import Session
from bargein.commands import Reply

P = ParamSpec("P")

_MAX_PIECE = 16_384  # characters of the agent's text that the core is sure to take
_ROUNDING_SECONDS = 1e-6  # so that the clock, read back in milliseconds, has reached the deadline


class Driver:
    def __init__(
        self, core: Session, carry_out: Callable[[Reply], None], fail: Callable[[], None]
    ) -> None:
        self._core, self._carry_out, self._fail = core, carry_out, fail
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
        """It never raises. The replies of the events that these replies cause wait their turn."""
        replies: list[Reply] = []
        try:
            replies = event(self._core, self.now(), *args, **fields)
            self._run(replies)
        except Exception:
            self._fail()
        return replies

    def push_audio(self, samples: Any, rate: int, channels: int) -> None:
        """As `send`, with the least work for a frame that leads to nothing."""
        try:
            core = self._core
            replies = core.push_audio(self.now(), samples, rate, channels)
            if replies or core.next_deadline() is not None:
                self._run(replies)
        except Exception:
            self._fail()

    def agent_text(self, speech: int, piece: str) -> None:
        """Takes whatever an LLM streams, even half of an emoji."""
        self.send(Session.agent_text, speech, piece[:_MAX_PIECE].encode(errors="replace").decode())

    def close(self) -> None:
        self.send(Session.close)
        self._set_timer(math.inf)

    def _run(self, replies: list[Reply]) -> None:
        self._queue.extend(replies)
        while self._queue and not self._busy:
            self._busy = True
            try:
                self._carry_out(self._queue.popleft())
            finally:
                self._busy = False
        # Each audio frame moves a deadline later, and must not cost a new timer.
        if (deadline := self._core.next_deadline()) is not None and deadline < self._due:
            self._set_timer(deadline)

    def _set_timer(self, due: float) -> None:
        if self._timer:
            self._timer.cancel()
        self._due, self._timer = due, self.call_at(due, self._tick) if due < math.inf else None

    def _tick(self) -> None:
        self._due = math.inf
        self.send(Session.tick)
