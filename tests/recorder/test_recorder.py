"""The recorder and the life of its process: forks, exits, and thousands of calls."""

import json
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

import bargein

HERE = Path(__file__).parent

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs fork and /proc")

# A daemon thread holds the engine, so that the interpreter's shutdown never drops it.
PYTHON_CALL = """
import sys, threading, time, bargein
engine = bargein.Engine(record=sys.argv[1])
threading.Thread(target=lambda _: time.sleep(60), args=[engine], daemon=True).start()
for t in range(100):
    engine.tick(t)
"""
NODE_CALL = """
const engine = new (require('bargein').Engine)({ record: process.argv[1] });
for (let t = 0; t < 100; t++) engine.tick(t);
"""
MANY_CALLS = """
import os, resource, sys, bargein
_, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
engines = [bargein.Engine(record=sys.argv[1]) for _ in range(2000)]
print(len(os.listdir("/proc/self/task")))
for engine in engines:
    engine.close(1)
"""


def run(*command):
    return subprocess.run(command, cwd=HERE, text=True, capture_output=True, timeout=60)


def output_of(*command):
    result = run(*command)
    assert result.returncode == 0, result.stderr
    return result.stdout


def times_in(folder):
    """The times of the events in each log."""
    logs = [log.read_text().splitlines() for log in folder.glob("*.jsonl")]
    return [[json.loads(line)["t"] for line in lines[1:]] for lines in logs]


def test_a_forked_child_records_calls_of_its_own_and_leaves_its_parents_alone(tmp_path):
    parent, child = tmp_path / "parent", tmp_path / "child"
    [warning] = output_of(sys.executable, "forks.py", parent, child).splitlines()
    assert warning.endswith("is left to the process that this one was forked from")
    assert times_in(parent) == [[1, 2]] * 20
    assert times_in(child) == [[1, 3]] * 20


def test_a_fork_in_the_middle_of_another_threads_call_hangs_nobody(installed, tmp_path):
    parent, children = tmp_path / "parent", tmp_path / "children"
    output_of(installed.build(HERE / "forks.c", tmp_path, "-pthread"), parent, children)
    assert times_in(parent) == [list(range(20))]
    assert times_in(children) == [[7]] * 20


@pytest.mark.parametrize("ending", ["sys.exit(1)", "raise OSError", "raise KeyboardInterrupt"])
def test_an_exit_from_python_loses_nothing(tmp_path, ending):
    assert run(sys.executable, "-c", PYTHON_CALL + ending, tmp_path).returncode != 0
    assert times_in(tmp_path) == [list(range(100))]


@pytest.mark.parametrize("ending", ["process.exit(1)", "throw Error()", "Promise.reject(Error())"])
def test_an_exit_from_node_loses_nothing(tmp_path, ending):
    assert run("node", "-e", NODE_CALL + ending, tmp_path).returncode == 1
    assert times_in(tmp_path) == [list(range(100))]


def test_an_exit_from_c_loses_nothing(installed, tmp_path):
    assert run(installed.build(HERE / "exits.c", tmp_path), tmp_path).returncode == 1
    assert times_in(tmp_path) == [list(range(100))]


def test_two_thousand_calls_share_one_thread(tmp_path):
    assert int(output_of(sys.executable, "-c", MANY_CALLS, tmp_path)) == 2
    assert times_in(tmp_path) == [[1]] * 2000


def test_a_folder_removed_in_mid_call_gives_one_warning(tmp_path, caplog):
    engine = bargein.Engine(record=tmp_path / "calls")
    shutil.rmtree(tmp_path / "calls")
    for t in range(500):
        engine.tick(t)
        if caplog.messages:
            break
        time.sleep(0.01)
    warning = f"the call log {engine.log_path} stops early: it or its folder was removed"
    assert caplog.messages == [warning]
    engine.tick(500)
    engine.close(501)
    assert caplog.messages == [warning]


def test_a_folder_moved_in_mid_call_keeps_its_log(tmp_path, caplog):
    engine = bargein.Engine(record=tmp_path / "calls")
    moved = (tmp_path / "calls").rename(tmp_path / "moved")
    engine.close(1)
    assert (times_in(moved), caplog.messages) == ([[1]], [])
