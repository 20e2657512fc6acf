"""Runs the application's own classifier away from the audio path."""

import asyncio
import contextvars
import inspect
import traceback
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from bargein import Session
from bargein._aio.driver import Driver
from bargein.commands import Ask

Model: TypeAlias = Callable[[NDArray[np.int16]], float | Awaitable[float]]
"""From a window of 16 kHz mono samples to the probability that the caller is interrupting."""


class ModelRunner:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._asking: set[asyncio.Task[None]] = set()
        # Not the loop's own threads: stuck calls would starve its name look-ups.
        self._threads = ThreadPoolExecutor(thread_name_prefix="bargein classifier")

    def ask(self, ask: Ask, driver: Driver) -> None:
        task = asyncio.create_task(self._answer(ask, driver), name="bargein classifier")
        self._asking.add(task)
        task.add_done_callback(self._asking.discard)

    def close(self) -> None:
        for task in self._asking:
            task.cancel()

    async def _answer(self, ask: Ask, driver: Driver) -> None:
        window = np.frombuffer(ask.audio, np.int16).copy()  # the function may write to it
        try:
            if inspect.iscoroutinefunction(self._model):
                answer: Any = self._model(window)
            else:
                run = contextvars.copy_context().run
                answer = await asyncio.wrap_future(self._threads.submit(run, self._model, window))
            probability = float(await answer if inspect.isawaitable(answer) else answer)
        except Exception:
            driver.send(Session.model_result, ask.request, error=traceback.format_exc())
        else:
            driver.send(Session.model_result, ask.request, probability)
