"""Inputs and mistakes that the exercises of several lessons have in common."""

import numpy as np
from numpy.random import Generator

from ..data import add_bias
from ..inputs import Array
from .registry import Case, Function, Mistake

INTERCEPT = "The intercept is penalised. Leave β₀ out of the penalty."
SCALE = (
    "λ is off by a factor of m, as scikit-learn's Lasso alpha is. Our loss is a sum, not a mean."
)

# The penalised solvers of the course and of the libraries, for an exercise's `ready_made`.
PENALISED = ["ridge", "lasso", "elastic_net", "coordinate_descent", "Ridge", "RidgeCV"]
PENALISED += ["ridge_regression", "Lasso", "LassoCV", "LassoLars", "lasso_path", "lars_path"]
PENALISED += ["ElasticNet", "ElasticNetCV", "enet_path", "fit_regularized"]


def table(rng: Generator, size: int) -> tuple[Array, Array]:
    """Return a made-up X and y, with size + 1 features that are neither centred nor scaled.

    Size 0 is three rows of whole numbers.
    """
    if size == 0:
        return add_bias([0, 1, 3]), np.array([1.0, 4.0, 5.0])
    rows, features = 3 + 3 * size + rng.integers(3), size + 1
    centres, spreads = rng.uniform(-1, 1, features), rng.uniform(0.5, 1.5, features)
    X = add_bias(rng.normal(centres, spreads, (rows, features)).round(1))
    return X, (X @ coefficients(rng, size) + rng.normal(size=rows)).round(1)


def coefficients(rng: Generator, size: int) -> Array:
    """Return a β to go with `table`. From size 3 on, every other entry is zero."""
    if size == 0:
        return np.array([2.0, -1.0])
    beta = rng.choice([-1, 1], 2 + size) * rng.uniform(0.5, 3, 2 + size).round(1)
    if size >= 3:
        beta[1::2] = 0
    return beta


def table_and_beta(rng: Generator, size: int) -> Case:
    """Return X, y and a β that does not fit them."""
    return *table(rng, size), coefficients(rng, size)


def spare_intercept(beta: Array) -> Array:
    """Return β as the penalty sees it."""
    return np.r_[0, beta[1:]]


def path_mistakes(right: Function) -> dict[str, Mistake]:
    """Return the slips of any solver that records a path.

    A decorator runs before its function has a name, so `right` is often `lambda *case: f(*case)`.
    """

    def last_row_throughout(*case: object) -> Array:
        path = right(*case)
        return np.tile(path[-1], (len(path), 1))

    return {
        "The start is missing: a path has epochs + 1 rows.": lambda *case: right(*case)[1:],
        "That is the last β. Return the whole path: the start, then a row for each epoch.": (
            lambda *case: right(*case)[-1]
        ),
        "Every row of the path is one and the same array, because -= and += change it in place.": (
            last_row_throughout
        ),
    }


def step_mistakes(right: Function) -> dict[str, Mistake]:
    """Return the slips in a step along the gradient of the MSE, for right(X, y, eta, ...)."""
    return path_mistakes(right) | {
        "The sign of the step is flipped, so it climbs. The gradient points uphill.": (
            lambda X, y, eta, *rest: right(X, y, -eta, *rest)
        ),
        "The steps are half as long as they should be. Has the gradient lost its factor of 2?": (
            lambda X, y, eta, *rest: right(X, y, eta / 2, *rest)
        ),
        "The steps are m times too long. Has the gradient lost its 1/m?": (
            lambda X, y, eta, *rest: right(X, y, eta * len(y), *rest)
        ),
        "The steps are m times too short. Is there a 1/m too many?": (
            lambda X, y, eta, *rest: right(X, y, eta / len(y), *rest)
        ),
    }
