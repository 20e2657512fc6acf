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
        "has_interims": activity.has_interims,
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


def advice_for(activity: Activity, settings: Settings, chosen: Settings) -> str | None:
    """What to change, if the agent's options leave the engine little or nothing to do."""
    if activity.is_manual:
        return 'nothing to do while turns are manual; set turn_detection to "vad" or a model'
    if not activity.takes_turns:
        return "nothing to do while the realtime model takes the turns; turn its detection off"
    if not activity.allows_interruptions:
        return "nothing to do while interruptions are disabled; set the option enabled to True"
    if settings["classifier"] == "duration" and "classifier" not in chosen:
        return 'little to do in mode "vad", where any sound interrupts; leave the mode unset'
    if not activity.has_vad:
        return "little to do with no VAD, as only words can stop the agent; give the session a vad"
    if not settings["has_stt"] and settings["classifier"] == "builtin":
        return "little to do with no words to judge; give the session an stt, or pass a classifier"
    return None
