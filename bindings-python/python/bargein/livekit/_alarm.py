"""The clock, and a timer for a deadline that moves."""

from __future__ import annotations

import asyncio
import math
from collections.abc import Callable

_ROUNDING_SECONDS = 1e-6  # so that the clock, read back in milliseconds, has reached the deadline


class Alarm:
    """Rings by the latest deadline given. Its owner's spare ticks change nothing."""

    def __init__(self, ring: Callable[[], None]) -> None:
        self._ring = ring
        self._loop = asyncio.get_running_loop()
        self._zero = self._loop.time()
        self._due = math.inf
        self._timer: asyncio.TimerHandle | None = None

    def now(self) -> float:
        """Milliseconds since the alarm was made."""
        return (self._loop.time() - self._zero) * 1000

    def set(self, deadline: float | None) -> None:
        # Each audio frame moves a deadline later, and must not cost a new timer.
        if deadline is not None and deadline < self._due:
            self.cancel()
            self._due = deadline
            when = self._zero + deadline / 1000 + _ROUNDING_SECONDS
            self._timer = self._loop.call_at(when, self._on_due)

    def cancel(self) -> None:
        if self._timer is not None:
            self._timer.cancel()
        self._due = math.inf

    def _on_due(self) -> None:
        self._due = math.inf
        self._ring()
