"""How the finished model does on the held-out speakers. The engine's thresholds come from this."""

from typing import Any

import numpy as np
from tabulate import tabulate

from .audio import BACKCHANNEL, CLASSES, LOOKS_MS, NO_SPEECH, WORDS

THRESHOLDS = (0.5, 0.6, 0.7, 0.75, 0.8, 0.85, 0.9, 0.95)
NAMES = ("words", "backchannels", "no speech")


def report(probabilities: Any, classes: Any) -> str:
    """`probabilities` is indexed by look, example and class."""
    words = np.maximum.accumulate(probabilities[:, :, WORDS])
    fired = [
        [
            threshold,
            *(words[:, classes == WORDS] >= threshold).mean(axis=1),
            *(
                (words[-1, classes == other] >= threshold).mean()
                for other in (BACKCHANNEL, NO_SPEECH)
            ),
        ]
        for threshold in THRESHOLDS
    ]
    likeliest = probabilities[-1].argmax(axis=1)
    confusion = [
        [NAMES[c], *((likeliest[classes == c] == said).mean() for said in CLASSES)] for c in CLASSES
    ]
    said = probabilities[:, :, WORDS].ravel()
    truth, fifths = np.tile(classes == WORDS, len(LOOKS_MS)), np.minimum(said * 5, 4).astype(int)
    calibration = [[said[fifths == n].mean(), truth[fifths == n].mean()] for n in range(5)]
    tables = [
        (fired, ["words, from", *(f"words by {ms} ms" for ms in LOOKS_MS), *NAMES[1:]]),
        (confusion, ["likeliest at the last look", *NAMES]),
        (calibration, ["probability of words", "share that were"]),
    ]
    return "\n\n".join(tabulate(rows, headers, floatfmt=".3f") for rows, headers in tables)
