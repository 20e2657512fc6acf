"""Decides when a caller is interrupting a voice agent, and what the agent's audio does about it."""

from bargein._engine import Engine, InterruptionStream
from bargein._errors import Error, ErrorCode, InputError
from bargein._line import Line
from bargein._native import Heard, Playout, Progress, __version__
from bargein._session import Session
from bargein._settings import Settings
from bargein.actions import (
    Action,
    Classify,
    Drop,
    Duck,
    Fallback,
    Interrupt,
    Pause,
    Played,
    Release,
    Resume,
    Turn,
    Verdict,
)

__all__ = [
    "Action",
    "Classify",
    "Drop",
    "Duck",
    "Engine",
    "Error",
    "ErrorCode",
    "Fallback",
    "Heard",
    "InputError",
    "Interrupt",
    "InterruptionStream",
    "Line",
    "Pause",
    "Played",
    "Playout",
    "Progress",
    "Release",
    "Resume",
    "Session",
    "Settings",
    "Turn",
    "Verdict",
    "__version__",
]
