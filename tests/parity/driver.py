import dataclasses
import json
import math
import sys
from pathlib import Path

import bargein


def read(line):
    t, kind, *cells = line.split("\t")
    return float(t), kind, dict(zip(cells[::2], map(json.loads, cells[1::2]), strict=True))


def play(scenario):
    (_, kind, settings), *events = map(
        read, scenario.with_suffix(".script").read_text(encoding="utf-8").splitlines()
    )
    subject = (bargein.Engine if kind == "engine" else bargein.InterruptionStream)(**settings)
    microphone = memoryview(scenario.with_suffix(".microphone").read_bytes())

    def tick_until(t):
        while (deadline := subject.next_deadline()) is not None and deadline < t:
            yield from subject.tick(deadline)

    for t, kind, fields in events:
        yield from tick_until(t)
        if kind == "push_audio":
            size = fields.pop("bytes")
            fields["samples"], microphone = microphone[:size], microphone[size:]
        yield from getattr(subject, kind)(t, **fields)
    yield from tick_until(math.inf)


for scenario in map(Path, sys.argv[1:]):
    with (
        scenario.with_suffix(".python-actions").open("w") as actions,
        scenario.with_suffix(".python-windows").open("wb") as windows,
    ):
        for action in play(scenario):
            fields = {"type": action.type, **dataclasses.asdict(action)}
            fields = {name: value for name, value in fields.items() if value is not None}
            if "audio" in fields:
                fields["samples"] = windows.write(fields.pop("audio")) // 2
            print(json.dumps(fields), file=actions)
