"""Programs written against the released commit, and a log that it recorded, on today's build."""

import json
import os
import re
import runpy
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
FROZEN = Path(__file__).with_name("frozen")
EXAMPLES = FROZEN / "examples"
[LOG] = FROZEN.glob("log/*.jsonl")


def run(*command):
    # LiveKit's defaults point at its cloud.
    env = {k: v for k, v in os.environ.items() if not k.startswith(("LIVEKIT_", "OTEL_"))}
    env |= {"LIVEKIT_URL": "ws://127.0.0.1:1", "LIVEKIT_INFERENCE_URL": "http://127.0.0.1:1"}
    return subprocess.check_output(command, env=env, text=True, timeout=120)


def run_script(path):
    return run(sys.executable if path.endswith(".py") else "node", EXAMPLES / path)


def build(installed, source, folder):
    return installed.build(EXAMPLES / source, folder, f"-I{FROZEN / 'include'}")


@pytest.fixture(scope="module")
def agents():
    """What each agent prints. They talk in real time, so they run side by side."""
    paths = ["livekit/agent.py", "livekit/agent.mjs", "pipecat/bot.py"]
    with ThreadPoolExecutor(len(paths)) as pool:
        return {path: pool.submit(run_script, path) for path in paths}


@pytest.mark.parametrize("path", ["c/host_loop.c", "python/host_loop.py", "node/host_loop.mjs"])
def test_a_host_loop_stops_only_for_the_objection(request, tmp_path, path):
    if path.endswith(".c"):
        printed = run(build(request.getfixturevalue("installed"), path, tmp_path))
    else:
        printed = run_script(path)
    done = {what: int(t) for what, t in re.findall(r"(.*) at (\d+) ms", printed)}
    noise_begins, objection_begins = 4000, 9000
    assert {"forget 'Mm-hm.'", "pass on 'Not Monday.'"} <= done.keys()
    assert all(int(t) >= noise_begins for t in re.findall(r"pause the audio at (\d+)", printed))
    assert done["discard the audio"] >= objection_begins


def test_the_rtp_agent_stops_only_for_the_objection(installed, tmp_path):
    line = runpy.run_path(str(FROZEN / "tests/c/test_rtp_agent.py"))
    program, prompt = build(installed, "c/rtp_agent.c", tmp_path), tmp_path / "prompt.ul"
    prompt.write_bytes(line["PROMPT"])
    caller = line["caller_audio"](ROOT / "examples/call.wav")

    def phone(seconds):
        return line["phone"](program, prompt, line["stream"](caller(*seconds)))

    with ThreadPoolExecutor(2) as pool:
        backchannel, objection = pool.map(phone, [(2, 4), (10.5, 15)])
    assert (backchannel.ending, backchannel.audio) == ("prompt finished", line["PROMPT"])
    assert objection.ending == "the caller has the turn"
    assert len(objection.audio) < len(line["PROMPT"])


@pytest.mark.parametrize("path", ["livekit/agent.py", "livekit/agent.mjs"])
def test_a_livekit_agent_stops_only_for_the_question(agents, path):
    printed = agents[path].result().lower()
    assert re.findall(r"^(verdict|interrupt):", printed, re.M) == ["verdict"] * 2 + ["interrupt"]
    assert "interrupted: true" in printed


def test_the_pipecat_bot_stops_only_for_the_objection(agents):
    printed = agents["pipecat/bot.py"].result()
    assert printed.count(" interrupt ") == 1
    assert re.findall(r"'user', 'content': '(.*)'", printed) == ["wait, make it Tuesday"]


def test_the_log_opens_whole_and_stops_only_for_the_objection(tmp_path):
    command = [ROOT / "target/debug/bargein", "replay", LOG]
    replay = subprocess.run([*command, "--json"], text=True, capture_output=True, check=True)
    # A later release warns that it may decide differently. Nothing may be skipped or cut off.
    assert [line for line in replay.stderr.splitlines() if "may decide" not in line] == []

    actions = [json.loads(line) for line in replay.stdout.splitlines()]
    stops = [action for action in actions if action["type"] in ("pause", "interrupt")]
    texts = {action["transcript"]: action["type"] for action in actions if "transcript" in action}
    objection_begins = 1_002_500
    assert stops[0]["t"] >= objection_begins
    assert "interrupt" in [stop["type"] for stop in stops]
    assert (texts[1], texts[3]) == ("drop", "release")

    run(*command, "--html", tmp_path / "call.html")
    page = (tmp_path / "call.html").read_text("utf-8")
    assert "I have found a table" in page
    assert "Wait, no, not Monday." in page
    assert re.search(r'"mix":"[^"]', page), "the page has no sound"
