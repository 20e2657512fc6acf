"""Finds the STT that a metadata frame speaks for, since the frame does not give its kind."""

from collections.abc import Iterator

from pipecat.processors.frame_processor import FrameProcessor
from pipecat.services.stt_service import SegmentedSTTService


def is_segmented(name: str, *, before: FrameProcessor) -> bool:
    """Whether that STT transcribes each sound once it is over, and so sends no interims."""
    processor = before.previous
    while processor:
        for part in _with_parts(processor):
            if part.name == name:
                return isinstance(part, SegmentedSTTService)
        processor = processor.previous
    return False


def _with_parts(processor: FrameProcessor) -> Iterator[FrameProcessor]:
    yield processor
    for part in processor.processors:
        yield from _with_parts(part)
