"""The part after the TTS. A transport cannot pause, so it is given audio only just in time."""

import asyncio

from pipecat.frames.frames import (
    AssistantImageRawFrame,
    CancelFrame,
    EndFrame,
    Frame,
    FunctionCallCancelFrame,
    FunctionCallsStartedFrame,
    HeartbeatFrame,
    InterruptionFrame,
    MixerControlFrame,
    OutputAudioRawFrame,
    OutputImageRawFrame,
    SpriteFrame,
    StartFrame,
    StopFrame,
    SystemFrame,
    TTSAudioRawFrame,
    TTSStoppedFrame,
)
from pipecat.processors.frame_processor import FrameDirection, FrameProcessor

from bargein.pipecat._call import Call
from bargein.pipecat._playlist import Playlist, Word
from bargein.pipecat._speech import Speech
from bargein.pipecat._strategy import BargeInStrategy
from bargein.pipecat._voice import Voice

# How long Pipecat's interruption may take to come round from the user aggregator.
INTERRUPTION_WAIT_MS = 2000


class BargeInOutput(FrameProcessor):
    """Passes the bot's frames on in order, at the pace of its audio."""

    def __init__(self, call: Call, strategy: BargeInStrategy) -> None:
        super().__init__(enable_direct_mode=True)
        self._call = call
        self._strategy = strategy
        self._playlist = Playlist()
        self._speech = Speech(call)
        self._task: asyncio.Task[None] | None = None
        self._is_pacing = True
        self._voice = Voice(call)
        self._last_push = 0.0

    async def process_frame(self, frame: Frame, direction: FrameDirection) -> None:
        await super().process_frame(frame, direction)
        if isinstance(frame, CancelFrame):
            await self._stop()
        try:
            if self._is_pacing and self._keep(frame, direction):
                return
        except Exception:
            await self._give_up()
        await self.push_frame(frame, direction)

    async def cleanup(self) -> None:
        await super().cleanup()  # type: ignore[no-untyped-call]
        await self._stop()
        await self._call.cleanup()

    def _keep(self, frame: Frame, direction: FrameDirection) -> bool:
        """Takes note of a frame, and says whether it now waits in the playlist."""
        if isinstance(frame, InterruptionFrame):
            self._interrupt()
            return False
        # A heartbeat asks whether the pipeline is alive, and one that holds audio is.
        if direction is FrameDirection.UPSTREAM or isinstance(frame, HeartbeatFrame):
            return False
        if isinstance(frame, FunctionCallCancelFrame):
            frame.interruptible = False
        elif _skips_the_audio_queue(frame):
            if isinstance(frame, StartFrame):
                self._start()
            elif isinstance(frame, FunctionCallsStartedFrame):
                self._speech.follow(frame)
            return False
        self._playlist.add(frame, self.get_clock().get_time() / 1e6)
        self._call.wake_output.set()
        return True

    def _start(self) -> None:
        if not self._strategy.is_installed:
            raise RuntimeError("BargeIn.strategy() is not among the user turn start strategies")
        self._call.start()
        self._task = self.create_task(self._play())

    def _interrupt(self) -> None:
        self._playlist.interrupt()
        self._voice.stop()
        self._call.interrupted_at = None
        self._speech.end()
        self._call.wake_output.set()

    async def _play(self) -> None:
        call = self._call
        try:
            while self._is_pacing:
                call.wake_output.clear()
                due = self._next_frame(call.now())
                if isinstance(due, InterruptionFrame):
                    self._interrupt()
                    await self.broadcast_interruption()  # type: ignore[no-untyped-call]
                elif isinstance(due, Frame):
                    # The transport is to go by the order alone.
                    due.pts = None
                    self._last_push = call.now()
                    await self.push_frame(due)
                    if isinstance(due, EndFrame | StopFrame):
                        return
                else:
                    await self._sleep(until=due)
        except Exception:
            await self._give_up()

    def _next_frame(self, now: float) -> Frame | float | None:
        """The frame to push now, or else when to ask again if nothing happens first."""
        call, speech, voice = self._call, self._speech, self._voice
        call.heard_ms = voice.heard_ms
        if call.interrupted_at is not None:
            overdue = call.interrupted_at + INTERRUPTION_WAIT_MS
            return overdue if now < overdue else InterruptionFrame()
        frame = None if speech.step_is_ending else self._playlist.peek()
        if isinstance(frame, OutputAudioRawFrame):
            if self._take_audio(frame):
                return self._next_frame(now)
        elif isinstance(frame, FunctionCallCancelFrame):
            # As a system frame, it would overtake its own call inside the transport.
            clear_at = self._last_push + 2 * call.chosen["lead_ms"]
            if not voice.has_audio:
                return clear_at if now < clear_at else self._take(frame)
        elif frame and (isinstance(frame, Word) or not voice.has_audio):
            return self._take(frame)

        if (due := voice.next(now)) is not None:
            return due
        if speech.step_is_ending:
            voice.stop()
            speech.end_step()
            return self._next_frame(now)
        if not (frame or call.paused):
            speech.run_dry()
        return None

    def _take_audio(self, frame: OutputAudioRawFrame) -> bool:
        """Moves it to the playout, if that has room and the engine does not hold it."""
        call = self._call
        if not self._voice.takes(frame):
            return False
        self._speech.prepare(frame)
        if not call.paused and call.interrupted_at is None:
            self._speech.sound()
        if not call.paused and call.interrupted_at is None:
            self._voice.say(frame)
            self._playlist.take()
            return True
        return call.interrupted_at is not None

    def _take(self, frame: Frame) -> Frame:
        self._speech.follow(frame)
        self._playlist.take()
        if isinstance(frame, TTSStoppedFrame) or self._speech.step_is_ending:
            self._voice.is_sounding = False
        return frame

    async def _sleep(self, until: float | None) -> None:
        wake = self._call.wake_output
        timer = None if until is None else self._call.driver.call_at(until, wake.set)
        try:
            await wake.wait()
        finally:
            if timer:
                timer.cancel()

    async def _give_up(self) -> None:
        self._call.fail()
        self._is_pacing = False
        rest: list[Frame] = []
        with self._call.guarded():
            rest += self._voice.rest()
        for frame in rest + self._playlist.take_all():
            await self.push_frame(frame)

    async def _stop(self) -> None:
        task, self._task = self._task, None
        if task:
            await self.cancel_task(task)


def _skips_the_audio_queue(frame: Frame) -> bool:
    """Whether the transport acts on this frame without waiting for the bot's voice."""
    if isinstance(frame, OutputAudioRawFrame):
        return frame.transport_destination is not None and not isinstance(frame, TTSAudioRawFrame)
    if isinstance(frame, OutputImageRawFrame):
        return not frame.sync_with_audio and not isinstance(frame, AssistantImageRawFrame)
    return isinstance(frame, SystemFrame | SpriteFrame | MixerControlFrame)
