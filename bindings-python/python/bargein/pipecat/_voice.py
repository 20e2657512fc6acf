"""The bot's audio frames into a `Playout`, and its paced audio back into frames."""

from pipecat.frames.frames import OutputAudioRawFrame

from bargein import Playout, Session
from bargein.pipecat._call import Call
from bargein.pipecat._playlist import with_audio
from bargein.pipecat._speech import BOT

# The playout gets only enough for a fade-out, so that other frames keep their place in the audio.
AHEAD_MS = 40


class Voice:
    def __init__(self, call: Call) -> None:
        self.is_sounding = False
        """More audio is to come, so a pause is filled: a starved transport would end the speech."""
        self._call = call
        self._playout: Playout | None = None
        self._like = OutputAudioRawFrame(b"", 16000, 1)

    @property
    def has_audio(self) -> bool:
        return self._playout is not None and self._playout.queued_ms > 0

    @property
    def heard_ms(self) -> float:
        heard = self._playout and self._playout.heard
        return heard.ms if heard else 0

    def takes(self, frame: OutputAudioRawFrame) -> bool:
        queued_ms = self._playout.queued_ms if self._playout else 0
        return queued_ms == 0 or (queued_ms < AHEAD_MS and _kind(frame) == _kind(self._like))

    def say(self, frame: OutputAudioRawFrame) -> None:
        if self._playout is None or _rate(frame) != _rate(self._like):
            self._playout = Playout(_rate(frame), **self._call.session.settings)
        self._like, self.is_sounding = frame, True
        self._playout.say(BOT, frame.audio)

    def next(self, now: float) -> OutputAudioRawFrame | float | None:
        """The frame to push now, or when to ask again, or None if the transport has run dry."""
        call, playout, like = self._call, self._playout, self._like
        if playout is None:
            return None
        playout.duck(call.ducked)
        if call.paused:
            playout.pause()
        elif playout.is_paused and (back_ms := playout.resume()):
            call.send(Session.rewind, BOT, back_ms)
        cue, ms, audio = playout.pace(now, self.is_sounding)
        if cue != "play":
            return ms if cue == "wait" else None if cue == "idle" else self.next(now)
        audio = audio[: len(audio) - len(audio) % (2 * like.num_channels)]
        call.send(Session.agent_audio, audio, like.sample_rate, like.num_channels)
        frame = with_audio(like, audio)
        frame.interruptible |= playout.is_paused
        return frame

    def rest(self) -> list[OutputAudioRawFrame]:
        """What is left, at once."""
        if self._playout is None:
            return []
        self._playout.resume()
        return [with_audio(self._like, self._playout.play(self._playout.queued_ms)[0])]

    def stop(self) -> None:
        """The transport has nothing more of this step to play."""
        self._playout, self.is_sounding = None, False


def _rate(frame: OutputAudioRawFrame) -> int:
    """Counts every channel's samples, so that channels stay as they are."""
    return frame.sample_rate * frame.num_channels


def _kind(frame: OutputAudioRawFrame) -> tuple[object, ...]:
    return type(frame), _rate(frame), frame.interruptible, frame.transport_destination
