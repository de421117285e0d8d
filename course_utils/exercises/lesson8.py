"""The exercises of lesson 8: how sure we are."""

import numpy as np
from numpy.random import Generator

from ..data import add_bias
from ..inputs import Array
from ..solvers import normal_equation
from .registry import Case, exercise
from .shared import coefficients, table


def _with_noise_level(rng: Generator, size: int) -> Case:
    X, y = table(rng, size)
    if size == 4:  # so many rows that the product of their densities rounds to zero
        X, y = np.tile(X, (150, 1)), np.tile(y, 150)
    return X, y, coefficients(rng, size), 2.0 if size == 0 else rng.choice([0.4, 0.7, 1.5, 6])


def _log_of_product(X: Array, y: Array, beta: Array, sigma: float) -> float:
    densities = np.exp(-((y - X @ beta) ** 2) / (2 * sigma**2)) / (sigma * np.sqrt(2 * np.pi))
    return float(np.log(np.prod(densities)))


@exercise(
    _with_noise_level,
    {
        "The first term is missing. It has no β in it, but it does depend on σ.": (
            lambda X, y, beta, sigma: -np.sum((y - X @ beta) ** 2) / (2 * sigma**2)
        ),
        "The first term is counted only once. Each of the m rows brings its own.": (
            lambda X, y, beta, sigma: (
                log_likelihood(X, y, beta, sigma)
                + (len(y) - 1) * np.log(sigma * np.sqrt(2 * np.pi))
            )
        ),
        "That takes sigma for the variance. It is the standard deviation.": (
            lambda X, y, beta, sigma: log_likelihood(X, y, beta, np.sqrt(sigma))
        ),
        "That multiplies by σ². To divide by all of 2σ², put brackets around it.": (
            lambda X, y, beta, sigma: (
                -len(y) * np.log(sigma * np.sqrt(2 * np.pi))
                - np.sum((y - X @ beta) ** 2) / 2 * sigma**2
            )
        ),
        "That scores the least squares fit. Use the beta that you are given.": (
            lambda X, y, beta, sigma: log_likelihood(X, y, normal_equation(X, y), sigma)
        ),
        "The product of many densities rounds to zero. Add their logarithms instead.": (
            _log_of_product
        ),
    },
)
def log_likelihood(X: Array, y: Array, beta: Array, sigma: float) -> float:
    r = y - X @ beta
    return float(-len(y) * np.log(sigma * np.sqrt(2 * np.pi)) - r @ r / (2 * sigma**2))


def _with_new_row(rng: Generator, size: int) -> Case:
    return *table(rng, size), np.r_[1, rng.integers(-4, 5, size + 1)].astype(float)


_SLIPS = {
    "no noise": "That is the confidence interval for the mean. A new row has noise of its own too.",
    "no doubt": "That allows for the new row's noise, but the fitted line is uncertain too.",
    "spreads added": "That adds two standard deviations. For independent errors, variances add.",
    "mean square": "The estimate of σ² divides by m. The residuals have m − p degrees of freedom.",
    "two columns": "That has m − 2 degrees of freedom, which is right only if X has two columns.",
    "t for two columns": "Your t has m − 2 degrees of freedom. Like σ̂, it needs m − p.",
    "1.96": "1.96 is for a known σ. Ours is estimated, so use Student's t.",
    "one tail": "That is a 90% interval. To hold 95%, leave 2.5% on each side.",
}


@exercise(_with_new_row, {text: {"slip": slip} for slip, text in _SLIPS.items()})
def prediction_interval(X: Array, y: Array, x_new: Array, slip: str = "") -> tuple[float, float]:
    """Return the prediction interval, or what it becomes after the slip that is named."""
    from scipy.special import stdtrit

    m, p = X.shape
    freedom = m - 2 if slip == "two columns" else m - p
    beta = normal_equation(X, y)
    noise = np.sum((y - X @ beta) ** 2) / (m if slip == "mean square" else freedom)
    doubt = noise * (x_new @ np.linalg.solve(X.T @ X, x_new))
    spread = {
        "no noise": np.sqrt(doubt),
        "no doubt": np.sqrt(noise),
        "spreads added": np.sqrt(doubt) + np.sqrt(noise),
    }.get(slip, np.sqrt(doubt + noise))
    if slip == "t for two columns":
        freedom = m - 2
    t = 1.96 if slip == "1.96" else stdtrit(freedom, 0.95 if slip == "one tail" else 0.975)
    return x_new @ beta - t * spread, x_new @ beta + t * spread


def _with_draws(rng: Generator, size: int) -> Case:
    X, y = table(rng, size)
    if size == 0:
        return X, y, np.array([[0, 1, 2], [1, 1, 0]])
    return X, y, rng.integers(len(y), size=(rng.integers(3, 9), len(y)))


@exercise(
    _with_draws,
    {
        "That draws whole rows. Keep X as it is, and draw only the residuals.": (
            lambda X, y, draws: np.std([normal_equation(X[r], y[r]) for r in draws], 0, ddof=1)
        ),
        "That draws the targets, and so cuts them loose from X. Draw only the residuals.": (
            lambda X, y, draws: np.std([normal_equation(X, y[r]) for r in draws], 0, ddof=1)
        ),
        "The refits are right. Take their standard deviation with ddof=1.": {"ddof": 0},
        "That is the spread within each refit. Take it over the refits, for each coefficient.": (
            {"axis": 1}
        ),
        "That is one spread for all the coefficients together. Give each its own: see axis=.": (
            {"axis": None}
        ),
        "The spread of the refits is the standard error already. Do not divide it by anything.": (
            lambda X, y, draws: residual_bootstrap(X, y, draws) / np.sqrt(len(draws))
        ),
    },
)
def residual_bootstrap(
    X: Array, y: Array, draws: Array, axis: int | None = 0, ddof: int = 1
) -> Array:
    fitted = X @ normal_equation(X, y)
    refits = [normal_equation(X, fitted + (y - fitted)[rows]) for rows in draws]
    return np.array(refits).std(axis=axis, ddof=ddof)


def _alike_features(rng: Generator, size: int) -> Case:
    if size == 0:
        return (add_bias([[0, 1], [1, 3], [2, 2], [3, 4]]),)
    X = table(rng, size)[0]
    X[:, -1] = 0.3 * X[:, -1] + X[:, 1:-1].sum(axis=1)  # nearly the sum of the other features
    return (X,)


def _unexplained(others: Array, column: Array) -> float:
    """Return 1 − R², for predicting `column` from `others`."""
    return float(np.mean((column - others @ normal_equation(others, column)) ** 2) / column.var())


def _by_pairs(X: Array) -> Array:
    squares = np.asarray(np.corrcoef(X[:, 1:].T)) ** 2
    np.fill_diagonal(squares, 0)
    return 1 / (1 - squares.max(axis=0))


@exercise(
    _alike_features,
    {
        "Those are the R² values. The factor is 1 / (1 − R²).": (
            lambda X: 1 - 1 / inflation_factors(X)
        ),
        "That is 1 − R². The factor is one over it.": lambda X: 1 / inflation_factors(X),
        "That is how much the standard error grows. The factor is for the variance.": (
            lambda X: np.sqrt(inflation_factors(X))
        ),
        "That uses only the closest other feature. Predict from all the others at once.": _by_pairs,
        "Those fits have no intercept. Keep the column of ones among the others.": (
            lambda X: [
                1 / _unexplained(np.delete(X, [0, j], 1), X[:, j]) for j in range(1, X.shape[1])
            ]
        ),
    },
)
def inflation_factors(X: Array) -> Array:
    return 1 / np.array([_unexplained(np.delete(X, j, 1), X[:, j]) for j in range(1, X.shape[1])])
