"""The last link before the sink: the agent's audio goes into the session, and comes back paced."""

import asyncio
import itertools
import logging
from collections.abc import Callable, Coroutine
from typing import Any

from livekit import rtc
from livekit.agents.voice import io

from bargein import Session
from bargein.aio import Driver, excused
from bargein.commands import Command, EndAudio, PlayAudio

from ._hooks import after

_numbers = itertools.count(1)
logger = logging.getLogger("bargein")
_Work = Callable[[Any], Coroutine[Any, Any, object]]


def chain(outputs: Any, driver: Driver) -> "PacedOutput | None":
    """Goes below the transcript's synchroniser, which needs the audio ahead of time."""
    sink = outputs.audio
    while sink and sink.next_in_chain and not isinstance(sink, PacedOutput):
        sink = sink.next_in_chain
    if sink and sink.can_pause and not isinstance(sink, PacedOutput):
        outputs.replace_audio_tail(sink := PacedOutput(sink, outputs))
    return sink.serve(driver) if isinstance(sink, PacedOutput) else None


def tap(outputs: Any, listener: Callable[[Any, int, int], object]) -> None:
    """Shows the audio that a room's own output plays, for a session that does not play it."""
    sink = outputs.audio
    while sink and sink.next_in_chain:
        sink = sink.next_in_chain
    source = getattr(sink, "_audio_source", None)
    if source and not hasattr(source, "_bargein"):
        source._bargein = True
        after(source, "capture_frame", lambda f: listener(f.data, f.sample_rate, f.num_channels))


class PacedOutput(io.AudioOutput):
    _driver: Driver

    def __init__(self, sink: Any, outputs: Any) -> None:
        able, rate = io.AudioOutputCapabilities(pause=True), sink.sample_rate
        super().__init__(label="bargein", capabilities=able, next_in_chain=sink, sample_rate=rate)
        self._sink: Any = self.next_in_chain  # the framework's stand-in for `sink`
        self._outputs, self._loop = outputs, asyncio.get_running_loop()
        self._segment = 0  # the number of the one that is being said, if any
        self._unended = 0
        self._has_started = self._sink_has_audio = self._awaits_sink = False
        self._is_for_captions = self._is_saying = self._is_aside = False
        self._work: asyncio.Task[None] | None = None
        self._playing: asyncio.Task[None] | None = None

    def __getattr__(self, name: str) -> Any:
        """An application may still reach its own sink's members through the session."""
        return getattr(self._sink.next_in_chain, name)

    def serve(self, driver: Driver) -> "PacedOutput":
        self._driver = driver
        # Another sink might take a clear for the end of the speech.
        driver.send(Session.open_output, can_clear=self._sink.next_in_chain.label == "RoomIO")
        return self

    def note_failure(self, is_broken: bool) -> None:
        """A closed session plays on. If it cannot, all audio passes straight through from here."""
        if (is_broken or self._is_saying) and not self._is_aside:
            self._is_aside = True
            self._sink.flush()
            for _ in range(self._unended - self._sink_has_audio):
                super().on_playback_finished(playback_position=0, interrupted=True)
            super().flush()

    async def capture_frame(self, frame: rtc.AudioFrame) -> None:
        await super().capture_frame(frame)
        if not self._is_aside:
            if not self._segment:
                self._segment, self._unended = next(_numbers), self._unended + 1
            rate, channels, self._is_saying = frame.sample_rate, frame.num_channels, True
            self._driver.send(Session.say, self._segment, frame.data, rate, channels=channels)
            self._is_saying = False
        if self._is_aside:
            await super().capture_frame(frame)  # it begins a segment, if the last was given up
            await self._sink.capture_frame(frame)

    def flush(self) -> None:
        super().flush()
        segment, self._segment = self._segment, 0
        self._forward(self._sink.flush, Session.finish, segment)

    def clear_buffer(self) -> None:
        if self._awaits_sink:
            self._sink.clear_buffer()
        elif self._playing and not self._sink_has_audio:
            # A room takes nothing until someone listens. A task that never began would not report.
            self._loop.call_soon(self._playing.cancel)
        self._forward(self._sink.clear_buffer, Session.clear)

    def pause(self) -> None:
        if not self._is_for_captions:
            self._forward(self._sink.pause, Session.pause)

    def resume(self) -> None:
        if not self._is_for_captions:
            self._forward(self._sink.resume, Session.resume)

    def on_playback_started(self, *, created_at: float) -> None:
        """The sink starts again after each clear."""
        if self._is_aside or not self._has_started:
            self._has_started = True
            super().on_playback_started(created_at=created_at)

    def on_playback_finished(self, **report: Any) -> None:
        """The sink's reports count what was said twice, so the session's take their place."""
        if self._is_aside:
            super().on_playback_finished(**report)

    def on_playback_progressed(self, **_: Any) -> None:
        pass

    def obey(self, command: Command) -> bool:
        """Returns whether the command was one for the output."""
        if self._is_aside:
            return False
        if command.type == "play_audio":
            self._begin(self._play, command)
            self._playing = self._work
        elif command.type == "clear_audio":
            self._begin(self._end_sinks_segment, True)
        elif command.type == "end_audio":
            self._begin(self._end_segment, command)
        elif command.type == "hold_captions" and (top := self._outputs.audio):
            self._is_for_captions = True
            with excused("the audio output"):
                (top.pause if command.held else top.resume)()
            self._is_for_captions = False
        elif command.type == "record_audio" and hasattr(io.AudioOutput, "on_playback_progressed"):
            super().on_playback_progressed(
                started_at=self._driver.to_wall_clock(command.start_ms),
                offset=command.place_ms / 1000,
                duration=command.duration_ms / 1000,
            )
        else:
            return False
        return True

    def _forward(self, stock: Callable[[], None], event: Callable[..., Any], *fields: int) -> None:
        if self._is_aside:
            stock()
        else:
            self._driver.send(event, *fields)

    def _begin(self, work: _Work, command: object) -> None:
        self._work = self._loop.create_task(self._do(work, command), name="bargein output")

    async def _do(self, work: _Work, command: object) -> None:
        # This runs for each piece of audio, where `excused` and a done callback would cost much.
        try:
            await work(command)
        except asyncio.CancelledError:
            pass  # the piece was given up
        except Exception:
            logger.exception("the audio output failed")
        self._driver.send(Session.output_ready)

    async def _play(self, piece: PlayAudio) -> None:
        samples = len(piece.audio) // (2 * piece.channels)
        frame = rtc.AudioFrame(piece.audio, piece.rate, piece.channels, samples)
        await self._sink.capture_frame(frame)
        self._sink_has_audio = True

    async def _end_sinks_segment(self, is_cut: bool) -> Any:
        self._awaits_sink = True
        try:
            self._sink.flush()
            if is_cut:
                self._sink.clear_buffer()
            return self._sink_has_audio and await self._sink.wait_for_playout()
        finally:
            self._sink_has_audio = self._awaits_sink = False

    async def _end_segment(self, end: EndAudio) -> None:
        report = None
        try:
            report = await self._end_sinks_segment(end.is_cut)
        finally:
            self._unended, self._has_started = self._unended - 1, False
            super().on_playback_finished(
                playback_position=end.heard_ms / 1000,
                interrupted=end.is_cut or bool(report and report.interrupted),
                synchronized_transcript=report.synchronized_transcript if report else None,
            )
