"""The caller's side of the call: audio, utterances, text and turns."""

from __future__ import annotations

from collections.abc import Callable

from livekit.agents import stt

from bargein import Drop, Engine, Verdict

from ._side import Side, steered


class Caller(Side):
    voiced = False
    _talking = False
    _deciding = False
    _acknowledged: int | None = None
    """The speech to which the latest utterance was a backchannel."""

    def catch_up(self) -> None:
        if self.call.activity.hears_caller:
            self.user_start(0)

    @steered
    def user_start(self, ago_ms: float) -> None:
        if not self._talking:
            self._talking = self.voiced = True
            self.call.refresh()
            self.call.driver.send(Engine.user_start, ago_ms=ago_ms)
            self._acknowledged = None
            self.call.reports.user_start(self.call.activity.user_span)

    @steered
    def voice(self, voiced: bool) -> None:
        self.voiced = voiced
        if self._talking:
            self.call.driver.send(Engine.voice, voiced=voiced)

    @steered
    def user_end(self, ago_ms: float) -> None:
        if self._talking:
            self._talking = False
            driver, speeches = self.call.driver, self.call.speeches
            driver.send(Engine.user_end, ago_ms=ago_ms)
            judged = driver.settings["classifier"] != "duration"
            if judged and speeches.current is not None and speeches.heard:
                self.call.reports.overlap_end()

    def transcript(self, ev: stt.SpeechEvent, deliver: Callable[[], None]) -> None:
        if self.call.steering:
            self._transcript(self.call.transcripts.hold(deliver), ev)
        else:  # showing its caption ended that
            deliver()

    @steered
    def turn_pending(self) -> None:
        self._deciding = True
        self.call.driver.send(Engine.turn_pending)

    @steered
    def turn_commit(self) -> None:
        self._deciding = False
        self.call.driver.send(Engine.turn_commit)

    @steered
    def turn_decline(self) -> None:
        if self._deciding:
            self._deciding = False
            self.call.driver.send(Engine.turn_decline)

    def refuses_turn(self) -> bool:
        """With no STT there is no text to drop, so a backchannel's whole turn is refused."""
        call = self.call
        goes_on = call.speeches.current is not None and self._acknowledged == call.speeches.number
        refused = call.steering and goes_on and not call.activity.has_stt
        if refused:
            self._forget_audio()
        return refused

    def note_verdict(self, verdict: Verdict) -> None:
        self._acknowledged = self.call.speeches.number if verdict.kind == "backchannel" else None

    def drop(self, action: Drop) -> None:
        self.call.transcripts.drop(action.transcript)
        if action.reason == "backchannel" and not self._talking and not self.call.transcripts:
            self._forget_audio()

    @steered
    def _transcript(self, id: int, ev: stt.SpeechEvent) -> None:
        self.call.refresh()
        driver, words, ended = self.call.driver, ev.alternatives[0], ev.speech_end_time
        driver.send(
            Engine.transcript,
            id=id,
            text=words.text,
            is_final=ev.type == stt.SpeechEventType.FINAL_TRANSCRIPT,
            end_ms=max(0, (ended - driver.epoch()) * 1000) if ended else None,
            language=words.language,
        )

    @steered
    def _forget_audio(self) -> None:
        """Keeps a backchannel's sound out of a realtime model's next turn."""
        if realtime := self.call.activity.realtime:
            realtime.clear_audio()
