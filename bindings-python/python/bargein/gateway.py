"""A client for LiveKit's hosted classifier. It decides; its host owns the socket."""

from dataclasses import dataclass, field
from typing import ClassVar, Literal

from bargein._native import Gateway

__all__ = [
    "Answer",
    "Connect",
    "Disconnect",
    "Down",
    "Gateway",
    "GatewayAction",
    "SendBinary",
    "SendText",
    "Up",
]


@dataclass(frozen=True, slots=True)
class Connect:
    """Open a WebSocket, with a fresh token, and report on it under this number."""

    type: ClassVar[Literal["connect"]] = "connect"
    connection: int


@dataclass(frozen=True, slots=True)
class SendText:
    type: ClassVar[Literal["send_text"]] = "send_text"
    connection: int
    text: str


@dataclass(frozen=True, slots=True)
class SendBinary:
    """Send this, and call `sent` when the socket has taken it."""

    type: ClassVar[Literal["send_binary"]] = "send_binary"
    connection: int
    data: bytes = field(repr=False)


@dataclass(frozen=True, slots=True)
class Disconnect:
    """Close the socket, or give up opening it."""

    type: ClassVar[Literal["disconnect"]] = "disconnect"
    connection: int


@dataclass(frozen=True, slots=True)
class Up:
    """Call the engine's `classifier_up`."""

    type: ClassVar[Literal["up"]] = "up"


@dataclass(frozen=True, slots=True)
class Down:
    """Call the engine's `classifier_down`."""

    type: ClassVar[Literal["down"]] = "down"
    reason: str
    retry: bool


@dataclass(frozen=True, slots=True)
class Answer:
    """Pass this to the engine's `classifier_result`."""

    type: ClassVar[Literal["answer"]] = "answer"
    request: int
    interruption: bool
    probabilities: tuple[float, ...]
    prediction_ms: float


GatewayAction = Connect | SendText | SendBinary | Disconnect | Up | Down | Answer
