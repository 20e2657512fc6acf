"""What `attach` refuses. `node/attach.test.mjs` is the same for Node."""

import subprocess

import pytest
import rig
from livekit import agents
from livekit.agents.voice.agent_activity import AgentActivity

from bargein import InputError
from bargein.livekit import attach


def new_session():
    return agents.AgentSession(vad=None, turn_handling={"turn_detection": None})


async def test_an_unknown_release_is_refused(monkeypatch):
    monkeypatch.setattr(agents, "__version__", "1.10.0")
    with pytest.raises(RuntimeError, match=r"livekit-agents 1\.8\.x and 1\.9\.x, not 1\.10\.0$"):
        attach(new_session())


async def test_a_release_that_lacks_a_member_is_refused(monkeypatch):
    monkeypatch.delattr(AgentActivity, "_pause_enabled")
    with pytest.raises(RuntimeError, match=r"1\.9\.x, not .*which lacks _pause_enabled$"):
        attach(new_session())


async def test_a_bad_setting_is_refused_and_leaves_the_session_free():
    session = new_session()
    with pytest.raises(InputError, match="sensitivity"):
        attach(session, sensitivity=7)
    attach(session)
    with pytest.raises(RuntimeError, match="once, before"):
        attach(session)


async def test_a_running_session_is_refused():
    async with new_session() as session:
        await session.start(agents.Agent(instructions=""))
        with pytest.raises(RuntimeError, match="once, before"):
            attach(session)


async def test_a_refused_change_leaves_the_engine_in_charge():
    session, agent = new_session(), agents.Agent(instructions="")
    attachment = attach(session)
    assert not attachment.active
    await session.start(agent)
    for change in ({"min_words": -1}, {"classifier": "duration"}, {"no_such": 1}):
        with pytest.raises(InputError, match=next(iter(change))):
            attachment.configure(**change)
    attachment.configure(min_words=2)
    assert attachment.active
    await session.aclose()
    assert not attachment.active
    assert agent.transcription_node.__func__ is agents.Agent.transcription_node


async def test_agent_text_over_the_limit_leaves_the_engine_in_charge():
    async with new_session() as session:
        attachment = attach(session)
        await session.start(agents.Agent(instructions=""))
        await session.say("word " * 20_000)
        assert attachment.active


async def test_a_folder_that_cannot_be_written_costs_only_the_recording(tmp_path, caplog):
    (tmp_path / "file").touch()
    async with new_session() as session:
        attachment = attach(session, record=tmp_path / "file")
        await session.start(agents.Agent(instructions=""))
        assert attachment.active
    assert "cannot record the call" in caplog.text


def test_node():
    command = ["node", rig.HERE / "node/attach.test.mjs"]
    subprocess.run(command, env=rig.offline_env(), check=True, timeout=120)
