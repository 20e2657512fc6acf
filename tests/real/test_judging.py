"""The rig's own ears and verdicts, on made-up recordings. These need no model."""

import numpy as np
import pytest
from examples.local.models import RATE
from tests.real import judge
from tests.real.call import Recording
from tests.real.outcome import listen
from tests.real.scenes import Echo, Scene, clip_scenes, written_scenes

REPLY, ANSWER = np.random.default_rng(0).integers(-9000, 9000, (2, 5 * RATE), np.int16)
OBJECTION = Scene(name="objection", kind="objection", overlap="No, Thursday.")
ECHO = Scene(
    name="echo",
    kind="echo",
    reply="It comes on Monday.",
    echo=Echo(gain_db=-15, delay=0.12),
    expect={"turns": 0},
)


def part(audio, start, stop):
    return audio[round(start * RATE) : round(stop * RATE)]


def silence(seconds):
    return np.zeros(round(seconds * RATE), np.int16)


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
    ("text", "excuse"),
    [("on Monday", None), ("our Monday", "misheard echo"), ("on it", "misheard echo")],
)
def test_echo_is_excused_only_if_it_was_misheard(text, excuse):
    outcome = cut_after(0.6, turns=[text])
    assert verdicts(judge.faults(ECHO, outcome, outcome)) == [("delivers 1 turns, not 0", excuse)]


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
