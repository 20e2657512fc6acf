"""One measurement in Python, printed as JSON. `bench/run.py` gives the arguments."""

import asyncio
import functools
import gc
import json
import os
import random
import sys
import time
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any

import aiohttp
from heap import live_bytes
from livekit import rtc
from livekit.agents import utils
from scenario import SCENARIO
from sessions import FRAME_SECS, SAMPLES, Session
from streams import STREAMS, Idle
from wire import run_sped_up, wire

SECONDS = SCENARIO["seconds"]
FRAMES = round(SECONDS / FRAME_SECS)
WARM_UP_ROUNDS, MIN_ROUNDS = 2, 7


def noise(size: int) -> bytes:
    return random.Random(1).randbytes(size)


class Feeder:
    """Gives a stream one frame for each turn of the event loop."""

    def __init__(self, stream: Idle, rate: int, channels: int, encoding: str) -> None:
        samples = round(rate * FRAME_SECS)
        self._frame = rtc.AudioFrame(noise(2 * samples * channels), rate, channels, samples)
        self._codes = noise(samples) if encoding == "mulaw" else None
        self._stream, self._t_ms = stream, 0.0

    async def play(self, script: dict[str, float], start: int, stop: int) -> None:
        """Frames from `start` to `stop`, and the script's events from `start` to before `stop`."""
        stream, frame, codes = self._stream, self._frame, self._codes
        marks = [(round(t / FRAME_SECS), name) for name, t in script.items()]
        for until, name in [*(mark for mark in marks if start <= mark[0] < stop), (stop, "")]:
            for _ in range(start, min(until, FRAMES)):
                self._t_ms += FRAME_SECS * 1000
                if codes:
                    stream.push_mulaw(self._t_ms, frame, codes)
                else:
                    stream.push(self._t_ms, frame)
                await asyncio.sleep(0)
                if wire.owed:
                    await wire.settle()
            if name:
                stream.event(self._t_ms, name)
            start = until
        await drain()

    async def lead_in(self, script: dict[str, float]) -> None:
        await self.play(script, round(min([0, *script.values()]) / FRAME_SECS), 0)


async def drain() -> None:
    for _ in range(4):
        await asyncio.sleep(0)
        await wire.settle()


async def timed(work: Awaitable[None]) -> list[float]:
    """Milliseconds of CPU, and requests, for each second of the call."""
    requests, began = wire.requests, time.process_time()
    await work
    return [(time.process_time() - began) * 1000 / SECONDS, (wire.requests - requests) / SECONDS]


async def open_feeder(kind: str, form: dict[str, Any]) -> Feeder:
    stream = STREAMS[kind](form["rate"], form["channels"])
    await stream.open(http_session())
    await drain()
    return Feeder(stream, **form)


@functools.cache
def http_session() -> aiohttp.ClientSession:
    return aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0))


async def take_turns(secs: float, measure: Callable[[str], Awaitable[list[float]]]) -> object:
    """The kinds take turns in any order, so that a change of speed touches them all."""
    runs: dict[str, list[list[float]]] = {kind: [] for kind in STREAMS}
    until = time.monotonic() + secs
    while len(runs["idle"]) < WARM_UP_ROUNDS + MIN_ROUNDS or time.monotonic() < until:
        for kind in random.sample(list(STREAMS), len(STREAMS)):
            runs[kind].append(await measure(kind))
    return {kind: runs[kind][WARM_UP_ROUNDS:] for kind in runs}


async def streams(*cells: str) -> object:
    """Each cell is `format/state/seconds to spend`."""

    async def measure(kind: str) -> list[float]:
        await feeders[kind].lead_in(script)
        run = await timed(feeders[kind].play(script, 0, FRAMES))
        await feeders[kind].play(script, FRAMES, FRAMES + 1)
        return run

    results = []
    for name, state, secs in (cell.split("/") for cell in cells):
        form, script = SCENARIO["formats"][name], SCENARIO["states"][state]
        feeders = {kind: await open_feeder(kind, form) for kind in STREAMS}
        results.append(await take_turns(float(secs), measure))
    return results


def resident_bytes() -> int:
    gc.collect()
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE")


async def memory(kind: str, calls: str) -> object:
    """Resident bytes for each call of a second batch. The first has grown the process's pools."""
    script, feeders, sizes = SCENARIO["states"]["overlap"], [], []
    for _ in range(2):
        for _ in range(int(calls)):
            feeder = await open_feeder(kind, SCENARIO["formats"]["24 kHz mono"])
            await feeder.lead_in(script)
            feeders.append(feeder)
        sizes.append(resident_bytes())
    return (sizes[1] - sizes[0]) / int(calls)


async def open_session(kind: str, playout: bool = False) -> Session:
    session = Session(kind, noise(2 * SAMPLES), SCENARIO["states"]["mixed"], SECONDS, playout)
    await session.start()
    return session


async def sessions(secs: str, playout: str = "") -> object:
    opened = {kind: await open_session(kind, bool(playout)) for kind in STREAMS}
    return await take_turns(float(secs), lambda kind: timed(opened[kind].play()))


async def growth(kind: str, minutes: str) -> object:
    """Bytes a minute over the last four fifths, outside the session's list of events and in it."""
    session, rounds = await open_session(kind), int(minutes) * 60 // SECONDS
    kept = session.session._recorded_events
    for round_ in range(rounds):
        if round_ == rounds // 5:
            kept.clear()
            before = live_bytes()
        await session.play("" if kind == "stock" else "Mm-hm.")
        # The session keeps every event for its report, a metric each second among them.
        kept[:] = [event for event in kept if event.type == "overlapping_speech"]
    with_events = live_bytes()
    kept.clear()
    after, span = live_bytes(), int(minutes) * 4 / 5
    return {"heap": (after - before) / span, "events": (with_events - after) / span}


async def main(task: str, *arguments: str) -> None:
    async with utils.http_context.open():
        print(json.dumps(await globals()[task](*arguments)), flush=True)
        os._exit(0)  # closing hundreds of sockets is no part of any figure


run = run_sped_up if sys.argv[1] in ("sessions", "growth") else asyncio.run
run(main(*sys.argv[1:]))
