"""The agent's side of the call: the framework's speech handles, as numbered speeches and steps."""

from __future__ import annotations

import contextlib

from livekit.agents.voice import SpeechHandle

from bargein import Engine, InputError, Interrupt

from ._side import Side, steered


class Speeches(Side):
    current: SpeechHandle | None = None
    """It stays current while its tools run."""
    _filler: SpeechHandle | None = None
    """Another that has the output meanwhile. To the engine it is a step of the current one."""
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
        # A piece that the engine refuses must not cost the call its engine.
        with contextlib.suppress(InputError):
            self.call.driver.send(Engine.agent_text, speech=self.number, text=text)

    @steered
    def set_interruptible(self, speech: SpeechHandle) -> None:
        if speech is self._filler and not speech.allow_interruptions:
            self.end(self.current)  # it goes on as a speech of its own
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
            filler, self.current, self._filler = self._filler, None, None
            self.call.driver.send(Engine.speech_end, speech=self.number)
            if filler is not None:
                self.catch_up()

    def end_all(self) -> None:
        self._filler = None
        self.end(self.current)

    def interrupt(self, action: Interrupt) -> None:
        speech, activity = self.current, self.call.activity
        if speech is None or action.speech != self.number or not speech.allow_interruptions:
            return  # the application was quicker
        filler, self.current, self._filler = self._filler, None, None
        if activity.realtime:
            if action.reason != "turn_commit":
                activity.realtime.start_user_activity()
            activity.realtime.interrupt()
        by_turn = action.reason == "turn_commit" or self.call.playback.paused is not None
        for handle in (speech,) if filler is None else (filler, speech):
            activity.interrupt(handle, "user_turn" if by_turn else "audio_activity")

    @steered
    def _step_start(self, speech: SpeechHandle) -> None:
        if speech.interrupted or speech.done():
            return
        current, allowed = self.current, speech.allow_interruptions
        if speech is not current:
            if current is not None and allowed and not current.done():
                self._filler = speech
            else:
                self.current, self.number, self.heard = speech, self.number + 1, False
        self.call.driver.send(Engine.step_start, speech=self.number, interruptible=allowed)

    @steered
    def _step_end(self, speech: SpeechHandle) -> None:
        if speech is self._filler:
            self._filler = None
            self.call.driver.send(Engine.step_end, speech=self.number)
        elif speech is self.current:
            self.call.driver.send(Engine.step_end, speech=self.number)
            if speech.done() or not speech.allow_interruptions:
                self.end(speech)
        self.call.playback.resume(self.call.activity)
        self.call.transcripts.deliver_released()
