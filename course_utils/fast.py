"""Quick forms of the lessons' loops. Each gives the loop's numbers, up to rounding.

Nothing here is needed to follow the course. A form belongs here only if it makes a solver at least
three times as quick, which `python -m benchmarks solvers` measures.
"""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from .inputs import Array


def fewer_rows(X: Array, y: Array) -> tuple[Array, Array]:
    """Return a table with the same ‖Xβ − y‖ at every β, and at most columns + 1 rows.

    That length depends on the table T = [X y] only through TᵀT. So a triangular R with RᵀR = TᵀT
    can stand in for T. Cholesky's method finds R quickest, and QR finds it for any table.
    """
    table = np.column_stack([X, y]).astype(float, copy=False)
    # Beside a column of ones, a shift of the other columns changes only R's first row. So measure
    # each from its first value: a large offset then costs no digits, and a constant is exactly 0.
    offset = np.zeros(table.shape[1])
    if (X[:, 0] == 1).all():
        offset[1:] = table[0, 1:]
    table -= offset
    R = cholesky(table.T @ table, margin=1e-4) if len(table) > len(table.T) else None
    if R is None:
        R = np.asarray(np.linalg.qr(table, mode="r"))
    R[0] += R[0, 0] * offset
    return R[:, :-1], R[:, -1]


def cholesky(products: Array, margin: float) -> Array | None:
    """Return the triangular R with RᵀR = `products`, or None if it would lose too many digits.

    The method fails on a matrix that is not positive definite. If it still works with the share
    `margin` taken off the diagonal, then it magnifies rounding by no more than about 1 / margin.
    """
    try:
        np.linalg.cholesky(products - np.diag(margin * products.diagonal()))
    except np.linalg.LinAlgError:
        return None
    return np.linalg.cholesky(products).T


def triangular_inverse(R: Array) -> Array:
    """numpy makes no use of the zeros below the diagonal, which matters only if R is large."""
    if len(R) < 50:
        return np.linalg.inv(R)
    from scipy.linalg.lapack import dtrtri

    return dtrtri(R)[0]


def smooth_gradient(X: Array, y: Array, l2: Array) -> Callable[[Array], Array]:
    """Return the function β ↦ Xᵀ(Xβ − y) + l2·β.

    Multiplied out, it is (XᵀX + diag(l2))β − Xᵀy. Both products can be worked out once, and then a
    step costs the same however many rows there are. For a wide X, though, XᵀX is the larger matrix.
    """
    if len(X) < len(X.T):
        return lambda beta: X.T @ (X @ beta - y) + l2 * beta
    hessian, moment = X.T @ X + np.diag(l2), X.T @ y
    return lambda beta: hessian.dot(beta) - moment


def largest_eigenvalue(X: Array) -> float:
    """Return that of XᵀX. It is also that of XXᵀ, which is the smaller matrix if X is wide."""
    return float(np.linalg.eigvalsh(X @ X.T if len(X) < len(X.T) else X.T @ X)[-1])


def batch_gd(X: Array, y: Array, eta: float, epochs: int, start: Array) -> Array:
    """Return β after each step of gradient descent, with no loop.

    Along an eigenvector of the Hessian (2/m)XᵀX, each step is the one before times
    1 − η·eigenvalue. So a running product gives every step, and a running sum gives the path.
    """
    m, columns = X.shape
    if m >= columns:
        squares, directions = np.linalg.eigh(X.T @ X)
    else:  # the same, without the directions in which β never moves
        directions, lengths, _ = np.linalg.svd(X.T, full_matrices=False)
        squares = lengths**2
    first_step = -eta * 2 / m * (X.T @ (X @ start - y))
    factors = np.repeat(1 - eta * 2 / m * squares[:, None], epochs, axis=1)
    factors[:, :1] = (directions.T @ first_step)[:, None]
    travelled = factors.cumprod(axis=1).cumsum(axis=1)
    return start + (directions @ travelled).T


def sgd(X: Array, y: Array, rows: NDArray, rates: Array, beta: Array) -> Array:
    """Return β after each epoch of the updates β ← β − rate · X[batch]ᵀ(X[batch]β − y[batch]).

    `rows` holds the batches and has shape (epochs, updates, b); `rates` has one for each batch.
    """
    form = _sgd_side_by_side if len(beta) <= 4 else _sgd_in_blocks
    return form(X, y, rows, rates, beta)


def _sgd_side_by_side(X: Array, y: Array, rows: NDArray, rates: Array, beta: Array) -> Array:
    """Cut each epoch into stretches, and run them all at once. This suits a few columns.

    An update is linear in (β, 1), and so is a stretch of them: it ends at M(β, 1) for some matrix
    M. To find M, apply the updates to the columns of an identity matrix. That needs nothing from
    the stretch before. Only the last loop, which applies each M in turn, has to wait.
    """
    epochs, updates, b = rows.shape
    cuts = math.ceil(math.sqrt(updates / epochs))  # this makes the two loops equally long
    spare = -updates % cuts  # updates at a rate of zero fill up an epoch's last stretch
    n, stretches = len(beta), epochs * cuts
    rows = np.pad(rows, [(0, 0), (0, spare), (0, 0)]).reshape(stretches, -1, b)
    rates = np.pad(rates, [(0, 0), (0, spare)]).reshape(stretches, -1)

    table = np.vstack([X.T, y])
    M = np.repeat(np.eye(n, n + 1)[:, :, None], stretches, axis=2)  # (n, n + 1, stretches)
    for batch, rate in zip(rows.transpose(1, 2, 0), rates.T, strict=True):
        drawn = table.take(batch, axis=1)  # (n + 1, b, stretches)
        x, target = drawn[:n, None], drawn[n]
        errors = (x * M[:, :, None]).sum(axis=0)  # one for each column of M
        errors[n] -= target
        M -= rate * (x * errors).sum(axis=2)

    ends = []
    for stretch in M.transpose(2, 0, 1):
        beta = stretch[:, :n].dot(beta) + stretch[:, n]
        ends.append(beta)
    return np.array(ends[cuts - 1 :: cuts])


def _sgd_in_blocks(X: Array, y: Array, rows: NDArray, rates: Array, beta: Array) -> Array:
    """Make the updates for about 64 rows at once.

    An update with row s changes the error of a later row t by −rate · error · (xₛ · xₜ). So one
    triangular system turns the errors at the block's start into those that its updates will meet.
    """
    from scipy.linalg import solve_triangular

    _, updates, b = rows.shape
    together = max(1, 64 // b)
    update = np.arange(64) // b  # the update that each row of a block belongs to
    earlier = update[:, None] > update
    ends = []
    for epoch_rows, epoch_rates in zip(rows, rates, strict=True):
        for first in range(0, updates, together):
            drawn = epoch_rows[first : first + together].ravel()
            rate = epoch_rates[first : first + together].repeat(b)
            block, size = X[drawn], len(drawn)
            errors = block @ beta - y[drawn]
            if size > b:
                effects = np.where(earlier[:size, :size], block @ block.T * rate, 0)
                errors = solve_triangular(
                    effects, errors, lower=True, unit_diagonal=True, check_finite=False
                )
            beta = beta - (rate * errors) @ block
        ends.append(beta)
    return np.array(ends)
