"""Forks with 20 calls recording in the folder argv[1]. The child records 20 more in argv[2]."""

import logging
import os
import sys
import time

import bargein


def record_calls(folder):
    engines = [bargein.Engine(record=folder, record_audio=True) for _ in range(20)]
    for engine in engines:
        engine.tick(1)
    return engines


logging.basicConfig(stream=sys.stdout, format="%(message)s")
inherited = record_calls(sys.argv[1])
time.sleep(0.05)  # for the recorder to fall asleep with the ticks unwritten

if child := os.fork():
    assert os.waitpid(child, 0)[1] == 0
    for engine in inherited:
        engine.close(2)
else:
    own = record_calls(sys.argv[2])
    inherited[0].tick(8)
    inherited[0].tick(9)
    for engine in own:
        engine.close(3)
    began = time.monotonic()
    for engine in inherited[:10]:
        engine.close(9)
    assert time.monotonic() - began < 1
