"""The part before the user aggregator, which takes in every transcript that reaches it."""

import asyncio
from contextlib import suppress

from pipecat.frames.frames import (
    CancelFrame,
    EndFrame,
    Frame,
    InputDTMFFrame,
    PipelineFlushFrame,
    StartFrame,
    StopFrame,
    STTMetadataFrame,
    SystemFrame,
    UserMuteStartedFrame,
    UserMuteStoppedFrame,
)
from pipecat.processors.frame_processor import FrameDirection, FrameProcessor

from bargein import Session
from bargein.commands import Cut, EndTurn
from bargein.pipecat._advice import Advice
from bargein.pipecat._call import Call
from bargein.pipecat._strategy import BargeInStrategy
from bargein.pipecat._stt import is_segmented
from bargein.pipecat._transcripts import Transcript

# How long the caller's words wait for the bot's to reach the context. It takes a few milliseconds.
FLUSH_WAIT_SECS = 0.2


class BargeInInput(FrameProcessor):
    """Holds each transcript until the session has it delivered or forgotten."""

    def __init__(self, call: Call, strategy: BargeInStrategy, advice: Advice) -> None:
        # An interruption would empty a processor's own queue, transcripts and all.
        super().__init__(enable_direct_mode=True)
        self._call = call
        self._strategy = strategy
        self._advice = advice
        self._muted = False
        self._flushed = asyncio.Event()
        self._task: asyncio.Task[None] | None = None

    async def process_frame(self, frame: Frame, direction: FrameDirection) -> None:
        await super().process_frame(frame, direction)
        await self._observe(frame, direction)
        if isinstance(frame, SystemFrame) or direction is FrameDirection.UPSTREAM:
            await self.push_frame(frame, direction)
        elif isinstance(frame, Transcript) and not self._muted:
            self._call.transcript(frame)
        else:
            self._call.to_aggregator.put_nowait(frame)

    async def cleanup(self) -> None:
        await super().cleanup()  # type: ignore[no-untyped-call]
        await self._stop()
        await self._call.cleanup()

    async def _observe(self, frame: Frame, direction: FrameDirection) -> None:
        match frame:
            case StartFrame():
                self._call.start()
                self._task = self.create_task(self._deliver())
            case STTMetadataFrame():
                self._advice.stt_is_downstream = direction is FrameDirection.UPSTREAM
                self._call.meet_stt(is_segmented=is_segmented(frame.service_name, before=self))
            case InputDTMFFrame() if not self._muted:
                self._call.send(Session.keypad, frame.button.value)
            case PipelineFlushFrame() if frame.event is self._flushed:
                # It is back from the pipeline's end, which is as far as it had to go.
                self._flushed.set()
            case UserMuteStartedFrame():
                # The aggregator will keep the end of this utterance from the strategy.
                self._muted = True
                self._call.user_end(0)
            case UserMuteStoppedFrame():
                self._muted = False
            case EndFrame():
                # No more of the caller will come, so the bot must not wait for it.
                self._call.close()
            case CancelFrame():
                await self._stop()

    async def _deliver(self) -> None:
        while True:
            item = await self._call.to_aggregator.get()
            if isinstance(item, Cut):
                with self._call.guarded():
                    await self._strategy.interrupt(starts_turn=item.opens_turn)
                continue
            if isinstance(item, EndTurn):
                with self._call.guarded():
                    await self._strategy.make_turn()
                continue
            if isinstance(item, Transcript) and self._call.bot_words_in_flight:
                await self._flush()
                self._call.bot_words_in_flight = False
            await self.push_frame(item)
            if isinstance(item, EndFrame | StopFrame):
                return

    async def _flush(self) -> None:
        """Held words can end their turn at once, and the bot's must enter the context first."""
        self._flushed = asyncio.Event()
        await self.push_frame(PipelineFlushFrame(event=self._flushed))
        with suppress(asyncio.TimeoutError):
            await asyncio.wait_for(self._flushed.wait(), FLUSH_WAIT_SECS)

    async def _stop(self) -> None:
        task, self._task = self._task, None
        if task:
            await self.cancel_task(task)
