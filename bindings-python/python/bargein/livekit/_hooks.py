"""Ways to hook one object, which leave the others of its class alone."""

import functools
from collections.abc import Callable
from types import MethodType
from typing import Any


def wrap(owner: object, name: str, hook: Callable[..., Any]) -> None:
    """Stands `hook` in for one of `owner`'s methods. It gets the stock method first."""
    # The interpreter calls a bound function in line, which it cannot do with a `partial`.
    setattr(owner, name, MethodType(hook, getattr(owner, name)))


def after(owner: object, name: str, listener: Callable[..., object]) -> None:
    """Calls `listener` after each call of one of `owner`'s methods, with the same arguments."""

    def hook(stock: Callable[..., object], *args: object, **kwargs: object) -> object:
        result = stock(*args, **kwargs)
        listener(*args, **kwargs)
        return result

    wrap(owner, name, hook)


def watch(owner: object, name: str, listener: Callable[[Any], object]) -> None:
    """Calls `listener` after each assignment to one of `owner`'s fields."""
    vars(owner)[f"{name} listener"] = listener
    cls: type = type(owner)
    owner.__class__ = _watching(cls, name)


class _Watched:
    """It has no `__get__`, so reads go straight to the instance's dictionary."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __set__(self, owner: object, value: object) -> None:
        vars(owner)[self._name] = value
        vars(owner)[f"{self._name} listener"](value)


@functools.cache
def _watching(cls: type, name: str) -> type:
    return type(cls.__name__, (cls,), {name: _Watched(name), "__module__": cls.__module__})
