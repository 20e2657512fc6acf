"""Looks for the private members of a framework that an adapter depends on."""

import inspect
import pkgutil
from typing import Protocol


def missing(package: str, members: dict[str, str]) -> list[str]:
    """`members` gives the names that each class or module of the package should have."""
    wanted = [(f"{package}.{path}", name) for path in members for name in members[path].split()]
    return [name for path, name in wanted if not _has(path, name)]


def _has(path: str, name: str) -> bool:
    try:
        cls = pkgutil.resolve_name(path)
        # A protocol's stub stays when the method that filled it is gone.
        owners = [each for each in getattr(cls, "__mro__", [cls]) if not _is_protocol(each)]
        is_defined = any(name in vars(owner) for owner in owners)
        return is_defined or name in inspect.unwrap(cls.__init__).__code__.co_names
    except (ImportError, AttributeError):
        return False


def _is_protocol(owner: object) -> bool:
    return Protocol in getattr(owner, "__bases__", ())
