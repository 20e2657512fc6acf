"""An hour's phone call on a `Line`, with echo. It prints its CPU and its growth as JSON."""

import json
import statistics
import time
import wave
from pathlib import Path

import numpy as np
from heap import live_bytes

from bargein import Line, Playout

RATE, TTS_RATE, FRAME_MS = 8000, 24_000, 20
ROUND_SECS, ROUNDS = 20, 180
CHUNK_BYTES = 2 * TTS_RATE // 10
ECHO_DELAY, ECHO_GAIN = RATE * 160 // 1000, 0.1


def new_line(*, ears: bool) -> Line:
    return Line(RATE, "mulaw", has_stt=False, duck_db=12, ears=ears)


def to_mulaw(samples: np.ndarray) -> bytes:
    playout = Playout(RATE, "mulaw")
    playout.say(1, samples.clip(-32768, 32767).astype(np.int16))
    return playout.play(len(samples) * 1000 / RATE)[0]


def script() -> tuple[list[bytes], list[bytes]]:
    """The TTS's chunks, and the caller's frames: an "uh-huh" and an objection, over the echo."""
    with wave.open(str(Path(__file__).parents[2] / "examples/call.wav")) as call:
        voice, agent = np.frombuffer(call.readframes(15 * RATE), np.int16).reshape(-1, 2).T
    reply = np.tile(agent[RATE : 5 * RATE], ROUND_SECS // 4)
    tts = np.repeat(reply, TTS_RATE // RATE).tobytes()
    chunks = [tts[start : start + CHUNK_BYTES] for start in range(0, len(tts), CHUNK_BYTES)]

    caller = np.zeros(ROUND_SECS * RATE)
    caller[4 * RATE : 6 * RATE] = voice[2 * RATE : 4 * RATE]
    caller[14 * RATE : 19 * RATE] = voice[10 * RATE :]
    # The echo depends on what the line plays, so a first call makes it, frame by frame.
    line = Line(RATE, has_stt=False, duck_db=12, ears=False)
    frames, size = [], RATE * FRAME_MS // 1000
    line.say(0, 1, tts, TTS_RATE)
    for start in range(0, len(caller), size):
        t, heard = start * 1000 / RATE, caller[start : start + size]
        echo = caller[start + ECHO_DELAY :][:size]
        echo += ECHO_GAIN * np.frombuffer(line.play(t)[0], np.int16)[: len(echo)]
        line.hear(t + FRAME_MS, heard.clip(-32768, 32767).astype(np.int16))
        frames.append(to_mulaw(heard))
    return chunks, frames


def play_round(line: Line, number: int, chunks: list[bytes], frames: list[bytes]) -> float:
    """Milliseconds of CPU for each second."""
    t, actions, began = number * ROUND_SECS * 1000, [], time.process_time()
    for chunk in chunks:
        actions += line.say(t, number, chunk, TTS_RATE, "so")
    actions += line.finish(t, number)
    for payload in frames:
        actions += line.play(t)[1]
        t += FRAME_MS
        actions += line.hear(t, payload)
    cpu = (time.process_time() - began) * 1000 / ROUND_SECS
    outcome = [action.type for action in actions if action.type in ("interrupt", "turn")]
    if outcome != ["interrupt", "turn"]:
        raise RuntimeError(f"the call did not go as scripted: {actions}")
    return cpu


def main() -> None:
    line, (chunks, frames), costs = new_line(ears=False), script(), np.zeros(ROUNDS)
    for number in range(ROUNDS):
        if number == ROUNDS // 5:
            before = live_bytes()
        costs[number] = play_round(line, number, chunks, frames)
    growth = (live_bytes() - before) / (ROUNDS * ROUND_SECS / 60 * 4 / 5)
    line = new_line(ears=True)
    with_ears = statistics.median(play_round(line, n, chunks, frames) for n in range(ROUNDS // 10))
    print(json.dumps({"cpu": statistics.median(costs), "with_ears": with_ears, "growth": growth}))


if __name__ == "__main__":
    main()
