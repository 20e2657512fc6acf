"""One session: the framework's callbacks become events, and actions are carried out."""

from __future__ import annotations

import contextlib
import logging
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec

from livekit import rtc
from livekit.agents import AgentFalseInterruptionEvent, AgentSession, stt
from livekit.agents.voice import SpeechHandle

from bargein import Action, Engine, InputError

from ._agent import borrow
from ._driver import Driver
from ._playback import Playback
from ._reports import Reports
from ._settings import Options, settings_for
from ._transcripts import Transcripts

if TYPE_CHECKING:
    from ._private import Activity

P = ParamSpec("P")

logger = logging.getLogger("bargein")

_NO_LANGUAGE = ("", "auto", "multi")


def _event(method: Callable[Concatenate[Call, P], None]) -> Callable[Concatenate[Call, P], None]:
    """Marks a method that matters only while the engine steers, and that must not raise."""

    def guarded(self: Call, /, *args: P.args, **kwargs: P.kwargs) -> None:
        if self.steering:
            try:
                method(self, *args, **kwargs)
            except Exception:
                self._fail()

    return guarded


class Call:
    # Both are set whenever the engine steers.
    _activity: Activity
    _driver: Driver

    def __init__(self, session: AgentSession[Any], options: Options) -> None:
        self.options = options
        self.listeners: list[Callable[[Action], object]] = []
        self.playback = Playback(session)
        self.transcripts = Transcripts()
        self.steering = False
        self.voiced = False
        self._session = session
        self._reports = Reports(session)
        self._borrowed = contextlib.ExitStack()
        self._speech: SpeechHandle | None = None
        self._number = 0
        self._on_call = self._has_engine = self._failed = False
        self._heard = self._heard_ever = self._warmed_up = False
        self._talking = self._deciding = self._backchannel = False

    # Taking the call over, and handing it back.

    def guard(self, work: Callable[P, None]) -> Callable[P, None]:
        def guarded(*args: P.args, **kwargs: P.kwargs) -> None:
            try:
                work(*args, **kwargs)
            except Exception:
                self._fail()

        return guarded

    def enter(self, activity: Activity | None) -> None:
        """Another agent takes the call or, with none, the call is over."""
        self._stand_aside()
        self.step(None)
        self._borrowed.close()
        self._on_call = activity is not None
        if activity is None:
            self._close_engine()
            self._heard_ever = False
        else:
            self._activity = activity
            self._borrowed = borrow(self._session, activity, self.agent_text)
            self.refresh()

    def refresh(self) -> None:
        """Follows the agent's options, which can change at any time and with no notice."""
        if self._failed or not self._on_call:
            return
        try:
            if self._activity.takes_turns:
                self._apply_settings()
                self._take_over()
            else:
                self._stand_aside()
        except Exception:
            self._fail()

    def _apply_settings(self) -> None:
        settings = settings_for(self._session, self._activity) | self.options.settings
        if self.steering:
            settings["classifier"] = self._driver.settings["classifier"]
        elif not self._has_engine or settings["classifier"] != self._driver.settings["classifier"]:
            self._close_engine()
            self._warmed_up = self._heard_ever
        if self._warmed_up:  # it is once a call, and not once an engine
            settings["echo_warmup_ms"] = 0
        if self._has_engine:
            self._driver.configure(settings)
        else:
            self._driver = Driver(self, settings, self._activity.endpoint)
            self._has_engine = True
            if self._driver.classifier:
                self._driver.classifier.start()

    def _take_over(self) -> None:
        if self.steering or self._failed:
            return
        self.steering = True
        if (step := self.playback.step) is not None:
            self._step_start(step)
            if self.playback.sounding:
                self.playout_start()
        if self._activity.hears_caller:
            self.user_start(0)

    def _stand_aside(self) -> None:
        if self.steering:
            if self._speech is not None:
                self.speech_end(self._speech)
            self.user_end(0)
            self.turn_decline()
            self.playback.let_go(self._activity)
            self.transcripts.deliver_released()
            self.steering = False

    def _close_engine(self) -> None:
        if self._has_engine:
            self._has_engine = False
            for action in self._driver.close():
                self.carry_out(action)

    def _fail(self) -> None:
        if self._failed:
            return
        self._failed, self.steering = True, False
        logger.exception("bargein failed; LiveKit's plain VAD handling takes over this call")
        self.transcripts.release_all()
        repairs: tuple[Callable[[], None], ...] = (
            lambda: self._activity.hand_back(),
            lambda: self.playback.let_go(self._activity),
            self.transcripts.deliver_released,
            self._close_engine,
        )
        for repair in repairs:
            with contextlib.suppress(Exception):  # whatever broke must not stop the rest
                repair()

    # The agent's side.

    def step(self, speech: SpeechHandle | None) -> None:
        """A speech gets the output or, with none, gives it up."""
        last, self.playback.step, self.playback.sounding = self.playback.step, speech, False
        if last is not None:
            self._step_end(last)
        if speech is not None:
            self.refresh()
            self._step_start(speech)

    @_event
    def _step_start(self, speech: SpeechHandle) -> None:
        if speech.interrupted or speech.done():
            return
        if speech is not self._speech:
            self._speech, self._number = speech, self._number + 1
            self._heard = self._backchannel = False
        allowed = speech.allow_interruptions
        self._driver.send(Engine.step_start, speech=self._number, interruptible=allowed)

    @_event
    def playout_start(self) -> None:
        self._heard = self._heard_ever = True
        if self.playback.paused:
            self.playback.pause(self._activity)
        if self._speech is not None:
            self._driver.send(Engine.playout_start, speech=self._number)

    @_event
    def agent_text(self, text: str) -> None:
        # A piece that the engine refuses costs only the echo guard.
        with contextlib.suppress(InputError):
            self._driver.send(Engine.agent_text, speech=self._number, text=text)

    @_event
    def _step_end(self, speech: SpeechHandle) -> None:
        if speech is self._speech:
            self._driver.send(Engine.step_end, speech=self._number)
            if speech.done() or not speech.allow_interruptions:
                self.speech_end(speech)
        self.playback.resume(self._activity)
        self.transcripts.deliver_released()

    @_event
    def set_interruptible(self, speech: SpeechHandle) -> None:
        if speech is not self._speech:
            return
        allowed = speech.allow_interruptions
        if allowed or speech is self.playback.step:
            self._driver.send(Engine.set_interruptible, speech=self._number, interruptible=allowed)
        else:
            # The framework answers the caller while such a speech's tool runs, so it is over
            # until its next step.
            self.speech_end(speech)

    @_event
    def speech_end(self, speech: SpeechHandle) -> None:
        if speech is self._speech:
            self._speech = None
            self._driver.send(Engine.speech_end, speech=self._number)

    # The caller's side.

    def push_audio(self, frame: rtc.AudioFrame) -> None:
        # Not an `_event`, to spare each frame a call.
        if self.steering:
            driver = self._driver
            try:
                rate, channels = frame.sample_rate, frame.num_channels
                driver.run(driver.engine.push_audio(driver.now(), frame.data, rate, channels))
            except Exception:
                self._fail()

    @_event
    def user_start(self, ago_ms: float) -> None:
        if not self._talking:
            self._talking = self.voiced = True
            self.refresh()
            self._driver.send(Engine.user_start, ago_ms=ago_ms)
            self._backchannel = False
            self._reports.user_start(self._activity.user_span)

    @_event
    def voice(self, voiced: bool) -> None:
        self.voiced = voiced
        if self._talking:
            self._driver.send(Engine.voice, voiced=voiced)

    @_event
    def user_end(self, ago_ms: float) -> None:
        if self._talking:
            self._talking = False
            self._driver.send(Engine.user_end, ago_ms=ago_ms)
            judged = self._driver.settings["classifier"] != "duration"
            if judged and self._speech is not None and self._heard:
                self._reports.overlap_end()

    def transcript(self, ev: stt.SpeechEvent, deliver: Callable[[], None]) -> None:
        if self.steering:
            self._transcript(self.transcripts.hold(deliver), ev)
        else:  # showing its caption ended that
            deliver()

    @_event
    def _transcript(self, id: int, ev: stt.SpeechEvent) -> None:
        self.refresh()
        words, ended = ev.alternatives[0], ev.speech_end_time
        self._driver.send(
            Engine.transcript,
            id=id,
            text=words.text,
            is_final=ev.type == stt.SpeechEventType.FINAL_TRANSCRIPT,
            end_ms=max(0, (ended - self._driver.epoch()) * 1000) if ended else None,
            language=None if words.language in _NO_LANGUAGE else words.language,
        )

    @_event
    def turn_pending(self) -> None:
        self._deciding = True
        self._driver.send(Engine.turn_pending)

    @_event
    def turn_commit(self) -> None:
        self._deciding = False
        self._driver.send(Engine.turn_commit)

    @_event
    def turn_decline(self) -> None:
        if self._deciding:
            self._deciding = False
            self._driver.send(Engine.turn_decline)

    def refuses_turn(self) -> bool:
        """With no STT there is no text to drop, so a backchannel's whole turn is refused."""
        over_speech = self.steering and self._speech is not None
        refused = over_speech and self._backchannel and not self._activity.has_stt
        if refused:
            self._forget_audio()
        return refused

    # Actions.

    def carry_out(self, action: Action) -> None:
        if not self._failed:
            self._do(action)
        for listener in tuple(self.listeners):
            try:
                listener(action)
            except Exception:
                logger.exception("an action listener failed")

    def _do(self, action: Action) -> None:
        activity, realtime = self._activity, self._activity.realtime
        if action.type == "pause":
            self.playback.pause(activity)
            if realtime and action.reason != "caller_talking":
                realtime.start_user_activity()
        elif action.type == "resume":
            self.playback.resume(activity)
            if action.reason in ("caller_stopped", "false_interruption"):
                activity.stop_waiting_for_silence()
            if action.reason == "false_interruption":
                event = AgentFalseInterruptionEvent(resumed=True)
                self._session.emit("agent_false_interruption", event)
        elif action.type == "interrupt":
            self._interrupt(action.speech, action.reason)
        elif action.type == "classify":
            self._driver.classify(action.request, action.audio)
        elif action.type == "verdict":
            self._backchannel = action.kind == "backchannel"
            self._reports.verdict(action, activity, self._driver)
        elif action.type == "release":
            self.transcripts.release(action.transcript)
            # A reply drafted now would miss the cut speech, which is not yet in the chat history.
            if not self.playback.is_being_cut:
                self.transcripts.deliver_released()
        elif action.type == "drop":
            self.transcripts.drop(action.transcript)
            if action.reason == "backchannel" and not self._talking and not self.transcripts:
                self._forget_audio()

    def _interrupt(self, number: int, reason: str) -> None:
        speech = self._speech
        if speech is None or number != self._number or not speech.allow_interruptions:
            return  # the application was quicker
        self._speech = None
        if realtime := self._activity.realtime:
            if reason != "turn_commit":
                realtime.start_user_activity()
            realtime.interrupt()
        by_turn = reason == "turn_commit" or self.playback.paused is not None
        self._activity.interrupt(speech, "user_turn" if by_turn else "audio_activity")

    def _forget_audio(self) -> None:
        """Keeps a backchannel's sound out of a realtime model's next turn."""
        if realtime := self._activity.realtime:
            realtime.clear_audio()
