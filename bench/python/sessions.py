"""A real AgentSession whose models and devices do as little as they can."""

import asyncio
import time
from collections.abc import AsyncIterable, AsyncIterator
from typing import Any

from livekit import rtc
from livekit.agents import Agent, AgentSession, LanguageCode, stt, utils, vad
from livekit.agents.voice import io

from bargein.livekit import attach

RATE = 24000
FRAME_SECS = 0.05
SAMPLES = round(RATE * FRAME_SECS)


class Microphone(io.AudioInput):
    def __init__(self) -> None:
        super().__init__(label="microphone")
        self.frames = utils.aio.Chan[rtc.AudioFrame]()

    async def __anext__(self) -> rtc.AudioFrame:
        return await self.frames.recv()


class Loudspeaker(io.AudioOutput):
    def __init__(self) -> None:
        super().__init__(label="loudspeaker", capabilities=io.AudioOutputCapabilities(pause=True))
        self._began, self._secs = 0.0, 0.0

    async def capture_frame(self, frame: rtc.AudioFrame) -> None:
        await super().capture_frame(frame)
        if not self._secs:
            self._began = asyncio.get_running_loop().time()
            self.on_playback_started(created_at=time.time())
        self._secs += frame.duration

    def flush(self) -> None:
        super().flush()
        secs, self._secs = self._secs, 0.0
        if secs:
            asyncio.get_running_loop().call_at(self._began + secs, self._finish, secs)

    def clear_buffer(self) -> None:
        pass

    def _finish(self, secs: float) -> None:
        self.on_playback_finished(playback_position=secs, interrupted=False)


class ScriptedVAD(vad.VAD):
    def __init__(self) -> None:
        super().__init__(capabilities=vad.VADCapabilities(update_interval=FRAME_SECS))
        self.hears_voice = False

    def stream(self) -> vad.VADStream:
        return ScriptedVADStream(self)


class ScriptedVADStream(vad.VADStream):
    _vad: ScriptedVAD

    async def _main_task(self) -> None:
        speaking, secs = False, 0.0
        async for _ in self._input_ch:
            kind = vad.VADEventType.INFERENCE_DONE
            secs = secs + FRAME_SECS if speaking else 0.0
            if speaking != self._vad.hears_voice:
                speaking = not speaking
                kind = vad.VADEventType("start_of_speech" if speaking else "end_of_speech")
            event = vad.VADEvent(kind, 0, time.time(), secs, 0, speaking=speaking)
            self._event_ch.send_nowait(event)


class StubSTT(stt.STT[Any]):
    def __init__(self) -> None:
        super().__init__(capabilities=stt.STTCapabilities(True, True, aligned_transcript="word"))

    async def _recognize_impl(self, *args: Any, **options: Any) -> stt.SpeechEvent:
        raise NotImplementedError


class Listener(Agent):
    heard = ""

    async def stt_node(
        self, audio: AsyncIterable[rtc.AudioFrame], model_settings: Any
    ) -> AsyncIterator[stt.SpeechEvent]:
        async for _ in audio:
            if self.heard:
                words, self.heard = stt.SpeechData(LanguageCode("en"), self.heard), ""
                yield stt.SpeechEvent(stt.SpeechEventType.FINAL_TRANSCRIPT, alternatives=[words])


class Session:
    """`idle` has no interruption model, `stock` has LiveKit's, and `bargein` is attached."""

    def __init__(
        self, kind: str, noise: bytes, script: dict[str, float], seconds: float, playout: bool
    ) -> None:
        self._noise, self._seconds = noise, seconds
        self._events = {round(t / FRAME_SECS): name for name, t in script.items()}
        samples = round((script["agent_end"] - script["agent_start"]) * RATE)
        self._voice = rtc.AudioFrame(bytes(2 * samples), RATE, 1, samples)
        self._vad, self._microphone = ScriptedVAD(), Microphone()
        self._agent = Listener(instructions="")
        plain = {"mode": "vad", "min_duration": seconds, "min_words": 10_000}  # it never stops
        interruption: Any = plain if kind == "idle" else {"mode": "adaptive"}
        self.session = AgentSession[None](
            stt=StubSTT(),
            vad=self._vad,
            turn_handling={"turn_detection": "vad", "interruption": interruption},
            aec_warmup_duration=0,
            user_away_timeout=None,
        )
        self.session.input.audio, self.session.output.audio = self._microphone, Loudspeaker()
        self._attachment = attach(self.session, playout=playout) if kind == "bargein" else None
        self._verdicts_due = int(kind != "idle")

    async def start(self) -> None:
        await self.session.start(self._agent, record=False)
        await asyncio.sleep(1)

    async def play(self, words: str = "") -> None:
        """One round of the mixed call. The STT gives `words` as the caller stops."""
        # Not a listener: LiveKit inspects one at each event, which `idle` would not pay for.
        events = self.session._recorded_events
        earlier = len(events)
        for index in range(round(self._seconds / FRAME_SECS)):
            match self._events.get(index):
                case "agent_start":
                    speech = self.session.say("", audio=self._speak(), add_to_chat_ctx=False)
                case "user_start":
                    self._vad.hears_voice = True
                case "user_end":
                    self._vad.hears_voice, self._agent.heard = False, words
            frame = rtc.AudioFrame(bytearray(self._noise), RATE, 1, SAMPLES)
            self._microphone.frames.send_nowait(frame)
            await asyncio.sleep(FRAME_SECS)
        assert speech.done()
        assert not speech.interrupted
        assert sum(e.type == "overlapping_speech" for e in events[earlier:]) == self._verdicts_due
        assert self._attachment is None or self._attachment.active

    async def _speak(self) -> AsyncIterator[rtc.AudioFrame]:
        yield self._voice
