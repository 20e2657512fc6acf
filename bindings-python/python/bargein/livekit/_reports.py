"""Verdicts, as the events, metrics and span attributes that applications know."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from livekit.agents import inference, metrics
from livekit.agents.metrics.base import Metadata
from livekit.agents.telemetry import trace_types

if TYPE_CHECKING:
    from bargein import Verdict

    from ._driver import Driver
    from ._private import Activity


class Reports:
    _unmarked_span: Any = None

    def user_start(self, span: Any) -> None:
        self._unmarked_span = span

    def overlap_end(self) -> None:
        """The caller's span ends now, which may be before the verdict."""
        self._mark_span({trace_types.ATTR_IS_INTERRUPTION: "false"})

    def verdict(self, verdict: Verdict, activity: Activity, driver: Driver) -> None:
        epoch, audio = driver.epoch(), driver.take_window(verdict.request)
        event = inference.OverlappingSpeechEvent(
            is_interruption=verdict.kind == "interruption",
            agent_ended=verdict.kind == "inconclusive",  # the framework's mark for that
            overlap_started_at=epoch + verdict.start_ms / 1000,
            detected_at=epoch + verdict.end_ms / 1000,
            total_duration=verdict.round_trip_ms / 1000,
            prediction_duration=verdict.prediction_ms / 1000,
            detection_delay=verdict.detection_delay_ms / 1000,
            speech_input=np.frombuffer(audio, np.int16) if audio else None,
            probabilities=np.array(verdict.probabilities, np.float32) if verdict.request else None,
            probability=verdict.probability,
            num_requests=verdict.requests,
        )
        if event.is_interruption:
            self._mark_span(
                {
                    trace_types.ATTR_IS_INTERRUPTION: "true",
                    trace_types.ATTR_INTERRUPTION_PROBABILITY: event.probability,
                    trace_types.ATTR_INTERRUPTION_TOTAL_DURATION: event.total_duration,
                    trace_types.ATTR_INTERRUPTION_PREDICTION_DURATION: event.prediction_duration,
                    trace_types.ATTR_INTERRUPTION_DETECTION_DELAY: event.detection_delay,
                }
            )
        model = driver.classifier
        activity.report(
            event,
            metrics.InterruptionMetrics(
                timestamp=event.created_at,
                total_duration=event.total_duration,
                prediction_duration=event.prediction_duration,
                detection_delay=event.detection_delay,
                num_interruptions=int(event.is_interruption),
                num_backchannels=int(verdict.kind == "backchannel"),
                num_requests=event.num_requests,
                metadata=Metadata(
                    model_name=model.name if model else "builtin interruption",
                    model_provider=model.provider if model else "bargein",
                ),
            ),
        )

    def _mark_span(self, attributes: dict[str, str | float]) -> None:
        span, self._unmarked_span = self._unmarked_span, None
        if span is not None and span.is_recording():
            span.set_attributes(attributes)
