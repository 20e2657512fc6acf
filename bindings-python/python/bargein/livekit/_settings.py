"""The agent's options, as engine settings."""

from __future__ import annotations

import os
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from livekit.agents import AgentSession

from bargein import Settings

from ._model import Model

if TYPE_CHECKING:
    from ._private import Activity


@dataclass(frozen=True)
class Options:
    """What the application gave to `attach`."""

    settings: Settings
    model: Model | None
    record: str | os.PathLike[str] | None
    record_audio: bool


def settings_for(session: AgentSession[Any], activity: Activity) -> Settings:
    options: dict[str, Any] = {**session.options.interruption, **activity.overrides}
    timeout = options["false_interruption_timeout"]
    boundary = options["backchannel_boundary"] or 0
    start, end = (boundary, boundary) if isinstance(boundary, int | float) else boundary
    output = session.output.audio if session.output.audio_enabled else None
    resumes = options["resume_false_interruption"] and timeout is not None
    return {
        "classifier": _classifier(session, activity),
        "has_stt": activity.has_stt,
        "can_pause": bool(resumes and output and output.can_pause),
        "false_interruption_timeout_ms": (timeout or 0) * 1000,
        "min_duration_ms": options["min_duration"] * 1000,
        # Answering-machine detection must get every turn, however short.
        "min_words": 0 if session.amd else options["min_words"],
        "boundary_start_ms": start * 1000,
        "boundary_end_ms": end * 1000,
        "echo_warmup_ms": (session.options.aec_warmup_duration or 0) * 1000,
    }


def _classifier(
    session: AgentSession[Any], activity: Activity
) -> Literal["builtin", "external", "duration"]:
    if activity.endpoint:
        return "external"
    modes = (session.options.interruption.get("mode"), activity.overrides.get("mode"))
    # With no VAD the framework goes by interim transcripts, which `duration` does not heed.
    return "duration" if "vad" in modes and activity.has_vad else "builtin"
