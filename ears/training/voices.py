"""Conversational phrases, which the recorded sets lack, spoken by Piper, Kokoro and eSpeak NG."""

import io
import json
import subprocess
import tomllib
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import onnxruntime
import soundfile
import soxr
from huggingface_hub import hf_hub_download
from piper import PiperConfig, PiperVoice, SynthesisConfig

from .audio import RATE, Audio, samples, trimmed
from .kokoro import Kokoro
from .runtime import session

ESPEAK, KOKORO = "espeak-ng", "kokoro"
ESPEAK_VARIANTS = "m1", "m2", "m3", "m4", "m7", "f1", "f2", "f3", "f4", "klatt", "klatt2"
# How many phrases each voice says. Cori and Kokoro are several times slower than the others.
VOICES = {
    "en_US-ljspeech-medium": 1000,
    "en_US-john-medium": 1000,
    "en_US-kristin-medium": 600,
    "en_US-bryce-medium": 600,
    "en_US-norman-medium": 600,
    "en_GB-cori-high": 100,
    KOKORO: 1200,
    ESPEAK: 700,
}
SHARES = {"backchannels": 0.46, "commands": 0.26, "clauses": 0.28}
PHRASES = tomllib.loads(Path(__file__).with_name("phrases.toml").read_text("utf-8"))
ENGLISH_LIST = Path(__file__).parents[2] / "core/lists/en.txt"

# Says a text in a language.
Speaker = Callable[[str, str, np.random.Generator], Audio]


def spoken(voice: str, seed: int, cache: Path) -> list[tuple[str, Audio]]:
    """Everything that one voice says, each phrase with its kind."""
    file = cache / f"{voice}-{seed}.npz"
    if not file.exists():
        rng = np.random.default_rng([seed, *voice.encode()])
        say = _speaker(voice, seed, cache)
        phrases = (_phrase(rng, 0.9 if voice == ESPEAK else 0.2) for _ in range(VOICES[voice]))
        said = {
            f"{kind}|{n}|{text}": say(language, text, rng)
            for n, (kind, language, text) in enumerate(phrases)
        }
        np.savez(file, allow_pickle=False, **said)
    with np.load(file) as saved:
        sounds = [(name.split("|"), trimmed(saved[name])) for name in saved]
    # Given a single word, a Piper voice sometimes babbles on.
    return [
        (kind, sound)
        for (kind, _, text), sound in sounds
        if len(sound) < samples(350 + 75 * len(text))
    ]


def _speaker(voice: str, seed: int, cache: Path) -> Speaker:
    onnxruntime.set_seed(seed)
    if voice == KOKORO:
        return Kokoro(cache).say
    return _espeak_says if voice == ESPEAK else partial(_piper_says, _load(voice))


def _load(voice: str) -> PiperVoice:
    locale, speaker, quality = voice.split("-")
    file = f"{locale.split('_')[0]}/{locale}/{speaker}/{quality}/{voice}.onnx"
    model, config = (hf_hub_download("rhasspy/piper-voices", f) for f in (file, f"{file}.json"))
    return PiperVoice(
        session=session(model),
        config=PiperConfig.from_dict(json.loads(Path(config).read_bytes())),
    )


def _phrase(rng: np.random.Generator, share_abroad: float) -> tuple[str, str, str]:
    """A kind, a language and a text."""
    kind = str(rng.choice(list(SHARES), p=list(SHARES.values())))
    if kind == "clauses":
        link = f"{rng.choice(PHRASES['links'])}{rng.choice([' ', ' ', ', '])}"
        return kind, "en-us", f"{link if rng.random() < 0.45 else ''}{rng.choice(PHRASES[kind])}"
    language, texts = "en-us", PHRASES[kind]
    if (chance := rng.random()) < share_abroad:
        language = str(rng.choice(list(PHRASES["abroad"])))
        kind, texts = f"{kind} abroad", PHRASES["abroad"][language][kind]
    elif chance < 2 * share_abroad and kind == "backchannels":
        kind, texts = "acknowledgements", _acknowledgements()
    return kind, language, f"{rng.choice(texts)}{rng.choice(list('...,?!'))}"


def _acknowledgements() -> list[str]:
    section = ENGLISH_LIST.read_text("utf-8").partition("[acknowledgements]")[2].partition("[")[0]
    lines = (line for line in section.splitlines() if line and not line.startswith("#"))
    phrases = (phrase for line in lines for phrase in line.split(", "))
    return [phrase for phrase in phrases if len(phrase) > 2 and "{" not in phrase]


def _piper_says(piper: PiperVoice, language: str, text: str, rng: np.random.Generator) -> Audio:
    piper.config.espeak_voice = language
    style = SynthesisConfig(
        length_scale=rng.uniform(0.8, 1.2), noise_scale=rng.uniform(0.4, 0.8), noise_w_scale=0.8
    )
    sentence = next(iter(piper.synthesize(text, style)))
    return np.asarray(soxr.resample(sentence.audio_float_array, sentence.sample_rate, RATE))


def _espeak_says(language: str, text: str, rng: np.random.Generator) -> Audio:
    voice = f"{language}+{rng.choice(ESPEAK_VARIANTS)}"
    style = "-s", str(rng.integers(130, 200)), "-p", str(rng.integers(25, 75))
    wav = subprocess.check_output([ESPEAK, "--stdout", "-v", voice, *style, text])
    sound, rate = soundfile.read(io.BytesIO(wav), dtype="float32")
    return np.asarray(soxr.resample(sound, rate, RATE))
