"""Plain blocking functions as LiveKit's STT, LLM and TTS."""

import asyncio
from collections.abc import Callable
from typing import Any

import numpy as np
import soxr
from livekit import rtc
from livekit.agents import (
    DEFAULT_API_CONNECT_OPTIONS,
    APIConnectOptions,
    LanguageCode,
    llm,
    stt,
    tts,
    utils,
)

from .models import RATE, Samples


class WhisperSTT(stt.STT[Any]):
    """It cannot stream, so the session feeds it whole utterances through its `StreamAdapter`."""

    def __init__(self, transcribe: Callable[[Samples], str]) -> None:
        super().__init__(capabilities=stt.STTCapabilities(streaming=False, interim_results=False))
        self._transcribe = transcribe

    async def _recognize_impl(self, buffer: utils.AudioBuffer, **_: Any) -> stt.SpeechEvent:
        frame = rtc.combine_audio_frames(buffer)
        audio = np.asarray(frame.data, np.int16)
        if frame.sample_rate != RATE:
            audio = soxr.resample(audio, frame.sample_rate, RATE)
        text = await asyncio.to_thread(self._transcribe, audio)
        heard = stt.SpeechData(language=LanguageCode("en"), text=text)
        return stt.SpeechEvent(stt.SpeechEventType.FINAL_TRANSCRIPT, alternatives=[heard])


class PiperTTS(tts.TTS[Any]):
    def __init__(self, speak: Callable[[str], Samples]) -> None:
        able = tts.TTSCapabilities(streaming=False)
        super().__init__(capabilities=able, sample_rate=RATE, num_channels=1)
        self.speak = speak

    def synthesize(
        self, text: str, *, conn_options: APIConnectOptions = DEFAULT_API_CONNECT_OPTIONS
    ) -> tts.ChunkedStream:
        return _Sentence(tts=self, input_text=text, conn_options=conn_options)


class _Sentence(tts.ChunkedStream):
    _tts: PiperTTS

    async def _run(self, output_emitter: tts.AudioEmitter) -> None:
        audio = await asyncio.to_thread(self._tts.speak, self.input_text)
        output_emitter.initialize(
            request_id=utils.shortuuid(), sample_rate=RATE, num_channels=1, mime_type="audio/pcm"
        )
        output_emitter.push(audio.tobytes())


class ScriptedLLM(llm.LLM[Any]):
    """No language model: `respond` makes the reply from the caller's turns so far."""

    def __init__(self, respond: Callable[[list[str]], str]) -> None:
        super().__init__()
        self.respond = respond

    def chat(
        self,
        *,
        chat_ctx: llm.ChatContext,
        conn_options: APIConnectOptions = DEFAULT_API_CONNECT_OPTIONS,
        **_: Any,
    ) -> llm.LLMStream:
        return _Reply(self, chat_ctx=chat_ctx, tools=[], conn_options=conn_options)


class _Reply(llm.LLMStream):
    _llm: ScriptedLLM

    async def _run(self) -> None:
        turns = [m.text_content or "" for m in self.chat_ctx.messages() if m.role == "user"]
        delta = llm.ChoiceDelta(role="assistant", content=self._llm.respond(turns))
        self._event_ch.send_nowait(llm.ChatChunk(id=utils.shortuuid(), delta=delta))
