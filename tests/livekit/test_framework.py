"""The calls of `calls.json` that need no framework, through the two worked hosts."""

import asyncio
import sys

import pytest
import rig
from mock_gateway import MockGateway

HOSTS = {
    "python": [sys.executable, rig.HERE / "python/play_framework.py"],
    "node": ["node", rig.HERE / "node/play_framework.mjs"],
}
PLAIN = {"about", "like", "commonjs", "seconds", "agent", "user", "transcripts", "expect"}
SETTINGS = {"options", "attach", "interims", "can_pause", "warmup", "language", "vad_silence"}
# These are about the framework's captions, history, traces, logs and STT.
FRAMEWORKS = {"captions", "captioned_at", "history", "metrics", "spans", "llm_requests", "advice"}
FRAMEWORKS |= {"logs", "errors", "has_interims"}
FRAMEWORKS |= {"evidence", "turn_began_at", "frames_kept", "windows_kept"}
STEP = {"name", "say", "text", "interruptible", "after"}
CHANGE = {"at", "configure", "uninterruptible", "expect_answer", "interrupt", "say"}


def needs_no_framework(script):
    return (
        set(script) <= PLAIN | SETTINGS | {"gateway", "model", "changes"}
        # LiveKit keeps the caller's audio from its STT while it says what cannot be interrupted.
        and all(set(step) <= STEP and step.get("interruptible", True) for step in script["agent"])
        and all(set(change) <= CHANGE for change in script.get("changes", []))
    )


def for_host(script):
    """LiveKit's options, as the settings and the set-up that a framework would work out."""
    options = script.get("options", {})
    timeout = options.get("false_interruption_timeout", 2)
    settings = {
        "ears": False,
        "has_interims": script.get("interims", True),
        "can_pause": script.get("can_pause", True) and timeout is not None,
        "false_interruption_timeout_ms": (timeout or 0) * 1000,
        "min_duration_ms": options.get("min_duration", 0.5) * 1000,
        "min_words": options.get("min_words", 0),
        "echo_warmup_ms": script.get("warmup", 0) * 1000,
        **script.get("attach", {}),
    }
    settings.pop("record_audio", None)
    mode = options.get("mode")
    link = "model" if "model" in script else "gateway" if mode == "adaptive" else None
    steps = [{**step, "interruptible": options.get("enabled", True)} for step in script["agent"]]
    setup = {"link": link, "any_sound_interrupts": mode == "vad"}
    return {**script, "agent": steps, "settings": settings, "setup": setup}


CALLS = {name: for_host(s) for name, s in rig.CALLS.items() if needs_no_framework(s)}
del CALLS["evidence"]  # it is about how the adapters read an STT's results


@pytest.fixture(scope="module", params=HOSTS)
def calls(request, tmp_path_factory):
    async def play(folder):
        async with (gateway := MockGateway()).serving() as url:
            return await rig.play(request.param, CALLS, folder, gateway, url, HOSTS)

    return asyncio.run(play(tmp_path_factory.mktemp("framework") / "calls")).calls


@pytest.mark.parametrize("name", CALLS)
def test_call(calls, name):
    expected = {k: v for k, v in rig.expected(CALLS[name]).items() if k not in FRAMEWORKS}
    observed = calls[name].observed()
    assert {fact: observed[fact] for fact in expected} == expected


def test_the_gateways_failures_come_with_their_status_and_message(calls):
    errors = {name: call.all("gateway_error", "error") for name, call in calls.items()}
    assert errors["barge-in"] == []
    assert errors["gateway-error-once"] == [[500, "scripted failure", True]]
    assert errors["gateway-unauthorized"] == [[401, "The gateway refused the credentials.", False]]
