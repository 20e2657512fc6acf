"""Reads a recording as the caller heard it."""

import re
from dataclasses import dataclass

import numpy as np
from examples.local.models import RATE

from . import seams
from .call import FRAME, Recording
from .seams import QUIET

SHORTEST_SILENCE = RATE // 10
ALMOST_ALL = RATE * 3 // 10  # a reply that stops this close to its end was heard in full


@dataclass(frozen=True)
class Outcome:
    """Times are seconds from the start of the overlap."""

    ending: str  # of the reply: "cut" or "full"
    pauses: int  # that the reply came back from
    silent_after: float | None  # None if it neither paused nor was cut
    talked_over: float  # how much more of the reply was heard, in all
    answered_after: float | None  # None if no answer began once the caller had finished
    lost: int  # samples of the reply that were skipped
    clicks: int
    turns: tuple[str, ...]
    recording: Recording

    @property
    def words(self):
        return words_of(*self.turns)


def words_of(*texts):
    return re.findall(r"\w[\w']*", " ".join(texts).lower())


def listen(recording):
    onset, caller_done = recording.overlap.start, recording.overlap.stop
    reply_frames, answer_frames, found = _sort_frames(recording)
    stretches = seams.stretches(recording.played, recording.reply, found)
    reached = max(found.values(), default=0) + FRAME
    runs = _runs(reply_frames)
    cut = reached < np.flatnonzero(np.abs(recording.reply) > QUIET)[-1] - ALMOST_ALL
    stops = [max(0, end - onset) for _, end in (runs if cut else runs[:-1])]
    answers = [start - onset for start, _ in _runs(answer_frames) if start >= caller_done]
    return Outcome(
        ending="cut" if cut else "full",
        pauses=max(0, len(runs) - 1),
        silent_after=stops[0] / RATE if stops else None,
        talked_over=sum(at >= onset for at in reply_frames) * FRAME / RATE,
        answered_after=answers[0] / RATE if answers else None,
        lost=seams.lost_samples(recording.reply, stretches),
        clicks=seams.clicks(recording.played, recording.reply, stretches),
        turns=tuple(recording.turns),
        recording=recording,
    )


def _sort_frames(recording):
    """Where the reply sounded, where the answer did, and each frame's place in the reply.

    A frame is found by its samples. One that is faded or quiet goes with the nearest that is found.
    """
    reply, answer = recording.reply.tobytes(), recording.answer.tobytes()
    sounding, is_reply, places = [], {}, {}
    for at in range(0, len(recording.played), FRAME):
        frame = recording.played[at : at + FRAME]
        if frame.any():
            sounding.append(at)
        if np.abs(frame).max() <= QUIET:
            continue
        if (place := reply.find(frame.tobytes())) >= 0:
            is_reply[at], places[at] = True, place // frame.itemsize
        elif frame.tobytes() in answer:
            is_reply[at] = False

    frames = {True: [], False: []}
    for start, end in _runs(sounding):
        found = np.array([at for at in is_reply if start <= at < end] or list(is_reply))
        for at in sounding:
            if start <= at < end:
                frames[is_reply[found[np.abs(found - at).argmin()]]].append(at)
    return frames[True], frames[False], places


def _runs(frames):
    """The start and end of each stretch of frames with no silence in it."""
    breaks = np.flatnonzero(np.diff(frames) >= FRAME + SHORTEST_SILENCE) + 1
    return [(int(run[0]), int(run[-1]) + FRAME) for run in np.split(frames, breaks) if len(run)]
