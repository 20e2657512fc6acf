"""What the process has used so far. It needs Linux with glibc."""

import ctypes
import gc
import os
import sys
import time
from pathlib import Path
from typing import NamedTuple

MODEL_THREADS = ("bargein ears", "rten")


class Cpu(NamedTuple):
    """In milliseconds. `looks` is for the audio model's threads, and `rest` for all others."""

    rest: float
    looks: float


class Stopwatch:
    """Leaves out the time that it takes to read the threads' clocks."""

    def __init__(self) -> None:
        self._looks = _looks_ms()
        self._all = time.process_time()

    def read(self, seconds: float = 1) -> Cpu:
        """The CPU since its making, for each of that many seconds."""
        spent = (time.process_time() - self._all) * 1000
        looks = _looks_ms() - self._looks
        return Cpu((spent - looks) / seconds, looks / seconds)


def _looks_ms() -> float:
    threads = Path("/proc/self/task").iterdir()
    ours = [each for each in threads if (each / "comm").read_text().startswith(MODEL_THREADS)]
    return sum(int((each / "schedstat").read_text().split()[0]) for each in ours) / 1e6


def resident_bytes() -> int:
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE")


def live_bytes() -> int:
    """All that Python, Rust and C hold. It needs PYTHONMALLOC=malloc."""

    class Totals(ctypes.Structure):
        _fields_ = [("words", ctypes.c_size_t * 10)]

    gc.collect()
    sys._clear_type_cache()  # it keeps names that `Stopwatch` looks up to open its files
    mallinfo2 = ctypes.CDLL(None).mallinfo2
    mallinfo2.restype = Totals
    words = mallinfo2().words
    mapped, in_use = words[4], words[7]
    return int(mapped + in_use)
