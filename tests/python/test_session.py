"""A session through the binding. Its rules are tested in the core."""

import json

import pytest

from bargein import InputError, Session
from bargein.commands import Ask, Connect, Cut, Deliver


def test_commands_have_the_hosts_handles_and_the_log_has_the_engines(tmp_path):
    session = Session(record=tmp_path)
    session.step_start(0, 907)
    session.playout_start(0, 907)
    cut, interrupt, _ = session.transcript(2000, 5, "Not Monday.", True)
    assert (cut, interrupt.speech) == (Cut(907, by_turn=False, opens_turn=True), 1)
    assert session.step_end(2030, 907) == [Deliver(5)]
    session.close(2040)
    _, step, *_ = map(json.loads, session.log_path.read_text().splitlines())
    assert (step["type"], step["speech"]) == ("step_start", 1)


def test_each_engine_has_a_log_and_standing_aside_has_none(tmp_path):
    session = Session(aside=True, record=tmp_path)
    assert session.transcript(0, 1, "Mm-hm.", True) == [Deliver(1)]
    assert session.log_path is None
    session.take_over(10)
    first = session.log_path
    session.stand_aside(20)
    session.configure(20, classifier="external")
    assert session.take_over(20, "gateway")[0] == Connect(1)
    assert set(tmp_path.iterdir()) == {first, session.log_path} != {first}


def test_a_failing_model_is_logged_once(caplog):
    session = Session(classifier="external")
    session.take_over(0, "model")
    session.playout_start(0, 1)
    session.user_start(2000)
    for t in (2100, 2200):
        ask, window = session.push_audio(t, bytes(3200), 16000)
        assert ask == Ask(window.request, window.audio)
        session.model_result(t, ask.request, error="out of memory")
    assert caplog.text.count("out of memory") == 1


def test_an_unknown_link_is_refused():
    with pytest.raises(InputError, match="model, gateway"):
        Session().take_over(0, "oracle")


def test_a_folder_that_cannot_be_written_costs_only_the_recording(caplog):
    assert Session(record=__file__).log_path is None
    assert "cannot record the call" in caplog.text
