"""Turns what happens in the framework into the core's events.

The framework is left in its plain VAD mode, and the few methods that decide are muted for as long
as the engine steers. To hand a call back, it is enough to stop steering.
"""

import contextlib
import contextvars
import dataclasses
import functools
import math
from collections.abc import AsyncIterable, AsyncIterator, Callable
from typing import Any

from livekit import rtc

from bargein import Session

from ._call import Call, numbers
from ._hooks import after, watch, wrap
from ._options import own_options
from ._vad import HushedVad

_DISCARD = "discard_audio_if_uninterruptible"
_TEXT = ("interim_transcript", "preflight_transcript", "final_transcript")


def follow_session(session: Any, call: Call) -> None:
    if session._activity is not None or hasattr(session, "_bargein"):
        raise RuntimeError("call attach(session) once, before session.start()")
    session._bargein = call
    borrowed = contextlib.ExitStack()

    def enter(activity: Any) -> None:
        borrowed.close()
        call.enter(activity)
        if activity:  # an AgentTask hands back to one that is followed already
            (getattr(activity, "_bargein", None) or _Follower(activity, call)).borrow(borrowed)

    watch(session, "_activity", call.guard(enter))
    after(session, "clear_user_turn", call.transcripts.clear)
    after(session, "update_options", lambda *_, **__: call.refresh())


class _Follower:
    """Follows one activity, which is one agent's time on the call."""

    def __init__(self, activity: Any, call: Call) -> None:
        self._activity, self._call = activity, call
        self._step: Any = None  # the speech that has the output
        self._number = 0  # its number, if the core has been told of it
        self._is_voiced = self._is_delivering = False
        activity._bargein = self
        watch(activity, "_current_speech", call.guard(self._on_step))
        watch(activity, "_audio_recognition", call.guard(self._follow_recognition))
        after(activity, "on_start_of_speech", call.guard(self._on_start_of_speech))
        wrap(activity, "push_audio", self._on_audio)
        wrap(activity, "on_vad_inference_done", self._on_vad_tick)
        wrap(activity, "on_end_of_speech", self._on_end_of_speech)
        wrap(activity, "on_end_of_turn", self._on_end_of_turn)
        after(activity, "_on_input_audio_transcription_completed", self._on_model_text)
        if call.is_shadow:
            watch(activity, "_paused_speech", self._on_stocks_pause)
            return
        self._mute("_interrupt_by_audio_activity", self._spares_stock_rule)
        self._mute("_pause_enabled", lambda: call.steering)
        self._mute("_reconcile_playout_pause", lambda: call.is_paused)
        for caption in ("on_interim_transcript", "on_final_transcript"):
            self._mute(caption, lambda: self._is_delivering)

    def borrow(self, undo: contextlib.ExitStack) -> None:
        """Follows the application's own objects too, until `undo` is closed."""
        agent, session = self._activity.agent, self._call.session
        undo.callback(setattr, agent, "transcription_node", agent.transcription_node)
        wrap(agent, "transcription_node", lambda node, text, *rest: node(self._tap(text), *rest))
        # The framework applies this option itself, but reads only the session's value.
        options = session.options.interruption
        if _DISCARD in (own := own_options(self._activity)) and not self._call.is_shadow:
            undo.callback(options.update, {_DISCARD: options[_DISCARD]})
            options[_DISCARD] = own[_DISCARD]
        with contextlib.suppress(RuntimeError):  # the session has no room
            room, on_key = session.room_io.room, self._call.guard(self._on_key)
            room.on("sip_dtmf_received", on_key)
            undo.callback(room.off, "sip_dtmf_received", on_key)

    def _mute(self, name: str, when: Callable[[], bool]) -> None:
        wrap(self._activity, name, lambda stock, *args, **kw: not when() and stock(*args, **kw))

    def _spares_stock_rule(self) -> bool:
        """With no speech to stop, it only tells a realtime model that the caller talks."""
        model = self._activity.realtime_llm_session
        has_speech = self._step is not None and not self._step.interrupted
        return self._call.steering and (has_speech or model in (None, self._call.deaf_model))

    def _on_step(self, speech: Any) -> None:
        send, last, self._step = self._call.driver.send, self._step, speech
        self._call.report_queue()
        send(Session.step_end, self._number)
        if last is not None and last.done():  # its callback would come after the next step's start
            send(Session.speech_end, self._number)
        self._number = 0
        if speech is not None and not speech.interrupted and not speech.done():
            self._call.refresh()
            self._number = self._call.number_of(speech)
            send(Session.step_start, self._number, speech.allow_interruptions)

    def _on_stocks_pause(self, record: object) -> None:
        self._call.driver.send(Session.pause if record else Session.resume)

    def _on_sound(self, *_: object, **__: object) -> None:
        if self._number:
            self._call.driver.send(Session.playout_start, self._number)

    async def _tap(self, text: AsyncIterable[str]) -> AsyncIterator[str]:
        async for piece in text:
            if (start := getattr(piece, "start_time", None)) and 0 < start < math.inf:
                self._call.driver.send(Session.text_place, self._number, start * 1000)
            self._call.driver.agent_text(self._number, piece)
            yield piece

    def _on_key(self, dtmf: Any) -> None:
        caller = self._call.session.room_io.linked_participant
        if caller and dtmf.participant and dtmf.participant.identity == caller.identity:
            self._call.driver.send(Session.keypad, dtmf.digit)

    def _on_model_text(self, ev: Any) -> None:
        if ev.is_final:
            self._call.driver.send(Session.model_text, next(numbers), ev.transcript)

    def _on_start_of_speech(self, ev: Any, *_: object, **__: object) -> None:
        # An STT announces an onset late, often after the VAD has seen the end.
        if ev or self._activity.vad is None:
            call, self._is_voiced = self._call, True
            ago = ev.speech_duration + ev.inference_duration if ev else 0
            call.refresh()
            call.driver.send(Session.user_start, ago * 1000)
            call.reports.span = getattr(call.session, "_user_speaking_span", None)

    def _on_vad_tick(self, tick: Callable[[Any], None], ev: Any) -> None:
        tick(ev)
        if ev.speaking and self._is_voiced != (ev.raw_accumulated_silence == 0):
            self._is_voiced = not self._is_voiced
            self._call.driver.send(Session.voice, self._is_voiced)

    def _on_end_of_speech(self, end: Callable[..., None], ev: Any, **kwargs: Any) -> None:
        ago = ev.silence_duration + ev.inference_duration if ev else 0
        self._call.driver.send(Session.user_end, ago * 1000)
        end(ev, **kwargs)

    def _on_end_of_turn(self, accept: Callable[[Any], bool], info: Any) -> bool:
        activity, send = self._activity, self._call.driver.send
        if any(reply.type == "refuse_turn" for reply in send(Session.turn_offer)):
            return False
        last_reply, accepted = activity._user_turn_completed_atask, accept(info)
        if activity._user_turn_completed_atask is not last_reply and not info.skip_reply:
            send(Session.turn_commit)
        return accepted

    def _follow_recognition(self, recognition: Any) -> None:
        def on_decision(task: Any) -> None:
            def settle(_: object) -> None:
                if recognition._end_of_turn_task in (task, None):
                    self._call.driver.send(Session.turn_decline)

            if task is not None:
                self._call.driver.send(Session.turn_pending)
                task.add_done_callback(settle)

        if recognition is None:
            return
        watch(recognition, "_end_of_turn_task", on_decision)
        after(recognition, "_on_start_of_agent_speech", self._on_sound)
        if self._call.is_shadow:  # before the stock gate, which drops what it takes for nothing
            wrap(recognition, "_on_stt_event", self._copy_stt_event)
        else:
            wrap(recognition, "_on_vad_event", HushedVad(self._call).on_event)
            wrap(recognition, "_process_stt_event", self._on_stt_event)

    def _on_audio(self, push: Callable[[Any], None], frame: Any) -> None:
        call, session = self._call, self._call.session
        rate, channels = frame.sample_rate, frame.num_channels
        if clean := call.driver.push_audio(frame.data, rate, channels):
            frame = rtc.AudioFrame(clean, rate, channels, frame.samples_per_channel)
        if not ((warm_up := session._aec_warmup_remaining) and call.steering):
            return push(frame)
        session._aec_warmup_remaining = 0  # the engine keeps the warm-up, and discards no audio
        try:
            push(frame)
        finally:
            session._aec_warmup_remaining = warm_up

    def _copy_stt_event(self, take: Callable[[Any], object], ev: Any) -> object:
        if ev.type in _TEXT and ev.alternatives:
            self._call.guard(self._send_transcript)(next(numbers), ev)
        return take(ev)

    def _on_stt_event(self, process: Callable[[Any], None], ev: Any) -> None:
        activity, call = self._activity, self._call
        is_text = call.steering and ev.type in _TEXT and ev.alternatives
        if call.steering and ev.type == "start_of_speech" and activity._turn_detection == "stt":
            # Else the end of a dropped backchannel would count as the end of this turn.
            activity._audio_recognition._user_turn_committed = False
        number, is_final = next(numbers), ev.type == "final_transcript"
        if is_text and ev.alternatives[0].text:
            # The turn that it starts must not inherit the context of whatever causes the release.
            run = contextvars.copy_context().run
            call.transcripts[number] = functools.partial(run, self._deliver, process, ev)
            caption = activity.on_final_transcript if is_final else activity.on_interim_transcript
            call.guard(caption)(ev, speaking=None)
        else:
            process(ev)
        if is_text:
            call.guard(self._send_transcript)(number, ev)

    def _send_transcript(self, number: int, ev: Any) -> None:
        activity, driver, words = self._activity, self._call.driver, ev.alternatives[0]
        self._call.refresh()
        able = (stt := activity.stt) and stt.capabilities
        began = getattr(activity._audio_recognition, "_input_started_at", None)
        start_ms, end_ms = None, ev.speech_end_time and driver.from_wall_clock(ev.speech_end_time)
        if began and able and able.streaming and able.aligned_transcript and words.end_time > 0:
            start_ms, end_ms = driver.from_wall_clock(began), words.end_time * 1000
        confidence = words.confidence if 0 < (words.confidence or 0) <= 1 else None  # 0 is unknown
        speaker = None if words.speaker_id is None else str(words.speaker_id)
        evidence = end_ms, words.language, confidence, speaker
        is_final = ev.type == "final_transcript"
        driver.send(Session.stt_clock, start_ms)
        driver.send(Session.transcript, number, words.text, is_final, *evidence)

    def _deliver(self, process: Callable[[Any], None], ev: Any, as_final: bool = False) -> None:
        if as_final:
            ev = dataclasses.replace(ev, type=type(ev.type)("final_transcript"))
        self._is_delivering = True  # its caption has been shown
        try:
            process(ev)
        finally:
            self._is_delivering = False
