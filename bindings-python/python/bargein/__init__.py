"""Decides when a caller is interrupting a voice agent, and what the agent's audio does about it."""

from bargein._engine import Engine, InterruptionStream
from bargein._errors import Error, ErrorCode, InputError
from bargein._native import __version__
from bargein._session import Session
from bargein._settings import Settings
from bargein.actions import (
    Action,
    Classify,
    Drop,
    Fallback,
    Interrupt,
    Pause,
    Release,
    Resume,
    Verdict,
)

__all__ = [
    "Action",
    "Classify",
    "Drop",
    "Engine",
    "Error",
    "ErrorCode",
    "Fallback",
    "InputError",
    "Interrupt",
    "InterruptionStream",
    "Pause",
    "Release",
    "Resume",
    "Session",
    "Settings",
    "Verdict",
    "__version__",
]
