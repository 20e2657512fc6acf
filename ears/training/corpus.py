"""The sounds to learn from, by kind, split by speaker into those to train on and those held out."""

import csv
import zlib
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import soundfile
import soxr

from . import voices
from .audio import LONGEST_MS, RATE, Audio, samples, trimmed

SLOT_MS, ONSET_MS = 1500, 300
HELD_OUT_VOICES = ("en_GB-cori-high", "ru_RU_f_IvrvoiceRU")
HELD_OUT_PERCENT = 15
# Prompts with these in their names are noises or acknowledgements.
NO_TURNS = "beep", "tone", "monkeys", "thankyou"
# The kind of each file of recordings, by the start of its name.
KINDS = {
    "burst-amusement": "laugh",
    "burst-relief": "laugh",
    "burst": "hum",
    "cough": "cough",
    "noise": "noise",
    "word-yes": "yes",
    "word-right": "right",
    "word-stop": "command",
    "word-no": "command",
    "word": "word",
}

# No sound has quiet before or after it.
Sounds = dict[str, list[Audio]]


def load(data: Path, prompts: Path, cache: Path, seed: int) -> tuple[Sounds, Sounds]:
    """The sounds to train on, and those held out."""
    parts: tuple[Sounds, Sounds] = defaultdict(list), defaultdict(list)
    for kind, speaker, sound in _recorded(data):
        parts[zlib.crc32(speaker.encode()) % 100 < HELD_OUT_PERCENT][kind].append(sound)
    for voice in sorted(prompts.glob("??_??_?_*")):
        part = parts[voice.name in HELD_OUT_VOICES]
        part["prompt"].extend(_phrase_starts(voice))
        numbers = (file for file in sorted(voice.glob("digits/*.wav")) if file.stem != "oh")
        part["number"].extend(trimmed(_read(file)) for file in numbers if not _is_empty(file))
    for name in voices.VOICES:
        maker = "kokoro" if name == voices.KOKORO else "others"
        has_many_voices = name in (voices.KOKORO, voices.ESPEAK)
        for number, (kind, sound) in enumerate(voices.spoken(name, seed, cache)):
            is_held_out = number % 8 == 0 if has_many_voices else name in HELD_OUT_VOICES
            parts[is_held_out][f"{maker} {kind}"].append(sound)
    if not all(part["prompt"] for part in parts):
        raise SystemExit(f"{prompts} lacks Asterisk's prompts; docs/ears.md names the packages")
    return dict(parts[0]), dict(parts[1])


def _recorded(data: Path) -> Iterator[tuple[str, str, Audio]]:
    with (data / "labels.tsv").open(encoding="utf-8-sig", newline="") as labels:
        rows = list(csv.DictReader(labels, delimiter="\t"))
    files = {name: _read(data / name) for name in {row["file"] for row in rows}}
    for row in rows:
        kind = next(kind for start, kind in KINDS.items() if row["file"].startswith(start))
        slot = files[row["file"]][samples(SLOT_MS * int(row["slot"])) :][: samples(SLOT_MS)]
        yield kind, row["source"], trimmed(slot[samples(ONSET_MS - 50) :])


def _phrase_starts(voice: Path) -> Iterator[Audio]:
    """Each prompt from its start, and from the end of each gap in it."""
    hop = samples(10)
    for file in sorted(voice.glob("*.wav")):
        if _is_empty(file) or any(word in file.stem for word in NO_TURNS):
            continue
        sound = trimmed(_read(file))
        levels = np.abs(sound[: len(sound) // hop * hop]).reshape(-1, hop).max(axis=1)
        loud = np.flatnonzero(levels > 0.05 * levels.max())
        for start in [0, *loud[1:][np.diff(loud) > 6][:3]]:
            if len(phrase := sound[start * hop :][: samples(LONGEST_MS)]) > samples(400):
                yield phrase


def _is_empty(file: Path) -> bool:
    return file.stat().st_size < 1000


def _read(file: Path) -> Audio:
    sound, rate = soundfile.read(file, dtype="float32")
    return np.asarray(soxr.resample(sound, rate, RATE))
