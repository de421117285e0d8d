"""The course's solvers: arrays in, arrays out.

X is a design matrix of shape (m, columns), and y has shape (m,). An iterative solver returns its
path, of shape (epochs + 1, columns), with the start in row 0. A path that diverges grows until it
holds inf or NaN, and prints no warning.

`batch_gd` and `sgd` minimise the mean squared error. The penalised solvers minimise
½‖y − Xβ‖² + λ₁‖β[1:]‖₁ + ½λ₂‖β[1:]‖², so they need the intercept's column of ones first in X.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.linalg import blas

from .exact import Problem, least_squares
from .inputs import Array, design, new_path, not_negative, whole


def normal_equation(X: ArrayLike, y: ArrayLike) -> Array:
    """Solve XᵀXβ = Xᵀy without forming XᵀX. If many β fit equally well, return a short one."""
    return least_squares(*design(X, y))


@np.errstate(all="ignore")
def batch_gd(
    X: ArrayLike, y: ArrayLike, eta: float, epochs: int, start: ArrayLike | None = None
) -> Array:
    """Repeat β ← β − η (2/m) Xᵀ(Xβ − y).

    Along an eigenvector of the Hessian, each step is the one before times 1 − η·eigenvalue.
    So a running product gives every step, and a running sum gives the path.
    """
    X, y = design(X, y)
    not_negative(eta=eta)
    path = new_path(X, epochs, start)
    m, columns = X.shape
    if m >= columns:
        squares, directions = np.linalg.eigh(X.T @ X)
    else:
        directions, lengths, _ = np.linalg.svd(X.T, full_matrices=False)
        squares = lengths**2
    factors = np.repeat(1 - eta * 2 / m * squares[:, None], epochs, axis=1)
    factors[:, :1] = -eta * 2 / m * (directions.T @ (X.T @ (X @ path[0] - y)))[:, None]
    path[1:] = (directions @ factors.cumprod(axis=1).cumsum(axis=1) + path[0][:, None]).T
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
    """Step along the mean gradient of `batch_size` rows, drawn with replacement.

    An epoch is ⌈m / batch_size⌉ updates. Update t has the step size η / (1 + t/decay), with t
    running on across epochs; `decay=None` keeps it at η.
    """
    X, y = design(X, y)
    whole("batch_size", batch_size, least=1)
    step_size = _schedule(eta, decay)
    path = new_path(X, epochs, start)
    rng = np.random.default_rng(seed)
    m, columns = X.shape
    updates = -(-m // batch_size)
    run = _sgd_by_maps if columns**2 * max(columns, batch_size) <= 500 else _sgd_by_blocks
    block = max(1, 2**16 // (m * columns))  # this many epochs at a time fit in the CPU's cache
    for first in range(0, epochs, block):
        count = min(block, epochs - first)
        rows = rng.integers(m, size=(count, updates, batch_size))
        t = np.arange(first * updates, (first + count) * updates).reshape(count, updates)
        run(X, y, rows, 2 / batch_size * step_size(t), path[first:])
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
    """Move a distance η, or η / (1 + k/decay) at step k, against a subgradient of the loss.

    A step can raise the loss, so the best row of the path need not be the last.
    """
    X, y = design(X, y, penalised=True)
    l1, l2 = _penalties(X, lam1, lam2)
    path = new_path(X, epochs, start)
    gradient, beta = _smooth_gradient(X, y, l2), path[0].copy()
    for k, step in enumerate(_schedule(eta, decay)(np.arange(epochs)).tolist(), 1):
        g = gradient(beta)
        g += l1 * np.sign(beta)
        if length := blas.dnrm2(g):  # on short vectors, BLAS saves numpy's cost for each call
            beta = blas.daxpy(g, beta, len(g), -step / length)  # β − step · g/length
        path[k] = beta
    return path


def proximal_gradient(
    X: ArrayLike,
    y: ArrayLike,
    lam1: float,
    lam2: float,
    epochs: int,
    start: ArrayLike | None = None,
) -> Array:
    """Take a gradient step on the smooth part of the loss, then soft-threshold the result."""
    X, y = design(X, y, penalised=True)
    l1, l2 = _penalties(X, lam1, lam2)
    path = new_path(X, epochs, start)
    gradient = _smooth_gradient(X, y, l2)
    eta = 1 / (lam2 + np.linalg.eigvalsh(X.T @ X if len(X) >= len(X.T) else X @ X.T)[-1])
    low, high = -eta * l1, eta * l1
    for k in range(epochs):
        z = path[k] - eta * gradient(path[k])
        path[k + 1] = z - z.clip(low, high)
    return path


def coordinate_descent(
    X: ArrayLike,
    y: ArrayLike,
    lam1: float,
    lam2: float,
    epochs: int,
    start: ArrayLike | None = None,
) -> Array:
    """In each epoch, give every coefficient in turn its best value, with the others held still."""
    X, y = design(X, y, penalised=True)
    l1, l2 = _penalties(X, lam1, lam2)
    path = new_path(X, epochs, start)
    small = Problem(X, y)
    beta, residual = path[0].tolist(), small.y - small.X @ path[0]
    sizes = (small.X**2).sum(axis=0).tolist()
    columns = list(zip(small.X.T.copy(), sizes, l1.tolist(), l2.tolist(), strict=True))
    for k in range(epochs):
        for j, (column, size, t, extra) in enumerate(columns):
            z = float(column.dot(residual)) + size * beta[j]
            best = (z - t if z > t else z + t) / (size + extra) if abs(z) > t else 0.0
            if best != beta[j]:
                residual -= column * (best - beta[j])
                beta[j] = best
        path[k + 1] = beta
    return path


def _schedule(eta: float, decay: float | None) -> Callable[[NDArray], Array]:
    """Return the function from step counts to step sizes."""
    not_negative(eta=eta)
    if decay is not None and not decay > 0:
        raise ValueError(f"decay must be positive, or None for a constant step, but is {decay!r}.")
    return lambda t: eta / (1 + t / (decay or np.inf))


def _penalties(X: Array, lam1: float, lam2: float) -> tuple[Array, Array]:
    """Return λ₁ and λ₂ for each coefficient, with zero for the intercept."""
    not_negative(lam1=lam1, lam2=lam2)
    penalised = np.r_[0.0, np.ones(X.shape[1] - 1)]
    return lam1 * penalised, lam2 * penalised


def _smooth_gradient(X: Array, y: Array, l2: Array) -> Callable[[Array], Array]:
    """Return the function β ↦ Xᵀ(Xβ − y) + λ₂β, through XᵀX where that is smaller than X."""
    if len(X) < len(X.T):
        return lambda beta: X.T @ (X @ beta - y) + l2 * beta
    hessian, moment = np.asfortranarray(X.T @ X + np.diag(l2)), X.T @ y
    return lambda beta: blas.dgemv(1.0, hessian, beta, -1.0, moment)  # hessian @ β − moment


def _sgd_by_blocks(X: Array, y: Array, rows: NDArray, rates: Array, path: Array) -> None:
    """Fill `path` from its first row on. `rows` has shape (epochs, updates, batch size).

    An update with row s changes the error of a later row t by −rate · error · (xₛ · xₜ). So one
    triangular system gives the errors that a whole block of updates will meet.
    """
    beta, (_, updates, b) = path[0].copy(), rows.shape
    together = max(1, 48 // b)
    earlier = np.kron(np.tri(together, k=-1), np.ones((b, b) if together > 1 else (0, 0)))
    for epoch in range(len(rows)):
        for first in range(0, updates, together):
            drawn = rows[epoch, first : first + together].ravel()
            block, rate = X[drawn], rates[epoch, first : first + together].repeat(b)
            errors = block.dot(beta) - y[drawn]
            if (size := len(drawn)) > b:
                effects = block.dot(block.T) * rate * earlier[:size, :size]
                errors = blas.dtrsv(effects, errors, lower=True, diag=True)
            beta -= (rate * errors).dot(block)
        path[epoch + 1] = beta


def _sgd_by_maps(X: Array, y: Array, rows: NDArray, rates: Array, path: Array) -> None:
    """Do the same with no loop over the updates, which is far quicker for a few columns.

    An update is an affine map β ↦ Aβ + c, stored as the matrix [A c]. Two in a row make one such
    map. So join neighbours, in all epochs at once, until each epoch is a single map.
    """
    n = X.shape[1]
    drawn = np.vstack([X.T, -y]).take(rows.T, axis=1)
    maps = np.einsum("ibue,jbue->ijue", drawn[:n] * -rates.T, drawn)
    maps[range(n), range(n)] += 1
    while (count := maps.shape[2]) > 1:
        early, late = maps[:, :, : count - 1 : 2], maps[:, :, 1::2]
        joined = np.einsum("ijue,jkue->ikue", late[:, :n], early)
        joined[:, n] += late[:, n]
        maps = np.concatenate([joined, maps[:, :, -1:]], axis=2) if count % 2 else joined
    for epoch, whole_epoch in enumerate(maps[:, :, 0].transpose(2, 0, 1)):
        path[epoch + 1] = whole_epoch[:, :n].dot(path[epoch]) + whole_epoch[:, n]
