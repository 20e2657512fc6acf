"""Scripted parts on Pipecat's own base classes, beyond those that the example needs."""

import asyncio
from array import array

from pipecat.audio.turn.smart_turn.base_smart_turn import BaseSmartTurn
from pipecat.frames.frames import TranscriptionFrame
from pipecat.services.settings import STTSettings
from pipecat.services.stt_service import SegmentedSTTService
from pipecat.turns.user_stop import TurnAnalyzerUserTurnStopStrategy
from scripted import AnySoundVAD


class FinalsOnlySTT(SegmentedSTTService):
    """Gives each sound the next text, `delay` after the VAD's stop. `None` gives it no final."""

    def __init__(self, *texts, delay):
        settings = STTSettings(model=None, language=None)
        super().__init__(settings=settings, ttfs_p99_latency=delay + 0.3)
        self._texts, self._delay = iter(texts), delay

    async def run_stt(self, audio):
        if text := next(self._texts):
            await asyncio.sleep(self._delay)
            yield TranscriptionFrame(text, "caller", "")


class TurnModel(BaseSmartTurn):
    """Says in turn whether the caller is done, and notes how many seconds of voice it was shown."""

    def __init__(self, *verdicts):
        super().__init__()
        self.shown = []
        self.strategy = TurnAnalyzerUserTurnStopStrategy(turn_analyzer=self)
        self._verdicts = iter(verdicts)

    def _predict_endpoint(self, audio_array):
        self.shown.append(int((audio_array != 0).sum()) / self.sample_rate)
        is_done = next(self._verdicts)
        return {"prediction": int(is_done), "probability": float(is_done)}


class NoisyLineVAD(AnySoundVAD):
    def voice_confidence(self, buffer):
        return float(max(array("h", buffer)) > 1000)


def add_hiss(microphone):
    push = microphone.push_audio_frame

    async def push_with_hiss(frame):
        if not any(frame.audio):
            frame.audio = array("h", [200, -200]).tobytes() * (len(frame.audio) // 4)
        await push(frame)

    microphone.push_audio_frame = push_with_hiss
