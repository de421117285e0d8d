"""The course's solvers: arrays in, arrays out.

X is a design matrix of shape (m, columns), and y has shape (m,). An iterative solver returns its
path, of shape (epochs + 1, columns), with the start in row 0. A path that diverges grows until it
holds inf or NaN, and prints no warning.

`batch_gd` and `sgd` minimise the mean squared error. The penalised solvers minimise
½‖y − Xβ‖² + λ₁‖β[1:]‖₁ + ½λ₂‖β[1:]‖², so they need the intercept's column of ones first in X.

A call to `fast` gives the same numbers as the lesson's own code, in less time.
"""

import math
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import fast
from .exact import Problem, least_squares
from .inputs import Array, design, new_path, not_negative, whole


def normal_equation(X: ArrayLike, y: ArrayLike) -> Array:
    """Solve XᵀXβ = Xᵀy without forming XᵀX. If many β fit equally well, return a short one."""
    X, y = design(X, y)
    return least_squares(X, y, len(y))


@np.errstate(all="ignore")
def batch_gd(
    X: ArrayLike, y: ArrayLike, eta: float, epochs: int, start: ArrayLike | None = None
) -> Array:
    """Return every β of lesson 2's loop:

        for _ in range(epochs):
            gradient = 2 / m * X.T @ (X @ beta - y)
            beta = beta - eta * gradient

    `fast.batch_gd` works out those steps all at once.
    """
    X, y = design(X, y)
    not_negative(eta=eta)
    path = new_path(X, epochs, start)
    path[1:] = fast.batch_gd(X, y, eta, epochs, path[0])
    return path


@np.errstate(all="ignore")
def sgd(
    X: ArrayLike,
    y: ArrayLike,
    eta: float,
    epochs: int,
    batch_size: int = 1,
    decay: float | None = 500,
    seed: int = 0,
    start: ArrayLike | None = None,
) -> Array:
    """Return β after each epoch of lesson 3's loop, in which `decay=None` keeps the step at η:

        for t in range(epochs * m):
            i = rng.integers(m)
            gradient = 2 * X[i] * (X[i] @ beta - y[i])
            beta = beta - eta / (1 + t / decay) * gradient

    An update with `batch_size` rows takes their mean gradient, and an epoch has ⌈m / batch_size⌉.
    """
    X, y = design(X, y)
    not_negative(eta=eta)
    whole("batch_size", batch_size, least=1)
    path = new_path(X, epochs, start)
    rng = np.random.default_rng(seed)
    m = len(y)
    updates = math.ceil(m / batch_size)
    at_once = math.ceil(250_000 / (updates * batch_size))  # epochs, so that the draws fit in memory
    for done in range(0, epochs, at_once):
        end = min(done + at_once, epochs)
        t = np.arange(done * updates, end * updates).reshape(-1, updates)
        rows = rng.integers(m, size=(end - done, updates, batch_size))
        rates = _step_sizes(eta, decay, t) * 2 / batch_size
        path[done + 1 : end + 1] = fast.sgd(X, y, rows, rates, path[done])
    return path


def ridge(X: ArrayLike, y: ArrayLike, lam: float) -> Array:
    """Return the β that minimises ½‖y − Xβ‖² + ½λ‖β[1:]‖²."""
    not_negative(lam=lam)
    return elastic_net(X, y, 0, lam)


def lasso(X: ArrayLike, y: ArrayLike, lam: float) -> Array:
    """Return a β that minimises ½‖y − Xβ‖² + λ‖β[1:]‖₁."""
    not_negative(lam=lam)
    return elastic_net(X, y, lam, 0)


def elastic_net(X: ArrayLike, y: ArrayLike, lam1: float, lam2: float) -> Array:
    """Return the fully converged β under both penalties."""
    X, y = design(X, y, penalised=True)
    not_negative(lam1=lam1, lam2=lam2)
    return Problem(X, y).solve(lam1, lam2)


@np.errstate(all="ignore")
def subgradient(
    X: ArrayLike,
    y: ArrayLike,
    lam1: float,
    lam2: float,
    eta: float,
    epochs: int,
    decay: float | None = None,
    start: ArrayLike | None = None,
) -> Array:
    """Move a distance η, or η / (1 + k/decay) at step k, against a subgradient, as in lesson 5.

    A step can raise the loss, so the best row of the path need not be the last.
    """
    X, y = design(X, y, penalised=True)
    not_negative(eta=eta)
    l1, l2 = _penalties(X, lam1, lam2)
    path = new_path(X, epochs, start)
    gradient = fast.smooth_gradient(X, y, l2)  # the function β ↦ Xᵀ(Xβ − y) + λ₂β
    beta = path[0]
    for k, step in enumerate(_step_sizes(eta, decay, np.arange(epochs))):
        g = gradient(beta) + l1 * np.sign(beta)
        length = math.sqrt(g.dot(g))  # ‖g‖
        if length > 0:
            beta = beta - step / length * g
        path[k + 1] = beta
    return path


def proximal_gradient(
    X: ArrayLike,
    y: ArrayLike,
    lam1: float,
    lam2: float,
    epochs: int,
    start: ArrayLike | None = None,
) -> Array:
    """Take a gradient step on the smooth part of the loss, then soft-threshold, as in lesson 6."""
    X, y = design(X, y, penalised=True)
    l1, l2 = _penalties(X, lam1, lam2)
    path = new_path(X, epochs, start)
    gradient = fast.smooth_gradient(X, y, l2)
    eta = 1 / (lam2 + fast.largest_eigenvalue(X))  # of XᵀX
    threshold = eta * l1
    for k in range(epochs):
        z = path[k] - eta * gradient(path[k])
        path[k + 1] = z - z.clip(-threshold, threshold)
    return path


def coordinate_descent(
    X: ArrayLike,
    y: ArrayLike,
    lam1: float,
    lam2: float,
    epochs: int,
    start: ArrayLike | None = None,
) -> Array:
    """Give every coefficient in turn its best value, with the others held still, as in lesson 6."""
    X, y = design(X, y, penalised=True)
    l1, l2 = _penalties(X, lam1, lam2)
    path = new_path(X, epochs, start)
    X, y = fast.fewer_rows(X, y)  # a short table with the same loss at every β
    squares = (X**2).sum(axis=0)
    beta = path[0].copy()
    residual = y - X @ beta
    for k in range(epochs):
        for j, column in enumerate(X.T):
            z = column.dot(residual) + squares[j] * beta[j]  # xⱼ · (the residual without βⱼ)
            best = 0.0
            if abs(z) > l1[j]:
                best = (z - math.copysign(l1[j], z)) / (squares[j] + l2[j])
            if best != beta[j]:
                residual -= (best - beta[j]) * column
                beta[j] = best
        path[k + 1] = beta
    return path


def _step_sizes(eta: float, decay: float | None, t: NDArray) -> Array:
    """Return the step size for each step count in t."""
    if decay is not None and not (isinstance(decay, Real) and decay > 0):
        raise ValueError(f"decay must be positive, or None to switch it off, but is {decay!r}.")
    return eta / (1 + t / (decay or math.inf))


def _penalties(X: Array, lam1: float, lam2: float) -> tuple[Array, Array]:
    """Return λ₁ and λ₂ for each coefficient, with zero for the intercept."""
    not_negative(lam1=lam1, lam2=lam2)
    l1, l2 = np.full(X.shape[1], lam1, dtype=float), np.full(X.shape[1], lam2, dtype=float)
    l1[0] = l2[0] = 0
    return l1, l2
