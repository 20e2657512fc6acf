"""One method for each event. Each passes its fields on in the order of the core's table."""

from __future__ import annotations

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar, final

from bargein._native import EngineBase
from bargein._settings import Settings
from bargein.actions import Action

if TYPE_CHECKING:
    from typing_extensions import Self, Unpack

R = TypeVar("R")
"""What an event returns a list of."""


class CommonEvents(EngineBase[R]):
    """Each event takes the time, in milliseconds on a monotonic clock, and returns its actions."""

    __slots__ = ()

    def user_start(self, t_ms: float, ago_ms: float = 0) -> list[R]:
        """An utterance began, that long ago."""
        return self._send("user_start", t_ms, ago_ms)

    def user_end(self, t_ms: float, ago_ms: float = 0) -> list[R]:
        """The utterance ended, that long ago."""
        return self._send("user_end", t_ms, ago_ms)

    def classifier_up(self, t_ms: float) -> list[R]:
        """The external classifier can take requests. Its link starts down."""
        return self._send("classifier_up", t_ms)

    def classifier_down(self, t_ms: float) -> list[R]:
        """The external classifier cannot take requests."""
        return self._send("classifier_down", t_ms)

    def classifier_result(
        self,
        t_ms: float,
        request: int,
        interruption: bool | None = None,
        probabilities: Sequence[float] | None = None,
        prediction_ms: float = 0,
    ) -> list[R]:
        """The answer to a `Classify`. With no `interruption`, the `threshold` setting decides."""
        return self._send(
            "classifier_result", t_ms, request, interruption, probabilities, prediction_ms
        )

    def close(self, t_ms: float) -> list[R]:
        """The call is over. Later events do nothing."""
        return self._send("close", t_ms)


class StreamEvents(CommonEvents[R]):
    """The course of a speech, which a line works out for itself."""

    __slots__ = ()

    def step_start(self, t_ms: float, speech: int, interruptible: bool | None = None) -> list[R]:
        """A step is being prepared; nothing of it is audible yet."""
        return self._send("step_start", t_ms, speech, interruptible)

    def playout_start(self, t_ms: float, speech: int, interruptible: bool | None = None) -> list[R]:
        """The caller hears the agent. It lifts no pause."""
        return self._send("playout_start", t_ms, speech, interruptible)

    def playout_end(self, t_ms: float, speech: int) -> list[R]:
        """This stretch of sound is over. Not sent for a pause."""
        return self._send("playout_end", t_ms, speech)

    def step_end(self, t_ms: float, speech: int) -> list[R]:
        """Nothing more of this step will play. Another step may follow."""
        return self._send("step_end", t_ms, speech)

    def speech_end(self, t_ms: float, speech: int) -> list[R]:
        """The turn is over, however it ended."""
        return self._send("speech_end", t_ms, speech)


class TurnEvents(CommonEvents[R]):
    """The events that an engine and a line take, and a stream does not."""

    __slots__ = ()

    def set_interruptible(self, t_ms: float, speech: int, interruptible: bool) -> list[R]:
        """The speech may, or may no longer, be interrupted."""
        return self._send("set_interruptible", t_ms, speech, interruptible)

    def expect_answer(self, t_ms: float, speech: int) -> list[R]:
        """The agent has asked something. Until the speech ends, an acknowledgement is an answer."""
        return self._send("expect_answer", t_ms, speech)

    def voice(self, t_ms: float, voiced: bool) -> list[R]:
        """The VAD's raw state inside an utterance. Optional."""
        return self._send("voice", t_ms, voiced)

    def transcript(
        self,
        t_ms: float,
        id: int,
        text: str,
        is_final: bool,
        end_ms: float | None = None,
        language: str | None = None,
        confidence: float | None = None,
        speaker: str | None = None,
    ) -> list[R]:
        """The caller's words. Keep them until a `Release` or a `Drop` names `id`."""
        return self._send(
            "transcript", t_ms, id, text, is_final, end_ms, language, confidence, speaker
        )

    def echo(self, t_ms: float, only: bool, ago_ms: float = 0) -> list[R]:
        """Whether the caller's channel holds only the agent's echo, from a host that knows."""
        return self._send("echo", t_ms, only, ago_ms)

    def sound(self, t_ms: float, words: float, no_speech: float, ago_ms: float = 0) -> list[R]:
        """What an audio model of the host's own makes of the caller's sound. It needs `ears`."""
        return self._send("sound", t_ms, words, no_speech, ago_ms)

    def keypad(self, t_ms: float, key: str) -> list[R]:
        """The caller pressed a key, such as "1" or "#". It interrupts, if the speech allows it."""
        return self._send("keypad", t_ms, key)

    def turn_pending(self, t_ms: float) -> list[R]:
        """The host's end-of-turn decision opens."""
        return self._send("turn_pending", t_ms)

    def turn_commit(self, t_ms: float) -> list[R]:
        """The host accepts the caller's turn."""
        return self._send("turn_commit", t_ms)

    def turn_decline(self, t_ms: float) -> list[R]:
        """The host declines the caller's turn."""
        return self._send("turn_decline", t_ms)

    @property
    def log_path(self) -> Path | None:
        """The call log, if the call is recorded."""
        return self._log_path()


class EngineEvents(StreamEvents[R], TurnEvents[R]):
    """All of an engine's events."""

    __slots__ = ()

    def agent_text(self, t_ms: float, speech: int, text: str) -> list[R]:
        """More of what the agent is saying, for the echo guard."""
        return self._send("agent_text", t_ms, speech, text)

    def rewind(self, t_ms: float, speech: int, by_ms: float) -> list[R]:
        """The speech went back by this much at a resume, and says it again."""
        return self._send("rewind", t_ms, speech, by_ms)

    def playout_position(self, t_ms: float, speech: int, heard_ms: float) -> list[R]:
        """How far into the speech's audio the caller has heard, for an interrupt's `heard_ms`."""
        return self._send("playout_position", t_ms, speech, heard_ms)


@final
class Engine(EngineEvents[Action]):
    """Decides, for one call, whether the caller is interrupting and what the agent does about it.

    With `record`, a call log is written to that folder. It holds the caller's words, and with
    `record_audio` their voice.
    """

    __slots__ = ()

    def __new__(
        cls,
        *,
        record: str | PathLike[str] | None = None,
        record_audio: bool = False,
        **settings: Unpack[Settings],
    ) -> Self:
        return super().__new__(cls, "engine", settings, record, record_audio)


@final
class InterruptionStream(StreamEvents[Action]):
    """Overlaps, classifier requests and verdicts, for a host that does its own pausing."""

    __slots__ = ()

    def __new__(cls, **settings: Unpack[Settings]) -> Self:
        return super().__new__(cls, "stream", settings)
