"""Plays the agent's audio through a `Playout`, as the last link before the session's sink."""

import asyncio
import time
from typing import Any

from livekit import rtc
from livekit.agents.voice import io

from bargein import Playout, Session, Settings
from bargein._aio.driver import Driver
from bargein._aio.listeners import excused


def chain(outputs: Any, driver: Driver, settings: Settings) -> "PacedOutput | None":
    """Goes below the transcript's synchroniser, which needs the audio ahead of time."""
    sink = outputs.audio
    while sink and sink.next_in_chain and not isinstance(sink, PacedOutput):
        sink = sink.next_in_chain
    if sink and sink.can_pause and not isinstance(sink, PacedOutput):
        outputs.replace_audio_tail(sink := PacedOutput(sink, outputs, driver, settings))
    return sink if isinstance(sink, PacedOutput) else None


class PacedOutput(io.AudioOutput):
    def __init__(self, sink: Any, outputs: Any, driver: Driver, settings: Settings) -> None:
        able, rate = io.AudioOutputCapabilities(pause=True), sink.sample_rate
        super().__init__(label="bargein", capabilities=able, next_in_chain=sink, sample_rate=rate)
        self._sink: Any = self.next_in_chain  # the framework's stand-in for `sink`
        self._own_sink = sink
        self._outputs, self._driver, self._settings = outputs, driver, settings
        self._format, self.playout = (24000, 1), Playout(24000, **settings)
        self._said = self._flushed = self._ended = 0  # counts of segments
        self._has_played = self._awaits_sink = self._is_for_captions = False
        self._run: tuple[float, float] | None = None  # when unbroken sound began, and where
        self._played_ms = self.rewound_ms = 0.0
        self._news = asyncio.Event()
        self._task: asyncio.Task[None] | None = None

    def __getattr__(self, name: str) -> Any:
        """An application may still reach its own sink's members through the session."""
        return getattr(self._own_sink, name)

    async def capture_frame(self, frame: rtc.AudioFrame) -> None:
        await super().capture_frame(frame)
        rate = frame.sample_rate * frame.num_channels  # so that channels stay as they are
        if self._ended == self._said and self._format != (frame.sample_rate, frame.num_channels):
            was_paused, self._format = (
                self.playout.is_paused,
                (frame.sample_rate, frame.num_channels),
            )
            self.playout = Playout(rate, **self._settings)
            self._set_paused(was_paused)
        self._said = self._flushed + 1
        self.playout.say(self._said, frame.data, rate)
        self._wake()

    def flush(self) -> None:
        super().flush()
        self._flushed = self._said
        self.playout.finish(self._said)
        self._wake()

    def clear_buffer(self) -> None:
        was_paused = self.playout.is_paused
        self.playout.cut()
        if self._awaits_sink:
            self._sink.clear_buffer()
        elif self._task and not self._has_played:  # a room takes nothing until someone listens
            self._task.cancel()
            self._task = None
        self._set_paused(was_paused)

    def pause(self) -> None:
        self._set_paused(True)

    def resume(self) -> None:
        self._set_paused(False)

    def on_playback_finished(self, **_: Any) -> None:
        """The sink's reports count what was said twice, so `_pump` makes its own."""

    on_playback_progressed = on_playback_finished

    def _set_paused(self, paused: bool) -> None:
        if self._is_for_captions:
            return
        if paused:
            self.playout.pause()
        else:
            self.rewound_ms = self.playout.resume()
        self._wake()

    def _wake(self) -> None:
        self._news.set()
        self._task = self._task or asyncio.create_task(self._pump(), name="bargein output")

    async def _pump(self) -> None:
        while (step := self.playout.pace(self._driver.now()))[0] != "idle":
            with excused("the audio output"):
                await self._follow(*step)
        self._task = None
        self._end_run()

    async def _follow(self, cue: str, ms: float, audio: bytes) -> None:
        if cue == "play":
            await self._play(ms, audio)
        elif cue == "wait":
            self._news.clear()
            timer = self._driver.call_at(ms, self._news.set)
            await self._news.wait()
            timer.cancel()
        elif cue in ("finish", "cut"):
            await self._end_segment(ms, cue == "cut")
        elif top := self._outputs.audio:
            self._is_for_captions = True
            try:
                (top.pause if cue == "hold" else top.resume)()
            finally:
                self._is_for_captions = False

    async def _play(self, place_ms: float, audio: bytes) -> None:
        rate, channels = self._format
        frame = rtc.AudioFrame(audio, rate, channels, len(audio) // (2 * channels))
        await self._sink.capture_frame(frame)
        self._run = self._run or (time.time(), place_ms)
        self._has_played, self._played_ms = True, place_ms + frame.duration * 1000
        self._driver.send(Session.agent_audio, frame.data, rate, channels)

    async def _end_segment(self, heard_ms: float, is_cut: bool) -> None:
        text, self._awaits_sink = None, True
        try:
            self._sink.flush()
            if is_cut:
                self._sink.clear_buffer()
            if self._has_played:
                end = await self._sink.wait_for_playout()
                is_cut, text = is_cut or end.interrupted, end.synchronized_transcript
        finally:
            self._has_played = self._awaits_sink = False
            self._ended += 1
            self._end_run()
            super().on_playback_finished(
                playback_position=heard_ms / 1000, interrupted=is_cut, synchronized_transcript=text
            )

    def _end_run(self) -> None:
        """Tells the session's recorder what was played when."""
        run, self._run = self._run, None
        if run and (report := getattr(super(), "on_playback_progressed", None)):
            seconds = (self._played_ms - run[1]) / 1000
            report(started_at=run[0], offset=run[1] / 1000, duration=seconds)
