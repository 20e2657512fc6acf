"""Lets the stop strategies judge a turn that opens after it was spoken.

Pipecat resets them when a turn opens. Over the bot, that is only once the words are known, and by
then the end-of-turn model has given its verdict and the timers are running. So here they start
with the sound, as they do in plain Pipecat, and the turn's opening leaves them alone.
"""

from typing import cast

from pipecat.frames.frames import Frame
from pipecat.turns.user_stop import BaseUserTurnStopStrategy, DeferredUserTurnStopStrategy
from pipecat.turns.user_turn_controller import UserTurnController
from pipecat.turns.user_turn_strategies import UserTurnStrategies

from bargein.pipecat._proxy import Proxy
from bargein.pipecat._transcripts import Transcript, is_followed


class EndOfTurn:
    """The stop strategies of one turn controller."""

    def __init__(self) -> None:
        self._stops: list[_EarlyStop] = []

    async def adopt(self, controller: UserTurnController) -> None:
        """Gives the controller a proxy for each strategy that listens to the caller."""
        strategies = controller.user_turn_strategies
        given = strategies.stop or []
        stops = [_with_early_start(stop) for stop in given]
        self._stops = [stop for stop in stops if isinstance(stop, _EarlyStop)]
        if any(new is not old for new, old in zip(stops, given, strict=True)):
            stop = cast(list[BaseUserTurnStopStrategy], stops)
            await controller.update_strategies(UserTurnStrategies(strategies.start, stop))

    async def listen(self) -> None:
        """A sound has begun that may turn out to be a turn."""
        for stop in self._stops:
            await stop.handle_user_turn_started()

    async def forget(self) -> None:
        """It was none, so its audio and its verdict must not count towards the next."""
        for stop in self._stops:
            await stop.forget()


class _EarlyStop(Proxy[BaseUserTurnStopStrategy]):
    """A stop strategy that starts only once, and that decides on held text only as a whole."""

    def __init__(self, inner: BaseUserTurnStopStrategy) -> None:
        super().__init__(inner)
        self._has_started = False
        self._backlog: list[Frame] = []

    async def handle_user_turn_started(self) -> None:
        if not self._has_started:
            self._has_started = True
            await self._inner.handle_user_turn_started()  # type: ignore[no-untyped-call]

    async def handle_user_turn_stopped(self) -> None:
        self._has_started = False
        self._backlog.clear()
        await self._inner.handle_user_turn_stopped()  # type: ignore[no-untyped-call]

    async def forget(self) -> None:
        if self._has_started:
            await self.handle_user_turn_stopped()

    async def process_frame(self, frame: Frame) -> object:
        if not isinstance(frame, Transcript):
            return await self._inner.process_frame(frame)
        # The first text can end the turn, so it waits until the aggregator has the rest.
        self._backlog.append(frame)
        while self._backlog and not is_followed(frame):
            await self._inner.process_frame(self._backlog.pop(0))
        return None


def _with_early_start(
    stop: BaseUserTurnStopStrategy | _EarlyStop,
) -> BaseUserTurnStopStrategy | _EarlyStop:
    if isinstance(stop, DeferredUserTurnStopStrategy):
        stop = stop.inner
    return stop if isinstance(stop, _EarlyStop) or stop.waits_for_inference else _EarlyStop(stop)
