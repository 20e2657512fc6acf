"""What an agent's options mean for the engine. An *activity* is one agent's time on the call."""

import copy
from typing import Any

from livekit.agents.llm import RealtimeModel

from bargein import Settings


def own_options(activity: Any) -> dict[str, Any]:
    return activity.agent._turn_handling.get("interruption") or {}


def takes_turns(activity: Any) -> bool:
    """Whether the framework does, and not a realtime model or the application."""
    elsewhere = activity._turn_detection in ("manual", "realtime_llm")
    return not elsewhere and not activity._rt_turn_detection_enabled


def take_detector(activity: Any) -> Any:
    """Switches the stock detector off. It has not connected yet, and tells where the gateway is."""
    if not hasattr(activity, "_bargein_detector"):
        activity._bargein_detector = activity._interruption_detector
        if activity._turn_detection == "manual":  # for when the framework takes the turns again
            view = copy.copy(activity)
            view._turn_detection = None
            activity._bargein_detector = view._resolve_interruption_detection()
        activity._interruption_detector, activity._interruption_detection_enabled = None, False
    return activity._bargein_detector


def settings_for(activity: Any, has_gateway: bool) -> Settings:
    session, able = activity.session, activity.stt and activity.stt.capabilities
    options = {**session.options.interruption, **own_options(activity)}
    timeout, boundary = options["false_interruption_timeout"], options["backchannel_boundary"] or 0
    start, end = (boundary, boundary) if isinstance(boundary, int | float) else boundary
    output = session.output.audio if session.output.audio_enabled else None
    resumes = options["resume_false_interruption"] and timeout is not None
    # With no VAD the framework goes by interim transcripts, which `duration` does not heed.
    modes = (session.options.interruption.get("mode"), options.get("mode"))
    by_duration = "vad" in modes and activity.vad is not None
    return {
        "classifier": "external" if has_gateway else "duration" if by_duration else "builtin",
        "has_stt": activity.stt is not None,
        # Such a model gives no words in time, and length alone would lose a short "no".
        "ears": activity.stt is None and isinstance(activity.llm, RealtimeModel),
        "has_interims": not able or bool(able.streaming and able.interim_results),
        "can_pause": bool(resumes and output and output.can_pause),
        "false_interruption_timeout_ms": (timeout or 0) * 1000,
        "min_duration_ms": options["min_duration"] * 1000,
        # Answering-machine detection must get every turn, however short.
        "min_words": 0 if session.amd else options["min_words"],
        "boundary_start_ms": start * 1000,
        "boundary_end_ms": end * 1000,
        "echo_warmup_ms": (session.options.aec_warmup_duration or 0) * 1000,
    }


def advice_for(activity: Any, settings: Settings, chosen: Settings) -> str | None:
    """What to change, if the agent's options leave the engine little or nothing to do."""
    if activity._turn_detection == "manual":
        return 'nothing to do while turns are manual; set turn_detection to "vad" or a model'
    if not takes_turns(activity):
        return "nothing to do while the realtime model takes the turns; give it turn_detection=None"
    if not activity.allow_interruptions:
        return "nothing to do while interruptions are disabled; set the option enabled to True"
    if settings["classifier"] == "duration" and "classifier" not in chosen:
        return 'little to do in mode "vad", where any sound interrupts; leave the mode unset'
    if activity.vad is None:
        return "little to do with no VAD, as only words can stop the agent; give the session a vad"
    if not (settings["has_stt"] or settings["ears"]) and settings["classifier"] == "builtin":
        return "little to do with no words to judge; give the session an stt, or turn ears on"
    return None
