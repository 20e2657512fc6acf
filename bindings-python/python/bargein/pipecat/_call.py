"""The engine, its one timer, and what its actions ask of the three parts."""

from __future__ import annotations

import asyncio
import inspect
import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from os import PathLike
from typing import Concatenate, ParamSpec

from pipecat.frames.frames import Frame, TranscriptionFrame

from bargein import Action, Drop, Interrupt, Pause, Release, Resume, Settings
from bargein._recording import open_engine
from bargein.pipecat._evidence import confidence_of, speaker_of
from bargein.pipecat._sounds import Sounds
from bargein.pipecat._transcripts import Transcript, Transcripts

logger = logging.getLogger("bargein")

# How long the end of the call waits for `on_action` before cancelling it.
LISTENER_WAIT_SECS = 2
# How long a sound may still get its words. Pipecat gives up on a wordless turn after as long.
WORDS_WAIT_MS = 5000

Fields = ParamSpec("Fields")


class Call:
    """Nothing here awaits, so the actions of two events never interleave."""

    def __init__(
        self,
        settings: Settings,
        record: str | PathLike[str] | None,
        record_audio: bool,
        on_action: Callable[[Action], object] | None,
    ) -> None:
        self.engine = open_engine(settings, record, record_audio)
        self.failed = False
        self.chosen = settings.copy()
        """The settings that the user gave, which win over what the pipeline shows."""
        self.sounds = Sounds()
        self.vad_is_watched = False
        self.bot_has_floor = False
        self.bot_words_in_flight = False
        """A speech has ended, and what was heard of it may not have reached the context yet."""
        self.paused = False
        self.interrupted_at: float | None = None
        """Set from an `Interrupt` until Pipecat's interruption reaches the output."""
        self.to_aggregator: asyncio.Queue[Frame | Interrupt] = asyncio.Queue()
        self.wake_output = asyncio.Event()

        self._stt_seen = False
        self._stt_is_segmented = False
        self._is_voiced = False
        self._transcripts = Transcripts(self.sounds)
        self._on_action = on_action
        self._notices: set[asyncio.Task[None]] = set()
        self._loop: asyncio.AbstractEventLoop | None = None
        self._origin = 0.0
        self._timer: asyncio.TimerHandle | None = None
        self._timer_due = 0.0

    def start(self) -> None:
        if self._loop is None:
            self._loop = asyncio.get_running_loop()
            self._origin = self._loop.time()

    def now(self) -> float:
        return (self._loop.time() - self._origin) * 1000 if self._loop else 0.0

    def call_at(self, t_ms: float, callback: Callable[[], None]) -> asyncio.TimerHandle:
        # Timers can fire a little early, and the retry must not spin.
        return asyncio.get_running_loop().call_later(max(t_ms - self.now(), 1) / 1000, callback)

    def send(
        self,
        event: Callable[Concatenate[float, Fields], list[Action]],
        *args: Fields.args,
        **kwargs: Fields.kwargs,
    ) -> None:
        """Calls one of the engine's methods with the time, and carries out its actions."""
        if self.failed:
            return
        try:
            self._carry_out(event(self.now(), *args, **kwargs))
        except Exception:
            self.fail()

    def configure(self, settings: Settings) -> None:
        """Unlike an event, a bad setting is the caller's to hear about."""
        actions = self.engine.configure(self.now(), **settings)
        self.chosen.update(settings)
        with self.guarded():
            self._carry_out(actions)
        if self._loop:
            self.follow_stt()

    def meet_stt(self, *, is_segmented: bool, delay_ms: float) -> None:
        self._stt_is_segmented, self.sounds.stt_delay_ms = is_segmented, delay_ms
        self.follow_stt(seen=True)
        self._suggest({"has_interims": False if is_segmented else None})

    def follow_stt(self, *, seen: bool = False) -> None:
        """Pipecat ends every turn that starts, so with no STT nothing could undo a pause."""
        self._stt_seen |= seen
        has_stt = self.chosen.get("has_stt", self._stt_seen)
        self._apply(
            {"has_stt": has_stt, "can_pause": has_stt and self.chosen.get("can_pause", True)}
        )

    def user_start(self, start_ms: float) -> None:
        """The VAD has heard `start_ms` of voice, which is when plain Pipecat interrupts."""
        self.sounds.begin()
        self._is_voiced = True
        self.follow_stt()
        if self.chosen.get("classifier") != "duration":
            self._suggest({"min_duration_ms": start_ms})
        self.send(self.engine.user_start, start_ms)

    def voice(self, is_voiced: bool) -> None:
        if self.sounds.is_going and is_voiced != self._is_voiced:
            self._is_voiced = is_voiced
            self.send(self.engine.voice, is_voiced)

    def user_end(self, ago_ms: float) -> None:
        if self.sounds.is_going:
            self.sounds.end(max(self.now() - ago_ms, 0))
            self.send(self.engine.user_end, ago_ms)

    def transcript(self, frame: Transcript) -> None:
        sound, end_ms = self.sounds.latest, None
        is_final = isinstance(frame, TranscriptionFrame)
        if self._stt_is_segmented and isinstance(frame, TranscriptionFrame):
            sound = self.sounds.match_segment(self.now(), is_newest=frame.finalized)
            end_ms = sound.end_ms if sound else None
        number = self._transcripts.hold(frame, sound)
        self.follow_stt(seen=True)
        evidence = end_ms, frame.language, confidence_of(frame), speaker_of(frame)
        self.send(self.engine.transcript, number, frame.text, is_final, *evidence)
        if self.failed:
            self._release_all()

    @property
    def sound_came_to_nothing(self) -> bool:
        """Whether the caller's latest sound is over, and no words of it are held or still due."""
        sound = self.sounds.latest
        if sound is None or sound.end_ms is None or self._transcripts.held:
            return False
        return sound.was_dropped or self.now() > sound.end_ms + WORDS_WAIT_MS

    @contextmanager
    def guarded(self) -> Iterator[None]:
        try:
            yield
        except Exception:
            self.fail()

    def fail(self) -> None:
        """Lets go of the audio and the text for good. Call it while handling the exception."""
        if not self.failed:
            logger.exception("bargein failed; the call goes on with plain VAD interruption")
        self.failed, self.paused = True, False
        self._release_all()
        self.wake_output.set()

    def close(self) -> None:
        """Lifts any pause, releases what is held, and finishes the call log."""
        with self.guarded():
            self._carry_out(self.engine.close(self.now()))
        if self._timer:
            self._timer.cancel()

    async def cleanup(self) -> None:
        self.close()
        with suppress(asyncio.TimeoutError):
            await asyncio.wait_for(asyncio.gather(*self._notices), LISTENER_WAIT_SECS)

    def _suggest(self, settings: Settings) -> None:
        """Applies what the pipeline shows, unless the user has a say in it."""
        if self.chosen.keys().isdisjoint(settings):
            self._apply(settings)

    def _apply(self, settings: Settings) -> None:
        with self.guarded():
            in_force = self.engine.settings
            if any(in_force.get(name) != value for name, value in settings.items()):
                self.send(self.engine.configure, **settings)

    def _carry_out(self, actions: list[Action]) -> None:
        if self.failed:
            return
        for action in actions:
            match action:
                case Pause() | Resume():
                    self.paused = isinstance(action, Pause)
                    self.wake_output.set()
                case Interrupt():
                    self.paused, self.interrupted_at = False, self.now()
                    self.bot_words_in_flight = True
                    self.to_aggregator.put_nowait(action)
                    self.wake_output.set()
                case Release():
                    self._release(action.transcript)
                case Drop():
                    self._transcripts.drop(action.transcript)
            if self._on_action:
                notice = asyncio.create_task(_notify(self._on_action, action))
                self._notices.add(notice)
                notice.add_done_callback(self._notices.discard)
        self._set_timer()

    def _release(self, number: int) -> None:
        self.to_aggregator.put_nowait(self._transcripts.release(number))

    def _release_all(self) -> None:
        for number in self._transcripts.held:
            self._release(number)

    def _set_timer(self) -> None:
        """A deadline that moves later, as one does with every frame, costs a spare tick."""
        deadline = self.engine.next_deadline()
        if deadline is None or (self._timer and self._timer_due <= deadline):
            return
        if self._timer:
            self._timer.cancel()
        self._timer, self._timer_due = self.call_at(deadline, self._tick), deadline

    def _tick(self) -> None:
        self._timer = None
        self.send(self.engine.tick)


async def _notify(on_action: Callable[[Action], object], action: Action) -> None:
    try:
        if inspect.isawaitable(result := on_action(action)):
            await result
    except Exception:
        logger.exception("on_action raised")
