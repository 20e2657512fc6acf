"""What the two sides of a call share: each turns the framework's callbacks into events."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Concatenate, ParamSpec, TypeVar

if TYPE_CHECKING:
    from ._call import Call


class Side:
    def __init__(self, call: Call) -> None:
        self.call = call


P = ParamSpec("P")
S = TypeVar("S", bound=Side)


def steered(method: Callable[Concatenate[S, P], None]) -> Callable[Concatenate[S, P], None]:
    """Marks a method that matters only while the engine steers, and that must not raise."""

    def guarded(side: S, /, *args: P.args, **kwargs: P.kwargs) -> None:
        if side.call.steering:
            try:
                method(side, *args, **kwargs)
            except Exception:
                side.call.fail()

    return guarded
