"""A real Pipecat pipeline around the scripted services, on a clock that jumps over every wait."""

import asyncio
import functools
import json
import selectors

from loguru import logger
from pipecat.clocks.base_clock import BaseClock
from pipecat.frames.frames import LLMContextFrame, LLMRunFrame
from pipecat.pipeline.pipeline import Pipeline
from pipecat.pipeline.worker import PipelineParams, PipelineWorker
from pipecat.processors.aggregators.llm_context import LLMContext
from pipecat.processors.aggregators.llm_response_universal import (
    LLMContextAggregatorPair,
    LLMUserAggregatorParams,
)
from pipecat.turns.user_start import VADUserTurnStartStrategy
from pipecat.turns.user_stop import SpeechTimeoutUserTurnStopStrategy
from pipecat.turns.user_turn_strategies import UserTurnStrategies
from pipecat.workers.runner import WorkerRunner
from scripted import AnySoundVAD, Caller, ScriptedLLM, ScriptedSTT, ScriptedTransport, ScriptedTTS

from bargein.pipecat import BargeIn

logger.disable("pipecat")

# Ten seconds, in two sentences.
WORDS = [f"{colour}{n}" for colour in ("red", "blue") for n in range(20)]
FIRST_SENTENCE = " ".join(WORDS[:20]).capitalize() + "."
LONG = f"{FIRST_SENTENCE} {' '.join(WORDS[20:]).capitalize()}."


class JumpingSelector(selectors.DefaultSelector):
    now = 1.0

    def select(self, timeout=None):
        assert timeout is not None, "nothing is left to wake the pipeline"
        self.now += timeout
        return super().select(0)


class VirtualLoop(asyncio.SelectorEventLoop):
    def __init__(self):
        self.clock = JumpingSelector()
        super().__init__(self.clock)

    def time(self):
        return self.clock.now

    def run_in_executor(self, executor, function, *args):
        done = self.create_future()
        done.set_result(function(*args))
        return done


class LoopClock(BaseClock):
    def start(self):
        pass

    def get_time(self):
        return int(asyncio.get_running_loop().time() * 1e9)


def in_virtual_time(test):
    @functools.wraps(test)
    def run(*args, **kwargs):
        loop = VirtualLoop()
        try:
            loop.run_until_complete(asyncio.wait_for(test(*args, **kwargs), 120))
        finally:
            loop.close()

    return run


class Bot:
    """`async with` runs the pipeline, and leaves through an EndFrame. `stock` omits bargein."""

    def __init__(
        self,
        *replies,
        stt=True,
        timed_words=True,
        mute=(),
        start=(),
        stop=None,
        vad=AnySoundVAD,
        watch_vad=False,
        omit=None,
        stock=False,
        before_input=None,
        heartbeats=False,
        **options,
    ):
        self.actions, self.heard, self.passed, self.errors, self.turns = [], [], [], [], 0
        self.asked_at = []
        # The caller's voice is a buzz, which ears would know for a noise.
        self.barge_in = BargeIn(**{"on_action": self.actions.append, "ears": False, **options})
        self.transport = ScriptedTransport()
        self.stt = ScriptedSTT() if isinstance(stt, bool) else stt
        self.llm, self.tts = ScriptedLLM(replies), ScriptedTTS(timed_words=timed_words)
        self.caller, self.context = Caller(self.transport, self.stt), LLMContext()
        omitted = {"strategy", "input", "output"} if stock else {omit}
        first = VADUserTurnStartStrategy() if "strategy" in omitted else self.barge_in.strategy()
        stop = stop or SpeechTimeoutUserTurnStopStrategy(wait_for_transcript=bool(stt))
        analyzer = vad and vad()
        params = LLMUserAggregatorParams(
            vad_analyzer=self.barge_in.vad(analyzer) if watch_vad else analyzer,
            user_turn_strategies=UserTurnStrategies(start=[first, *start], stop=[stop]),
            user_mute_strategies=list(mute),
        )
        self.user, assistant = LLMContextAggregatorPair(self.context, user_params=params)
        parts = [
            self.transport.input(),
            stt and self.stt,
            before_input,
            "input" not in omitted and self.barge_in.input(),
            self.user,
            self.llm,
            self.tts,
            "output" not in omitted and self.barge_in.output(),
            self.transport.output(),
            assistant,
        ]
        # The worker's observers would double the tests' time. The example runs with them.
        self.worker = PipelineWorker(
            Pipeline([part for part in parts if part]),
            params=PipelineParams(enable_heartbeats=heartbeats),
            clock=LoopClock(),
            enable_rtvi=False,
            enable_turn_tracking=False,
            idle_timeout_secs=None,
        )
        self.worker.add_event_handler("on_pipeline_error", lambda _, e: self.errors.append(e))
        self.user.add_event_handler("on_user_turn_started", self._count_turn)
        self.user.add_event_handler("on_after_push_frame", self._note_question)
        self.transport.output().add_event_handler("on_after_push_frame", self._note_frame)

    async def __aenter__(self):
        self._began = asyncio.get_running_loop().time()
        runner = WorkerRunner(handle_sigint=False)
        await runner.add_workers(self.worker)
        self._running = asyncio.create_task(runner.run())
        return self

    async def __aexit__(self, *_):
        await self.worker.stop_when_done()
        await self._running
        assert self.errors == []

    @property
    def now(self):
        return asyncio.get_running_loop().time() - self._began

    async def until(self, secs):
        await asyncio.sleep(secs - self.now)

    async def greet(self, *, until):
        await self.worker.queue_frame(LLMRunFrame())
        await self.until(until)

    @property
    def messages(self):
        return [(message["role"], message.get("content")) for message in self.context.messages]

    def said_by(self, role):
        return [content for who, content in self.messages if who == role and content]

    @property
    def playback(self):
        """The engine's actions on the bot's audio."""
        return [a.type for a in self.actions if a.type in ("pause", "resume", "interrupt")]

    @property
    def voice(self):
        """The samples played, less the silence."""
        return [sample for sample in self.transport.speaker.played if sample]

    @property
    def played_everything_once(self):
        return self.voice == list(self.tts.spoken) != []

    @property
    def reached(self):
        """How many of the TTS's samples played with none skipped, fades and repeats aside."""
        spoken, played, reached = list(self.tts.spoken), self.voice, 0
        for sample in played:
            reached += reached < len(spoken) and sample == spoken[reached]
        return reached

    @property
    def played_everything(self):
        return self.reached == len(self.tts.spoken) > 0

    def was_audible(self, start, end):
        return any(start <= at <= end for at in self.heard)

    def logged(self, kind):
        """The events of that kind in the call log."""
        events = map(json.loads, self.barge_in.log_path.read_text().splitlines())
        return [event for event in events if event.get("type") == kind]

    def count(self, kind):
        return sum(isinstance(frame, kind) for frame in self.passed)

    def _count_turn(self, *_):
        self.turns += 1

    def _note_question(self, _, frame):
        if isinstance(frame, LLMContextFrame):
            self.asked_at.append(self.now)

    def _note_frame(self, _, frame):
        self.passed.append(frame)
        if type(frame).__name__ == "TTSAudioRawFrame" and any(frame.audio):
            self.heard.append(self.now)
