"""The exercises of lesson 1: the normal equation."""

import numpy as np
from numpy.random import Generator

from ..inputs import Array
from ..solvers import normal_equation
from .registry import Case, exercise
from .shared import PENALISED, table, table_and_beta

_FITS = ["normal_equation", "batch_gd", "lstsq", "pinv", "polyfit", "Polynomial", "linregress"]
_FITS += ["linear_regression", "LinearRegression", "OLS", "curve_fit"]
_MATRIX_SOLVERS = ["solve", "inv", "qr", "svd", "cholesky", "cho_solve", "lu_solve"]


@exercise(
    table_and_beta,
    {
        "That is the MSE itself. Its square root remains to be taken.": (
            lambda X, y, beta: rmse(X, y, beta) ** 2
        ),
        "The squares are added up, but the MSE is their mean. Has the 1/m been lost?": (
            lambda X, y, beta: np.linalg.norm(X @ beta - y)
        ),
        "That is the mean absolute error. Take the root after the mean, not before.": (
            lambda X, y, beta: np.abs(X @ beta - y).mean()
        ),
        "Every prediction is compared with every target: shape (m, 1) broadcasts against (m,).": (
            lambda X, y, beta: rmse(X, y[:, None], beta)
        ),
    },
)
def rmse(X: Array, y: Array, beta: Array) -> float:
    return np.sqrt(np.mean((X @ beta - y) ** 2))


def _one_feature(rng: Generator, size: int) -> Case:
    X, y = table(rng, size)
    return X[:, :2], y


def _flat_feature(rng: Generator, size: int) -> Case:
    X, y = table(rng, size)
    return X[:, 1], y


def _line_with(x: Array, y: Array, slope: float) -> tuple[float, float]:
    return y.mean() - slope * x.mean(), slope


@exercise(
    _flat_feature,
    {
        "Both numbers are right, but in the wrong order. The intercept comes first.": (
            lambda x, y: simple_line(x, y)[::-1]
        ),
        "The slope is right. The intercept is the mean of y only when x has mean zero.": (
            lambda x, y: (y.mean(), simple_line(x, y)[1])
        ),
        "That slope is for a line through the origin. Measure x and y from their means.": (
            lambda x, y: _line_with(x, y, x @ y / (x @ x))
        ),
        "np.cov divides by m − 1, but np.var divides by m. Use one divisor for both.": (
            lambda x, y: _line_with(x, y, np.cov(x, y)[0, 1] / x.var())
        ),
    },
    ready_made=_FITS + _MATRIX_SOLVERS + PENALISED,
)
def simple_line(x: Array, y: Array) -> tuple[float, float]:
    return _line_with(x, y, np.cov(x, y)[0, 1] / x.var(ddof=1))


def _without_each_row(X: Array, y: Array) -> Array:
    return np.array([normal_equation(np.delete(X, i, 0), np.delete(y, i)) for i in range(len(y))])


@exercise(
    _one_feature,
    {
        "Those are the new slopes. From each, subtract the slope for all the rows.": (
            lambda X, y: _without_each_row(X, y)[:, 1]
        ),
        "Those are the shifts of the intercept. Which entry of β is the slope?": {"entry": 0},
        "Those are the shifts of the whole of β. Keep the slope alone.": {"entry": slice(None)},
    },
)
def slope_shifts(X: Array, y: Array, entry: int | slice = 1) -> Array:
    return (_without_each_row(X, y) - normal_equation(X, y))[:, entry]


def _columns(rng: Generator, size: int) -> Case:
    X, _ = table(rng, size)
    return (X[:, ::-1].copy() if size == 3 else X,)  # the ones need not come first


@exercise(
    _columns,
    {
        "The projections are on the columns of X. Use those of Q, which are perpendicular.": (
            {"on_x": True, "of_x": True}
        ),
        "Projecting on the columns of X undoes the earlier steps. Project on those of Q.": (
            {"on_x": True}
        ),
        "Each column loses its projection on the one before. It must lose all the earlier ones.": (
            {"only_last": True}
        ),
        "The directions are right, but the columns are rescaled to length 1. Leave that out.": (
            lambda X: orthogonalise(X) / np.linalg.norm(orthogonalise(X), axis=0)
        ),
        "The new axes are the rows of your result. They should be its columns.": (
            lambda X: orthogonalise(X).T
        ),
    },
)
def orthogonalise(
    X: Array, on_x: bool = False, of_x: bool = False, only_last: bool = False
) -> Array:
    """Run Gram–Schmidt. `on_x` and `only_last` are mistakes; `of_x` alone changes nothing."""
    Q = X.copy()
    for j in range(1, X.shape[1]):
        for k in [j - 1] if only_last else range(j):
            q, v = (X if on_x else Q)[:, k], (X if of_x else Q)[:, j]
            Q[:, j] -= (q @ v) / (q @ q) * q
    return Q
