"""The part before the user aggregator, which takes in every transcript that reaches it."""

import asyncio

from pipecat.frames.frames import (
    CancelFrame,
    EndFrame,
    Frame,
    StartFrame,
    StopFrame,
    STTMetadataFrame,
    SystemFrame,
    UserMuteStartedFrame,
    UserMuteStoppedFrame,
)
from pipecat.processors.frame_processor import FrameDirection, FrameProcessor

from bargein import Interrupt
from bargein.pipecat._call import Call, Transcript
from bargein.pipecat._strategy import BargeInStrategy


class BargeInInput(FrameProcessor):
    """Holds each transcript until the engine releases or drops it."""

    def __init__(self, call: Call, strategy: BargeInStrategy) -> None:
        # An interruption would empty a processor's own queue, transcripts and all.
        super().__init__(enable_direct_mode=True)
        self._call = call
        self._strategy = strategy
        self._muted = False
        self._task: asyncio.Task[None] | None = None

    async def process_frame(self, frame: Frame, direction: FrameDirection) -> None:
        await super().process_frame(frame, direction)
        await self._observe(frame)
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

    async def _observe(self, frame: Frame) -> None:
        match frame:
            case StartFrame():
                self._call.start()
                self._task = self.create_task(self._deliver())
            case STTMetadataFrame():
                self._call.follow_stt(seen=True)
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
            if isinstance(item, Interrupt):
                with self._call.guarded():
                    await self._strategy.interrupt()
                continue
            await self.push_frame(item)
            if isinstance(item, EndFrame | StopFrame):
                return

    async def _stop(self) -> None:
        task, self._task = self._task, None
        if task:
            await self.cancel_task(task)
