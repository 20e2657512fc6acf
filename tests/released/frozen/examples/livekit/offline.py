"""Stand-ins for a room and an STT service."""

import asyncio
import time
from collections.abc import AsyncIterator
from typing import Any

from livekit import rtc
from livekit.agents import DEFAULT_API_CONNECT_OPTIONS, LanguageCode, stt
from livekit.agents.voice import io


class ScriptedCaller(stt.STT[Any]):
    """An STT that hears each line of a script at its time, in seconds."""

    def __init__(self, script: dict[float, str]) -> None:
        super().__init__(capabilities=stt.STTCapabilities(streaming=True, interim_results=True))
        self.script = script

    def stream(self, **options: Any) -> stt.RecognizeStream:
        return _Lines(self)

    async def _recognize_impl(self, *args: Any, **options: Any) -> stt.SpeechEvent:
        raise NotImplementedError


class _Lines(stt.RecognizeStream):
    def __init__(self, caller: ScriptedCaller) -> None:
        super().__init__(stt=caller, conn_options=DEFAULT_API_CONNECT_OPTIONS)
        self.script = caller.script

    async def _run(self) -> None:
        kinds, loop = stt.SpeechEventType, asyncio.get_running_loop()
        began = loop.time()
        for at, text in self.script.items():
            await asyncio.sleep(began + at - loop.time())
            words = [stt.SpeechData(LanguageCode("en"), text)]
            self._event_ch.send_nowait(stt.SpeechEvent(kinds.START_OF_SPEECH))
            self._event_ch.send_nowait(stt.SpeechEvent(kinds.INTERIM_TRANSCRIPT, "", words))
            await asyncio.sleep(0.3)
            self._event_ch.send_nowait(stt.SpeechEvent(kinds.FINAL_TRANSCRIPT, "", words))
            self._event_ch.send_nowait(stt.SpeechEvent(kinds.END_OF_SPEECH))


async def silence(seconds: int) -> AsyncIterator[rtc.AudioFrame]:
    for _ in range(seconds * 10):
        yield rtc.AudioFrame.create(16000, 1, 1600)


class Loudspeaker(io.AudioOutput):
    """Takes as long over each frame as playing it would."""

    def __init__(self) -> None:
        super().__init__(label="loudspeaker", capabilities=io.AudioOutputCapabilities(pause=True))
        self.playing = asyncio.Event()
        self.playing.set()
        self.played = 0.0

    async def capture_frame(self, frame: rtc.AudioFrame) -> None:
        await super().capture_frame(frame)
        if not self.played:
            self.on_playback_started(created_at=time.time())
        self.played += frame.duration
        await asyncio.sleep(frame.duration)
        await self.playing.wait()

    def flush(self) -> None:
        super().flush()
        if self.played:
            played, self.played = self.played, 0
            self.on_playback_finished(playback_position=played, interrupted=False)

    def clear_buffer(self) -> None:
        pass  # it has none

    def pause(self) -> None:
        self.playing.clear()

    def resume(self) -> None:
        self.playing.set()
