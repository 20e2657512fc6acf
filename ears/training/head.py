"""The small networks on top of the encoder's features, which are all that is trained."""

from collections.abc import Iterator
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax
from scipy.optimize import minimize_scalar
from scipy.special import softmax
from tqdm import tqdm

from .audio import CLASSES
from .graph import NEIGHBOURS, Weights

# Each head has its own mistakes on real callers, so the model adds up the logits of a few.
HEADS = 3
NARROW, HIDDEN, SUMMARY = 64, 96, 64
BATCH, EPOCHS, DROPOUT = 64, 4, 0.2
# Looks are padded to one of a few lengths, since each is compiled by itself.
STEPS = 14, 20, 28, 40, 56, 90, 170


def logits(head: Weights, features: Any, lengths: Any) -> Any:
    def dense(x: Any, name: str) -> Any:
        return x @ head[name][0] + head[name][1]

    x = jax.nn.relu(dense(features, "each"))
    steps = x.shape[1] - NEIGHBOURS + 1
    x = jnp.concatenate([x[:, at : at + steps] for at in range(NEIGHBOURS)], axis=2)
    is_heard = (jnp.arange(steps) <= lengths[:, None] - NEIGHBOURS)[:, :, None]
    x = jax.nn.relu(dense(x, "near")) * is_heard
    pooled = jnp.concatenate([x.sum(axis=1) / is_heard.sum(axis=1), x.max(axis=1)], axis=1)
    return dense(jax.nn.relu(dense(pooled, "all")), "classes")


def train(features: list[Any], labels: Any, rng: np.random.Generator) -> Weights:
    sample = np.concatenate(features[:2000]).astype(np.float32)
    mean, spread, width = sample.mean(axis=0), sample.std(axis=0), sample.shape[1]
    shapes = {
        "each": (width, NARROW),
        "near": (NEIGHBOURS * NARROW, HIDDEN),
        "all": (2 * HIDDEN, SUMMARY),
        "classes": (SUMMARY, len(CLASSES)),
    }
    head = {
        name: (jnp.asarray(rng.normal(0, rows**-0.5, (rows, columns))), jnp.zeros(columns))
        for name, (rows, columns) in shapes.items()
    }
    batches = [rows for _ in range(EPOCHS) for rows in _batches(features, rng)]
    optimizer = optax.adamw(optax.cosine_onecycle_schedule(len(batches), 2e-3), weight_decay=0.1)

    @jax.jit  # type: ignore[untyped-decorator, unused-ignore]
    def step(head: Weights, state: Any, padded: Any, lengths: Any, kept: Any, labels: Any) -> Any:
        x = (padded - mean) / spread * kept / (1 - DROPOUT)
        gradients = jax.grad(lambda head: _loss(logits(head, x, lengths), labels))(head)
        updates, state = optimizer.update(gradients, state, head)
        return optax.apply_updates(head, updates), state

    state = optimizer.init(head)
    for index in tqdm(rng.permutation(len(batches)), "training"):
        rows, kept = batches[index], rng.random((BATCH, 1, width), np.float32) >= DROPOUT
        head, state = step(head, state, *_padded(features, rows), kept, labels[rows])
    weight, bias = head["each"]
    return {**head, "each": (weight / spread[:, None], bias - (mean / spread) @ weight)}


def probabilities(heads: list[Weights], features: list[Any]) -> Any:
    run = jax.jit(lambda *look: sum(logits(head, *look) for head in heads))
    scores = np.concatenate([run(*_padded(features, [row])) for row in range(len(features))])
    return softmax(scores, axis=1)


def calibrated(heads: list[Weights], features: list[Any], labels: Any) -> list[Weights]:
    """Scales the logits so that a probability of 0.9 is right nine times in ten."""
    scores = np.log(probabilities(heads, features) + 1e-30)
    scale = minimize_scalar(lambda scale: float(_loss(scores * scale, labels)), bounds=(0.05, 3)).x
    return [{**head, "classes": tuple(part * scale for part in head["classes"])} for head in heads]


def _batches(features: list[Any], rng: np.random.Generator) -> Iterator[Any]:
    """The rows of full batches, each of looks that are about as long."""
    sizes = np.searchsorted(STEPS, [len(look) for look in features])
    for size in range(len(STEPS)):
        rows = rng.permutation(np.flatnonzero(sizes == size))
        yield from rows[: len(rows) // BATCH * BATCH].reshape(-1, BATCH)


def _padded(features: list[Any], rows: Any) -> tuple[Any, Any]:
    lengths = np.array([len(features[row]) for row in rows])
    steps = STEPS[np.searchsorted(STEPS, lengths.max())]
    padded = np.zeros((len(rows), steps, features[0].shape[1]), np.float16)
    for place, row in enumerate(rows):
        padded[place, : lengths[place]] = features[row]
    return padded, lengths


def _loss(scores: Any, labels: Any) -> Any:
    return optax.softmax_cross_entropy_with_integer_labels(scores, labels).mean()
