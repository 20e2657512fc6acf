"""The example's own session and agent, with no cache between them and their models."""

import subprocess
import sys

from tests.real.cache import ROOT


def test_the_example_hears_a_question_and_stops_for_an_objection():
    # In a process of its own, as virtual time replaces the clocks.
    command = [sys.executable, "-m", "tests.real.call_example"]
    lines = subprocess.check_output(command, cwd=ROOT, text=True, timeout=600).lower().splitlines()
    assert any(line.startswith("interrupt:") for line in lines)
    *_, objection, answer = lines
    assert "away all of that week" in objection
    assert answer.startswith("assistant: i heard: but")
