"""Every scenario gives the same actions and the same classifier audio in all four languages.

Each driver is a host of its own: it reads `NAME.script` and `NAME.microphone`, ticks at each
deadline, and writes `NAME.LANGUAGE-actions` and `NAME.LANGUAGE-windows`.
"""

import json
import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).parent


@pytest.fixture(scope="module")
def scenarios(tmp_path_factory):
    folder = tmp_path_factory.mktemp("scenarios")
    export = ["cargo", "run", "-q", "-p", "bargein-tests", "--example", "export_scenarios"]
    subprocess.run([*export, folder], cwd=HERE, check=True)
    return sorted(script.with_suffix("") for script in folder.glob("*.script"))


@pytest.fixture
def driver(request, language, tmp_path):
    if language == "c":
        return [request.getfixturevalue("installed").build(HERE / "driver.c", tmp_path)]
    if language == "python":
        return [sys.executable, HERE / "driver.py"]
    return ["node", HERE / "driver.mjs"]


def outcome(scenario, language):
    lines = scenario.with_suffix(f".{language}-actions").read_text().splitlines()
    windows = scenario.with_suffix(f".{language}-windows").read_bytes()
    return [json.loads(line) for line in lines], windows


@pytest.mark.parametrize("language", ["c", "python", "node"])
def test_same_as_rust(scenarios, driver, language):
    subprocess.run([*driver, *scenarios], check=True)
    audio_bytes = 0
    for scenario in scenarios:
        actions, windows = outcome(scenario, language)
        rust_actions, rust_windows = outcome(scenario, "rust")
        assert actions == rust_actions, scenario.name
        assert windows == rust_windows, scenario.name
        audio_bytes += len(windows)
    assert len(scenarios) > 100
    assert audio_bytes > 1_000_000
