"""A Pipecat bot that talks through "mm-hm" and a cough, and stops for "wait".

The caller and the services are scripted, so it needs no keys: `python examples/pipecat/bot.py`.
"""

import asyncio

from loguru import logger
from pipecat.frames.frames import EndFrame, LLMRunFrame
from pipecat.pipeline.pipeline import Pipeline
from pipecat.pipeline.worker import PipelineWorker
from pipecat.processors.aggregators.llm_context import LLMContext
from pipecat.processors.aggregators.llm_response_universal import (
    LLMContextAggregatorPair,
    LLMUserAggregatorParams,
)
from pipecat.turns.user_stop import SpeechTimeoutUserTurnStopStrategy
from pipecat.turns.user_turn_strategies import UserTurnStrategies
from pipecat.workers.runner import WorkerRunner
from scripted import AnySoundVAD, Caller, ScriptedLLM, ScriptedSTT, ScriptedTransport, ScriptedTTS

from bargein import Action
from bargein.pipecat import BargeIn

REPLIES = [
    "Your parcel left our warehouse this morning, and the courier expects to bring it to your "
    "home address on Monday, some time between nine in the morning and two in the afternoon.",
    "Tuesday it is.",
]


def show(action: Action) -> None:
    print(f"{action.t / 1000:5.1f} s  {action.type:9} {action.reason}")


async def place_call(caller: Caller, worker: PipelineWorker) -> None:
    await worker.queue_frame(LLMRunFrame())
    await asyncio.sleep(1)
    await caller.say("mm-hm")
    await asyncio.sleep(1)
    await caller.make_noise(1)  # a cough
    await asyncio.sleep(2)
    await caller.say("wait, make it Tuesday")
    await asyncio.sleep(1.5)
    await worker.queue_frame(EndFrame())


async def main() -> None:
    transport, vad = ScriptedTransport(), AnySoundVAD()
    stt, llm, tts = ScriptedSTT(), ScriptedLLM(REPLIES), ScriptedTTS()
    context, end_of_turn = LLMContext(), SpeechTimeoutUserTurnStopStrategy()

    barge_in = BargeIn(on_action=show, false_interruption_timeout_ms=1000)
    strategies = UserTurnStrategies(start=[barge_in.strategy()], stop=[end_of_turn])
    user, assistant = LLMContextAggregatorPair(
        context,
        user_params=LLMUserAggregatorParams(vad_analyzer=vad, user_turn_strategies=strategies),
    )
    pipeline = Pipeline(
        [
            transport.input(),
            stt,
            barge_in.input(),
            user,
            llm,
            tts,
            barge_in.output(),
            transport.output(),
            assistant,
        ]
    )

    worker, runner = PipelineWorker(pipeline), WorkerRunner()
    await runner.add_workers(worker)
    await asyncio.gather(runner.run(), place_call(Caller(transport, stt), worker))
    print(*context.messages, sep="\n")


if __name__ == "__main__":
    logger.disable("pipecat")
    asyncio.run(main())
