"""Plays a recording's first channel to a line, whose ears are on if EARS is 1."""

import os
import sys
import wave
from array import array

from bargein import Line

line = Line(8000, ears=os.environ["EARS"] == "1", has_stt=False, realtime=False)
with wave.open(sys.argv[1]) as call:
    for t in range(20, 5000, 20):
        line.hear(t, array("h", call.readframes(160))[::2])
