"""Runs the measurements, each in a fresh process, and reads what they print."""

import contextlib
import json
import math
import os
import re
import statistics
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

HERE = Path(__file__).parent
COMMANDS: dict[str, list[str | Path]] = {
    "Python": [sys.executable, HERE / "python/measure.py"],
    "Node": ["node", "--expose-gc", HERE / "node/measure.mjs"],
}
NANOSECONDS = {"ns": 1, "µs": 1e3, "ms": 1e6, "s": 1e9}
# One process can be a little slow or fast throughout, however many rounds it plays.
MOST_PROCESSES = 5
CLEAR_OF_BAR = 1.25

T = TypeVar("T")
Runs = dict[str, list[list[float]]]
"""For each kind, the CPU and the requests of each round."""


@dataclass(frozen=True)
class Comparison:
    """Milliseconds of CPU, and requests to the gateway, for each second of a call."""

    stock: float
    bargein: float
    stock_requests: float
    bargein_requests: float

    @classmethod
    def of(cls, *processes: Runs) -> "Comparison":
        """The median, over all rounds, of what each side took beyond that round's idle run."""
        runs = {kind: [run for each in processes for run in each[kind]] for kind in processes[0]}

        def cpu(kind: str) -> float:
            pairs = zip(runs[kind], runs["idle"], strict=True)
            return statistics.median(run[0] - idle[0] for run, idle in pairs)

        def requests(kind: str) -> float:
            return statistics.mean(run[1] for run in runs[kind])

        return cls(cpu("stock"), cpu("bargein"), requests("stock"), requests("bargein"))

    @property
    def ratio(self) -> float:
        """Not a number, and so a miss, if noise has swallowed bargein's cost."""
        return self.stock / self.bargein if self.bargein > 0 else float("nan")

    def reaches(self, bar: float) -> bool:
        """Asking the gateway less often does not count as being cheaper."""
        return self.ratio >= bar and self.bargein_requests >= 0.99 * self.stock_requests


def until_clear(
    measure: Callable[[], T], share_of_bar: Callable[[Sequence[T]], float], least: int = 2
) -> list[T]:
    """Measures again while the figure from all readings so far is near its bar, on either side."""
    readings = [measure() for _ in range(least)]
    while len(readings) < MOST_PROCESSES:
        share = share_of_bar(readings)
        if not (math.isnan(share) or 1 / CLEAR_OF_BAR < share < CLEAR_OF_BAR):
            break
        readings.append(measure())
    return readings


class Workers:
    def __init__(self, gateway_url: str) -> None:
        # LiveKit's defaults point at its cloud.
        self._environment = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("LIVEKIT_", "OTEL_")) and not name.lower().endswith("_proxy")
        } | {
            "LIVEKIT_URL": gateway_url.replace("http", "ws"),
            "LIVEKIT_INFERENCE_URL": gateway_url,
            "LIVEKIT_API_KEY": "loopback",
            "LIVEKIT_API_SECRET": "a secret that only the loopback gateway ever sees",
        }

    def measure(self, language: str, task: str, *arguments: object) -> Any:
        program, *script = COMMANDS[language]
        allocator = {"PYTHONMALLOC": "malloc"} if task == "growth" else {}
        # Code that V8 compiles or discards as it goes would move the heap's size by several kB.
        flags = (
            ["--no-opt", "--no-flush-bytecode"] if (language, task) == ("Node", "growth") else []
        )
        command = [program, *flags, *script, task, *map(str, arguments)]
        return json.loads(_output(command, f"{language} {task}", self._environment | allocator))


@contextlib.contextmanager
def with_gateway() -> Iterator[Workers]:
    command: list[str | Path] = [sys.executable, HERE / "gateway.py"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as gateway:
        try:
            assert gateway.stdout
            yield Workers(gateway.stdout.readline().strip())
        finally:
            gateway.terminate()


def python_figures(script: str) -> dict[str, float]:
    """What one of the scripts that need no gateway prints."""
    command: list[str | Path] = [sys.executable, HERE / f"python/{script}.py"]
    environment = {**os.environ, "PYTHONMALLOC": "malloc"}
    figures: dict[str, float] = json.loads(_output(command, f"Python {script}", environment))
    return figures


def allocation_test() -> tuple[bool, dict[str, int]]:
    """Whether it passes, and the heap bytes of a call for each classifier."""
    command = ["cargo", "test", "-q", "-p", "bargein", "--test", "allocation", "--", "--nocapture"]
    run = subprocess.run(command, cwd=HERE, stdout=subprocess.PIPE, text=True)
    sizes = re.findall(r"(external|builtin): (\d+) bytes", run.stdout)
    return run.returncode == 0, {name: int(size) for name, size in sizes}


def cargo_bench(name: str) -> str:
    return _output(["cargo", "bench", "-q", "-p", "bargein", "--bench", name], f"Rust {name}", None)


class Timing(NamedTuple):
    """In nanoseconds."""

    fastest: float
    slowest: float
    median: float
    mean: float


Timings = dict[str, dict[str, Timing]]


def divan_timings(name: str) -> Timings:
    """By function and then by argument. divan prints only a table."""
    timings: Timings = {}
    for line in cargo_bench(name).splitlines():
        if function := re.match(r"[├╰]─ (\w+)", line):
            group = timings[function[1]] = {}
        elif row := re.match(r".  [├╰]─ (.+?)  ", line):
            times = re.findall(r"([\d.]+) (ns|µs|ms|s)\b", line)
            group[row[1]] = Timing(*(float(time) * NANOSECONDS[unit] for time, unit in times))
    return timings


def _output(command: list[str | Path], what: str, environment: dict[str, str] | None) -> str:
    print(f"measuring {what}", file=sys.stderr)
    return subprocess.check_output(command, cwd=HERE, env=environment, text=True, timeout=900)
