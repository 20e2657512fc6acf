"""An event loop that jumps over every wait, and on which work takes no time.

A call therefore plays faster than real time, and the same however busy the machine is. Import this
before any framework: they keep references to the functions in `time` that it replaces.
"""

import asyncio
import selectors
import time


class _JumpingSelector(selectors.DefaultSelector):
    now = 1000.0

    def select(self, timeout=None):
        assert timeout is not None, "nothing is left to wake the call"
        self.now += timeout + 1e-7  # code that polls the clock must not spin for ever
        return []


class _Loop(asyncio.SelectorEventLoop):
    def __init__(self):
        self._clock = _JumpingSelector()
        super().__init__(self._clock)

    def time(self):
        return self._clock.now

    def run_in_executor(self, executor, function, *args):
        done = self.create_future()
        done.set_result(function(*args))
        return done

    async def shutdown_default_executor(self, timeout=None):
        """There is none."""


def _follow_the_loop(real_clock, unit=1):
    def clock():
        loop = asyncio._get_running_loop()
        if not isinstance(loop, _Loop):
            return real_clock()
        return loop.time() if unit == 1 else round(loop.time() * unit)

    return clock


for _name in ("time", "monotonic", "perf_counter"):
    setattr(time, _name, _follow_the_loop(getattr(time, _name)))
    setattr(time, f"{_name}_ns", _follow_the_loop(getattr(time, f"{_name}_ns"), unit=10**9))


def run(main):
    with asyncio.Runner(loop_factory=_Loop) as runner:
        return runner.run(asyncio.wait_for(main, 120))


async def every(seconds):
    """Ticks without drift."""
    loop = asyncio.get_running_loop()
    due = loop.time()
    while True:
        due += seconds
        await asyncio.sleep(due - loop.time())
        yield
