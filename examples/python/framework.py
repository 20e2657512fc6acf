"""All of a small framework's interruption handling, as docs/maintainers.md explains it."""

import asyncio
import itertools
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol

from bargein import Session, commands
from bargein.aio import Driver

ENDPOINTING_SECONDS = 0.5


class Speaker(Protocol):
    def play(self, audio: bytes, rate: int) -> None: ...

    async def finish(self, is_cut: bool) -> None:
        """Returns once all that it was given has played."""


@dataclass
class Speech:
    audio: bytes
    rate: int
    text: str  # by which the engine knows that a "yes" answers a question
    interruptible: bool = True
    has_begun: bool = False


class Conversation:
    """Takes what the VAD, the STT and the TTS give, and calls `emit` with the agent's events."""

    def __init__(self, driver: Driver, speaker: Speaker, emit: Callable[[str, object], None]):
        self.driver, self.send, self.speaker, self.emit = driver, driver.send, speaker, emit
        self.speeches: deque[Speech] = deque()  # the first has the output
        self.number = 0  # and this number
        self.ids = itertools.count(1)
        self.held: dict[int, tuple[str, bool]] = {}
        self.words: list[str] = []
        self.quiet_since_ms: float | None = 0
        self.deciding: asyncio.TimerHandle | None = None
        self.ending: asyncio.Task[None] | None = None

    def say(self, speech: Speech) -> None:
        self.speeches.append(speech)
        if len(self.speeches) == 1:
            self.begin_speech()

    def begin_speech(self) -> None:
        speech, self.number = self.speeches[0], self.number + 1
        self.send(Session.open_output)
        self.send(Session.step_start, self.number, speech.interruptible)
        self.send(Session.agent_text, self.number, speech.text)
        self.send(Session.say, self.number, speech.audio, speech.rate)
        self.send(Session.finish, self.number)

    def interrupt(self) -> None:
        """The application's own stop."""
        self.send(Session.speech_cut, self.number)
        self.send(Session.clear)

    def on_speech_start(self, ago_ms: float) -> None:
        self.quiet_since_ms = None
        self.send(Session.user_start, ago_ms)
        if self.deciding:
            self.deciding.cancel()
            self.send(Session.turn_decline)

    def on_voice(self, is_voiced: bool) -> None:
        self.send(Session.voice, is_voiced)

    def on_speech_end(self, ago_ms: float) -> None:
        self.quiet_since_ms = self.driver.now() - ago_ms
        self.send(Session.user_end, ago_ms)
        self.weigh_turn()

    def on_transcript(self, text: str, is_final: bool, **details: Any) -> None:
        self.held[number := next(self.ids)] = text, is_final
        self.send(Session.transcript, number, text, is_final, **details)

    def weigh_turn(self) -> None:
        if self.words and self.quiet_since_ms is not None:
            if self.deciding:
                self.deciding.cancel()
            self.send(Session.turn_pending)
            due_ms = self.quiet_since_ms + 1000 * ENDPOINTING_SECONDS
            self.deciding = self.driver.call_at(due_ms, self.commit_turn)

    def commit_turn(self) -> None:
        text, self.words, self.deciding = " ".join(self.words), [], None
        self.send(Session.turn_commit)
        self.emit("user_turn", text)

    async def run(self) -> None:
        """Carries out commands until the driver is closed."""
        async for reply in self.driver:
            match reply:
                case commands.PlayAudio():
                    self.play(reply)
                case commands.EndAudio():
                    self.ending = asyncio.create_task(self.end_speech(reply.is_cut))
                case commands.Cut():
                    self.send(Session.clear)
                case commands.MakeFinal():
                    self.held[reply.transcript] = self.held[reply.transcript][0], True
                case commands.Deliver():
                    text, is_final = self.held.pop(reply.transcript)
                    if is_final and text:
                        self.words.append(text)
                        self.weigh_turn()
                case commands.Forget():
                    del self.held[reply.transcript]
                case commands.ShowState():
                    self.emit("agent_state", "speaking" if reply.speaking else "listening")
                case commands.DismissPause(was_heard=True):
                    self.emit("agent_false_interruption", reply)
                case commands.ReportOverlap():
                    self.emit("overlapping_speech", reply)
                case commands.ReportError():
                    self.emit("error", reply)

    def play(self, piece: commands.PlayAudio) -> None:
        self.speaker.play(piece.audio, piece.rate)
        if not self.speeches[0].has_begun:
            self.speeches[0].has_begun = True
            self.send(Session.playout_start, self.number)
            self.emit("agent_state", "speaking")
        self.send(Session.output_ready)

    async def end_speech(self, is_cut: bool) -> None:
        await self.speaker.finish(is_cut)
        self.speeches.popleft()
        self.emit("agent_state", "listening")
        self.send(Session.output_ready)
        if self.speeches:
            self.send(Session.speech_follows)
        self.send(Session.speech_end, self.number)
        if self.speeches:
            self.begin_speech()
