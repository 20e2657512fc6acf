"""The frames that wait for the caller's ear, in the order in which they are to be heard."""

import dataclasses
import itertools
from collections import deque
from typing import NamedTuple

from pipecat.frames.frames import (
    AggregatedTextFrame,
    AggregatedTextProgressFrame,
    EndFrame,
    Frame,
    LLMAssistantPushAggregationFrame,
    LLMFullResponseEndFrame,
    OutputAudioRawFrame,
    PipelineFlushFrame,
    StopFrame,
    TTSStartedFrame,
    TTSStoppedFrame,
)

SLICE_MS = 20

# A sentence is announced with the time of the word before it, and keeps its place among them.
Word = AggregatedTextFrame | AggregatedTextProgressFrame
# No word that came before one of these may be left behind it.
_Barrier = (
    TTSStoppedFrame
    | LLMFullResponseEndFrame
    | LLMAssistantPushAggregationFrame
    | PipelineFlushFrame
    | EndFrame
    | StopFrame
)


class _Entry(NamedTuple):
    arrival: int
    position_ms: float
    """In all the audio so far: where a word starts, or how much has played after a frame."""
    frame: Frame


class Playlist:
    """Cuts audio into slices, and puts each timed word behind the slice in which it starts.

    A TTS stamps its words with the clock time at which they would play, which a pause makes
    false. A word's place in the audio stays true.
    """

    def __init__(self) -> None:
        self._frames: deque[_Entry] = deque()
        self._words: deque[_Entry] = deque()
        self._arrivals = itertools.count()
        self._added_ms = 0.0
        self._taken_ms = 0.0
        # The clock time and the position at which the TTS's present stretch of audio began.
        self._anchor: tuple[float, float] | None = None
        self._last_word_ms = 0.0

    def add(self, frame: Frame, clock_ms: float) -> None:
        if isinstance(frame, OutputAudioRawFrame):
            self._anchor_at(clock_ms)
            for piece in _slices(frame):
                self._added_ms += _duration_ms(piece)
                self._frames.append(_Entry(next(self._arrivals), self._added_ms, piece))
        elif isinstance(frame, Word) and frame.pts:
            began_at, position = self._anchor_at(clock_ms)
            self._last_word_ms = frame.pts / 1e6
            position += max(self._last_word_ms - began_at, 0)
            self._words.append(_Entry(next(self._arrivals), position, frame))
        else:
            if isinstance(frame, TTSStartedFrame | TTSStoppedFrame):
                self._anchor = None
            self._frames.append(_Entry(next(self._arrivals), self._added_ms, frame))

    def peek(self) -> Frame | None:
        queue = self._next_queue()
        return queue[0].frame if queue else None

    def take(self) -> None:
        queue = self._next_queue()
        entry = queue.popleft()
        if queue is self._frames:
            self._taken_ms = entry.position_ms

    def interrupt(self) -> None:
        self._frames = deque(entry for entry in self._frames if not entry.frame.interruptible)
        self._words = deque(entry for entry in self._words if not entry.frame.interruptible)
        if not self._words:
            self._anchor, self._last_word_ms = None, 0.0

    def take_all(self) -> list[Frame]:
        entries = sorted([*self._frames, *self._words], key=lambda entry: entry.arrival)
        self._frames.clear()
        self._words.clear()
        return [entry.frame for entry in entries]

    def _anchor_at(self, clock_ms: float) -> tuple[float, float]:
        if self._anchor is None:
            # A TTS counts from now, or from its last word if that is still to come.
            self._anchor = (max(clock_ms, self._last_word_ms), self._added_ms)
        return self._anchor

    def _next_queue(self) -> deque[_Entry]:
        if not self._words:
            return self._frames
        word = self._words[0]
        head = self._frames[0] if self._frames else None
        is_barred = head and isinstance(head.frame, _Barrier) and word.arrival < head.arrival
        return self._words if word.position_ms < self._taken_ms or is_barred else self._frames


def _duration_ms(frame: OutputAudioRawFrame) -> float:
    return len(frame.audio) * 500 / (frame.sample_rate * frame.num_channels)


def _slices(frame: OutputAudioRawFrame) -> list[OutputAudioRawFrame]:
    size, audio = _slice_bytes(frame), frame.audio
    if len(audio) <= size:
        return [frame]
    return [with_audio(frame, audio[at : at + size]) for at in range(0, len(audio), size)]


def _slice_bytes(frame: OutputAudioRawFrame) -> int:
    return frame.sample_rate * SLICE_MS // 1000 * frame.num_channels * 2


def with_audio(frame: OutputAudioRawFrame, audio: bytes) -> OutputAudioRawFrame:
    piece = dataclasses.replace(frame, audio=audio)
    piece.interruptible = frame.interruptible
    piece.metadata = frame.metadata
    piece.transport_destination = frame.transport_destination
    return piece
