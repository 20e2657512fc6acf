"""Whisper and Piper, loaded by name from Hugging Face. Audio is mono, 16-bit and 16 kHz."""

from pathlib import Path

import numpy as np
import soxr
from faster_whisper import WhisperModel
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from piper import PiperVoice, SynthesisConfig

from .convert import converted

RATE = 16000
MODELS = Path(__file__).parents[2] / "build/models"

Samples = NDArray[np.int16]


class Whisper:
    def __init__(self, name: str = "openai/whisper-base", *, threads: int = 0) -> None:
        self._model = WhisperModel(str(converted(name, MODELS)), "cpu", cpu_threads=threads)

    def transcribe(self, audio: Samples) -> str:
        segments, _ = self._model.transcribe(
            audio.astype(np.float32) / 32768,
            language="en",
            beam_size=1,
            temperature=0,  # no sampling, so that one sound always gives one text
            without_timestamps=True,
            max_new_tokens=24 + 8 * len(audio) // RATE,  # a laugh can make it loop
        )
        return "".join(segment.text for segment in segments).strip()


class Piper:
    # No noise, so that one text always gives one sound.
    _STYLE = SynthesisConfig(noise_scale=0, noise_w_scale=0, volume=0.7)

    def __init__(self, voice: str = "en_US-ljspeech-medium") -> None:
        locale, speaker, quality = voice.split("-")
        file = f"{locale.split('_')[0]}/{locale}/{speaker}/{quality}/{voice}.onnx"
        model, config = (hf_hub_download("rhasspy/piper-voices", f) for f in (file, f"{file}.json"))
        self._voice = PiperVoice.load(model, config)

    def speak(self, text: str) -> Samples:
        sentences = [
            soxr.resample(sentence.audio_float_array, sentence.sample_rate, RATE)
            for sentence in self._voice.synthesize(text, self._STYLE)
        ]
        return np.asarray(np.concatenate([[], *sentences]) * 32767, np.int16)
