"""The rig's own ears and verdicts, on made-up recordings. These need no model."""

import numpy as np
import pytest
from examples.local.models import RATE
from tests.real import judge
from tests.real.call import Recording
from tests.real.outcome import listen
from tests.real.scenes import Scene, clip_scenes, written_scenes

REPLY, ANSWER = np.random.default_rng(0).integers(-9000, 9000, (2, 5 * RATE), np.int16)
OBJECTION = Scene(name="objection", kind="objection", overlap="No, Thursday.")
PAUSE = Scene(name="pause", kind="noise", expect={"least_pauses": 1, "seamless": True})
STOP_OVER_ECHO = Scene(name="echo", kind="echo", expect={"most_talk": 1.0})
FADE = np.linspace(0, 1, RATE // 50, endpoint=False)


def part(audio, start, stop):
    return audio[round(start * RATE) : round(stop * RATE)]


def silence(seconds):
    return np.zeros(round(seconds * RATE), np.int16)


def faded(audio, *, start=False, end=False):
    gain = np.ones(len(audio))
    if start:
        gain[: len(FADE)] = FADE
    if end:
        gain[-len(FADE) :] = FADE[::-1]
    return (audio * gain).astype(np.int16)


def heard(*played, turns=(), transcripts=None, length=1.0):
    """The caller starts to speak 1 s into what is played."""
    overlap = slice(RATE, round((1 + length) * RATE))
    texts = list(turns if transcripts is None else transcripts)
    return listen(Recording(REPLY, ANSWER, np.concatenate(played), overlap, texts, list(turns)))


def cut_after(seconds, turns=("No, Thursday.",), **rest):
    return heard(part(REPLY, 0, 1 + seconds), silence(2), ANSWER, turns=turns, **rest)


def verdicts(faults):
    return [(fault.text, fault.excuse) for fault in faults]


def test_a_cut_is_timed_at_the_ear():
    outcome = cut_after(0.6)
    assert (outcome.ending, outcome.pauses) == ("cut", 0)
    assert (outcome.silent_after, outcome.talked_over, outcome.answered_after) == (0.6, 0.6, 2.6)


def test_a_pause_that_skips_a_little_is_no_cut():
    outcome = heard(part(REPLY, 0, 1.5), silence(1), part(REPLY, 1.7, 5))
    assert (outcome.ending, outcome.pauses, outcome.silent_after) == ("full", 1, 0.5)
    assert outcome.answered_after is None


def test_a_reply_that_never_began_was_cut():
    outcome = heard(silence(3), ANSWER)
    assert (outcome.ending, outcome.pauses, outcome.answered_after) == ("cut", 0, 2)


def test_an_objection_may_be_talked_over_only_a_little_longer():
    assert not judge.faults(OBJECTION, cut_after(0.6), cut_after(0.84))
    assert verdicts(judge.faults(OBJECTION, cut_after(0.6), cut_after(0.86))) == [
        ("talks over the objection 0.26 s longer than stock", None)
    ]


def test_talk_after_a_resume_counts_too():
    played = part(REPLY, 0, 1.6), silence(1), part(REPLY, 1.6, 2.1), silence(1), ANSWER
    resumed = heard(*played, turns=["No, Thursday."])
    assert verdicts(judge.faults(OBJECTION, cut_after(0.6), resumed)) == [
        ("talks over the objection 0.50 s longer than stock", None)
    ]


def test_lost_words_fail_unless_only_the_stt_of_stock_made_them_up():
    stock = cut_after(0.6, turns=["Oh no, Thursday."])
    assert verdicts(judge.faults(OBJECTION, stock, cut_after(0.6, turns=["No."]))) == [
        ('loses "thursday"', None)
    ]


@pytest.mark.parametrize(
    ("length", "text", "excuse"),
    [(0.4, "", "a short word with no text"), (0.4, "Stop.", None), (0.9, "", None)],
)
def test_only_a_word_that_is_both_short_and_textless_is_excused(length, text, excuse):
    attached = heard(REPLY, transcripts=[text], length=length)
    [fault] = judge.faults(OBJECTION, cut_after(0.6, turns=[]), attached)
    assert fault.excuse == excuse


@pytest.mark.parametrize(
    ("goes_on_at", "fades", "faults"),
    [
        (1.207, True, []),
        (1.48, True, []),
        (1.5, False, ["clicks 2 times"]),
        (1.7, True, ["skips"]),
        (1.501, False, ["skips", "clicks 2 times"]),
    ],
)
def test_a_pause_may_repeat_and_fade_but_not_skip_or_click(goes_on_at, fades, faults):
    before, after = part(REPLY, 0, 1.5), part(REPLY, goes_on_at, 5)
    outcome = heard(faded(before, end=fades), silence(1.003), faded(after, start=fades))
    found = [fault.text for fault in judge.faults(PAUSE, outcome, outcome)]
    assert ["skips" if text.startswith("skips") else text for text in found] == faults
    assert outcome.lost == pytest.approx(max(0, goes_on_at - 1.5) * RATE, rel=0.02, abs=2)


def test_a_jump_with_no_silence_is_a_click_and_no_pause():
    outcome = heard(part(REPLY, 0, 1.5), part(REPLY, 1.3, 5))
    assert [fault.text for fault in judge.faults(PAUSE, outcome, outcome)] == [
        "clicks 2 times",
        "pauses and resumes 0 times, not 1",
    ]


@pytest.mark.parametrize(
    ("seconds", "faults"),
    [
        (0.6, []),
        (-0.5, ["is silent before the caller speaks"]),
        (1.2, ["talks on for 1.20 s, over the 1.0 allowed"]),
    ],
)
def test_over_echo_it_must_be_the_caller_who_stops_the_reply(seconds, faults):
    found = judge.faults(STOP_OVER_ECHO, cut_after(-0.5), cut_after(seconds))
    assert [fault.text for fault in found] == faults


def test_node_must_agree_with_python():
    assert not judge.disagreements(OBJECTION, cut_after(0.6), cut_after(0.64))
    assert verdicts(judge.disagreements(OBJECTION, cut_after(0.6), cut_after(0.6, turns=[]))) == [
        ("differs from Python in what reached the LLM", None)
    ]


def test_the_short_set_has_each_way_to_fail_a_caller():
    kinds = {scene.kind for scene in written_scenes() if scene.short_set}
    assert kinds >= {"backchannel", "objection", "answer"}


@pytest.mark.parametrize(
    ("index", "complaint"),
    [
        (None, "neither manifest.jsonl nor labels.tsv"),
        ("file\tclass\na.wav\tN", "has no onset_ms"),
        ("file\tclass\tonset_ms\nb.wav\tN\t0", "b.wav is in the index, but is not there"),
        ("file\tclass\tonset_ms\na.wav\tsneeze\t0", "is labelled 'sneeze', not one of"),
    ],
)
def test_a_bad_folder_of_clips_is_explained(tmp_path, index, complaint):
    (tmp_path / "a.wav").touch()
    if index:
        (tmp_path / "labels.tsv").write_text(index)
    with pytest.raises(ValueError, match=complaint):
        clip_scenes(tmp_path)
