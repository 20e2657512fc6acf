"""Prints outcomes side by side, as Markdown tables that also read well in a terminal."""

import math
import statistics
from dataclasses import dataclass, field
from itertools import groupby

from examples.local.models import RATE
from tabulate import tabulate

from .judge import Fault
from .outcome import Outcome
from .scenes import Scene


@dataclass
class Row:
    scene: Scene
    framework: str
    stt_delay: float
    outcomes: dict[str, Outcome] = field(default_factory=dict)  # by variant
    faults: list[Fault] = field(default_factory=list)

    @property
    def failed(self):
        return any(not fault.excuse for fault in self.faults)


def scene_table(rows):
    lines = [
        {
            "scene": row.scene.name,
            "STT": f"{row.stt_delay} s",
            **{variant: describe(outcome) for variant, outcome in row.outcomes.items()},
            "": "FAIL" if row.failed else "note" if row.faults else "",
        }
        for row in rows
    ]
    return tabulate(lines, headers="keys", tablefmt="github")


def describe(outcome):
    """Such as `quiet 0.62, cut, "No.", answer 1.40`."""
    said = " / ".join(outcome.turns)
    parts = [
        outcome.silent_after is not None and f"quiet {outcome.silent_after:.2f}",
        outcome.pauses and f"resumes {outcome.pauses}×",
        outcome.lost and f"skips {math.ceil(outcome.lost * 1000 / RATE)} ms",
        outcome.clicks and f"clicks {outcome.clicks}×",
        outcome.ending,
        len(outcome.turns) > 1 and f"{len(outcome.turns)} turns",
        len(outcome.turns) == 1 and f'"{said if len(said) <= 20 else said[:19] + "…"}"',
        outcome.answered_after is not None and f"answer {outcome.answered_after:.2f}",
    ]
    return ", ".join(filter(None, parts))


def totals_table(rows):
    def group(row):
        return row.scene.kind, row.stt_delay

    lines = []
    for (kind, delay), alike in groupby(sorted(rows, key=group), group):
        clips = [row.outcomes for row in alike]
        totals = {variant: _totals(kind, [c[variant] for c in clips]) for variant in clips[0]}
        lines += [
            {
                "clips": f"{len(clips)} {'interruption' if kind == 'objection' else kind}s",
                "STT": f"{delay} s",
                "": measure,
                **{variant: figures[measure] for variant, figures in totals.items()},
            }
            for measure in totals["stock"]
        ]
    return tabulate(lines, headers="keys", tablefmt="github", disable_numparse=True)


def _totals(kind, outcomes):
    cut = sum(outcome.ending == "cut" for outcome in outcomes)
    delivered = sum(bool(outcome.turns) for outcome in outcomes)
    if kind != "objection":
        paused = sum(outcome.ending == "full" and outcome.pauses > 0 for outcome in outcomes)
        return {"cut off": cut, "paused, then went on": paused, "reached the LLM": delivered}
    times = [outcome.silent_after for outcome in outcomes if outcome.silent_after is not None]
    return {
        "caught (cut off)": cut,
        "reached the LLM": delivered,
        "median time to silence": f"{statistics.median(times):.2f} s" if times else "none",
        "slowest": f"{max(times):.2f} s" if times else "none",
    }


def fault_lines(rows):
    for row in rows:
        for fault in row.faults:
            verdict = f"note ({fault.excuse})" if fault.excuse else "FAIL"
            yield f"- {verdict}: {row.scene.name}, STT {row.stt_delay} s: {fault.text}"
