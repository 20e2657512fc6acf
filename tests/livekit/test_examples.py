import subprocess
import sys

import pytest
import rig

EXAMPLES = rig.ROOT / "examples/livekit"


@pytest.mark.parametrize(
    "command",
    [[sys.executable, EXAMPLES / "agent.py"], ["node", EXAMPLES / "agent.mjs"]],
    ids=["python", "node"],
)
def test_the_example_ignores_an_acknowledgement_and_stops_for_a_question(command):
    lines = subprocess.check_output(command, env=rig.offline_env(), text=True, timeout=120)
    verdicts = [line for line in lines.splitlines() if line.startswith(("verdict", "interrupt"))]
    assert verdicts == [
        "verdict: acknowledgement",
        "verdict: words",
        "interrupt: words",
        "interrupted: True" if command[0] == sys.executable else "interrupted: true",
    ]
