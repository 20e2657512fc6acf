from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any, Literal, Protocol, final

from typing_extensions import Buffer, Self, Unpack, disjoint_base

from bargein._settings import Settings
from bargein.actions import Action
from bargein.gateway import GatewayAction

__all__ = ["Engine", "Gateway", "InterruptionStream", "_Decider", "__version__"]
__version__: str

class _Array(Protocol):
    """A NumPy array, whose own stubs make it a `Buffer` only from Python 3.12."""

    @property
    def __array_interface__(self) -> dict[str, Any]: ...

@disjoint_base
class _Decider:
    """Each event takes the time, in milliseconds on a monotonic clock, and returns its actions."""

    def step_start(
        self, t_ms: float, speech: int, interruptible: bool | None = None
    ) -> list[Action]:
        """A step is being prepared; nothing of it is audible yet."""

    def playout_start(
        self, t_ms: float, speech: int, interruptible: bool | None = None
    ) -> list[Action]:
        """The caller hears the agent. It lifts no pause."""

    def playout_end(self, t_ms: float, speech: int) -> list[Action]:
        """This stretch of sound is over. Not sent for a pause."""

    def step_end(self, t_ms: float, speech: int) -> list[Action]:
        """Nothing more of this step will play. Another step may follow."""

    def speech_end(self, t_ms: float, speech: int) -> list[Action]:
        """The turn is over, however it ended."""

    def user_start(self, t_ms: float, ago_ms: float = 0) -> list[Action]:
        """An utterance began, that long ago."""

    def user_end(self, t_ms: float, ago_ms: float = 0) -> list[Action]:
        """The utterance ended, that long ago."""

    def push_audio(
        self,
        t_ms: float,
        samples: Buffer | _Array,
        rate: int,
        channels: int = 1,
        *,
        encoding: Literal["s16", "f32", "mulaw", "alaw"] | None = None,
    ) -> list[Action]:
        """The caller's audio, interleaved, from any contiguous buffer.

        A buffer of int16 or float32 says what it is. Bytes are `s16` unless `encoding` is given.
        """

    def classifier_up(self, t_ms: float) -> list[Action]:
        """The external classifier can take requests. Its link starts down."""

    def classifier_down(self, t_ms: float) -> list[Action]:
        """The external classifier cannot take requests."""

    def classifier_result(
        self,
        t_ms: float,
        request: int,
        interruption: bool | None = None,
        probabilities: Sequence[float] | None = None,
        prediction_ms: float = 0,
    ) -> list[Action]:
        """The answer to a `Classify`. With no `interruption`, the `threshold` setting decides."""

    def configure(self, t_ms: float, **settings: Unpack[Settings]) -> list[Action]:
        """Changes any settings but `classifier` and `vad`."""

    def tick(self, t_ms: float) -> list[Action]:
        """Fires the deadlines that are due. A spare one changes nothing."""

    def close(self, t_ms: float) -> list[Action]:
        """The call is over. Later events do nothing."""

    def next_deadline(self) -> float | None:
        """When to call `tick`, if nothing else happens first."""

    @property
    def settings(self) -> Settings:
        """A copy of the settings in force."""

@final
class Engine(_Decider):
    """Decides, for one call, whether the caller is interrupting and what the agent does about it.

    With `record`, a call log is written to that folder. It holds the caller's words, and with
    `record_audio` their voice.
    """

    def __new__(
        cls,
        *,
        record: str | PathLike[str] | None = None,
        record_audio: bool = False,
        **settings: Unpack[Settings],
    ) -> Self: ...
    def set_interruptible(self, t_ms: float, speech: int, interruptible: bool) -> list[Action]:
        """The speech may, or may no longer, be interrupted."""

    def agent_text(self, t_ms: float, speech: int, text: str) -> list[Action]:
        """More of what the agent is saying, for the echo guard."""

    def voice(self, t_ms: float, voiced: bool) -> list[Action]:
        """The VAD's raw state inside an utterance. Optional."""

    def transcript(
        self,
        t_ms: float,
        id: int,
        text: str,
        is_final: bool,
        end_ms: float | None = None,
        language: str | None = None,
    ) -> list[Action]:
        """The caller's words. Keep them until a `Release` or a `Drop` names `id`."""

    def turn_pending(self, t_ms: float) -> list[Action]:
        """The host's end-of-turn decision opens."""

    def turn_commit(self, t_ms: float) -> list[Action]:
        """The host accepts the caller's turn."""

    def turn_decline(self, t_ms: float) -> list[Action]:
        """The host declines the caller's turn."""

    @property
    def log_path(self) -> Path | None:
        """The call log, if the call is recorded."""

@final
class InterruptionStream(_Decider):
    """Overlaps, classifier requests and verdicts, for a host that does its own pausing."""

    def __new__(cls, **settings: Unpack[Settings]) -> Self: ...

@final
class Gateway:
    """The link to the gateway, for one call. Give it the engine's settings and clock."""

    def __new__(cls, **settings: Unpack[Settings]) -> Self: ...
    def opened(self, t_ms: float, connection: int) -> list[GatewayAction]:
        """The WebSocket handshake succeeded."""

    def message(self, t_ms: float, connection: int, text: str) -> list[GatewayAction]:
        """A text message came. One that cannot be read is logged and skipped."""

    def sent(self, t_ms: float, connection: int) -> list[GatewayAction]:
        """The socket has taken the last binary message."""

    def closed(
        self, t_ms: float, connection: int, status: int | None = None
    ) -> list[GatewayAction]:
        """The socket closed or never opened. `status` is the HTTP status of a refusal."""

    def classify(self, t_ms: float, request: int, audio: Buffer) -> list[GatewayAction]:
        """The engine's `Classify` action."""

    def configure(self, t_ms: float, **settings: Unpack[Settings]) -> list[GatewayAction]:
        """New settings. A change to `threshold` or `min_interruption_ms` reconnects."""

    def tick(self, t_ms: float) -> list[GatewayAction]:
        """Fires the deadline if it is due. The first one connects."""

    def close(self, t_ms: float) -> list[GatewayAction]:
        """The call is over. Later events do nothing."""

    def next_deadline(self) -> float | None:
        """When to call `tick`, if nothing else happens first."""
