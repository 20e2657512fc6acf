"""Turns the corpus into what a phone line would deliver: any voice, room, level and codec."""

import numpy as np
import soxr
from scipy.signal import fftconvolve

from .audio import BACKCHANNEL, LEAD_MS, LOOKS_MS, NO_SPEECH, RATE, WORDS, Audio, samples
from .corpus import Sounds

# Each kind of example, with its class and its share in percent.
MIX = {
    "command": (WORDS, 8),
    "word": (WORDS, 8),
    "joined words": (WORDS, 4),
    "prompt": (WORDS, 9),
    "piper clauses": (WORDS, 13),
    "piper commands": (WORDS, 3),
    "hum": (BACKCHANNEL, 9),
    "two hums": (BACKCHANNEL, 5),
    "yes": (BACKCHANNEL, 1),
    "yeah": (BACKCHANNEL, 5),
    "right": (BACKCHANNEL, 3),
    "piper backchannels": (BACKCHANNEL, 10),
    "laugh": (NO_SPEECH, 9),
    "cough": (NO_SPEECH, 8),
    "noise": (NO_SPEECH, 4),
    "tone": (NO_SPEECH, 1),
}
LENGTH = samples(LEAD_MS + LOOKS_MS[-1])


class Examples:
    def __init__(self, sounds: Sounds, rng: np.random.Generator) -> None:
        self._sounds, self._rng = sounds, rng

    def draw(self) -> tuple[str, Audio]:
        """A kind, and audio as long as the last look."""
        kind = str(self._rng.choice(list(MIX), p=[share / 100 for _, share in MIX.values()]))
        spread = 0.25 if kind.startswith("piper") or kind == "prompt" else 0.12
        speed = np.exp(self._rng.uniform(-spread, spread))
        sound = soxr.resample(self._sound(kind), RATE * speed, RATE, "LQ")
        # A VAD dates an onset a little early or late.
        lead = samples(LEAD_MS + np.clip(self._rng.normal(-15, 35), -LEAD_MS, 80))
        return kind, self._line(np.pad(sound, (lead, LENGTH))[:LENGTH])

    def _sound(self, kind: str) -> Audio:
        """Acted sounds and read words are far slower than those in a conversation."""
        between = self._rng.uniform
        if kind == "joined words":
            words = [self._any("word")[: samples(between(200, 400))] for _ in range(4)]
            return np.concatenate([_faded(_faster(w, between(1.2, 1.9)), 15) for w in words])
        if kind == "yeah":  # "yes", up to its hiss
            return _faded(_faster(_before_hiss(self._any("yes")), between(0.6, 1.2)), 60)
        if kind == "two hums":  # "mm-hm" and "uh-huh"
            hum, first = self._any("hum"), samples(between(110, 220))
            second = hum[first:][: samples(between(150, 350))]
            second = soxr.resample(second, RATE * between(0.9, 1.25), RATE, "LQ")
            breath = self._rng.normal(0, between(0, 0.1) * hum.std(), samples(between(10, 80)))
            onset = _faded(_faded(second, 80)[::-1], 40)[::-1]
            return np.concatenate([_faded(hum[:first], 50), breath, onset], dtype=np.float32)
        if kind == "tone":  # a key, a beep or a buzz
            base = np.exp(between(np.log(50), np.log(1500)))
            pitches = [base, base * 1.7] if base > 500 else base * np.arange(1, between(3, 30))
            turns = np.outer(pitches, np.arange(samples(between(100, 900)))) / RATE
            waves = np.sin(2 * np.pi * turns) / np.arange(1, len(pitches) + 1)[:, None]
            return np.asarray(waves.sum(axis=0), np.float32)
        sound = self._any(kind)
        if kind in ("command", "word", "right", "yes") and self._chance(0.5):
            sound = _without_soft_start(sound, between(10, 25))
        if kind in ("hum", "command", "word", "right", "prompt") and self._chance(0.5):
            sound = _faster(sound, between(1.1, 1.6))
        if kind == "hum" and self._chance(0.6):
            return _faded(sound[: samples(between(180, 500))], 80)
        return sound

    def _line(self, sound: Audio) -> Audio:
        rng, is_silent = self._rng, sound == 0
        if self._chance(0.25):
            decay = np.exp(-np.arange(samples(250)) / samples(rng.uniform(10, 70)))
            room = rng.normal(0, rng.uniform(0.005, 0.05), len(decay)) * decay
            room[0] = 1
            sound = fftconvolve(sound, room)[:LENGTH]
        sound = self._coloured(sound, 5)
        noise = self._coloured(rng.normal(size=LENGTH).astype(np.float32), 12)
        if self._chance(0.2):
            noise = _unit(noise) * 0.2 + _unit(np.resize(self._any("noise"), LENGTH))
        sound = _unit(sound) + _unit(noise) * _gain(rng.uniform(-50, -10))
        if self._chance(0.2):  # a noise gate
            sound = np.where(is_silent, 0, sound)
        sound = np.clip(sound * _gain(rng.uniform(-52, -12)), -1, 1)
        if self._chance(0.5):
            sound = soxr.resample(_mulaw(soxr.resample(sound, RATE, 8000, "LQ")), 8000, RATE, "LQ")
        return np.asarray(np.round(sound * 32767) / 32768, np.float32)

    def _coloured(self, sound: Audio, spread_db: float) -> Audio:
        """As through some microphone, and half the time a phone's high-pass filter."""
        hertz = [0, 150, 300, 600, 1200, 2000, 3000, 3800, 8000]
        gains_db = self._rng.normal(0, spread_db, len(hertz))
        gains_db[:2] -= self._rng.uniform(10, 30) * self._chance(0.5)
        shape = _gain(np.interp(np.fft.rfftfreq(LENGTH, 1 / RATE), hertz, gains_db))
        return np.asarray(np.fft.irfft(np.fft.rfft(sound) * shape), np.float32)

    def _any(self, kind: str) -> Audio:
        return self._sounds[kind][self._rng.integers(len(self._sounds[kind]))]

    def _chance(self, probability: float) -> bool:
        return bool(self._rng.random() < probability)


def _faster(sound: Audio, tempo: float) -> Audio:
    """Keeps the pitch, by laying down overlapping pieces where they fit the last one best."""
    hop, slack = samples(15), samples(6)
    count = min(int(len(sound) / tempo), LENGTH * 4 // 3) // hop + 1
    sound, taper = np.pad(sound, (slack, 6 * hop)), np.hanning(2 * hop)
    out, last = np.zeros((count + 1) * hop, np.float32), slack - hop
    for piece in range(count):
        start = int(piece * hop * tempo)
        fits = np.correlate(sound[start:][: hop + 2 * slack], sound[last + hop :][:hop])
        last = start + int(fits.argmax())
        out[piece * hop :][: 2 * hop] += sound[last:][: 2 * hop] * taper
    return out


def _without_soft_start(word: Audio, range_db: float) -> Audio:
    """On a noisy phone line a word seems to begin where that band first gets loud."""
    hop = samples(10)
    hops = word[: len(word) // hop * hop].reshape(-1, hop)
    band = np.linalg.norm(np.fft.rfft(hops)[:, 3:35], axis=1)
    return word[int(np.argmax(band > band.max() * _gain(-range_db))) * hop :]


def _before_hiss(word: Audio) -> Audio:
    hop = samples(10)
    hops = word[: samples(600)].reshape(-1, hop)
    low = np.square(np.abs(np.fft.rfft(hops)[:, 2:12])).sum(axis=1)
    vowel = int(low.argmax())
    end = vowel + int(np.argmax(low[vowel:] < low[vowel] / 30))
    return word[: max(end, 18) * hop]


def _faded(sound: Audio, ms: float) -> Audio:
    ramp = np.minimum(np.arange(len(sound))[::-1] / samples(ms), 1)
    return np.asarray(sound * ramp**2, np.float32)


def _mulaw(sound: Audio) -> Audio:
    code = np.round(np.log1p(255 * np.abs(sound)) / np.log(256) * 127) / 127
    return np.asarray(np.sign(sound) * (256**code - 1) / 255, np.float32)


def _unit(sound: Audio) -> Audio:
    return np.asarray(sound / (sound.std() + np.float32(1e-9)))


def _gain(db: float | Audio) -> Audio:
    return np.asarray(10 ** (db / 20), np.float32)
