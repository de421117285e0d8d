"""The exercises of lesson 6: exact zeros."""

import numpy as np
from numpy.random import Generator

from ..inputs import Array
from .registry import Case, Function, exercise
from .shared import INTERCEPT, coefficients, path_mistakes, spare_intercept, table
from .values import same


def _around_threshold(rng: Generator, size: int) -> Case:
    t = 1 + size / 4
    if size == 0:
        return np.array([-3, 0.5, 2]), t
    return np.r_[rng.normal(0, 2, 3 * size).round(1), t, -t, 0], t


@exercise(
    _around_threshold,
    {
        "That is hard thresholding. The values that survive must shrink by t too.": (
            lambda z, t: np.where(np.abs(z) > t, z, 0)
        ),
        "Small values are pushed past zero. They should stop there.": (
            lambda z, t: z - t * np.sign(z)
        ),
        "Negative values are all set to zero. Treat both sides alike.": (
            lambda z, t: np.maximum(z - t, 0)
        ),
        "np.max gives one number for the whole array. For each entry, use np.maximum.": (
            lambda z, t: np.sign(z) * np.max(np.abs(z) - t)
        ),
        "The sizes are right, but the signs are lost.": lambda z, t: np.abs(soft_threshold(z, t)),
    },
)
def soft_threshold(z: Array, t: float) -> Array:
    return z - np.clip(z, -t, t)


def _one_coefficient(rng: Generator, size: int) -> Case:
    """Return a β to improve: at the intercept for size 1, and with a heavy λ₁ for size 3."""
    if size == 0:
        return *table(rng, 0), coefficients(rng, 0), 1, 3.0, 2.0
    X, y = table(rng, size)
    X[:, 1:] *= rng.choice([0.5, 1, 4], X.shape[1] - 1)
    j = 0 if size == 1 else int(rng.integers(1, X.shape[1]))
    lam1 = 2000.0 if size == 3 else 1.0 + size
    return X, rng.choice([-1, 1]) * y, coefficients(rng, size), j, lam1, size - 0.5


@exercise(
    _one_coefficient,
    {
        INTERCEPT: {"slip": "intercept penalised"},
        "That fits the residuals as they are. First put back what column j explains.": (
            {"slip": "not put back"}
        ),
        "That is right only for a column of length 1. How sharply does the parabola curve?": (
            {"slip": "unit columns"}
        ),
        "The intercept is right. For a feature, the divisor needs the column's squared length.": (
            {"slip": "unit features"}
        ),
        "That is right only for a standardised column. These may have any scale.": (
            {"slip": "standardised"}
        ),
        "You divide and then threshold by λ₁. In that order, the threshold must be divided too.": (
            {"slip": "divided first"}
        ),
        "λ₂ is missing. It adds to the parabola's curvature.": {"lam2": 0},
        "λ₁ is missing, so the result is never exactly zero.": {"lam1": 0},
        "That is the change in the coefficient. Return its new value.": (
            lambda X, y, beta, j, lam1, lam2: coordinate_update(X, y, beta, j, lam1, lam2) - beta[j]
        ),
    },
)
def coordinate_update(
    X: Array, y: Array, beta: Array, j: int, lam1: float, lam2: float, slip: str = ""
) -> float:
    if j == 0 and slip != "intercept penalised":
        lam1 = lam2 = 0
    column, u = X[:, j], y - X @ beta
    if slip != "not put back":
        u = u + column * beta[j]
    guesses = {"unit columns": 1, "unit features": 1 if j else len(y), "standardised": len(y)}
    curvature = guesses.get(slip, column @ column) + lam2
    if slip == "divided first":
        return float(soft_threshold(column @ u / curvature, lam1))
    return float(soft_threshold(column @ u, lam1) / curvature)


def _near_optimum(rng: Generator, size: int) -> Case:
    """Return a β that misses its conditions by chosen amounts. Each kind is worst somewhere.

    Size 1 misses at the intercept, size 2 at a coefficient in use, and size 3 at a zero. Size 4
    meets every condition, unless a zero is replaced by a value that is only nearly zero.
    """
    if size == 0:
        return *table(rng, 0), coefficients(rng, 0), 3.0, 2.0
    X, _ = table(rng, 3)
    beta = coefficients(rng, 3)  # entries 1 and 3 are zero
    lam1, lam2 = 3.0 + size, 1 + size / 2
    pulls = lam1 * spare_intercept(np.sign(beta))
    pulls[[1, 3]] = lam1 * rng.uniform(-0.5, 0.5, 2)
    side = rng.choice([-1, 1])
    if size == 1:
        pulls[0] = side * rng.uniform(2, 4)
    elif size == 2:
        pulls[2] *= rng.choice([-0.8, 0.3, 1.6])
    elif size == 3:
        pulls[1] = side * (lam1 + rng.uniform(2, 4))
    elif side > 0:
        beta[1] = 1e-9
    # Choose the residuals r so that Xᵀr − λ₂β gives those pulls.
    r = np.linalg.pinv(X.T) @ (pulls + lam2 * spare_intercept(beta))
    y = X @ beta + r
    return X, y if size == 4 else y.round(2), beta, lam1, lam2


@exercise(
    _near_optimum,
    {
        "A zero coefficient is allowed a pull of up to λ₁. Count only the excess over that.": (
            {"at_zero": lambda pull, lam1: np.abs(pull)}
        ),
        "A zero coefficient can also be pulled too hard in the negative direction.": (
            {"at_zero": lambda pull, lam1: pull - lam1}
        ),
        "The intercept's condition is left out: the residuals must add up to zero.": (
            {"at_intercept": lambda total: 0}
        ),
        "The residuals' sum can miss on either side of zero. Take its absolute value.": (
            {"at_intercept": lambda total: total}
        ),
        "The intercept's condition is on the sum of the residuals, not their mean.": (
            lambda X, y, beta, lam1, lam2: worst_violation(
                X, y, beta, lam1, lam2, at_intercept=lambda total: abs(total) / len(y)
            )
        ),
        "A tiny coefficient is not a zero. Compare with 0 exactly.": {"tiny": 1e-8},
        "The pull on a coefficient in use must have its sign, as well as the size λ₁.": (
            {"in_use": lambda pull, friction: np.abs(np.abs(pull) - np.abs(friction))}
        ),
        "That adds up the misses. Return the largest.": {"combine": np.sum},
        "The λ₂ term is missing from the pull.": {"lam2": 0},
    },
)
def worst_violation(
    X: Array,
    y: Array,
    beta: Array,
    lam1: float,
    lam2: float,
    at_intercept: Function = abs,
    at_zero: Function = lambda pull, lam1: np.abs(pull) - lam1,
    tiny: float = 0,
    in_use: Function = lambda pull, friction: np.abs(pull - friction),
    combine: Function = np.max,
) -> float:
    r, w = y - X @ beta, beta[1:]
    pull = X[:, 1:].T @ r - lam2 * w
    misses = np.where(np.abs(w) <= tiny, at_zero(pull, lam1), in_use(pull, lam1 * np.sign(w)))
    return float(combine(np.r_[at_intercept(r.sum()), misses].clip(0)))


def _curvature_bound(X: Array, lam2: float) -> float:
    return lam2 + np.linalg.eigvalsh(X.T @ X).max()


def _exact_curvature(X: Array, lam2: float) -> float:
    D = np.diag(spare_intercept(np.ones(X.shape[1])))
    return np.linalg.eigvalsh(X.T @ X + lam2 * D).max()


def _is_fista(path: Array, X: Array, y: Array, lam1: float, lam2: float, epochs: int) -> bool:
    """η may come from the largest curvature itself, or from the lesson's bound on it."""
    return any(
        same(path, accelerated(X, y, lam1, lam2, epochs, curvature=curvature))
        for curvature in (_curvature_bound, _exact_curvature)
    )


@exercise(
    lambda rng, size: (*table(rng, size), 1.0 + size, 2.0 + size / 2, [3, 4, 6, 12, 50][size]),
    {
        **path_mistakes(lambda *case: accelerated(*case)),
        INTERCEPT: {"slip": "intercept shrunk"},
        "That is plain proximal gradient, with no momentum. Take each step from the point ahead.": (
            {"momentum": lambda k: 0}
        ),
        "The count is one ahead: the first step has k = 0.": (
            {"momentum": lambda k: (k + 1) / (k + 4)}
        ),
        "The step starts from v, but goes along β's gradient. Take the gradient at v too.": (
            {"slip": "gradient at β"}
        ),
        "The gradient is taken at v, but the step starts from β. Take the step from v too.": (
            {"slip": "step from β"}
        ),
        "The previous β is the β before the last step, and not the point v.": (
            {"slip": "previous is v"}
        ),
        "The previous β stays at zero. Update it at every step.": {"slip": "previous stuck"},
        "The threshold is λ₁, but it should be weighted by η, as the gradient is.": (
            lambda X, y, lam1, lam2, epochs: accelerated(
                X, y, lam1 * _curvature_bound(X, lam2), lam2, epochs
            )
        ),
    },
    accepts=_is_fista,
)
def accelerated(
    X: Array,
    y: Array,
    lam1: float,
    lam2: float,
    epochs: int,
    momentum: Function = lambda k: k / (k + 3),
    curvature: Function = _curvature_bound,
    slip: str = "",
) -> Array:
    eta = 1 / curvature(X, lam2)
    path = np.zeros((epochs + 1, X.shape[1]))
    v = path[0]
    for k in range(epochs):
        beta = path[k]
        previous = {"previous is v": v, "previous stuck": path[0]}.get(slip, path[max(k - 1, 0)])
        v = beta + momentum(k) * (beta - previous)
        at = beta if slip == "gradient at β" else v
        start = beta if slip == "step from β" else v
        z = start - eta * (X.T @ (X @ at - y) + lam2 * spare_intercept(at))
        path[k + 1] = soft_threshold(z, eta * lam1)
        if slip != "intercept shrunk":
            path[k + 1, 0] = z[0]
    return path
