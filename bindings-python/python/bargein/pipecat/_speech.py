"""Reads the speeches and steps from the bot's frames, as they come up to be played."""

from typing import Literal

from pipecat.frames.frames import (
    AggregatedTextFrame,
    Frame,
    FunctionCallCancelFrame,
    FunctionCallInProgressFrame,
    FunctionCallResultFrame,
    FunctionCallsStartedFrame,
    LLMFullResponseEndFrame,
    LLMFullResponseStartFrame,
    OutputAudioRawFrame,
    TTSStartedFrame,
    TTSStoppedFrame,
    TTSTextFrame,
)

from bargein import Session
from bargein.pipecat._call import Call

# A pipeline has one speech at a time, so they all go by one handle.
BOT = 1


class Speech:
    """A step is one LLM response, or sound outside any. A speech lasts while more is to come."""

    def __init__(self, call: Call) -> None:
        self.step_is_ending = False
        """The step's last frame has gone, and its sound is playing out."""
        self._call = call
        self._step: Literal["response", "sound"] | None = None
        self._is_under_way = self._sounding = False
        self._interruptible = True
        self._tools: set[str] = set()
        self._awaits_reply = self._has_news = False
        self._announced: set[int] = set()

    def prepare(self, audio: OutputAudioRawFrame) -> None:
        """This audio is next. The engine may hold it."""
        self._has_news = True
        if self._step is None:
            self._start_step("sound", audio.interruptible)
        if audio.interruptible != self._interruptible:
            self._interruptible = audio.interruptible
            self._call.send(Session.set_interruptible, BOT, audio.interruptible)

    def sound(self) -> None:
        if not self._sounding:
            self._sounding = True
            self._call.send(Session.playout_start, BOT)

    def follow(self, frame: Frame) -> None:
        """Takes note of a frame on its way to the transport."""
        self._has_news = True
        match frame:
            case LLMFullResponseStartFrame():
                self._start_step("response", frame.interruptible)
            case TTSStartedFrame() if self._step is None:
                self._start_step("sound", frame.interruptible)
            case LLMFullResponseEndFrame() if self._step == "response":
                self.step_is_ending = True
            case TTSStoppedFrame() if self._step == "sound":
                self.step_is_ending = True
            case AggregatedTextFrame():
                self._say(frame)
            case FunctionCallsStartedFrame():
                self._tools.update(call.tool_call_id for call in frame.function_calls)
            case FunctionCallInProgressFrame() if not frame.cancel_on_interruption:
                # The conversation goes on beside an asynchronous tool.
                self._tools.discard(frame.tool_call_id)
            case FunctionCallResultFrame() | FunctionCallCancelFrame():
                if frame.tool_call_id in self._tools:
                    self._tools.remove(frame.tool_call_id)
                    # No frame announces that a result gets no reply.
                    self._awaits_reply = True
                    self._stall()

    def end_step(self) -> None:
        self._step, self._sounding, self.step_is_ending = None, False, False
        self._call.send(Session.step_end, BOT)

    def run_dry(self) -> None:
        """Nothing is left to play."""
        call = self._call
        if self._sounding:
            self._sounding = False
            call.send(Session.playout_end, BOT)
        if self._step == "sound" and self._has_news:
            # No frame announces that bare audio has ended.
            self._stall()
        self._has_news = False
        if self._step == "sound" and not call.speech_is_stalled:
            self.end_step()
        may_get_reply = self._tools or (self._awaits_reply and call.speech_is_stalled)
        if self._is_under_way and self._step is None and not may_get_reply:
            self.end()

    def end(self) -> None:
        self._step, self._sounding, self.step_is_ending = None, False, False
        self._tools.clear()
        self._announced.clear()
        self._awaits_reply = False
        if self._is_under_way:
            self._is_under_way, self._call.bot_words_in_flight = False, True
            self._call.send(Session.speech_end, BOT)

    def _start_step(self, kind: Literal["response", "sound"], interruptible: bool) -> None:
        call = self._call
        self._is_under_way, self._awaits_reply = True, False
        self._step, self._sounding, self._interruptible = kind, False, interruptible
        call.send(Session.step_start, BOT, interruptible)

    def _stall(self) -> None:
        self._call.speech_is_stalled = True
        self._call.send(Session.speech_stall, BOT)

    def _say(self, frame: AggregatedTextFrame) -> None:
        """A sentence is announced beforehand, so a question is known while it is being asked."""
        if isinstance(frame, TTSTextFrame):
            if frame.segment_id in self._announced:
                return
        elif frame.will_be_spoken:
            self._announced.add(frame.id)
            if self._step is None:
                self._start_step("sound", frame.interruptible)
        else:
            return
        text = frame.text if frame.includes_inter_frame_spaces else f"{frame.text} "
        self._call.driver.agent_text(BOT, text)
