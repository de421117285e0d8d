"""The exercises of lesson 3: stochastic gradient descent."""

from math import ceil
from typing import Any

import numpy as np
from numpy.random import Generator

from ..inputs import Array
from .registry import Case, Function, Mistake, exercise
from .shared import step_mistakes, table, table_and_beta


def _one_row(rng: Generator, size: int) -> Case:
    X, y, beta = table_and_beta(rng, size)
    return X[2], float(y[2]), beta


@exercise(
    _one_row,
    {
        "That is one number, but each coefficient needs one. What does the chain rule add?": (
            lambda x, target, beta: 2 * (x @ beta - target)
        ),
        "x * beta multiplies entry by entry, but a prediction is a dot product.": (
            lambda x, target, beta: 2 * x * (x * beta - target)
        ),
        "The result is divided by the length of x, but one row needs no 1/m.": (
            lambda x, target, beta: row_gradient(x, target, beta) / len(x)
        ),
    },
)
def row_gradient(x: Array, target: float, beta: Array) -> Array:
    return 2 * x * (x @ beta - target)


def _loop_mistakes(right: Function) -> dict[str, Mistake]:
    """Return the slips that one row at a time and mini-batches have in common."""
    return step_mistakes(right) | {
        "The schedule restarts in each epoch. The count t must run on from one to the next.": (
            {"clock": lambda t, updates: t % updates}
        ),
        "t counts epochs here, but it should count every update.": (
            {"clock": lambda t, updates: t // updates}
        ),
        "The schedule is one update ahead. The first update has t = 0.": (
            {"clock": lambda t, updates: t + 1}
        ),
        "The step size never shrinks. Is the schedule there, and does t grow?": (
            {"clock": lambda t, updates: 0}
        ),
        "Every update is recorded. Keep the start, and then β at the end of each epoch.": (
            {"every_update": True}
        ),
    }


@exercise(
    lambda rng, size: (*table(rng, size), 0.1 / (1 + size), 2 + size, 2 + 5 * size),
    _loop_mistakes(lambda *case: cyclic_sgd(*case)),
)
def cyclic_sgd(X: Array, y: Array, eta: float, epochs: int, decay: float, **slip: Any) -> Array:
    return minibatch_sgd(X, y, eta, epochs, 1, decay, None, **slip)


def _batches(rng: Generator, size: int) -> Case:
    """Return settings with batches of one row, a few, all, and more than the table has."""
    X, y = table(rng, size)
    b = 2 if size == 0 else int(rng.choice([1, 2, 3, 4, 5, len(y), len(y) + 2]))
    return X, y, 0.1 / (1 + size), 2 + size, b, 2 + 5 * size, int(rng.integers(1, 100))


@exercise(
    _batches,
    {
        **_loop_mistakes(lambda *case: minibatch_sgd(*case)),
        "The rows' gradients are added up. Take their mean.": (
            lambda X, y, eta, epochs, b, *rest: minibatch_sgd(X, y, eta * b, epochs, b, *rest)
        ),
        "The gradient is divided by m, but a batch has only b rows.": (
            lambda X, y, eta, epochs, b, *rest: minibatch_sgd(
                X, y, eta * b / len(y), epochs, b, *rest
            )
        ),
        "An epoch is one update short: m/b is rounded down. Round it up.": {"rounding": int},
        "Where b divides m, an epoch is one update too long. Rounding up is not adding 1.": (
            {"rounding": lambda ratio: int(ratio) + 1}
        ),
        "An epoch has a single update here. It needs enough of them to read m rows.": (
            {"rounding": lambda ratio: 1}
        ),
        "t counts rows here, but it should count updates: one for each batch.": (
            lambda X, y, eta, epochs, b, decay, s: minibatch_sgd(X, y, eta, epochs, b, decay / b, s)
        ),
        "The rows are drawn with the seed 0. Use the seed that is passed in.": {"seed": 0},
    },
    ready_made=["sgd", "SGDRegressor"],
)
def minibatch_sgd(
    X: Array,
    y: Array,
    eta: float,
    epochs: int,
    b: int,
    decay: float,
    seed: int | None,
    rounding: Function = ceil,
    clock: Function = lambda t, updates: t,
    every_update: bool = False,
) -> Array:
    """Return the path. `clock` is what the schedule takes t for. With no seed, rows go in order."""
    rng, updates = np.random.default_rng(seed), rounding(len(y) / b)
    betas = [np.zeros(X.shape[1])]
    for t in range(epochs * updates):
        rows = [t % len(y)] if seed is None else rng.integers(len(y), size=b)
        gradient = 2 / b * X[rows].T @ (X[rows] @ betas[-1] - y[rows])
        betas.append(betas[-1] - eta / (1 + clock(t, updates) / decay) * gradient)
    return np.array(betas if every_update else [betas[k * updates] for k in range(epochs + 1)])


def _jittery_path(rng: Generator, size: int) -> Case:
    rows = [4, 5, 8, 13, 60][size]
    return (rng.integers(-9, 10, (rows, 2 + size // 2)).astype(float),)


@exercise(
    _jittery_path,
    {
        "That averages from the very start, whose rows are far off. Leave out the first half.": (
            lambda path: [path[: k + 1].mean(axis=0) for k in range(len(path))]
        ),
        "The intercept and the slopes are averaged together. Which axis runs over the epochs?": (
            lambda path: tail_averages(path).mean(axis=1)
        ),
        "Row k itself is left out of its average: a slice stops before its end.": (
            lambda path: [path[k // 2 : k].sum(axis=0) / (k - k // 2) for k in range(len(path))]
        ),
    },
)
def tail_averages(path: Array) -> Array:
    return np.array([path[k // 2 : k + 1].mean(axis=0) for k in range(len(path))])
