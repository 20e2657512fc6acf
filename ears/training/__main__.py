"""Trains the model, and prints how it does on speakers that it has not heard."""

import argparse
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from tqdm import tqdm

from . import corpus, head
from .audio import LEAD_MS, LOOKS_MS, samples
from .examples import MIX, Examples
from .graph import Graph
from .report import report

ROOT = Path(__file__).parents[2]
HELD_OUT_EXAMPLES = 3000


def main() -> None:
    parser = argparse.ArgumentParser("python -m ears.training", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of recordings, with its labels.tsv")
    parser.add_argument("--prompts", type=Path, default="/usr/share/asterisk/sounds")
    parser.add_argument("--out", type=Path, default=ROOT / "ears/model.onnx")
    parser.add_argument("--examples", type=int, default=30_000, help="each look has half of them")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()

    cache = ROOT / "build/ears"
    cache.mkdir(parents=True, exist_ok=True)
    rng = np.random.default_rng(args.seed)
    sounds, held_out = corpus.load(args.data, args.prompts, cache, args.seed)
    graph = Graph()
    encoder = graph.saved(graph.features(), rank=3)

    audio, classes = draw(Examples(sounds, rng), args.examples)
    halves = {ms: rng.random(args.examples) < 0.5 for ms in LOOKS_MS}
    looks = [(run(encoder, audio[half], ms), classes[half]) for ms, half in halves.items()]
    audio, classes = draw(Examples(held_out, rng), HELD_OUT_EXAMPLES)
    weights = head.train(looks, rng)
    weights = head.calibrated(weights, [(run(encoder, audio, ms), classes) for ms in LOOKS_MS])

    graph = Graph()
    model = graph.saved(graph.probabilities(weights), rank=2)
    args.out.write_bytes(model)
    print(report(np.stack([run(model, audio, ms) for ms in LOOKS_MS]).astype(float), classes))


def draw(examples: Examples, count: int) -> tuple[Any, Any]:
    kinds, audio = zip(*(examples.draw() for _ in tqdm(range(count), "examples")), strict=True)
    return np.stack(audio), np.array([MIX[kind][0] for kind in kinds])


def run(model: bytes, audio: Any, look_ms: int) -> Any:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(model, options)
    heard = audio[:, : samples(LEAD_MS + look_ms)]
    batches = tqdm(np.array_split(heard, len(heard) // 16 + 1), f"listening for {look_ms} ms")
    return np.concatenate([session.run(None, {"audio": b})[0].astype(np.float16) for b in batches])


main()
