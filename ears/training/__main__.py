"""Trains the model, and prints how it does on speakers that it has not heard."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import trange

from . import corpus, head
from .audio import Audio
from .examples import Examples
from .graph import Graph
from .report import report
from .runtime import session

ROOT = Path(__file__).parents[2]
HELD_OUT_EXAMPLES = 1000


def main() -> None:
    parser = argparse.ArgumentParser("python -m ears.training", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of recordings, with its labels.tsv")
    parser.add_argument("--prompts", type=Path, default="/usr/share/asterisk/sounds")
    parser.add_argument("--cache", type=Path, default=ROOT / "build/ears", help="for the voices")
    parser.add_argument("--out", type=Path, default=ROOT / "ears/model.onnx")
    parser.add_argument("--examples", type=int, default=10000, help="each gives three looks")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()

    args.cache.mkdir(parents=True, exist_ok=True)
    sounds, held_out = corpus.load(args.data, args.prompts, args.cache, args.seed)
    graph = Graph()
    encode = runner(graph.saved(graph.features()))

    def looks(sounds: corpus.Sounds, count: int) -> tuple[list[Any], Any, Any]:
        examples = Examples(sounds, np.random.default_rng(args.seed))
        drawn = (look for _ in trange(count, desc="examples") for look in examples.draw())
        heard = ((encode(look.audio), look.label, look.is_whole) for look in drawn)
        features, labels, is_whole = zip(*heard, strict=True)
        return list(features), np.array(labels), np.array(is_whole)

    features, labels, _ = looks(sounds, args.examples)
    rng = np.random.default_rng(args.seed)
    weights = [head.train(features, labels, rng) for _ in range(head.HEADS)]
    features, labels, is_whole = looks(held_out, HELD_OUT_EXAMPLES)
    weights = head.calibrated(weights, features, labels)

    graph = Graph()
    args.out.write_bytes(graph.saved(graph.probabilities(weights)))
    print(report(head.probabilities(weights, features), labels, is_whole))


def runner(model: bytes) -> Callable[[Audio], Any]:
    encoder = session(model)
    return lambda audio: encoder.run(None, {"audio": audio[None]})[0].astype(np.float16)


if __name__ == "__main__":
    main()
