"""The agent's side of the call: the framework's speech handles, as numbered speeches and steps."""

from __future__ import annotations

import contextlib

from livekit.agents.voice import SpeechHandle

from bargein import Engine, InputError, Interrupt

from ._side import Side, steered


class Speeches(Side):
    current: SpeechHandle | None = None
    """It stays current while its tools run."""
    number = 0
    heard = False
    any_heard = False

    def catch_up(self) -> None:
        if (step := self.call.playback.step) is not None:
            self._step_start(step)
            if self.call.playback.sounding:
                self.playout_start()

    def step(self, speech: SpeechHandle | None) -> None:
        """A speech gets the output or, with none, gives it up."""
        playback = self.call.playback
        last, playback.step, playback.sounding = playback.step, speech, False
        if last is not None:
            self._step_end(last)
        if speech is not None:
            self.call.refresh()
            self._step_start(speech)

    @steered
    def playout_start(self) -> None:
        self.heard = self.any_heard = True
        if self.call.playback.paused:  # the framework has just shown the agent as speaking
            self.call.playback.pause(self.call.activity)
        if self.current is not None:
            self.call.driver.send(Engine.playout_start, speech=self.number)

    @steered
    def agent_text(self, text: str) -> None:
        # A piece that the engine refuses costs only the echo guard.
        with contextlib.suppress(InputError):
            self.call.driver.send(Engine.agent_text, speech=self.number, text=text)

    @steered
    def set_interruptible(self, speech: SpeechHandle) -> None:
        if speech is not self.current:
            return
        driver, allowed = self.call.driver, speech.allow_interruptions
        if allowed or speech is self.call.playback.step:
            driver.send(Engine.set_interruptible, speech=self.number, interruptible=allowed)
        else:
            # The framework answers the caller while such a speech's tool runs, so it is over
            # until its next step.
            self.end(speech)

    @steered
    def end(self, speech: SpeechHandle | None) -> None:
        if speech is not None and speech is self.current:
            self.current = None
            self.call.driver.send(Engine.speech_end, speech=self.number)

    def interrupt(self, action: Interrupt) -> None:
        speech, activity = self.current, self.call.activity
        if speech is None or action.speech != self.number or not speech.allow_interruptions:
            return  # the application was quicker
        self.current = None
        if activity.realtime:
            if action.reason != "turn_commit":
                activity.realtime.start_user_activity()
            activity.realtime.interrupt()
        by_turn = action.reason == "turn_commit" or self.call.playback.paused is not None
        activity.interrupt(speech, "user_turn" if by_turn else "audio_activity")

    @steered
    def _step_start(self, speech: SpeechHandle) -> None:
        if speech.interrupted or speech.done():
            return
        if speech is not self.current:
            self.current, self.number, self.heard = speech, self.number + 1, False
        allowed = speech.allow_interruptions
        self.call.driver.send(Engine.step_start, speech=self.number, interruptible=allowed)

    @steered
    def _step_end(self, speech: SpeechHandle) -> None:
        if speech is self.current:
            self.call.driver.send(Engine.step_end, speech=self.number)
            if speech.done() or not speech.allow_interruptions:
                self.end(speech)
        self.call.playback.resume(self.call.activity)
        self.call.transcripts.deliver_released()
