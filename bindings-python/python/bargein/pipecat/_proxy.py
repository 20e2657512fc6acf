"""Stands in for one of Pipecat's objects, whatever members its release gives it."""

from typing import Any, Generic, TypeVar

Inner = TypeVar("Inner")


class Proxy(Generic[Inner]):
    """Every public member that a subclass leaves alone is the inner object's."""

    def __init__(self, inner: Inner) -> None:
        self._inner = inner

    def __getattr__(self, name: str) -> Any:
        return getattr(self._inner, name)

    def __setattr__(self, name: str, value: object) -> None:
        if name.startswith("_"):
            super().__setattr__(name, value)
        else:
            setattr(self._inner, name, value)

    # The inner object signs its own events, and Pipecat looks the proxy up by that signature.
    def __eq__(self, other: object) -> bool:
        return other is self or other is self._inner

    def __hash__(self) -> int:
        return hash(self._inner)
