"""Pipecat services and a transport that follow a script, so that a call needs no keys."""

import asyncio
from array import array
from collections.abc import AsyncGenerator, Iterable
from dataclasses import fields
from typing import Any

from pipecat.audio.vad.vad_analyzer import VADAnalyzer, VADParams
from pipecat.frames.frames import (
    Frame,
    FunctionCallFromLLM,
    InputAudioRawFrame,
    InterimTranscriptionFrame,
    LLMContextFrame,
    LLMFullResponseEndFrame,
    LLMFullResponseStartFrame,
    LLMTextFrame,
    OutputAudioRawFrame,
    StartFrame,
    TranscriptionFrame,
    TTSAudioRawFrame,
)
from pipecat.processors.frame_processor import FrameDirection
from pipecat.services.llm_service import LLMService
from pipecat.services.settings import LLMSettings, STTSettings, TTSSettings
from pipecat.services.stt_service import STTService
from pipecat.services.tts_service import TTSService
from pipecat.transports.base_input import BaseInputTransport
from pipecat.transports.base_output import BaseOutputTransport
from pipecat.transports.base_transport import BaseTransport, TransportParams

WORD_SECS = 0.25
THINKING_SECS = 0.2
RAMP = array("h", range(1, 32768))
PARAMS = TransportParams(audio_in_enabled=True, audio_out_enabled=True)


def _unset(settings: type[Any]) -> Any:
    return settings(**{field.name: None for field in fields(settings) if field.name != "extra"})


class Microphone(BaseInputTransport):
    """Sends 40 ms frames of silence, or of a buzz while the caller makes a sound."""

    def __init__(self) -> None:
        super().__init__(PARAMS)
        self.is_loud = False
        self._task: asyncio.Task[None] | None = None

    async def start(self, frame: StartFrame) -> None:
        await super().start(frame)
        await self.set_transport_ready(frame)
        self._task = self.create_task(self._capture())

    async def cleanup(self) -> None:
        await super().cleanup()  # type: ignore[no-untyped-call]
        if self._task:
            await self.cancel_task(self._task)

    async def _capture(self) -> None:
        loop, rate = asyncio.get_running_loop(), self.sample_rate
        buzz = array("h", [8000 if n // 40 % 2 else -8000 for n in range(rate // 25)]).tobytes()
        due = loop.time()
        while True:
            due += 0.04
            await asyncio.sleep(due - loop.time())
            audio = buzz if self.is_loud else bytes(len(buzz))
            await self.push_audio_frame(InputAudioRawFrame(audio, rate, 1))


class Speaker(BaseOutputTransport):
    """Plays in real time, and keeps what it played."""

    def __init__(self) -> None:
        super().__init__(PARAMS)
        self.played = array("h")
        self._busy_until = 0.0

    async def start(self, frame: StartFrame) -> None:
        await super().start(frame)
        await self.set_transport_ready(frame)

    async def write_audio_frame(self, frame: OutputAudioRawFrame) -> bool:
        now = asyncio.get_running_loop().time()
        self.played.frombytes(frame.audio)
        self._busy_until = max(self._busy_until, now) + frame.num_frames / frame.sample_rate
        await asyncio.sleep(self._busy_until - now)
        return True


class ScriptedTransport(BaseTransport):
    def __init__(self) -> None:
        super().__init__()
        self.microphone, self.speaker = Microphone(), Speaker()

    def input(self) -> Microphone:
        return self.microphone

    def output(self) -> Speaker:
        return self.speaker


class AnySoundVAD(VADAnalyzer):
    def __init__(self) -> None:
        super().__init__(params=VADParams(min_volume=0))

    def num_frames_required(self) -> int:
        return self.sample_rate // 25

    def voice_confidence(self, buffer: bytes) -> float:
        return float(any(buffer))


class ScriptedSTT(STTService):
    def __init__(self) -> None:
        super().__init__(settings=_unset(STTSettings), ttfs_p99_latency=0.4)

    async def run_stt(self, audio: bytes) -> AsyncGenerator[Frame | None, None]:
        yield None

    async def interim(self, text: str) -> None:
        await self.push_frame(InterimTranscriptionFrame(text, "caller", ""))

    async def final(self, text: str) -> None:
        await self.push_frame(TranscriptionFrame(text, "caller", "", finalized=True))


class ScriptedLLM(LLMService[Any]):
    """Gives its replies in turn. One that ends in `<name>` then calls the tool of that name."""

    def __init__(self, replies: Iterable[str]) -> None:
        super().__init__(settings=_unset(LLMSettings))
        self._replies = iter(replies)

    async def process_frame(self, frame: Frame, direction: FrameDirection) -> None:
        await super().process_frame(frame, direction)
        if not isinstance(frame, LLMContextFrame):
            await self.push_frame(frame, direction)
            return
        text, _, tool = next(self._replies, "").removesuffix(">").partition("<")
        await self.push_frame(LLMFullResponseStartFrame())
        await asyncio.sleep(THINKING_SECS)
        await self.push_frame(LLMTextFrame(text))
        if tool:
            await self.run_function_calls([FunctionCallFromLLM(tool, tool, {}, frame.context)])
        await self.push_frame(LLMFullResponseEndFrame())


class ScriptedTTS(TTSService):
    """Speaks at once, in samples that count upwards, so that a lost or repeated one shows."""

    def __init__(self, *, timed_words: bool = True) -> None:
        super().__init__(
            settings=_unset(TTSSettings),
            push_start_frame=True,
            push_stop_frames=True,
            push_text_frames=not timed_words,
        )
        self.spoken = array("h")
        self._timed_words = timed_words
        self._words_so_far: dict[str, int] = {}

    async def run_tts(self, text: str, context_id: str) -> AsyncGenerator[Frame | None, None]:
        words, before = text.split(), self._words_so_far.get(context_id, 0)
        self._words_so_far[context_id] = before + len(words)
        if self._timed_words:
            times = [(word, n * WORD_SECS) for n, word in enumerate(words, before)]
            await self.add_word_timestamps(times, context_id)
        first, count = len(self.spoken), int(len(words) * WORD_SECS * self.sample_rate)
        ramps = RAMP * (count // len(RAMP) + 2)
        self.spoken.extend(ramps[first % len(RAMP) :][:count])
        audio = self.spoken[first:].tobytes()
        yield TTSAudioRawFrame(audio, self.sample_rate, 1, context_id=context_id)


class Caller:
    def __init__(self, transport: ScriptedTransport, stt: ScriptedSTT) -> None:
        self._microphone, self._stt = transport.microphone, stt

    async def make_noise(self, secs: float) -> None:
        self._microphone.is_loud = True
        await asyncio.sleep(secs)
        self._microphone.is_loud = False

    async def say(self, text: str) -> None:
        """An interim follows each word, and the final comes 300 ms after the last."""
        words = text.split()
        for count in range(1, len(words) + 1):
            await self.make_noise(WORD_SECS)
            await self._stt.interim(" ".join(words[:count]))
        await asyncio.sleep(0.3)
        await self._stt.final(text)
