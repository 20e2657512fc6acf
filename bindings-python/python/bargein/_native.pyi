from os import PathLike
from pathlib import Path
from typing import Any, Generic, Literal, Protocol, TypeVar, final

from typing_extensions import Buffer, Self, Unpack, disjoint_base

from bargein._settings import Settings
from bargein.gateway import GatewayAction

__all__ = ["EngineBase", "Gateway", "__version__"]
__version__: str

_R = TypeVar("_R")

class _Array(Protocol):
    """A NumPy array, whose own stubs make it a `Buffer` only from Python 3.12."""

    @property
    def __array_interface__(self) -> dict[str, Any]: ...

@disjoint_base
class EngineBase(Generic[_R]):
    """The events that come on every frame are here, and skip Python."""

    def __new__(
        cls,
        kind: Literal["engine", "session", "session_aside", "stream"],
        settings: Settings,
        record: str | PathLike[str] | None = None,
        record_audio: bool = False,
    ) -> Self: ...
    @classmethod
    def __class_getitem__(cls, key: Any) -> Any: ...
    def _send(self, kind: str, t_ms: float, /, *fields: object) -> list[_R]: ...
    def _log_path(self) -> Path | None: ...
    def push_audio(
        self,
        t_ms: float,
        samples: Buffer | _Array,
        rate: int,
        channels: int = 1,
        *,
        encoding: Literal["s16", "f32", "mulaw", "alaw"] | None = None,
    ) -> list[_R]:
        """The caller's audio, interleaved, from any contiguous buffer.

        A buffer of int16 or float32 says what it is. Bytes are `s16` unless `encoding` is given.
        """

    def configure(self, t_ms: float, **settings: Unpack[Settings]) -> list[_R]:
        """Changes any settings but `classifier` and `vad`."""

    def tick(self, t_ms: float) -> list[_R]:
        """Fires the deadlines that are due. A spare one changes nothing."""

    def next_deadline(self) -> float | None:
        """When to call `tick`, if nothing else happens first."""

    @property
    def settings(self) -> Settings:
        """A copy of the settings in force."""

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
