"""The warning for a set-up that leaves the engine little to do."""

import pytest
from pipecat.frames.frames import LLMServiceMetadataFrame, TTSSpeakFrame
from pipecat.turns.user_start import VADUserTurnStartStrategy
from pipecat.turns.user_stop import ExternalUserTurnStopStrategy
from pipecat.turns.user_turn_strategies import ExternalUserTurnStrategies
from pipecat_rig import Bot, in_virtual_time
from scripted import ScriptedSTT


class TurnTakingSTT(ScriptedSTT):
    def service_metadata_frame(self):
        frame = super().service_metadata_frame()
        frame.user_turn_strategies = ExternalUserTurnStrategies()
        return frame


def with_realtime_model():
    bot = Bot(stt=False)
    bot.llm.service_metadata_frame = lambda: LLMServiceMetadataFrame(
        "Realtime", is_realtime_service=True
    )
    return bot


def with_stt_after_the_input():
    bot = Bot(stt=False)
    bot.llm.service_metadata_frame = ScriptedSTT().service_metadata_frame
    return bot


async def warnings_of(bot, caplog):
    async with bot:
        for start in 0, 2:
            await bot.worker.queue_frame(TTSSpeakFrame("Hello."))
            await bot.until(start + 2)
    return [record.message for record in caplog.records if record.name == "bargein"]


@pytest.mark.parametrize(
    ("make_bot", "advice"),
    [
        (lambda: Bot(stt=TurnTakingSTT()), "Switch its turn detection off"),
        (with_realtime_model, "Realtime is a speech-to-speech model"),
        (lambda: Bot(start=[VADUserTurnStartStrategy()]), "VADUserTurnStartStrategy starts turns"),
        (with_stt_after_the_input, "Put BargeIn.input() after the STT"),
        (lambda: Bot(stt=False), "no STT"),
    ],
)
@in_virtual_time
async def test_one_warning_says_what_to_change(make_bot, advice, caplog):
    (warning,) = await warnings_of(make_bot(), caplog)
    assert advice in warning


@in_virtual_time
async def test_a_pipeline_with_no_vad_is_told_so(caplog):
    # Newer releases supply a VAD to the stop strategies that need one.
    (warning,) = await warnings_of(Bot(vad=None, stop=ExternalUserTurnStopStrategy()), caplog)
    assert "no VAD" in warning


@pytest.mark.parametrize("options", [{}, {"stt": False, "has_stt": False}])
@in_virtual_time
async def test_a_sound_or_deliberate_set_up_gets_none(options, caplog):
    assert await warnings_of(Bot(**options), caplog) == []
