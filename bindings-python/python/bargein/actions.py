"""What the engine asks of its host.

Carry actions out in order, and ignore the types and reasons that you do not know: later releases
may add some.
"""

from dataclasses import dataclass, field
from typing import ClassVar, Literal, get_args


@dataclass(frozen=True, slots=True)
class _Decision:
    t: float
    """When it was decided, in milliseconds on the host's clock."""
    reason: str
    utterance: int | None = field(default=None, kw_only=True, compare=False)
    """The utterance that it is about, if any. Comparing two actions leaves it out."""


@dataclass(frozen=True, slots=True)
class Pause(_Decision):
    """Stop playing, or do not start, and keep the audio."""

    type: ClassVar[Literal["pause"]] = "pause"
    speech: int


@dataclass(frozen=True, slots=True)
class Resume(_Decision):
    """Play on."""

    type: ClassVar[Literal["resume"]] = "resume"
    speech: int
    audible: bool
    """Whether the agent is speaking again, or still has no sound."""


@dataclass(frozen=True, slots=True)
class Interrupt(_Decision):
    """Discard the speech's audio, and only then lift any pause."""

    type: ClassVar[Literal["interrupt"]] = "interrupt"
    speech: int
    heard_ms: float
    heard_text: str | None = None
    """From a `Line`: the whole words in `heard_ms` of the speech."""


@dataclass(frozen=True, slots=True)
class Classify(_Decision):
    """Ask the external classifier, and answer with `classifier_result`."""

    type: ClassVar[Literal["classify"]] = "classify"
    request: int
    overlap: int
    audio: bytes = field(repr=False)
    """16 kHz mono, as signed 16-bit samples."""


@dataclass(frozen=True, slots=True)
class Verdict(_Decision):
    """An overlap is settled. With no external answer, the fields from `request` on are zero."""

    type: ClassVar[Literal["verdict"]] = "verdict"
    overlap: int
    kind: Literal["interruption", "backchannel", "inconclusive"]
    start_ms: float
    end_ms: float
    requests: int
    request: int
    """The request whose answer the remaining fields describe."""
    round_trip_ms: float
    prediction_ms: float
    detection_delay_ms: float
    probability: float
    probabilities: tuple[float, ...]


@dataclass(frozen=True, slots=True)
class Release(_Decision):
    """Pass this transcript on to the end-of-turn logic."""

    type: ClassVar[Literal["release"]] = "release"
    transcript: int


@dataclass(frozen=True, slots=True)
class Drop(_Decision):
    """Forget this transcript."""

    type: ClassVar[Literal["drop"]] = "drop"
    transcript: int


@dataclass(frozen=True, slots=True)
class Fallback(_Decision):
    """The built-in classifier took over from the external one, or handed back."""

    type: ClassVar[Literal["fallback"]] = "fallback"
    active: bool


@dataclass(frozen=True, slots=True)
class Duck(_Decision):
    """Make the agent `duck_db` quieter, or bring it back."""

    type: ClassVar[Literal["duck"]] = "duck"
    speech: int
    ducked: bool


@dataclass(frozen=True, slots=True)
class Played(_Decision):
    """From a `Line`: all of the speech has been played."""

    type: ClassVar[Literal["played"]] = "played"
    speech: int


@dataclass(frozen=True, slots=True)
class Turn(_Decision):
    """From a `Line` with no STT: the caller has taken a turn and finished it."""

    type: ClassVar[Literal["turn"]] = "turn"
    start_ms: float
    end_ms: float
    audio: bytes = field(repr=False)
    """All of it, in the wire's format."""


Action = (
    Pause
    | Resume
    | Interrupt
    | Classify
    | Verdict
    | Release
    | Drop
    | Fallback
    | Duck
    | Played
    | Turn
)

_BY_TYPE = {action.type: action for action in get_args(Action)}
