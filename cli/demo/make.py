"""Makes the call that `bargein demo` plays. From the repository's root: python -m cli.demo.make

call.ogg has the caller's microphone on the left, and an agent that nothing stops on the right. All
three voices are Piper's, from public-domain recordings. call.vtt has what Silero and Whisper, as a
stock agent runs them, made of the microphone. The audio model was trained on these voices among
others, so the call shows what bargein does and measures nothing.
"""

from pathlib import Path

import numpy as np
import soundfile
from examples.local.models import RATE, Piper, Whisper
from faster_whisper.vad import VadOptions, get_speech_timestamps
from numpy.typing import NDArray

HERE = Path(__file__).parent
SECONDS = 29
AGENT = {
    4.4: "Of course. I have a table for four by the window, with a view of the harbour.",
    11.0: "The kitchen can do a vegetarian menu, and there is free parking behind the building.",
    17.6: "So I will book that for Monday at seven, and send the details to your phone.",
    26.0: "Tuesday it is. See you then.",
}
CALLER = {
    0.4: "Hello, I'd like to book a table for four people.",
    6.4: "Yeah.",
    20.4: "Wait, no, not Monday. I need it on Tuesday.",
}
TELEVISION = {12.2: "And more heavy rain is expected across the north tonight."}

Sound = NDArray[np.float64]


def track(voice: str, lines: dict[float, str]) -> Sound:
    piper, sound = Piper(f"en_US-{voice}-medium"), np.zeros(SECONDS * RATE)
    for start, text in lines.items():
        said = piper.speak(text) / 32768
        sound[int(start * RATE) :][: len(said)] = said
    return sound


def main() -> None:
    noise = np.random.default_rng(0).normal
    # The television is across a room that rings for 0.4 s, and 20 dB under the caller.
    tail = noise(size=int(0.4 * RATE)) * np.logspace(0, -3, int(0.4 * RATE))
    room = np.r_[0.8, 0.6 * tail / np.linalg.norm(tail)]
    television = np.convolve(track("norman", TELEVISION), room)
    microphone = track("bryce", CALLER) + 0.1 * television[: SECONDS * RATE]
    microphone += noise(scale=0.0005, size=len(microphone))
    call = np.c_[microphone, track("kristin", AGENT)]
    soundfile.write(HERE / "call.ogg", call, RATE, "OPUS", compression_level=0.93)

    whisper, captions = Whisper(), "WEBVTT\n"
    options = VadOptions(min_speech_duration_ms=50, min_silence_duration_ms=550, speech_pad_ms=0)
    for span in get_speech_timestamps(microphone.astype(np.float32), options):
        start, end = span["start"], span["end"]
        heard = microphone[max(start - RATE // 2, 0) : end + RATE // 2]
        text = whisper.transcribe((heard * 32767).astype(np.int16))
        captions += f"\n00:{start / RATE:06.3f} --> 00:{end / RATE:06.3f}\n<v Caller>{text}\n"
    (HERE / "call.vtt").write_text(captions)


if __name__ == "__main__":
    main()
