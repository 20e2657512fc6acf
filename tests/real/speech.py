"""The example's Whisper and Piper behind the cache. A model loads only if its work is new."""

import functools
import re

import numpy as np
import soundfile
import soxr
from examples.local.models import RATE, Piper, Whisper

from .cache import ROOT, digest, remembered

AGENT, CALLER = "en_US-ljspeech-medium", "en_US-john-medium"
RECIPE = digest((ROOT / "examples/local/models.py").read_bytes())
MARGIN = RATE * 3 // 10

whisper = functools.cache(lambda: Whisper(threads=1))  # there is a process for each core
piper = functools.cache(Piper)


def transcribe(audio):
    # Each framework leaves its own amount of silence around a sound. Evened out, they share a text.
    sound = np.pad(np.trim_zeros(audio), MARGIN)
    return remembered("whisper", (RECIPE, sound.tobytes()), lambda: whisper().transcribe(sound))


def speak(text, voice=AGENT):
    # Sentence by sentence, as each framework divides a reply in its own way.
    return np.concatenate([_sentence(s, voice) for s in re.split(r"(?<=[.?]) ", text.strip())])


def _sentence(text, voice):
    return remembered("piper", (RECIPE, voice, text), lambda: piper(voice).speak(text))


def audible(audio):
    """From the first to the last sample within 30 dB of the peak."""
    level = np.abs(audio.astype(np.int32))
    loud = np.flatnonzero(level >= level.max() / 32)
    return slice(loud[0], loud[-1] + 1)


def caller_says(text):
    """The caller's voice, from its first sound to its last."""
    parts = []
    for n, part in enumerate(re.split(r" \[([\d.]+)\] ", text)):
        audio = np.zeros(round(float(part) * RATE), np.int16) if n % 2 else speak(part, CALLER)
        parts.append(audio[audible(audio)])
    return np.concatenate(parts)


def read_clip(path):
    audio, rate = soundfile.read(path, dtype="int16", always_2d=True)
    return audio[:, 0] if rate == RATE else soxr.resample(audio[:, 0], rate, RATE)
