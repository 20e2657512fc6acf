"""The caller's frames between a session's `hold_audio` and its `hand_over`."""

from collections import deque
from typing import Generic, TypeVar

Frame = TypeVar("Frame")

_MOST_FRAMES = 12_000  # two minutes of the shortest


class KeptAudio(Generic[Frame]):
    def __init__(self) -> None:
        self._frames: deque[tuple[float, Frame]] = deque(maxlen=_MOST_FRAMES)

    def add(self, t_ms: float, frame: Frame) -> None:
        self._frames.append((t_ms, frame))

    def take(self, since_ms: float) -> list[Frame]:
        frames = [frame for t_ms, frame in self._frames if t_ms >= since_ms]
        self._frames.clear()
        return frames
