"""The caller's recent sounds as the VAD found them, and which one a late final is about."""

from collections import deque
from dataclasses import dataclass

# Far more than an STT can fall behind by.
REMEMBERED = 32


@dataclass(eq=False)
class Sound:
    end_ms: float | None = None
    is_transcribed: bool = False
    was_dropped: bool = False


class Sounds:
    def __init__(self) -> None:
        self.stt_delay_ms = 0.0
        """From the end of a sound to its final: what the STT declares, and then what it does."""
        self._recent: deque[Sound] = deque(maxlen=REMEMBERED)

    @property
    def latest(self) -> Sound | None:
        return self._recent[-1] if self._recent else None

    @property
    def is_going(self) -> bool:
        return self.latest is not None and self.latest.end_ms is None

    def begin(self) -> None:
        if not self.is_going:
            self._recent.append(Sound())

    def end(self, t_ms: float) -> None:
        self._recent[-1].end_ms = t_ms

    def match_segment(self, now: float, *, is_newest: bool) -> Sound | None:
        """The sound that a segmented STT has just transcribed.

        Its finals come in order, but a sound with no words gets none, so they cannot be counted.
        The STT marks the final of its newest segment, and the others are told by their delay.
        """
        ages = {sound: now - sound.end_ms for sound in self._recent if sound.end_ms is not None}
        if not ages:
            return None
        match = next(reversed(ages))
        if is_newest:
            self.stt_delay_ms = ages[match]
        else:
            due = [sound for sound in ages if not sound.is_transcribed and sound is not self.latest]
            match = min(due, key=lambda sound: abs(ages[sound] - self.stt_delay_ms), default=match)
        while self._recent[0] is not match:
            self._recent.popleft()
        match.is_transcribed = True
        return match
