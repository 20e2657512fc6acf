"""All contact with the private members of livekit-agents.

The framework is left in its plain VAD mode, and the few methods that decide are muted for as long
as the engine steers. To hand a call back, it is enough to stop steering.
"""

from __future__ import annotations

import copy
import functools
import inspect
import pkgutil
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from livekit import agents
from livekit.agents import stt, vad

from ._hooks import watch, wrap
from ._listeners import excused
from ._socket import Endpoint

if TYPE_CHECKING:
    from ._call import Call

_RELEASES = ("1.8.", "1.9.")
_MEMBERS = {
    "rtc.AudioFrame": "_data _num_channels _sample_rate",
    "agents.voice.agent.Agent": "_turn_handling",
    "agents.voice.agent_session.AgentSession": """
        _activity _recorded_events _update_agent_state _user_speaking_span""",
    "agents.voice.speech_handle.SpeechHandle": """
        _agent_turn_context _allow_interruptions _cancel""",
    "agents.voice.agent_activity.AgentActivity": """
        _audio_recognition _current_speech _interrupt_by_audio_activity
        _interruption_detection_enabled _interruption_detector _on_metrics_collected
        _pause_enabled _reconcile_playout_pause _resolve_interruption_detection
        _rt_turn_detection_enabled _turn_detection _user_silence_event
        _user_turn_completed_atask clear_user_turn
        interruption_by_audio_activity_enabled on_end_of_speech on_end_of_turn
        on_final_transcript on_interim_transcript on_start_of_speech on_vad_inference_done
        realtime_llm_session update_options""",
    "agents.voice.audio_recognition.AudioRecognition": """
        _end_of_turn_task _on_end_of_agent_speech _on_start_of_agent_speech _process_stt_event
        _push_audio _user_turn_committed""",
}
_TEXT = (
    stt.SpeechEventType.INTERIM_TRANSCRIPT,
    stt.SpeechEventType.PREFLIGHT_TRANSCRIPT,
    stt.SpeechEventType.FINAL_TRANSCRIPT,
)


def check_release() -> None:
    supported = " and ".join(f"{release}x" for release in _RELEASES)
    refusal = f"bargein supports livekit-agents {supported}, not {agents.__version__}"
    if not agents.__version__.startswith(_RELEASES):
        raise RuntimeError(refusal)
    for path, names in _MEMBERS.items():
        cls = pkgutil.resolve_name(f"livekit.{path}")
        fields = inspect.unwrap(cls.__init__).__code__.co_names
        if missing := [n for n in names.split() if not hasattr(cls, n) and n not in fields]:
            raise RuntimeError(f"{refusal}, whose {cls.__name__} lacks {', '.join(missing)}")


def watch_session(session: Any, call: Call) -> None:
    if session._activity is not None or hasattr(session, "_bargein"):
        raise RuntimeError("call attach(session) once, before session.start()")
    session._bargein = call

    def enter(stock: Any) -> None:
        # An AgentTask hands back to an activity that is hooked already.
        call.enter(stock and (getattr(stock, "_bargein", None) or Activity(stock, call)))

    watch(session, "_activity", call.guard(enter))


class Activity:
    """One agent's time on the call."""

    def __init__(self, stock: Any, call: Call) -> None:
        self._stock, self._call, self._delivering = stock, call, False
        self.agent: agents.Agent = stock.agent
        self.hears_caller = False
        self.overrides: dict[str, Any] = stock.agent._turn_handling.get("interruption") or {}
        # The stock detector has not connected yet. It only tells where the gateway is.
        detector = stock._interruption_detector or _detector_for_later(stock)
        stock._interruption_detector, stock._interruption_detection_enabled = None, False
        self.endpoint = detector and _endpoint(detector._opts)
        stock._bargein = self
        self._mute_decisions()
        self._hook_turns()
        watch(stock, "_current_speech", self._on_step)
        watch(stock, "_audio_recognition", call.guard(self._hook_recognition))

    @property
    def takes_turns(self) -> bool:
        """Whether the framework does, and not a realtime model or the application."""
        elsewhere = self._stock._turn_detection in ("manual", "realtime_llm")
        return not elsewhere and not self._stock._rt_turn_detection_enabled

    @property
    def has_stt(self) -> bool:
        return self._stock.stt is not None

    @property
    def has_interims(self) -> bool:
        able = self._stock.stt and self._stock.stt.capabilities
        return not able or (able.streaming and able.interim_results)

    @property
    def allows_interruptions(self) -> bool:
        return bool(self._stock.allow_interruptions)

    @property
    def is_manual(self) -> bool:
        return bool(self._stock._turn_detection == "manual")

    @property
    def has_vad(self) -> bool:
        return self._stock.vad is not None

    @property
    def realtime(self) -> agents.llm.RealtimeSession[Any] | None:
        session: agents.llm.RealtimeSession[Any] | None = self._stock.realtime_llm_session
        return session

    @property
    def user_span(self) -> Any:
        return self._stock.session._user_speaking_span

    def show_paused(self) -> None:
        self._stock.session._update_agent_state("listening")
        self._stock._audio_recognition._on_end_of_agent_speech(ended_at=time.time())

    def show_speaking(self, speech: Any) -> None:
        self._stock.session._update_agent_state("speaking", otel_context=speech._agent_turn_context)
        self._note_sound(started_at=time.time())

    def stop_waiting_for_silence(self) -> None:
        self._stock._user_silence_event.set()

    def interrupt(self, speech: Any, source: str) -> None:
        speech.interrupt()
        speech._interrupt_source = source  # the first 1.8 releases take no such argument

    def report(self, overlap: Any, metrics: agents.metrics.InterruptionMetrics) -> None:
        kept = self._stock.session._recorded_events
        index = len(kept)
        with excused():
            self._stock.session.emit("overlapping_speech", overlap)
        # The session keeps each event for its report, which leaves the audio out.
        kept[index] = overlap.model_copy(update={"speech_input": None})
        with excused():
            self._stock._on_metrics_collected(metrics)

    def hand_back(self) -> None:
        self._stock.interruption_by_audio_activity_enabled = True

    def _on_step(self, speech: Any) -> None:
        call = self._call
        if speech is not None and not hasattr(speech, "_bargein"):
            speech._bargein = True
            speech.add_done_callback(call.speeches.end)
            watch(speech, "_allow_interruptions", lambda _: call.speeches.set_interruptible(speech))

            @wrap(speech, "_cancel")
            def _(cancel: Callable[[], object]) -> object:
                cancel()
                call.speeches.end(speech)
                return speech

        call.speeches.step(speech)

    def _mute_decisions(self) -> None:
        stock, call = self._stock, self._call

        @wrap(stock, "_interrupt_by_audio_activity")
        def _(interrupt: Callable[[], None]) -> None:
            # With no speech to stop, all it does is tell a realtime model that the caller talks.
            speech = stock._current_speech
            if not call.steering or speech is None or speech.interrupted:
                interrupt()

        @wrap(stock, "_pause_enabled")
        def _(enabled: Callable[[], bool]) -> bool:
            return not call.steering and enabled()

        @wrap(stock, "_reconcile_playout_pause")
        def _(resume: Callable[[object], None], speech: object) -> None:
            if not call.playback.paused:
                resume(speech)

        def caption_once(caption: Callable[..., None], *args: Any, **kwargs: Any) -> None:
            if not self._delivering:
                caption(*args, **kwargs)

        wrap(stock, "on_interim_transcript")(caption_once)
        wrap(stock, "on_final_transcript")(caption_once)

    def _hook_turns(self) -> None:
        stock, call = self._stock, self._call

        @wrap(stock, "on_start_of_speech")
        def _(start: Callable[..., None], ev: vad.VADEvent | None, **kwargs: Any) -> None:
            start(ev, **kwargs)
            # An STT announces an onset late, often after the VAD has seen the end.
            if ev or not self.has_vad:
                self.hears_caller = True
                call.caller.user_start(
                    (ev.speech_duration + ev.inference_duration) * 1000 if ev else 0
                )

        @wrap(stock, "on_vad_inference_done")
        def _(tick: Callable[..., None], ev: vad.VADEvent) -> None:
            tick(ev)
            if ev.speaking and call.caller.voiced != (ev.raw_accumulated_silence == 0):
                call.caller.voice(ev.raw_accumulated_silence == 0)

        @wrap(stock, "on_end_of_speech")
        def _(end: Callable[..., None], ev: vad.VADEvent | None, **kwargs: Any) -> None:
            self.hears_caller = False
            call.caller.user_end((ev.silence_duration + ev.inference_duration) * 1000 if ev else 0)
            end(ev, **kwargs)

        @wrap(stock, "on_end_of_turn")
        def _(accept: Callable[[Any], bool], info: Any) -> bool:
            if call.caller.refuses_turn():
                return False
            last_reply, accepted = stock._user_turn_completed_atask, accept(info)
            if stock._user_turn_completed_atask is not last_reply and not info.skip_reply:
                call.caller.turn_commit()
            return accepted

        @wrap(stock, "clear_user_turn")
        def _(clear: Callable[[], None]) -> None:
            call.transcripts.clear()
            clear()

        @wrap(stock, "update_options")
        def _(update: Callable[..., None], **options: Any) -> None:
            update(**options)
            call.refresh()

    def _hook_recognition(self, recognition: Any) -> None:
        stock, call = self._stock, self._call
        self._note_sound = recognition._on_start_of_agent_speech

        @wrap(recognition, "_on_start_of_agent_speech")
        def _(note: Callable[..., None], **kwargs: Any) -> None:
            note(**kwargs)
            call.playback.sounding = True
            call.speeches.playout_start()

        @wrap(recognition, "_push_audio")
        def _(push: Callable[..., None], frame: Any, stt_frame: Any = None) -> None:
            if stt_frame is not None and call.steering and self._is_only_warming_up():
                stt_frame = None  # silence would cost the caller's words; the engine knows echo
            push(frame, stt_frame=stt_frame)
            if call.steering:
                try:
                    # The public properties would cost more than all of the engine's work.
                    call.driver.push_audio(frame._data, frame._sample_rate, frame._num_channels)
                except Exception:
                    call.fail()

        @wrap(recognition, "_process_stt_event")
        def _(process: Callable[[stt.SpeechEvent], None], ev: stt.SpeechEvent) -> None:
            if not call.steering:
                process(ev)
            elif ev.type not in _TEXT or not ev.alternatives:
                if (
                    ev.type == stt.SpeechEventType.START_OF_SPEECH
                    and stock._turn_detection == "stt"
                ):
                    # Else the end of a dropped backchannel would count as the end of this turn.
                    recognition._user_turn_committed = False
                process(ev)
            elif not ev.alternatives[0].text:
                process(ev)
                call.caller.transcript(ev, deliver=lambda: None)
            else:
                final = ev.type == stt.SpeechEventType.FINAL_TRANSCRIPT
                caption = stock.on_final_transcript if final else stock.on_interim_transcript
                caption(ev, speaking=None)
                call.caller.transcript(ev, deliver=functools.partial(self._deliver, process, ev))

        def on_decision(task: Any) -> None:
            def settle(_: object) -> None:
                if recognition._end_of_turn_task in (task, None):
                    call.caller.turn_decline()

            if task is not None:
                call.caller.turn_pending()
                task.add_done_callback(settle)

        watch(recognition, "_end_of_turn_task", on_decision)

    def _is_only_warming_up(self) -> bool:
        """Whether the framework has no other reason to keep audio from the STT."""
        speech, options = self._stock._current_speech, self._stock.session.options.interruption
        is_protected = speech and not (speech.allow_interruptions or speech.interrupted)
        discards = is_protected and options["discard_audio_if_uninterruptible"]
        return not discards and self.realtime is None

    def _deliver(self, process: Callable[[stt.SpeechEvent], None], ev: stt.SpeechEvent) -> None:
        self._delivering = True
        try:
            process(ev)
        finally:
            self._delivering = False


def _detector_for_later(stock: Any) -> Any:
    """The stock choice of detector for when the application stops taking the turns itself."""
    if stock._turn_detection != "manual":
        return None
    view = copy.copy(stock)
    view._turn_detection = None
    return view._resolve_interruption_detection()


def _endpoint(options: Any) -> Endpoint:
    from livekit.agents.inference import _utils  # only now is the release known to have it

    def headers() -> dict[str, str]:
        token = _utils.create_access_token(options.api_key, options.api_secret)
        return {**_utils.get_inference_headers(), "Authorization": f"Bearer {token}"}

    return Endpoint(options.base_url, headers)
