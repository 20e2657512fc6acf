"""Runs the application's own classifier away from the audio path."""

from __future__ import annotations

import asyncio
import contextvars
import inspect
import logging
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, TypeAlias

import numpy as np
from numpy.typing import NDArray

from bargein import Engine

if TYPE_CHECKING:
    from ._driver import Driver

Model: TypeAlias = Callable[[NDArray[np.int16]], float | Awaitable[float]]
"""From a window of 16 kHz mono samples to the probability that the caller is interrupting."""

logger = logging.getLogger("bargein")

_PATIENCE_SECONDS = 3  # after which a call may never return


class ModelRunner:
    """Asks about one window at a time. The engine's deadline covers a slow or failed answer."""

    provider = "custom"
    name = "custom interruption"

    def __init__(self, driver: Driver, model: Model) -> None:
        self._driver, self._model = driver, model
        self._waiting: tuple[int, bytes] | None = None
        self._worker: asyncio.Task[None] | None = None
        self._asking: set[asyncio.Task[None]] = set()
        self._patience = _PATIENCE_SECONDS
        # Not the loop's own threads: stuck calls would starve its name look-ups.
        self._threads = ThreadPoolExecutor(thread_name_prefix="bargein classifier")
        self._complained = False

    def start(self) -> None:
        self._driver.send(Engine.classifier_up)

    def classify(self, request: int, audio: bytes) -> None:
        self._waiting = request, audio
        if self._worker is None or self._worker.done():
            self._worker = asyncio.create_task(self._work(), name="bargein classifier")

    def close(self) -> None:
        if self._worker:
            self._worker.cancel()
        for task in self._asking:
            task.cancel()
        self._threads.shutdown(wait=False, cancel_futures=True)

    async def _work(self) -> None:
        while self._waiting:
            (request, audio), self._waiting = self._waiting, None
            window = np.frombuffer(audio, np.int16).copy()  # the function may write to it
            asked = asyncio.create_task(self._ask(request, window), name="bargein classifier call")
            self._asking.add(asked)
            asked.add_done_callback(self._asking.discard)
            await asyncio.wait([asked], timeout=self._patience)
            if not asked.done():
                self._patience *= 2  # so that stuck calls stay few

    async def _ask(self, request: int, window: NDArray[np.int16]) -> None:
        driver, model = self._driver, self._model
        began = driver.now()
        try:
            answer: float | Awaitable[float]
            if inspect.iscoroutinefunction(model):
                answer = model(window)
            else:
                run = contextvars.copy_context().run
                answer = await asyncio.wrap_future(self._threads.submit(lambda: run(model, window)))
            probability = float(await answer if isinstance(answer, Awaitable) else answer)
            if not 0 <= probability <= 1:
                raise ValueError(f"a probability must be from 0 to 1, not {probability}")
        except Exception:
            if not self._complained:
                logger.exception("the classifier function failed; later failures are not logged")
            self._complained = True
        else:
            took = driver.now() - began
            driver.guard(driver.answer)(request, None, [probability], took)
