"""The caller's text, from its arrival until the framework's end-of-turn logic gets it."""

from __future__ import annotations

import contextvars
import functools
import itertools
from collections import deque
from collections.abc import Callable


class Transcripts:
    """Each is kept as the function that delivers it."""

    def __init__(self) -> None:
        self._ids = itertools.count(1)
        self._held: dict[int, Callable[[], None]] = {}
        self._released: deque[Callable[[], None]] = deque()

    def __len__(self) -> int:
        return len(self._held) + len(self._released)

    def hold(self, deliver: Callable[[], None]) -> int:
        id = next(self._ids)
        # The turn that it starts must not inherit the context of whatever causes the release.
        self._held[id] = functools.partial(contextvars.copy_context().run, deliver)
        return id

    def release(self, id: int) -> None:
        if id in self._held:
            self._released.append(self._held.pop(id))

    def release_all(self) -> None:
        self._released.extend(self._held.values())
        self._held.clear()

    def drop(self, id: int) -> None:
        self._held.pop(id, None)

    def clear(self) -> None:
        self._held.clear()
        self._released.clear()

    def deliver_released(self) -> None:
        while self._released:
            self._released.popleft()()
