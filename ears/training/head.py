"""The small network on top of Whisper's features, which is all that is trained."""

from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax
from scipy.optimize import minimize_scalar
from tqdm import tqdm

from .audio import CLASSES
from .graph import WIDTH, Weights

HIDDEN, SUMMARY = 192, 96
BATCH, EPOCHS, DROPOUT = 128, 8, 0.2

# The features and the classes of examples that are all as long as one look.
Look = tuple[Any, Any]


def logits(head: Weights, features: Any) -> Any:
    def dense(x: Any, name: str) -> Any:
        return x @ head[name][0] + head[name][1]

    x = jax.nn.relu(dense(features, "each"))
    pooled = jnp.concatenate([x.mean(axis=1), x.max(axis=1)], axis=1)
    return dense(jax.nn.relu(dense(pooled, "all")), "classes")


def train(looks: list[Look], rng: np.random.Generator) -> Weights:
    sample = looks[-1][0][:2000].astype(np.float32)
    mean, spread = sample.mean(axis=(0, 1)), sample.std(axis=(0, 1))
    shapes = {
        "each": (WIDTH, HIDDEN),
        "all": (2 * HIDDEN, SUMMARY),
        "classes": (SUMMARY, len(CLASSES)),
    }
    head = {
        name: (jnp.asarray(rng.normal(0, rows**-0.5, (rows, columns))), jnp.zeros(columns))
        for name, (rows, columns) in shapes.items()
    }
    batches = [
        (look, rows)
        for _ in range(EPOCHS)
        for look in looks
        for rows in rng.permutation(len(look[1]))[: len(look[1]) // BATCH * BATCH].reshape(
            -1, BATCH
        )
    ]
    optimizer = optax.adamw(optax.cosine_onecycle_schedule(len(batches), 2e-3), weight_decay=0.1)

    @jax.jit  # type: ignore[untyped-decorator, unused-ignore]
    def step(head: Weights, state: Any, features: Any, kept: Any, classes: Any) -> Any:
        x = (features - mean) / spread * kept / (1 - DROPOUT)
        gradients = jax.grad(lambda head: _loss(logits(head, x), classes))(head)
        updates, state = optimizer.update(gradients, state, head)
        return optax.apply_updates(head, updates), state

    state = optimizer.init(head)
    for index in tqdm(rng.permutation(len(batches)), "training"):
        (features, classes), rows = batches[index]
        kept = rng.random((BATCH, 1, WIDTH), np.float32) >= DROPOUT
        head, state = step(head, state, features[rows], kept, classes[rows])
    weight, bias = head["each"]
    return {**head, "each": (weight / spread[:, None], bias - (mean / spread) @ weight)}


def calibrated(head: Weights, held_out: list[Look]) -> Weights:
    """Scales the logits so that a probability of 0.9 is right nine times in ten."""
    scores = np.concatenate([logits(head, features) for features, _ in held_out])
    classes = np.concatenate([classes for _, classes in held_out])
    scale = minimize_scalar(lambda scale: float(_loss(scores * scale, classes)), bounds=(0.1, 3)).x
    return {**head, "classes": tuple(part * scale for part in head["classes"])}


def _loss(scores: Any, classes: Any) -> Any:
    return optax.softmax_cross_entropy_with_integer_labels(scores, classes).mean()
