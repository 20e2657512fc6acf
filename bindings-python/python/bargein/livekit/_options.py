"""What an agent's options mean for the engine. An *activity* is one agent's time on the call."""

import copy
from typing import Any

from livekit.agents.llm import RealtimeModel

from bargein import Settings

ADVICE = {
    "manual_turns": 'nothing to do while turns are manual; set turn_detection to "vad" or a model',
    "model_turns": "nothing to do while the realtime model takes the turns; give it "
    "turn_detection=None",
    "interruptions_off": "nothing to do while interruptions are disabled; set the option enabled "
    "to True",
    "any_sound": 'little to do in mode "vad", where any sound interrupts; leave the mode unset',
    "no_vad": "little to do with no VAD, as only words can stop the agent; give the session a vad",
    "no_words": "little to do with no words to judge; give the session an stt",
}


def own_options(activity: Any) -> dict[str, Any]:
    return activity.agent._turn_handling.get("interruption") or {}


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


def settings_for(activity: Any) -> Settings:
    session, stt = activity.session, activity.stt
    able = stt and stt.capabilities
    options = {**session.options.interruption, **own_options(activity)}
    timeout, boundary = options["false_interruption_timeout"], options["backchannel_boundary"] or 0
    start, end = (boundary, boundary) if isinstance(boundary, int | float) else boundary
    output = session.output.audio if session.output.audio_enabled else None
    resumes = options["resume_false_interruption"] and timeout is not None
    return {
        "has_stt": stt is not None,
        "has_interims": not able or bool(able.streaming and able.interim_results),
        "can_pause": bool(resumes and output and output.can_pause),
        "false_interruption_timeout_ms": (timeout or 0) * 1000,
        "min_duration_ms": options["min_duration"] * 1000,
        # The framework lifts its minimum during answering-machine detection.
        "min_words": 0 if session.amd else options["min_words"],
        "boundary_start_ms": start * 1000,
        "boundary_end_ms": end * 1000,
        "echo_warmup_ms": (session.options.aec_warmup_duration or 0) * 1000,
    }


def setup_of(activity: Any) -> dict[str, Any]:
    """The fields of the session's `describe`."""
    detection = activity._turn_detection
    by_model = detection == "realtime_llm" or activity._rt_turn_detection_enabled
    modes = activity.session.options.interruption.get("mode"), own_options(activity).get("mode")
    return {
        "turn_taker": "application" if detection == "manual" else "model" if by_model else None,
        "lacks_vad": activity.vad is None,
        "any_sound_interrupts": "vad" in modes,
        "interruptions_off": not activity.allow_interruptions,
        "model_listens": isinstance(activity.llm, RealtimeModel),
    }
