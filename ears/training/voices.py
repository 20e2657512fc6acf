"""Conversational phrases, which the recorded sets lack, spoken by Piper."""

import json
import tomllib
from pathlib import Path

import numpy as np
import onnxruntime
import soxr
from huggingface_hub import hf_hub_download
from piper import PiperConfig, PiperVoice, SynthesisConfig

from .audio import RATE, Audio

# How many phrases each voice says. The last is several times slower.
VOICES = {"en_US-ljspeech-medium": 800, "en_US-john-medium": 1000, "en_GB-cori-high": 240}
PHRASES = tomllib.loads(Path(__file__).with_name("phrases.toml").read_text("utf-8"))


def spoken(voice: str, seed: int, cache: Path) -> list[tuple[str, Audio]]:
    """Everything that one voice says, each phrase with the name of its list."""
    file = cache / f"{voice}-{seed}.npz"
    if not file.exists():
        rng = np.random.default_rng([seed, *voice.encode()])
        piper = _load(voice, seed)
        phrases = (_phrase(rng) for _ in range(VOICES[voice]))
        said = {f"{kind}-{n}": _say(piper, text, rng) for n, (kind, text) in enumerate(phrases)}
        np.savez(file, allow_pickle=False, **said)
    with np.load(file) as saved:
        return [(name.partition("-")[0], saved[name]) for name in saved]


def _load(voice: str, seed: int) -> PiperVoice:
    locale, speaker, quality = voice.split("-")
    file = f"{locale.split('_')[0]}/{locale}/{speaker}/{quality}/{voice}.onnx"
    model, config = (hf_hub_download("rhasspy/piper-voices", f) for f in (file, f"{file}.json"))
    onnxruntime.set_seed(seed)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return PiperVoice(
        session=onnxruntime.InferenceSession(model, options),
        config=PiperConfig.from_dict(json.loads(Path(config).read_bytes())),
    )


def _phrase(rng: np.random.Generator) -> tuple[str, str]:
    kind = str(rng.choice(["backchannels", "commands", "clauses"], p=[0.38, 0.12, 0.5]))
    text = rng.choice(PHRASES[kind])
    if kind != "clauses":
        return kind, f"{text}{rng.choice(list('...,?!'))}"
    link = f"{rng.choice(PHRASES['links'])}{rng.choice([' ', ' ', ', '])}"
    return kind, f"{link if rng.random() < 0.45 else ''}{text}"


def _say(piper: PiperVoice, text: str, rng: np.random.Generator) -> Audio:
    style = SynthesisConfig(
        length_scale=rng.uniform(0.8, 1.15), noise_scale=rng.uniform(0.5, 0.9), noise_w_scale=0.9
    )
    sentence = next(iter(piper.synthesize(text, style)))
    return np.asarray(soxr.resample(sentence.audio_float_array, sentence.sample_rate, RATE))
