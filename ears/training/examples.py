"""Turns the corpus into what a phone line would deliver: any voice, room, level and codec."""

import io
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
import soundfile
import soxr
from scipy import fft
from scipy.signal import fftconvolve

from .audio import (
    BACKCHANNEL,
    EARLY_MS,
    LEAD_MS,
    LONGEST_MS,
    NO_SPEECH,
    RATE,
    TAIL_MS,
    WORDS,
    Audio,
    samples,
    trimmed,
)
from .corpus import Sounds

# The kinds of sound in each class, and how often each comes.
KINDS = {
    WORDS: {
        "command": 9,
        "word": 6,
        "number": 2,
        "joined words": 2,
        "prompt": 8,
        "clauses": 16,
        "commands": 11,
        "commands abroad": 3,
    },
    BACKCHANNEL: {
        "hum": 7,
        "two hums": 4,
        "yes": 3,
        "yeah": 4,
        "right": 3,
        "backchannels": 22,
        "acknowledgements": 3,
        "backchannels abroad": 4,
    },
    NO_SPEECH: {"laugh": 8, "cough": 10, "noise": 4, "tone": 1, "puff": 2},
}
# An example is one sound or several in a row, such as "yeah, but" or "no" after a cough.
ROWS = {
    (WORDS,): 32,
    (WORDS, WORDS): 2,
    (BACKCHANNEL, WORDS): 8,
    (NO_SPEECH, WORDS): 6,
    (WORDS, NO_SPEECH): 1,
    (BACKCHANNEL,): 33,
    (BACKCHANNEL, BACKCHANNEL): 2,
    (NO_SPEECH, BACKCHANNEL): 2,
    (BACKCHANNEL, NO_SPEECH): 1,
    (NO_SPEECH,): 16,
    (NO_SPEECH, NO_SPEECH): 4,
    (NO_SPEECH, NO_SPEECH, NO_SPEECH): 1,
}
# A later sound in a row counts once so much of it has been heard.
NOTICED_MS = 130

T = TypeVar("T")


@dataclass
class Look:
    audio: Audio
    label: int
    is_whole: bool


class Examples:
    def __init__(self, sounds: Sounds, rng: np.random.Generator) -> None:
        self._sounds, self._rng = sounds, rng

    def draw(self) -> list[Look]:
        """The first look at a new example, a later one, and one at the whole of it."""
        rng, row = self._rng, self._one_of(ROWS)
        shortest, longest = (samples(LEAD_MS + ms) for ms in EARLY_MS)
        # A VAD dates an onset a little early or late.
        audio = np.zeros(samples(LEAD_MS + np.clip(rng.normal(-10, 35), -80, 80)), np.float32)
        noticed_at = []
        for place, label in enumerate(row):
            sound = _unit(self._spoken(self._one_of(KINDS[label]))) * _gain(rng.normal(0, 4))
            if label == NO_SPEECH and min(row) != NO_SPEECH:
                sound = _faded(sound[: samples(rng.uniform(200, 900))], 40)
            audio = np.pad(audio, (0, samples(rng.uniform(0, 220)) if place else 0))
            noticed_at.append(len(audio) + samples(NOTICED_MS) if place else 0)
            audio = np.concatenate([audio, sound])
        tail = max(samples(TAIL_MS + rng.uniform(-70, 70)), shortest - len(audio))
        audio = self._line(np.pad(audio[: samples(LONGEST_MS)], (0, tail)))

        def look(length: int) -> Look:
            heard = (label for label, at in zip(row, noticed_at, strict=True) if at <= length)
            return Look(audio[:length], min(heard), length >= len(audio))

        early = shortest + (min(longest, len(audio)) - shortest) * rng.random() ** 2
        return [look(shortest), look(round(early)), look(len(audio))]

    def _spoken(self, kind: str) -> Audio:
        """Played at another speed, which glides, it has another voice and another tune."""
        sound = self._sound(kind)
        has_few_voices = kind not in self._sounds or kind in ("prompt", "number")
        spread = 0.16 if has_few_voices else 0.1
        glide = self._rng.normal(0, 0.05, 2 + len(sound) // samples(300))
        turns = np.linspace(0, len(sound), len(glide))
        bends = np.interp(np.arange(2 * len(sound)), turns, glide)
        places = np.cumsum(np.exp(self._rng.uniform(-spread, spread) + bends))
        bent = np.interp(places[places < len(sound)], np.arange(len(sound)), sound)
        return np.asarray(bent, np.float32)

    def _sound(self, kind: str) -> Audio:
        """Acted sounds and read words are far slower than those in a conversation."""
        between = self._rng.uniform
        if kind == "joined words":
            words = [self._any("word")[: samples(between(200, 400))] for _ in range(4)]
            return np.concatenate([_faded(_faster(w, between(1.2, 1.9)), 15) for w in words])
        if kind == "yeah":  # "yes", up to its hiss
            return _faded(_faster(_before_hiss(self._any("yes")), between(0.6, 1.2)), 60)
        if kind == "two hums":  # "mm-hm" and "uh-huh"
            hum, first = np.resize(self._any("hum"), samples(600)), samples(between(110, 220))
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
        if kind == "puff":  # a click, a knock or a breath
            hiss = self._hiss(samples(np.exp(between(np.log(30), np.log(900)))))
            return np.asarray(hiss * np.hanning(len(hiss)) ** between(0.3, 2), np.float32)
        sound = self._any(kind)
        if kind in KINDS[NO_SPEECH]:
            return sound
        if kind in ("command", "word", "right", "yes") and self._chance(0.3):
            sound = _without_soft_start(sound, between(10, 25))
        if kind in ("prompt", "clauses") and self._chance(0.35):  # a turn can begin anyhow
            start = samples(between(0, 1000)) % max(1, len(sound) - samples(450))
            sound = trimmed(_faded(sound[start:][::-1], 25)[::-1])
        if kind == "prompt":
            sound = _faded(sound[: samples(500 + self._rng.exponential(600))], 60)
        if self._chance(0.6):
            sound = trimmed(_faster(sound, between(0.8, 1.7)))
        if kind == "hum" and self._chance(0.5):
            return _faded(sound[: samples(between(180, 500))], 80)
        return sound

    def _line(self, sound: Audio) -> Audio:
        rng, length, is_silent = self._rng, len(sound), sound == 0
        if self._chance(0.25):
            decay = np.exp(-np.arange(samples(250)) / samples(rng.uniform(10, 70)))
            room = rng.normal(0, rng.uniform(0.005, 0.05), len(decay)) * decay
            room[0] = 1
            sound = fftconvolve(sound, room.astype(np.float32))[:length]
        sound = _unit(self._coloured(sound, 5))
        sound += _unit(self._background(length)) * _gain(rng.uniform(-48, -11))
        if self._chance(0.15):  # a noise gate
            sound = np.where(is_silent, 0, sound)
        sound = np.clip(sound * _gain(rng.uniform(-48, -12)), -1, 1)
        if self._chance(0.7):
            codec = _gsm if self._chance(0.25) else _mulaw
            sound = soxr.resample(codec(soxr.resample(sound, RATE, 8000)), 8000, RATE)
        return np.asarray(np.round(sound * 32767) / 32768, np.float32)

    def _background(self, length: int) -> Audio:
        """Hiss, and sometimes a noise or a crowd."""
        kinds = self._one_of({(): 13, ("noise",): 3, ("prompt", "clauses") * 3: 3})
        sounds = (np.resize(self._any(kind), length) for kind in kinds)
        rolled = (np.roll(_unit(sound), self._rng.integers(length)) for sound in sounds)
        return sum(rolled, 0.2 * self._hiss(length))

    def _hiss(self, length: int) -> Audio:
        return _unit(self._coloured(self._rng.standard_normal(length, np.float32), 12))

    def _coloured(self, sound: Audio, spread_db: float) -> Audio:
        """As through some microphone, and half the time a phone's high-pass filter."""
        hertz = [0, 150, 300, 600, 1200, 2000, 3000, 3800, 8000]
        gains_db = self._rng.normal(0, spread_db, len(hertz))
        gains_db[:2] -= self._rng.uniform(10, 30) * self._chance(0.5)
        size = fft.next_fast_len(len(sound), real=True)
        shape = _gain(np.interp(fft.rfftfreq(size, 1 / RATE), hertz, gains_db))
        return np.asarray(fft.irfft(fft.rfft(sound, size) * shape, size)[: len(sound)], np.float32)

    def _any(self, kind: str) -> Audio:
        """Half of what is synthesised is Kokoro's, since it has the most voices."""
        maker = self._rng.choice(["kokoro", "others"])
        sounds = self._sounds.get(kind) or self._sounds[f"{maker} {kind}"]
        return sounds[self._rng.integers(len(sounds))]

    def _one_of(self, weights: dict[T, int]) -> T:
        shares = np.array(list(weights.values())) / sum(weights.values())
        return list(weights)[self._rng.choice(len(weights), p=shares)]

    def _chance(self, probability: float) -> bool:
        return bool(self._rng.random() < probability)


def _faster(sound: Audio, tempo: float) -> Audio:
    """Keeps the pitch, by laying down overlapping pieces where they fit the last one best."""
    hop, slack = samples(15), samples(6)
    count = int(len(sound) / tempo) // hop + 1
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
    hops = np.pad(word, (0, samples(600)))[: samples(600)].reshape(-1, hop)
    low = np.square(np.abs(np.fft.rfft(hops)[:, 2:12])).sum(axis=1)
    vowel = int(low.argmax())
    end = vowel + int(np.argmax(low[vowel:] < low[vowel] / 30))
    return word[: max(end, 18) * hop]


def _faded(sound: Audio, ms: float) -> Audio:
    ramp = np.minimum(np.arange(len(sound))[::-1] / samples(ms), 1)
    return np.asarray(sound * ramp**2, np.float32)


def _gsm(sound: Audio) -> Audio:
    file = io.BytesIO()
    soundfile.write(file, np.clip(sound, -1, 1), 8000, "GSM610", format="WAV")
    return np.asarray(soundfile.read(io.BytesIO(file.getvalue()), len(sound), dtype="float32")[0])


def _mulaw(sound: Audio) -> Audio:
    code = np.round(np.log1p(255 * np.abs(sound)) / np.log(256) * 127) / 127
    return np.asarray(np.sign(sound) * (256**code - 1) / 255, np.float32)


def _unit(sound: Audio) -> Audio:
    return np.asarray(sound / (sound.std() + np.float32(1e-9)))


def _gain(db: float | Audio) -> Audio:
    return np.asarray(10 ** (db / 20), np.float32)
