"""The agent's audio output, and the state that the application sees for it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from livekit.agents import AgentSession
from livekit.agents.voice import SpeechHandle
from livekit.agents.voice.io import AudioOutput

if TYPE_CHECKING:
    from ._private import Activity


class Playback:
    def __init__(self, session: AgentSession[Any]) -> None:
        self._session = session
        self.step: SpeechHandle | None = None
        """The speech that has the output now. There is none during a tool call."""
        self.sounding = False
        """Whether that step has made a sound."""
        self.paused: AudioOutput | None = None

    @property
    def is_being_cut(self) -> bool:
        """Whether an interrupted speech still has the output."""
        return self.step is not None and self.step.interrupted

    def pause(self, activity: Activity) -> None:
        if self.paused is None and (output := self._session.output.audio) is not None:
            self.paused = output
            output.pause()
        if self.sounding:
            activity.show_paused()

    def resume(self, activity: Activity) -> None:
        # An interrupted speech's audio would leak out. The end of its step comes back here.
        if not self.is_being_cut:
            self.let_go(activity)

    def let_go(self, activity: Activity) -> None:
        output, self.paused = self.paused, None
        if output is not None:
            output.resume()
            if self.sounding and self.step is not None and not self.is_being_cut:
                activity.show_speaking(self.step)
