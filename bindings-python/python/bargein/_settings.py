from collections.abc import Collection
from typing import Literal, TypedDict


class Settings(TypedDict, total=False):
    """The keywords that an engine takes. `docs/reference.md` has their defaults and ranges."""

    classifier: Literal["builtin", "external", "duration"]
    vad: Literal["host", "builtin"]
    has_stt: bool
    has_interims: bool | None
    can_pause: bool
    sensitivity: float
    false_interruption_timeout_ms: float
    max_wait_ms: float
    min_duration_ms: float
    min_words: int
    stop_words_only: bool
    min_confidence: float
    other_speakers: Literal["obey", "ignore"]
    boundary_start_ms: float
    boundary_end_ms: float
    echo_warmup_ms: float
    echo_guard: bool
    echo_detection: bool
    ears: bool
    language: str
    languages: Collection[str]
    acknowledgements: Collection[str] | None
    extra_acknowledgements: Collection[str]
    stop_words: Collection[str] | None
    extra_stop_words: Collection[str]
    fade_ms: float
    rewind_ms: float
    duck_db: float
    lead_ms: float
    window_ms: float
    prefix_ms: float
    interval_ms: float
    inference_timeout_ms: float
    threshold: float | None
    min_interruption_ms: float
