"""What Pipecat knows beside the words: confidence, speakers, keys and questions."""

import math
from types import SimpleNamespace as Result

import pytest
from pipecat.audio.dtmf.types import KeypadEntry
from pipecat.frames import frames
from pipecat.frames.frames import (
    InputDTMFFrame,
    TranscriptionFrame,
    TTSAudioRawFrame,
    TTSStartedFrame,
)
from pipecat.processors.aggregators.dtmf_aggregator import DTMFAggregator
from pipecat.turns.user_mute import AlwaysUserMuteStrategy
from pipecat_parts import FinalsOnlySTT
from pipecat_rig import FIRST_SENTENCE, LONG, Bot, in_virtual_time


def final(text, *, speaker=None, result=None, **metadata):
    frame = TranscriptionFrame(text, speaker or "", "", result=result, finalized=True)
    frame.metadata.update(metadata)
    if speaker and hasattr(frames, "TranscriptionSpeaker"):
        frame.user_id, frame.speaker = "caller", frames.TranscriptionSpeaker(speaker, 1)
    return frame


def deepgram(confidence):
    return Result(channel=Result(alternatives=[Result(confidence=confidence)]))


@pytest.mark.parametrize(
    ("fields", "confidence"),
    [
        ({"result": deepgram(0.25)}, 0.25),
        ({"result": Result(segments=[Result(avg_logprob=math.log(0.5))])}, 0.5),
        ({"result": Result(logprobs=[0.0, 0.0])}, 1),
        ({"confidence": 0, "result": deepgram(0.25)}, 0),
        ({}, None),
        ({"result": Result(logprobs=["of another shape"])}, None),
        ({"result": deepgram(87)}, None),
        ({"confidence": math.nan}, None),
    ],
)
@in_virtual_time
async def test_a_confidence_is_passed_on_if_it_is_one(fields, confidence, tmp_path):
    async with Bot(record=tmp_path) as bot:
        await bot.until(0.1)
        await bot.stt.push_frame(final("hello", **fields))
        await bot.until(1)
    assert [event.get("confidence") for event in bot.logged("transcript")] == [confidence]
    assert bot.said_by("user") == ["hello"]


@pytest.mark.parametrize(("confidence", "playback"), [(0.3, []), (0.9, ["interrupt"])])
@in_virtual_time
async def test_doubtful_text_does_not_stop_the_bot(confidence, playback):
    async with Bot(FIRST_SENTENCE, min_confidence=0.5) as bot:
        await bot.greet(until=2)
        await bot.stt.push_frame(final("make it Tuesday", result=deepgram(confidence)))
        await bot.until(3)
    assert bot.playback == playback


@pytest.mark.parametrize(("speaker", "playback"), [("B" * 300, []), ("A", ["interrupt"])])
@in_virtual_time
async def test_only_the_caller_stops_the_bot(speaker, playback):
    async with Bot(FIRST_SENTENCE, other_speakers="ignore") as bot:
        await bot.until(0.1)
        await bot.stt.push_frame(final("hello", speaker="A"))
        await bot.until(3)
        await bot.stt.push_frame(final("dinner is ready", speaker=speaker))
        await bot.until(4)
    assert bot.playback == playback


async def press(bot, *keys):
    for key in keys:
        await bot.transport.microphone.push_frame(InputDTMFFrame(KeypadEntry(key)))


@in_virtual_time
async def test_a_key_stops_the_bot_and_starts_no_turn():
    async with Bot(LONG) as bot:
        await bot.greet(until=2)
        await press(bot, "1")
        await bot.until(4)
    assert [(action.type, action.reason) for action in bot.actions] == [("interrupt", "keypad")]
    assert not bot.was_audible(2.1, 4)
    assert bot.turns == 0


@in_virtual_time
async def test_pipecats_own_aggregator_still_gives_the_llm_the_digits():
    async with Bot(LONG, "Thank you.", before_input=DTMFAggregator()) as bot:
        await bot.greet(until=2)
        await press(bot, "4", "2", "#")
        await bot.until(5)
    assert bot.messages[1:] == [("user", "DTMF: 42#"), ("assistant", "Thank you.")]


@in_virtual_time
async def test_digits_are_not_taken_for_an_earlier_backchannels_text():
    stt = FinalsOnlySTT("Mm-hm.", delay=0.3)
    async with Bot(LONG, "Thank you.", stt=stt, before_input=DTMFAggregator()) as bot:
        await bot.greet(until=2)
        await bot.caller.make_noise(0.3)
        await bot.until(4.5)
        await press(bot, "4", "#")
        await bot.until(8)
    assert bot.messages[1:] == [("user", "DTMF: 4#"), ("assistant", "Thank you.")]


@in_virtual_time
async def test_a_muted_callers_key_stops_nothing():
    async with Bot(FIRST_SENTENCE, mute=[AlwaysUserMuteStrategy()]) as bot:
        await bot.greet(until=2)
        await press(bot, "1")
        await bot.until(3)
    assert (bot.playback, bot.played_everything_once) == ([], True)


@pytest.mark.parametrize("called", ["before", "during", "never"])
@in_virtual_time
async def test_an_expected_yes_is_delivered_for_that_speech_alone(called):
    async with Bot(FIRST_SENTENCE, LONG) as bot:
        if called == "before":
            bot.barge_in.expect_answer()
        await bot.greet(until=1)
        if called == "during":
            bot.barge_in.expect_answer()
        await bot.caller.say("yes")
        await bot.until(7)
        await bot.caller.say("okay")
        await bot.until(10)
    assert bot.said_by("user") == (["okay"] if called == "never" else ["yes"])


@pytest.mark.parametrize("timed_words", [True, False])
@in_virtual_time
async def test_a_yes_well_before_the_end_of_a_question_is_delivered(timed_words):
    question = "Shall I book the early train that leaves from the north station?"
    async with Bot(question, "Booked.", timed_words=timed_words) as bot:
        await bot.greet(until=1.5)
        await bot.caller.say("yes")
        await bot.until(6)
    assert bot.said_by("user") == ["yes"]


@in_virtual_time
async def test_an_answer_is_still_expected_when_a_slow_prompt_goes_on():
    async with Bot("Booked.") as bot:
        await bot.until(0.5)
        bot.barge_in.expect_answer()
        await bot.tts.push_frame(TTSStartedFrame())
        await bot.until(1.2)
        await bot.tts.push_frame(TTSAudioRawFrame(b"\1\1" * 2400, 24000, 1))
        await bot.until(1.9)
        await bot.tts.push_frame(TTSAudioRawFrame(b"\1\1" * 24000 * 6, 24000, 1))
        await bot.until(3)
        await bot.caller.say("yes")
        await bot.until(12)
    assert bot.said_by("user") == ["yes"]
