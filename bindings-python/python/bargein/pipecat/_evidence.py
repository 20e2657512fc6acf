"""What a transcript's frame tells beside its text."""

from contextlib import suppress
from typing import Any

from pipecat.services.whisper import utils

# Frames have no field for it, and these are Pipecat's readers of the providers' own results.
_CONFIDENCE_READERS = (
    utils.extract_deepgram_probability,
    utils.extract_whisper_probability,
    utils.extract_openai_gpt4o_probability,
)
# Any label this long is within the engine's limit in bytes.
_LABEL_CHARS = 60


def confidence_of(frame: Any) -> float | None:
    """A result of another shape must cost only its confidence."""
    for read in (_given_confidence, *_CONFIDENCE_READERS):
        with suppress(Exception):
            if (confidence := read(frame)) is not None and 0 <= confidence <= 1:
                return float(confidence)
    return None


def speaker_of(frame: Any) -> str | None:
    """Releases that have no `speaker` field put the STT's label in `user_id`."""
    label = getattr(frame.speaker, "label", None) if hasattr(frame, "speaker") else frame.user_id
    return str(label)[:_LABEL_CHARS] if label else None


def _given_confidence(frame: Any) -> Any:
    return frame.metadata.get("confidence")
