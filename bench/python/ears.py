"""What the audio model costs, for one call and for many at once. It prints its figures as JSON."""

import json
import os
import statistics
import tempfile
import time
import wave
from pathlib import Path

import numpy as np

from bargein import Line

RATE, FRAME_MS, CALLS, CALL_MS = 8000, 20, 200, 30_000
FRAME = RATE * FRAME_MS // 1000
QUIET = np.zeros(FRAME, np.int16)

with wave.open(str(Path(__file__).parents[2] / "examples/call.wav")) as file:
    VOICE = np.frombuffer(file.readframes(15 * RATE), np.int16)[::2].copy()
UH_HUH = VOICE[2 * RATE : 4 * RATE].reshape(-1, FRAME)
OBJECTION = VOICE[21 * RATE // 2 : 25 * RATE // 2].reshape(-1, FRAME)


def resident_bytes() -> int:
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE")


def verdicts(line: Line) -> list[dict[str, float]]:
    line.close(1e6)
    assert line.log_path
    events = map(json.loads, line.log_path.read_text().splitlines())
    return [event for event in events if event.get("type") == "sound"]


def simulate(
    folder: str, frames: np.ndarray, *, ears: bool, over_agent: bool = True
) -> tuple[float, int]:
    """Milliseconds of CPU on all threads, and the number of looks."""
    line, began = Line(RATE, ears=ears, record=folder), time.process_time()
    if over_agent:
        line.say(0, 1, bytes(2 * frames.size))
    for index, frame in enumerate(frames):
        line.play(index * FRAME_MS)
        line.hear((index + 1) * FRAME_MS, frame)
    return (time.process_time() - began) * 1000, len(verdicts(line))


def crowd(folder: str) -> dict[str, float]:
    """Each caller says "uh-huh" once, at a time of their own."""
    hears = np.ones((CALL_MS // FRAME_MS, CALLS))
    before = resident_bytes()
    lines = [Line(RATE, ears=True, record=folder) for _ in range(CALLS)]
    starts = np.linspace(0, len(hears) - len(UH_HUH), CALLS).astype(int).tolist()
    began = time.monotonic()
    for index in range(len(hears)):
        t = index * FRAME_MS
        time.sleep(max(0, began + t / 1000 - time.monotonic()))
        for number, (line, start) in enumerate(zip(lines, starts, strict=True)):
            line.say(t, 1, QUIET)
            line.play(t)
            frame = UH_HUH[index - start] if 0 <= index - start < len(UH_HUH) else QUIET
            heard_at = time.perf_counter()
            line.hear(t + FRAME_MS, frame)
            hears[index, number] = time.perf_counter() - heard_at
    call_bytes = (resident_bytes() - before) / CALLS
    waits = [verdict.get("ago_ms", 0) for line in lines for verdict in verdicts(line)]
    return {
        "calls": CALLS,
        "call_bytes": call_bytes,
        "answered": min(1, len(waits) / (CALLS * simulate(folder, UH_HUH, ears=True)[1])),
        "wait_ms": statistics.median(waits),
        "hear_ms": float(np.quantile(hears, 0.999)) * 1000,
    }


def main(folder: str) -> None:
    before = resident_bytes()
    simulate(folder, OBJECTION, ears=True)
    model_bytes = resident_bytes() - before

    def look_ms() -> float:
        cpu, looks = simulate(folder, OBJECTION, ears=True)
        return (cpu - simulate(folder, OBJECTION, ears=False)[0]) / looks

    outside = [(OBJECTION, False), (0 * OBJECTION, True)]
    figures = {
        "model_bytes": model_bytes,
        "look_ms": statistics.median(look_ms() for _ in range(40)),
        "idle_looks": sum(
            simulate(folder, f, ears=True, over_agent=over)[1] for f, over in outside
        ),
    }
    print(json.dumps(figures | crowd(folder)))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(scratch)
