"""The transcripts that wait for the engine's word."""

import itertools
from typing import NamedTuple

from pipecat.frames.frames import InterimTranscriptionFrame, TranscriptionFrame

from bargein.pipecat._sounds import Sound, Sounds

Transcript = TranscriptionFrame | InterimTranscriptionFrame

_FOLLOWED = "bargein.followed"


class _Held(NamedTuple):
    frame: Transcript
    sound: Sound | None


class Transcripts:
    def __init__(self, sounds: Sounds) -> None:
        self._sounds = sounds
        self._ids = itertools.count(1)
        self._held: dict[int, _Held] = {}
        self._last_released: Transcript | None = None

    @property
    def held(self) -> list[int]:
        return list(self._held)

    def hold(self, frame: Transcript, sound: Sound | None) -> int:
        number = next(self._ids)
        self._held[number] = _Held(frame, sound)
        return number

    def drop(self, number: int) -> None:
        frame, sound = self._held.pop(number)
        if sound and isinstance(frame, TranscriptionFrame) and frame.text.strip():
            sound.was_dropped = True

    def release(self, number: int) -> Transcript:
        frame, sound = self._held.pop(number)
        if self._sounds.latest:
            self._sounds.latest.was_dropped = False
        # An interruption empties the aggregator's queue, and these words may be its cause.
        frame.interruptible = False
        if isinstance(frame, TranscriptionFrame) and sound is not self._sounds.latest:
            # It said that no more text was due, but the caller has spoken since.
            frame.finalized = False
        if self._last_released:
            self._last_released.metadata[_FOLLOWED] = True
        self._last_released = frame
        return frame


def is_followed(frame: Transcript) -> bool:
    """Whether more released text is already on its way behind this."""
    return _FOLLOWED in frame.metadata
