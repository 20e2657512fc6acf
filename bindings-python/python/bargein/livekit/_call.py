"""One session: taking it over, carrying out the core's commands, and handing it back."""

import contextlib
import time
from collections.abc import Callable
from functools import partial
from typing import Any, Literal

from livekit import agents

from bargein import Action, Session, Settings
from bargein._aio.driver import Driver
from bargein._aio.kept import KeptAudio
from bargein._aio.listeners import Listeners, excused, logger
from bargein._aio.model import Model, ModelRunner
from bargein._aio.socket import Socket
from bargein.commands import Command, Reply

from ._gateway import connect
from ._options import ADVICE, settings_for, setup_of, take_detector
from ._output import PacedOutput, chain
from ._reports import Reports


class Call:
    _core: Session  # both from the first activity on
    driver: Driver

    def __init__(
        self, session: Any, chosen: Settings, model: Model | None, new_core: Callable[[], Session]
    ) -> None:
        self.session, self.chosen, self._new_core = session, chosen, new_core
        self._model = ModelRunner(model) if model else None
        self.activity: Any = None
        self._failed = False
        self.listeners, self.reports = Listeners(), Reports()
        self.speeches: dict[int, Any] = {}
        self.transcripts: dict[int, Callable[[], None]] = {}  # each as the way to deliver it
        self.paused_output: Any = None
        self.paced: PacedOutput | None = None
        self.deaf_model: Any = None  # a realtime session, while its audio is kept from it
        self._kept = KeptAudio[Any]()
        self._detector: Any = None
        self._link: Literal["model", "gateway"] | None = None
        self._socket: Socket | None = None

    @property
    def steering(self) -> bool:
        return self.activity is not None and not self._failed and self._core.is_steering

    def guard(self, work: Callable[..., object]) -> Callable[..., None]:
        def guarded(*args: Any, **kwargs: Any) -> None:
            try:
                work(*args, **kwargs)
            except Exception:
                self.fail()

        return guarded

    def enter(self, activity: Any) -> None:
        """Another agent takes the call or, with none, the call is over."""
        if self.activity:
            self.driver.send(Session.stand_aside)
            self.driver.send(Session.user_end)  # its VAD is gone
            if not activity:
                self._close()
        elif activity:
            self._core = self._new_core()
            self.driver = Driver(self._core, self._carry_out, self.fail)
            self.driver.start()
        self.activity, self._detector = activity, activity and take_detector(activity)
        self.refresh()

    def refresh(self) -> None:
        """Follows the agent's options, which can change at any time and with no notice."""
        if self.activity and not self._failed:
            self.guard(self._follow_options)()

    def chain_output(self, _: object = None) -> None:
        """A speech takes the output as it finds it, so this must come before each."""
        if self.steering and self.session.output.audio_enabled:
            self.paced = chain(self.session.output, self.driver, self.chosen)

    def fail(self) -> None:
        """Hands the call back for good, because of the exception that is being handled."""
        if self._failed:
            return
        self._failed = True
        logger.exception("bargein failed; LiveKit's plain VAD handling takes over this call")
        with contextlib.suppress(Exception):  # whatever broke must not stop the rest
            self.activity.interruption_by_audio_activity_enabled = True
        for repair in (self._close, self._resume_output, self._deliver_all, self._hand_over):
            with contextlib.suppress(Exception):
                repair()

    def _follow_options(self) -> None:
        self._link = "model" if self._model else "gateway" if self._detector else None
        self.driver.send(Session.configure, **settings_for(self.activity) | self.chosen)
        self.driver.send(Session.describe, link=self._link, **setup_of(self.activity))

    def _carry_out(self, reply: Reply) -> None:
        if isinstance(reply, Action):
            self._note(reply)
            self.listeners.show(reply)
        else:
            self._obey(reply)

    def _obey(self, command: Command) -> None:
        if command.type == "send_binary" and self._socket:
            self._socket.send(command.data)
        elif command.type == "send_text" and self._socket:
            self._socket.send(command.text)
        elif command.type == "connect":
            self._socket = Socket(self.driver, command.connection, partial(connect, self._detector))
        elif command.type == "disconnect" and self._socket:
            self._socket.close()
        elif command.type == "ask" and self._model:
            self._model.ask(command, self.driver)
        elif command.type == "pause_output" and self.steering and self.session.output.audio:
            self.paused_output = self.paced or self.session.output.audio
            self.paused_output.pause()
        elif command.type == "resume_output":
            self._resume_output()
        elif command.type == "duck_output" and self.paced:
            self.paced.playout.duck(command.ducked)
        elif command.type == "show_state" and command.speech in self.speeches:
            self._show_state(self.speeches[command.speech], command.speaking)
            if command.speaking and self.paced and self.paced.rewound_ms:
                self.driver.send(Session.rewind, command.speech, self.paced.rewound_ms)
        elif command.type == "cut" and command.speech in self.speeches:
            speech = self.speeches[command.speech]
            speech.interrupt(force=True)
            # For the trace. The first 1.8 releases take no such argument.
            speech._interrupt_source = "user_turn" if command.by_turn else "audio_activity"
        elif command.type == "deliver" and command.transcript in self.transcripts:
            self.transcripts.pop(command.transcript)()
        elif command.type == "forget":
            self.transcripts.pop(command.transcript, None)
        elif command.type == "hold_audio" and (model := self.activity.realtime_llm_session):
            self.deaf_model = model
            model.push_audio = lambda frame: self._kept.add(self.driver.now(), frame)
        elif command.type == "hand_over":
            self._hand_over(command.since_ms, command.is_turn)
        elif command.type == "start_turn" and (recognition := self.activity._audio_recognition):
            recognition._user_turn_start = self.driver.to_wall_clock(command.start_ms)
        elif command.type == "end_overlap":
            self.reports.mark_span({"lk.is_interruption": "false"})
        elif command.type == "advise":
            logger.warning("bargein has %s", ADVICE[command.problem])

    def _note(self, action: Action) -> None:
        """Tells the framework what its own handling would have told it."""
        if action.type == "classify":
            self.reports.windows.append(action)
        elif action.type == "verdict":
            link = self._link if self._core.settings["classifier"] == "external" else None
            self.reports.verdict(action, self.activity, self.driver, link)
        elif action.type == "interrupt" and self.activity.realtime_llm_session:
            self.activity.realtime_llm_session.interrupt()
        elif action.type == "resume" and action.reason in ("caller_stopped", "false_interruption"):
            self.activity._user_silence_event.set()
            if action.reason == "false_interruption":
                event = agents.AgentFalseInterruptionEvent(resumed=True)
                with excused():
                    self.session.emit("agent_false_interruption", event)

    def _show_state(self, speech: Any, speaking: bool) -> None:
        recognition = self.activity._audio_recognition
        if speaking:
            context = getattr(speech, "_agent_turn_context", None)
            self.session._update_agent_state("speaking", otel_context=context)
            # Past the hook, since this is no new sound.
            type(recognition)._on_start_of_agent_speech(recognition, started_at=time.time())
        else:
            self.session._update_agent_state("listening")
            recognition._on_end_of_agent_speech(ended_at=time.time())

    def _resume_output(self) -> None:
        output, self.paused_output = self.paused_output, None
        if output is not None:
            output.resume()

    def _hand_over(self, since_ms: float = 0, is_turn: bool = False) -> None:
        model, self.deaf_model = self.deaf_model, None
        if model:
            del model.push_audio
            if is_turn:
                model.start_user_activity()
            for frame in self._kept.take(since_ms):
                model.push_audio(frame)

    def _deliver_all(self) -> None:
        for number in list(self.transcripts):
            self.transcripts.pop(number)()

    def _close(self) -> None:
        self.driver.close()
        if self._model:
            self._model.close()
