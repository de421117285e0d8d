"""The exercises of lesson 2: batch gradient descent."""

import numpy as np
from numpy.random import Generator

from ..inputs import Array
from ..solvers import batch_gd, normal_equation
from .registry import Case, exercise
from .shared import step_mistakes, table, table_and_beta

_GIVES_UP = "The search gives up after {:,} epochs. Go on until the MSE is close enough."


@exercise(table_and_beta)
def mse_gradient(X: Array, y: Array, beta: Array) -> Array:
    return 2 / len(y) * X.T @ (X @ beta - y)


def _curvatures(X: Array) -> Array:
    """Return the Hessian's eigenvalues, from the flattest direction to the steepest."""
    return np.linalg.eigvalsh(2 / len(X) * X.T @ X)


@exercise(
    lambda rng, size: table(rng, size)[:1],
    {
        "That is the limit for the flattest direction. Which direction gives way first?": (
            lambda X: 2 / _curvatures(X)[0]
        ),
        "That is the largest eigenvalue. Now turn it into a limit on η.": (
            lambda X: _curvatures(X)[-1]
        ),
        "The limit is m times too small. Has the Hessian lost its 1/m?": (
            lambda X: stability_limit(X) / len(X)
        ),
    },
)
def stability_limit(X: Array) -> float:
    return 2 / _curvatures(X)[-1]


@exercise(
    lambda rng, size: (*table(rng, size), 0.1 / (1 + size), [2, 3, 8, 20, 120][size]),
    {
        **step_mistakes(lambda *case: momentum_descent(*case)),
        "That is plain descent. Does the velocity last from one epoch to the next?": {"keep": 0},
    },
)
def momentum_descent(X: Array, y: Array, eta: float, epochs: int, keep: float = 0.9) -> Array:
    path, velocity = np.zeros((epochs + 1, X.shape[1])), np.zeros(X.shape[1])
    for k in range(epochs):
        velocity = keep * velocity - eta * mse_gradient(X, y, path[k])
        path[k + 1] = path[k] + velocity
    return path


def _excess(X: Array, best: Array, beta: Array) -> float:
    """Return how far the MSE at β lies above the least, which is at `best`."""
    return float(np.mean((X @ (beta - best)) ** 2))


def _race(rng: Generator, size: int) -> Case:
    """Return X, y, η and a tolerance. The answers run from 0 epochs to over a thousand."""
    X, y = table(rng, size)
    if size == 0:
        return X, y, 0.1, 0.1
    epochs = [0, 5, 40, 300][size - 1] * int(rng.integers(1, 6))
    eta = float(f"{stability_limit(X) * 10 / (20 + epochs):.2g}")  # a long race has short steps
    best = normal_equation(X, y)
    beta = batch_gd(X, y, eta, epochs)[-1]
    return X, y, eta, float(f"{1.1 * _excess(X, best, beta):.3g}")


@exercise(
    _race,
    {
        "One too many. The start is epoch 0, and may be close enough already.": (
            lambda *case: epochs_needed(*case) + 1
        ),
        "The count is one too few. Count every step that is taken.": (
            lambda *case: epochs_needed(*case) - 1
        ),
        _GIVES_UP.format(100): lambda *case: min(epochs_needed(*case), 100),
        _GIVES_UP.format(1000): lambda *case: min(epochs_needed(*case), 1000),
    },
)
def epochs_needed(X: Array, y: Array, eta: float, tolerance: float) -> int:
    best, beta, epochs = normal_equation(X, y), np.zeros(X.shape[1]), 0
    while _excess(X, best, beta) > tolerance:
        beta = beta - eta * mse_gradient(X, y, beta)
        epochs += 1
    return epochs
