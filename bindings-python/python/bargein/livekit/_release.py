"""The members of livekit-agents that the adapter uses, and that are no part of its public API."""

import logging

from livekit import agents

from bargein._members import missing

logger = logging.getLogger("bargein")

_TESTED = ("1.8.", "1.9.")
# An activity and its recognition are private as a whole, so all of their members count.
NEEDED = {
    "Agent": "_turn_handling",
    "AgentSession": "_activity _aec_warmup_remaining _update_agent_state",
    "voice.SpeechHandle": "_allow_interruptions _cancel",
    "voice.agent_activity.AgentActivity": """
        _audio_recognition _current_speech _interrupt_by_audio_activity
        _interruption_detection_enabled _interruption_detector
        _on_input_audio_transcription_completed _pause_enabled _paused_speech
        _reconcile_playout_pause _resolve_interruption_detection _rt_turn_detection_enabled
        _speech_q _turn_detection _user_silence_event _user_turn_completed_atask agent
        allow_interruptions interruption_by_audio_activity_enabled llm on_end_of_speech
        on_end_of_turn on_final_transcript on_interim_transcript on_start_of_speech
        on_vad_inference_done
        push_audio realtime_llm_session session stt vad""",
    "voice.audio_recognition.AudioRecognition": """
        _end_of_turn_task _on_end_of_agent_speech _on_start_of_agent_speech _on_stt_event
        _on_vad_event _process_stt_event _user_turn_committed""",
}
# Without one of these, only a metric, a trace, a timestamp, a shadow's echo or the gateway is lost.
OPTIONAL = {
    "AgentSession": "_recorded_events _user_speaking_span",
    "inference": "_utils",
    "inference._utils": "get_inference_headers",
    "inference.AdaptiveInterruptionDetector": "_opts",
    "inference.interruption.InterruptionOptions": "api_key api_secret base_url",
    "voice.SpeechHandle": "_agent_turn_context",
    "voice.agent_activity.AgentActivity": "_on_metrics_collected",
    "voice.audio_recognition.AudioRecognition": "_input_started_at _user_turn_start",
    "voice.room_io._output._ParticipantAudioOutput": "_audio_source",
}


def can_attach(strict: bool) -> bool:
    """Logs what is wrong with this release. An upgrade must not take an agent down."""
    release = f"livekit-agents {agents.__version__}"
    needed, optional = missing("livekit.agents", NEEDED), missing("livekit.agents", OPTIONAL)
    lack = f"{release} lacks {', '.join(needed + optional)}; upgrade bargein, or use 1.8 or 1.9"
    if strict and (needed or optional):
        raise RuntimeError(lack)
    if needed:
        logger.error("bargein is off, and LiveKit's own handling stays: %s", lack)
    elif optional:
        logger.warning("bargein is on, with some details missing: %s", lack)
    elif not agents.__version__.startswith(_TESTED):
        logger.warning("bargein is on, but has not been tested with %s", release)
    return not needed
