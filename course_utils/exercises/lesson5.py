"""The exercises of lesson 5: subgradients, the elastic net and classifying."""

from typing import Any

import numpy as np
from numpy.random import Generator

from ..inputs import Array
from .registry import Case, exercise
from .shared import (
    INTERCEPT,
    SCALE,
    coefficients,
    path_mistakes,
    spare_intercept,
    table,
    table_and_beta,
)


def _around_zero(rng: Generator, size: int) -> Case:
    w = coefficients(rng, size)
    if size == 4:  # nearly zero is not zero
        w = np.r_[w, 1e-9, -1e-9]
    return (w,)


def _supports_abs(g: Array, w: Array) -> bool:
    at_zero = w == 0
    return bool(np.all(np.abs(g[at_zero]) <= 1)) and np.allclose(g[~at_zero], np.sign(w[~at_zero]))


@exercise(
    _around_zero,
    {
        "That is the height of |w|, but a subgradient is a slope.": np.abs,
        "Left of zero, |w| slopes down.": lambda w: np.heaviside(w, 0),
        "w / |w| is 0/0 at zero, which is nan. Any value from −1 to 1 will do there.": (
            lambda w: w / np.abs(w)
        ),
    },
    accepts=_supports_abs,
)
def abs_subgradient(w: Array) -> Array:
    return np.sign(w)


def _is_subgradient(g: Array, X: Array, y: Array, beta: Array, lam1: float, lam2: float) -> bool:
    room = np.where(beta == 0, lam1, 0)  # at a corner, any slope from −λ₁ to λ₁ will do
    off = np.abs(g - elastic_net_subgradient(X, y, beta, lam1, lam2))
    return bool(np.all(off <= spare_intercept(room) + 1e-6))


@exercise(
    lambda rng, size: (*table_and_beta(rng, size), 3.0 + size, 2.0 + size / 2),
    {
        INTERCEPT: {"on_intercept": "λ₁ and λ₂"},
        "The intercept is penalised by λ₁, though not by λ₂.": {"on_intercept": "λ₁"},
        "The intercept is penalised by λ₂, though not by λ₁.": {"on_intercept": "λ₂"},
        "Your choice of slope at zero is fine, but the intercept is penalised. Leave β₀ out.": (
            lambda X, y, beta, lam1, lam2: (
                X.T @ (X @ beta - y) + lam1 * np.where(beta < 0, -1, 1) + lam2 * beta
            )
        ),
        "The sign of the squared error's term is flipped.": {"fit": -1},
        "The squared error's term has a 2 too many: this loss has a ½ in front.": {"fit": 2},
        "The λ₂ term has a 2 too many: the penalty has a ½ in front.": (
            lambda X, y, beta, lam1, lam2: elastic_net_subgradient(X, y, beta, lam1, 2 * lam2)
        ),
        "That is the MSE's gradient, but this loss has no 2/m.": (
            lambda X, y, beta, lam1, lam2: elastic_net_subgradient(
                X, y, beta, lam1, lam2, fit=2 / len(y)
            )
        ),
        SCALE: lambda X, y, beta, lam1, lam2: elastic_net_subgradient(
            X, y, beta, lam1, lam2, fit=1 / len(y)
        ),
        "λ₁ and λ₂ have changed places.": (
            lambda X, y, beta, lam1, lam2: elastic_net_subgradient(X, y, beta, lam2, lam1)
        ),
    },
    accepts=_is_subgradient,
)
def elastic_net_subgradient(
    X: Array,
    y: Array,
    beta: Array,
    lam1: float,
    lam2: float,
    fit: float = 1,
    on_intercept: str = "",
) -> Array:
    """Return the subgradient that takes sign(0) = 0. `fit` weights the squared error's term."""
    w1 = beta if "λ₁" in on_intercept else spare_intercept(beta)
    w2 = beta if "λ₂" in on_intercept else spare_intercept(beta)
    return fit * X.T @ (X @ beta - y) + lam1 * np.sign(w1) + lam2 * w2


def _step_to_take(rng: Generator, size: int) -> Case:
    """Return β, a subgradient and a gap. The subgradient may be zero, tiny or huge."""
    if size == 0:
        return np.array([1.0, 2.0]), np.array([3.0, -4.0]), 50.0
    beta = coefficients(rng, size)
    if size == 1:
        return beta, np.zeros(len(beta)), 0.0
    g = rng.permutation(coefficients(rng, size))
    gap = round(rng.uniform(0.5, 9), 1)
    scale = {2: 1, 3: 300, 4: 1e-10}[size]
    return beta, scale * g, scale * gap


def _step(beta: Array, g: Array, length: float) -> Array:
    return beta - length * g / np.linalg.norm(g)


@exercise(
    _step_to_take,
    {
        "When g is all zeros, dividing by its length gives nan. Stay at β then.": (
            lambda beta, g, gap: _step(beta, g, gap / np.linalg.norm(g))
        ),
        "A tiny g is taken for zero, and gets no step. Stay only if g is exactly zero.": (
            lambda beta, g, gap: beta if np.allclose(g, 0) else polyak_step(beta, g, gap)
        ),
        "Add nothing to g @ g: it shortens the step of a tiny g. Test for g = 0 instead.": (
            lambda beta, g, gap: beta - gap * g / (g @ g + 1e-12)
        ),
        "Add nothing to ‖g‖: it shortens the step of a tiny g. Test for g = 0 instead.": (
            lambda beta, g, gap: beta - gap * g / (np.linalg.norm(g) + 1e-12) ** 2
        ),
        "That is the length η. Take the step, and return the new β.": (
            lambda beta, g, gap: gap / np.linalg.norm(g)
        ),
        "You stay put when g is zero, but otherwise return η. Return β after that step.": (
            lambda beta, g, gap: gap / np.linalg.norm(g) if g.any() else beta
        ),
        "The step goes along g. It should go against it.": {"times": -1},
        "That step is twice too long. It only gets the bound back to where it began.": (
            {"times": 2}
        ),
        "That step is half of the best one. Look at each 2 in the bound's derivative.": (
            {"times": 0.5}
        ),
        "The step's length is the gap itself. ‖g‖ comes in twice: in η, and in the direction.": (
            lambda beta, g, gap: polyak_step(beta, g, gap, times=float(np.linalg.norm(g)))
        ),
    },
)
def polyak_step(beta: Array, g: Array, gap: float, times: float = 1) -> Array:
    return _step(beta, g, times * gap / np.linalg.norm(g)) if g.any() else beta


def _long_way(rng: Generator, size: int) -> Case:
    """Return a problem whose minimum is out of reach. Around it, rounding errors would grow."""
    X, y = table(rng, size)
    if size == 0:
        return X, y, 1.0, 2.0, 0.5, 2
    return X, y + 20, 1.0 + size, 2.5, 0.01 * size, [5, 30, 130, 520][size - 1]


@exercise(_long_way, path_mistakes(lambda *case: halving_descent(*case)))
def halving_descent(X: Array, y: Array, lam1: float, lam2: float, eta: float, epochs: int) -> Array:
    path = np.zeros((epochs + 1, X.shape[1]))
    for k in range(epochs):
        g = elastic_net_subgradient(X, y, path[k], lam1, lam2)
        path[k + 1] = _step(path[k], g, eta / 2 ** (k // 100))
    return path


@exercise(  # The runs are short, since rounding errors grow once the steps rattle.
    lambda rng, size: (*table(rng, size), 1.0 + size, 2.5, 2.0, 4 + 5 * size, 1 + size % 3),
    {
        **path_mistakes(lambda *case: patient_descent(*case)),
        "The loss that picks the best β lacks its penalties.": {"slip": "no penalty"},
        "Count failures in a row: a new best clears them.": {"slip": "not in a row"},
        "A step must beat the best β so far, not the last one.": {"slip": "previous"},
        "You halve η, but do not go back to the best β.": {"slip": "stays"},
        "You wait for one failure too many.": (
            lambda *case: patient_descent(*case[:-1], case[-1] + 1)
        ),
    },
)
def patient_descent(
    X: Array,
    y: Array,
    lam1: float,
    lam2: float,
    eta: float,
    epochs: int,
    patience: int,
    slip: str = "",
) -> Array:
    def loss(beta: Array) -> float:
        w = beta[1:] if slip != "no penalty" else np.zeros(1)
        return np.sum((y - X @ beta) ** 2) / 2 + lam1 * np.abs(w).sum() + lam2 / 2 * w @ w

    path: list[Array] = [np.zeros(X.shape[1])]
    best, failures = path[0], 0
    for _ in range(epochs):
        beta = _step(path[-1], elastic_net_subgradient(X, y, path[-1], lam1, lam2), eta)
        if loss(beta) < loss(path[-1] if slip == "previous" else best):
            best, failures = beta, failures if slip == "not in a row" else 0
        else:
            failures += 1
        if failures == patience:
            beta, eta, failures = beta if slip == "stays" else best, eta / 2, 0
        path.append(beta)
    return np.array(path)


def _scored(rng: Generator, size: int) -> Case:
    """Return scores, some outside 0 to 1 and some on the threshold, with labels and a threshold."""
    if size == 0:
        return np.array([0.9, 0.7, 0.2, 0.4, 0.8]), np.array([0.0, 0, 1, 0, 1]), 0.5
    scores = rng.integers(-6, 14, 10 * size) / 10
    threshold = rng.integers(2, 9) / 10
    scores[:2] = threshold
    return scores, rng.integers(0, 2, len(scores)).astype(float), float(threshold)


@exercise(
    _scored,
    {
        "The two counts are in the wrong order.": lambda *case: count_errors(*case)[::-1],
        "The threshold is stuck at 0.5. Use the argument.": {"threshold": 0.5},
        "A score equal to the threshold is not above it, and so is called 0.": (
            lambda scores, y, threshold: count_errors(scores, y, threshold - 1e-9)
        ),
        "A true 1 whose score equals the threshold is called 0. Count it too.": (
            lambda scores, y, threshold: (
                count_errors(scores, y, threshold)[0],
                count_errors(scores, y, threshold - 1e-9)[1],
            )
        ),
    },
)
def count_errors(scores: Array, y: Array, threshold: float) -> tuple[Any, Any]:
    called = scores > threshold
    return np.sum(called & (y == 0)), np.sum(~called & (y == 1))
