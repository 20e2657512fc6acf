"""When the engine is told that a sound ended, and what it is told of the STT."""

import pytest
from pipecat.frames.frames import HeartbeatFrame
from pipecat_parts import FinalsOnlySTT, NoisyLineVAD, add_hiss
from pipecat_rig import LONG, Bot, in_virtual_time


# With no words, 800 ms of sound pause the bot. The VAD stops 200 ms after the sound.
@pytest.mark.parametrize(("secs", "pauses"), [(0.68, False), (0.88, True)])
@pytest.mark.parametrize("is_noisy", [False, True])
@in_virtual_time
async def test_a_sound_does_not_go_on_while_the_vad_waits(is_noisy, secs, pauses):
    async with Bot(LONG, vad=NoisyLineVAD, watch_vad=is_noisy) as bot:
        if is_noisy:
            add_hiss(bot.transport.microphone)
        await bot.greet(until=2)
        await bot.caller.make_noise(secs)
        await bot.until(4)
        assert bot.playback == (["pause"] if pauses else [])
        await bot.worker.cancel()


@in_virtual_time
async def test_a_sound_goes_on_after_a_break_that_the_vad_bridges():
    async with Bot(LONG) as bot:
        await bot.greet(until=2)
        await bot.caller.make_noise(0.48)
        await bot.until(2.6)
        await bot.caller.make_noise(0.48)
        assert bot.playback == ["pause"]
        await bot.worker.cancel()


@in_virtual_time
async def test_a_late_final_carries_the_end_of_its_own_sound(tmp_path):
    stt = FinalsOnlySTT(None, "Mm-hm.", "Right.", delay=1.7)
    async with Bot(LONG, stt=stt, record=tmp_path) as bot:
        await bot.greet(until=1)
        for start in 1, 3, 4:
            await bot.until(start)
            await bot.caller.make_noise(0.4)
        await bot.until(8)
        await bot.worker.cancel()
    ends = [event.get("end_ms") for event in bot.logged("transcript")]
    assert ends == pytest.approx([3400, 4400], abs=50)


@pytest.mark.parametrize("timed_words", [True, False])
@in_virtual_time
async def test_the_engine_gets_each_sentence_once_as_it_begins(timed_words, tmp_path):
    sentences = ["The early train has seats. ", "Shall I book it? ", "It is cheap. "]
    async with Bot("".join(sentences), timed_words=timed_words, record=tmp_path) as bot:
        await bot.greet(until=4)
    texts = bot.logged("agent_text")
    assert [event["text"] for event in texts] == sentences
    assert [event["t"] for event in texts] == pytest.approx([200, 1250, 2250], abs=200)


@in_virtual_time
async def test_heartbeats_pass_held_audio():
    async with Bot(LONG, heartbeats=True) as bot:
        await bot.greet(until=2)
        await bot.caller.make_noise(3)
        await bot.until(6.5)
        assert (bot.playback, bot.count(HeartbeatFrame)) == (["pause"], 7)
        await bot.worker.cancel()
