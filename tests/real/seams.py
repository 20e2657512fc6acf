"""Finds where the reply was broken off and taken up again, and what the caller heard of that."""

from typing import NamedTuple

import numpy as np

QUIET = 100  # a sample no louder than this cannot be missed
CLICK = 500  # a step of 1.5% of full scale. A fade of 20 ms stays below it at any volume.
EDGE = 4  # samples, since the very last may happen to lie near zero


class Stretch(NamedTuple):
    """Samples `start` to `stop` of the reply, played without a break, `shift` samples later."""

    start: int
    stop: int
    shift: int


def stretches(played, reply, found):
    """Grows each frame in `found`, a map from places in `played` to `reply`, to its ends."""
    grown = []
    for at, place in found.items():
        shift = at - place
        if not any(s.shift == shift and s.start <= place < s.stop for s in grown):
            first, last = max(0, -shift), min(len(reply), len(played) - shift)
            is_same = _is_copy(played[first + shift : last + shift], reply[first:last])
            ends = np.concatenate([[first - 1], first + np.flatnonzero(~is_same), [last]])
            after = np.searchsorted(ends, place)
            grown.append(Stretch(int(ends[after - 1]) + 1, int(ends[after]), shift))
    return grown


def lost_samples(reply, grown):
    """How many audible samples were never played, although later ones were."""
    is_lost = np.abs(reply[: max((s.stop for s in grown), default=0)]) > QUIET
    for start, stop, _ in grown:
        is_lost[start:stop] = False
    return int(is_lost.sum())


def clicks(played, reply, grown):
    """How often the sound starts, stops or jumps in the middle of the reply, at some volume."""
    edges = []
    for start, stop, shift in grown:
        if start > 0:
            edges.append(played[start + shift :][:EDGE])
        if stop < len(reply) and stop + shift < len(played):
            edges.append(played[: stop + shift][-EDGE:])
    return sum(int(np.abs(edge).max()) > CLICK for edge in edges)


def _is_copy(played, reply):
    """Sample by sample, whether it is the reply at its own volume or a lower one."""
    is_audible = np.sign(played) == np.sign(reply)
    return (np.abs(played) <= np.abs(reply)) & (is_audible | (np.abs(reply) <= QUIET))
