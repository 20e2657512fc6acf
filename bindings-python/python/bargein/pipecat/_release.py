"""The members of Pipecat that the adapter uses, and that are no part of its public API."""

from importlib.metadata import version

from bargein._members import missing

PRIVATE = {
    "audio.vad.vad_controller.VADController": "_vad_analyzer",
    "processors.aggregators.llm_response_universal.LLMUserAggregator": "_vad_controller",
    "services.openai.realtime.llm.OpenAIRealtimeLLMService": """
        _calculate_audio_duration_ms _current_audio_response _truncate_current_audio_response""",
}


def require_members() -> None:
    if names := ", ".join(missing("pipecat", PRIVATE)):
        release = f"Pipecat {version('pipecat-ai')}"
        raise RuntimeError(f"{release} lacks {names}; upgrade bargein, or use 1.15 to 1.19")
