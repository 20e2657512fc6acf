"""One session: taking it over, carrying out the engine's actions, and handing it back."""

from __future__ import annotations

import contextlib
import logging
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, ParamSpec

from livekit.agents import AgentFalseInterruptionEvent, AgentSession

from bargein import Action, Settings

from ._agent import borrow
from ._caller import Caller
from ._driver import Driver
from ._listeners import Listeners, excused
from ._playback import Playback
from ._reports import Reports
from ._settings import Options, advice_for, settings_for
from ._speeches import Speeches
from ._transcripts import Transcripts

if TYPE_CHECKING:
    from ._private import Activity

P = ParamSpec("P")

logger = logging.getLogger("bargein")


class Call:
    # Both are set whenever the engine steers.
    activity: Activity
    driver: Driver

    def __init__(self, session: AgentSession[Any], options: Options) -> None:
        self.options = options
        self.steering = False
        self.listeners = Listeners()
        self.speeches = Speeches(self)
        self.caller = Caller(self)
        self.playback = Playback(session)
        self.transcripts = Transcripts()
        self.reports = Reports()
        self._session = session
        self._advised: set[str] = set()
        self._borrowed = contextlib.ExitStack()
        self._on_call = self._has_engine = self._failed = self._warmed_up = False

    def guard(self, work: Callable[P, None]) -> Callable[P, None]:
        def guarded(*args: P.args, **kwargs: P.kwargs) -> None:
            try:
                work(*args, **kwargs)
            except Exception:
                self.fail()

        return guarded

    def enter(self, activity: Activity | None) -> None:
        """Another agent takes the call or, with none, the call is over."""
        self._stand_aside()
        self.speeches.step(None)
        self._borrowed.close()
        self._on_call = activity is not None
        if activity is None:
            self._close_engine()
            self.speeches.any_heard = False
        else:
            self.activity = activity
            self._borrowed = borrow(self._session, activity, self.speeches.agent_text)
            self.refresh()

    def refresh(self) -> None:
        """Follows the agent's options, which can change at any time and with no notice."""
        if self._failed or not self._on_call:
            return
        try:
            settings = settings_for(self._session, self.activity) | self.options.settings
            advice = advice_for(self.activity, settings, self.options.settings)
            if advice and advice not in self._advised:
                self._advised.add(advice)
                logger.warning("bargein has %s", advice)
            if self.activity.takes_turns:
                self._apply_settings(settings)
                self._take_over()
            else:
                self._stand_aside()
        except Exception:
            self.fail()

    def carry_out(self, action: Action) -> None:
        if not self._failed:
            self._do(action)
        self.listeners.show(action)

    def fail(self) -> None:
        """Hands the call back for good, because of the exception that is being handled."""
        if self._failed:
            return
        self._failed, self.steering = True, False
        logger.exception("bargein failed; LiveKit's plain VAD handling takes over this call")
        self.transcripts.release_all()
        repairs: tuple[Callable[[], None], ...] = (
            lambda: self.activity.hand_back(),
            lambda: self.playback.let_go(self.activity),
            self.transcripts.deliver_released,
            self._close_engine,
        )
        for repair in repairs:
            with contextlib.suppress(Exception):  # whatever broke must not stop the rest
                repair()

    def _do(self, action: Action) -> None:
        activity = self.activity
        if action.type == "pause":
            self.playback.pause(activity)
            if activity.realtime and action.reason != "caller_talking":
                activity.realtime.start_user_activity()
        elif action.type == "resume":
            self.playback.resume(activity)
            if action.reason in ("caller_stopped", "false_interruption"):
                activity.stop_waiting_for_silence()
            if action.reason == "false_interruption":
                event = AgentFalseInterruptionEvent(resumed=True)
                with excused():
                    self._session.emit("agent_false_interruption", event)
        elif action.type == "interrupt":
            self.speeches.interrupt(action)
        elif action.type == "classify":
            self.driver.classify(action)
        elif action.type == "verdict":
            self.caller.note_verdict(action)
            self.reports.verdict(action, activity, self.driver)
        elif action.type == "release":
            self.transcripts.release(action.transcript)
            # A reply drafted now would miss the cut speech, which is not yet in the chat history.
            if not self.playback.is_being_cut:
                self.transcripts.deliver_released()
        elif action.type == "drop":
            self.caller.drop(action)

    def _apply_settings(self, settings: Settings) -> None:
        if self.steering:
            settings["classifier"] = self.driver.settings["classifier"]
        elif not self._has_engine or settings["classifier"] != self.driver.settings["classifier"]:
            self._close_engine()
            self._warmed_up = self.speeches.any_heard
        if self._warmed_up:  # it is once a call, and not once an engine
            settings["echo_warmup_ms"] = 0
        if self._has_engine:
            self.driver.configure(settings)
        else:
            self.driver = Driver(self, settings, self.activity.endpoint)
            self._has_engine = True
            if self.driver.classifier:
                self.driver.classifier.start()

    def _take_over(self) -> None:
        if not self.steering and not self._failed:
            self.steering = True
            self.speeches.catch_up()
            self.caller.catch_up()

    def _stand_aside(self) -> None:
        if self.steering:
            self.speeches.end_all()
            self.caller.user_end(0)
            self.caller.turn_decline()
            self.playback.let_go(self.activity)
            self.transcripts.deliver_released()
            self.steering = False

    def _close_engine(self) -> None:
        if self._has_engine:
            self._has_engine = False
            for action in self.driver.close():
                self.carry_out(action)
