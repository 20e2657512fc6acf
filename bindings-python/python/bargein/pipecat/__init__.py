"""Gives a Pipecat pipeline the engine. `docs/pipecat.md` has the set-up and the limits."""

from __future__ import annotations

from collections.abc import Callable
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from pipecat.audio.vad.vad_analyzer import VADAnalyzer
from pipecat.processors.frame_processor import FrameProcessor
from pipecat.turns.user_start import BaseUserTurnStartStrategy

from bargein import Action, Session, Settings
from bargein.pipecat._advice import Advice
from bargein.pipecat._call import Call
from bargein.pipecat._gate import BargeInGate
from bargein.pipecat._input import BargeInInput
from bargein.pipecat._output import BargeInOutput
from bargein.pipecat._release import require_members
from bargein.pipecat._speech import BOT
from bargein.pipecat._strategy import BargeInStrategy
from bargein.pipecat._vad import WatchedVAD

if TYPE_CHECKING:
    from typing_extensions import Unpack

__all__ = ["BargeIn"]


class BargeIn:
    """One call's engine, and the three parts that connect it to a pipeline.

    Args:
        record: A folder for the call log, which holds the caller's words.
        record_audio: Whether to keep the caller's voice beside the log.
        on_action: A function, sync or async, that is shown each of the engine's actions.
        strict: Whether to raise an error if Pipecat lacks a private member that the adapter uses.
        lead_ms: How much audio the transport gets in advance. A pause is heard that much later.
        settings: The engine's settings. Left out, `has_stt`, `has_interims` and `min_duration_ms`
            follow the pipeline, and `ears` is on.
    """

    def __init__(
        self,
        *,
        record: str | PathLike[str] | None = None,
        record_audio: bool = False,
        on_action: Callable[[Action], object] | None = None,
        strict: bool = False,
        **settings: Unpack[Settings],
    ) -> None:
        if strict:
            require_members()
        settings.setdefault("lead_ms", 100)
        self._call = Call(settings, record, record_audio, on_action)
        advice = Advice(self._call)
        self._strategy = BargeInStrategy(self._call, advice, self._check_wiring)
        self._input = BargeInInput(self._call, self._strategy, advice)
        self._output = BargeInOutput(self._call, self._strategy)
        self._gate = BargeInGate(self._call)

    def strategy(self) -> BaseUserTurnStartStrategy:
        """The user aggregator's only turn start strategy."""
        return self._strategy

    def input(self) -> FrameProcessor:
        """Holds transcripts back. It goes just before the user aggregator."""
        return self._input

    def output(self) -> FrameProcessor:
        """Paces and pauses the bot's audio. It goes just after the TTS."""
        return self._output

    def gate(self) -> FrameProcessor:
        """Goes just before a speech-to-speech model, and keeps backchannels from it."""
        return self._gate

    def vad(self, analyzer: VADAnalyzer) -> VADAnalyzer:
        """Use it in the place of an analyzer that is not the user aggregator's own."""
        return cast(VADAnalyzer, WatchedVAD(analyzer, self._call))

    def expect_answer(self) -> None:
        """Until the bot's speech ends, or its next if it is silent, "yes" is an answer."""
        self._call.send(Session.expect_answer, BOT)

    def survive(self, survives: bool = True) -> None:
        """The bot's speech, or its next if it is silent, goes on after an interruption."""
        self._call.send(Session.survive, BOT, survives)

    def pause(self) -> None:
        """Pauses the bot, with a fade and a rewind, until `resume`."""
        if not self._call.is_shadow:
            self._call.send(Session.pause)

    def resume(self) -> None:
        """Lifts the application's own pause."""
        self._call.send(Session.resume)

    def configure(self, **settings: Unpack[Settings]) -> None:
        """Changes any settings but `classifier` and `vad`. Call it on the pipeline's event loop."""
        self._call.configure(settings)

    @property
    def settings(self) -> Settings:
        """A copy of the settings in force."""
        return self._call.session.settings

    @property
    def metrics(self) -> dict[str, Any]:
        """This call's counters so far."""
        return self._call.session.metrics

    @property
    def log_path(self) -> Path | None:
        """The call log, if the call is recorded."""
        return self._call.session.log_path

    def _check_wiring(self) -> None:
        for name, part in ("input", self._input), ("output", self._output):
            if part.previous is None:
                raise RuntimeError(f"BargeIn.{name}() is not in the pipeline")
