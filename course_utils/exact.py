"""Exact solutions: least squares, and the penalised problem for any λ₁ and λ₂.

scikit-learn's elastic net stops at a tolerance, which can leave correlated features short of the
minimum, and it starts from all the rows at each call. Lessons 5 and 6 measure gaps of a millionth
to the least loss, and a slider asks for six fits a frame. So the minimum is found here, exactly.
"""

import warnings
from typing import Any

import numpy as np

from . import fast
from .inputs import Array


def least_squares(X: Array, y: Array, m: int) -> Array:
    """Minimise ‖Xβ − y‖. Centring and scaling the columns first saves many digits.

    Columns count as dependent if they differ by no more than the rounding of a sum over m rows.
    """
    scale = np.abs(X).max(axis=0)
    scale[scale == 0] = 1
    centre = np.zeros(len(scale))
    if (X[:, 0] == 1).all():
        centre[1:] = X[:, 1:].mean(axis=0)
    scaled = X - centre
    scaled /= scale
    rounding = np.finfo(float).eps * max(m, len(scale))
    beta = np.linalg.lstsq(scaled, y, rcond=rounding)[0] / scale
    beta[0] -= centre @ beta
    return beta


class Problem:
    """A table boiled down to a few rows, so that solving it again and again costs little.

    `X` is triangular, so only its first row involves the intercept. The intercept can always fit
    that row exactly, and the rows below decide the other coefficients.
    """

    def __init__(self, X: Array, y: Array) -> None:
        self.m = len(X)
        self.X, self.y = fast.fewer_rows(X, y)

    def mse(self, beta: Array) -> Any:
        """Return the mean squared error of one β, or of each row of a path."""
        return np.square(beta @ self.X.T - self.y).sum(axis=-1) / self.m

    def loss(self, beta: Array, lam1: float, lam2: float) -> Any:
        """Return the penalised loss of one β, or of each row of a path."""
        size = np.abs(beta[..., 1:])
        return self.m / 2 * self.mse(beta) + (size * (lam1 + lam2 / 2 * size)).sum(axis=-1)

    def solve(self, lam1: float, lam2: float, guess: Array | None = None) -> Array:
        """Return a β of least penalised loss. A `guess` at β only speeds the search."""
        A, z = np.ascontiguousarray(self.X[1:, 1:]), self.y[1:]
        if lam1 == lam2 == 0:
            return least_squares(self.X, self.y, self.m)
        if A.size == 0:
            w: Array = np.zeros(A.shape[1])
        elif lam1 == 0:
            w = _ridge(A, z, lam2)
        else:
            w = _search(A, z, lam1, lam2, _first_guess(A, z, lam1) if guess is None else guess[1:])
        intercept = (self.y[0] - self.X[0, 1:] @ w) / self.X[0, 0]
        return np.concatenate([[intercept], w])


def _ridge(A: Array, z: Array, lam2: float) -> Array:
    """Minimise ½‖z − Aw‖² + ½λ₂‖w‖².

    The answer is a mix of A's rows. So if A is wide, look for it among the few columns of Q, which
    span those rows. Taking the large entries first keeps the digits of the small ones.
    """
    if len(A) >= len(A.T):
        return _quadratic(A, z, np.zeros(len(A.T)), lam2)[0]
    from scipy.linalg import qr

    order = np.argsort(-np.abs(A).max(axis=0))
    Q, R, rows = qr(A.T[order], mode="economic", pivoting=True)
    return (Q @ _ridge(R.T, z[rows], lam2))[order.argsort()]


def _quadratic(A: Array, z: Array, slope: Array, lam2: float) -> tuple[Array, Array]:
    """Return the w that minimises ½‖z − Aw‖² + slope·w + ½λ₂‖w‖², and its residual z − Aw.

    One step of Newton's method gets there, and two more take out most of its rounding. Each needs
    a triangular R with RᵀR = AᵀA + λ₂I. Where that product loses too many digits, QR avoids it.
    """
    w, residual = np.zeros(len(slope)), z
    if len(w) == 0:
        return w, residual
    hessian = A.T @ A + lam2 * np.eye(len(w))
    R = fast.cholesky(hessian, margin=1e-10)
    if R is None:
        penalty = lam2 + 1e-28 * hessian.diagonal()  # never zero, so that R is never singular
        R = np.asarray(np.linalg.qr(np.vstack([A, np.diag(np.sqrt(penalty))]), mode="r"))
    inverse = fast.triangular_inverse(R)
    for _ in range(3):
        step = inverse @ ((residual @ A - slope - lam2 * w) @ inverse)
        w, residual = w + step, residual - A @ step
    return w, residual


def _first_guess(A: Array, z: Array, lam1: float) -> Array:
    """Return zeros, or for a wide A the rough lasso fit of scikit-learn's LARS.

    There the search would have to swap columns in and out one by one, which LARS does far quicker.
    """
    if len(A) >= len(A.T):
        return np.zeros(len(A.T))
    from sklearn.linear_model import lars_path

    # LARS has a fixed tolerance on the penalty, so measure z in units that make the penalty 1.
    with warnings.catch_warnings(action="ignore"):
        _, _, w = lars_path(
            A,
            z / lam1,
            alpha_min=1 / len(A),
            method="lasso",
            max_iter=10 * len(A),
            return_path=False,
        )
        better = _loss(A, z, lam1, 0, lam1 * w) < z @ z / 2
    return lam1 * w if better else np.zeros(len(w))


def _search(A: Array, z: Array, lam1: float, lam2: float, w: Array) -> Array:
    """Go from a guess w to the exact minimum.

    With the signs of w fixed, the loss is quadratic, so its minimum is easily found. Walk towards
    it, and hold at zero any coefficient that would change sign. On arrival, free some zeros that
    the residual pulls at harder than λ₁. The loss falls until lesson 6's conditions hold.
    """
    lengths = np.linalg.norm(A, axis=0)
    w = np.where(lengths > 0, w, 0)
    signs, visited = np.sign(w), set()
    while True:
        free, goal = signs != 0, np.zeros(len(w))
        goal[free], residual = _quadratic(A[:, free], z, lam1 * signs[free], lam2)
        if (goal * signs < 0).any():
            w, signs = _walk(A, z, lam1, lam2, w, goal, signs)
            continue
        w, pull = goal, residual @ A
        rounding = 1e-14 * lengths * np.linalg.norm(residual)
        (pulled,) = np.nonzero(~free & (np.abs(pull) > lam1 + rounding))
        if len(pulled) == 0 or signs.tobytes() in visited:  # only rounding can lead back here
            return w
        visited.add(signs.tobytes())
        count = max(10, free.sum())  # doubling the free coefficients takes few rounds
        if lam2 == 0:  # the lasso never needs more of them than there are rows
            count = min(count, max(1, len(A) - free.sum()))
        hardest = pulled[np.argsort(-np.abs(pull[pulled]))[:count]]
        signs[hardest] = np.sign(pull[hardest])


def _walk(
    A: Array, z: Array, lam1: float, lam2: float, w: Array, goal: Array, signs: Array
) -> tuple[Array, Array]:
    """Go part of the way from w to the goal. Return the new w, and its signs with some set to zero.

    As far as the first change of sign, the loss is sure to fall. Try longer strides before that.
    """
    crossing = goal * signs < 0
    reach = np.full(len(w), np.inf)  # the share of the way at which each coefficient gets to zero
    reach[crossing] = w[crossing] / (w - goal)[crossing]
    before = _loss(A, z, lam1, lam2, w)
    for share in 1, 1 / 2, 1 / 4, 1 / 8, 1 / 16, 0:
        share = max(share, reach.min())
        stopped = reach <= share
        moved = np.where(stopped, 0, w + share * (goal - w))
        if _loss(A, z, lam1, lam2, moved) < before:
            break
    return moved, np.where(stopped, 0, signs)


def _loss(A: Array, z: Array, lam1: float, lam2: float, w: Array) -> float:
    residual = z - A @ w
    return float(residual @ residual / 2 + lam1 * np.abs(w).sum() + lam2 / 2 * w @ w)
