"""The exercises of lesson 4: ridge, the lasso and the choice of λ."""

import numpy as np
from numpy.linalg import norm
from numpy.random import Generator
from numpy.typing import NDArray

from ..data import add_bias
from ..inputs import Array
from ..solvers import lasso, ridge
from .registry import Case, Function, exercise
from .shared import INTERCEPT, PENALISED, SCALE, coefficients, path_mistakes, table, table_and_beta


@exercise(
    lambda rng, size: (*table_and_beta(rng, size), 3.0 + size),
    {
        INTERCEPT: lambda X, y, beta, lam: ridge_loss(X, y, beta, lam) + lam / 2 * beta[0] ** 2,
        "The penalty has lost its ½.": lambda X, y, beta, lam: ridge_loss(X, y, beta, 2 * lam),
        "The squared error has lost its ½.": (
            lambda X, y, beta, lam: 2 * ridge_loss(X, y, beta, lam / 2)
        ),
        "The squared errors are averaged. From this lesson on, the loss takes their sum.": (
            lambda X, y, beta, lam: ridge_loss(X, y, beta, lam * len(y)) / len(y)
        ),
        "np.linalg.norm gives a length. In this loss, both lengths are squared.": (
            lambda X, y, beta, lam: (norm(y - X @ beta) + lam * norm(beta[1:])) / 2
        ),
        "The penalty is on the length of the coefficients. That length must be squared.": (
            lambda X, y, beta, lam: ridge_loss(X, y, beta, 0) + lam / 2 * norm(beta[1:])
        ),
    },
)
def ridge_loss(X: Array, y: Array, beta: Array, lam: float) -> float:
    return np.sum((y - X @ beta) ** 2) / 2 + lam / 2 * np.sum(beta[1:] ** 2)


def _solve_with(X: Array, y: Array, extra: Array | float) -> Array:
    return np.linalg.solve(X.T @ X + extra, X.T @ y)


@exercise(
    lambda rng, size: (*table(rng, size), [2.0, 0.5, 7.0, 0.0, 40.0][size]),
    {
        INTERCEPT: lambda X, y, lam: _solve_with(X, y, lam * np.eye(X.shape[1])),
        SCALE: lambda X, y, lam: ridge_solution(X, y, lam * len(y)),
        f"{SCALE} Do not divide.": lambda X, y, lam: ridge_solution(X, y, lam / len(y)),
        "λ counts twice. The ½ in the penalty cancels the 2 of its derivative.": (
            lambda X, y, lam: ridge_solution(X, y, 2 * lam)
        ),
        "λ counts half. The ½ in the penalty cancels the 2 of its derivative.": (
            lambda X, y, lam: ridge_solution(X, y, lam / 2)
        ),
        "λ is added to every entry of XᵀX, but it belongs on the diagonal.": _solve_with,
        "That is least squares: λ has no effect.": {"lam": 0},
    },
    ready_made=PENALISED,
)
def ridge_solution(X: Array, y: Array, lam: float) -> Array:
    D = np.eye(X.shape[1])
    D[0, 0] = 0
    return _solve_with(X, y, lam * D)


@exercise(
    table,
    {
        SCALE: lambda X, y: lambda_max(X, y) / len(y),
        "With every slope at zero the intercept still fits the mean, so the residual is not y.": (
            lambda X, y: np.abs(y @ X[:, 1:]).max()
        ),
        "A pull in either direction can move a coefficient, but the negative ones are ignored.": (
            lambda X, y: ((y - y.mean()) @ X[:, 1:]).max()
        ),
    },
    ready_made=PENALISED,
)
def lambda_max(X: Array, y: Array) -> float:
    return np.abs((y - y.mean()) @ X[:, 1:]).max()


def _folds(rng: Generator, size: int) -> Case:
    """Return a table, λs in no order, and shuffled folds whose number and sizes vary."""
    if size == 0:
        X, y = add_bias([0, 1, 2, 4, 5]), np.array([1.0, 4, 3, 8, 12])
        return X, y, np.array([0.5, 1, 50]), [np.array([0, 3]), np.array([1, 2, 4])]
    rows, count = 20 + 3 * size + rng.integers(3), int(rng.integers(3, 7))
    X = add_bias(rng.normal(0.5, 1, (rows, size + 1)).round(1))
    y = (X @ coefficients(rng, size) + rng.normal(size=rows)).round(1)
    lams = rng.permutation([0.5, 3, 10, 30, 1])[: rng.integers(2, 6)]
    return X, y, lams, np.array_split(rng.permutation(rows), count)


@exercise(
    _folds,
    {
        "The fit sees all the rows, so the fold that scores it is not held out.": (
            {"fit_on": "all"}
        ),
        "That is training error: the rows that were fitted also do the scoring.": (
            {"score_on": "rest"}
        ),
        "The score is taken on all the rows. Only the fold that was held out may score.": (
            {"score_on": "all"}
        ),
        "The two parts are swapped. Fit on the other rows, and score on the fold.": (
            {"fit_on": "fold", "score_on": "rest"}
        ),
        "A fold holds row numbers, not True and False, so ~ does not give the other rows.": (
            {"fit_on": "~"}
        ),
        "The table is transposed. It needs a row for each λ, and a column for each fold.": (
            lambda *case: validation_errors(*case).T
        ),
        "The folds are averaged already. Keep a column for each.": (
            lambda *case: validation_errors(*case).mean(axis=1)
        ),
        "The squared errors are added up. Take their mean over the fold.": (
            lambda X, y, lams, folds: (
                validation_errors(X, y, lams, folds) * [len(fold) for fold in folds]
            )
        ),
        "That is the root of the MSE. Leave it squared.": (
            lambda *case: np.sqrt(validation_errors(*case))
        ),
        "That is ridge. The fits should be those of the lasso.": {"solver": ridge},
        SCALE: {"solver": lambda X, y, lam: lasso(X, y, lam * len(y))},
        "λ₁ is divided by the number of rows. Unlike `Lasso`, our `lasso` takes it as it is.": (
            {"solver": lambda X, y, lam: lasso(X, y, lam / len(y))}
        ),
        "λ₁ is divided by m. Unlike `Lasso`, our `lasso` takes it as it is.": (
            lambda X, y, lams, folds: validation_errors(X, y, lams / len(y), folds)
        ),
    },
    ready_made=["LassoCV", "GridSearchCV", "cross_val_score", "validation_curve"],
)
def validation_errors(
    X: Array,
    y: Array,
    lams: Array,
    folds: list[NDArray],
    fit_on: str = "rest",
    score_on: str = "fold",
    solver: Function = lasso,
) -> Array:
    errors = np.zeros((len(lams), len(folds)))
    for k, fold in enumerate(folds):
        everything = np.arange(len(y))
        rows = {"fold": fold, "rest": np.delete(everything, fold), "all": everything, "~": ~fold}
        fit, score = rows[fit_on], rows[score_on]
        for i, lam in enumerate(lams):
            errors[i, k] = np.mean((X[score] @ solver(X[fit], y[fit], lam) - y[score]) ** 2)
    return errors


def _fold_errors(rng: Generator, size: int) -> Case:
    """Return rising λs, and errors on a bumpy curve so fine that any other bar picks another λ."""
    if size == 0:
        errors = np.array([[28.0, 30, 32], [16, 20, 24], [21, 22, 23], [22, 22.5, 23]])
        return np.array([1.0, 3, 10, 30]), errors
    count, folds = 6 * size, [3, 10, 5, 4][size - 1]
    means = 20 + np.abs(np.linspace(-1, 3, count)) + rng.normal(0, 0.3, count)
    noise = rng.normal(size=(count, folds)) * rng.uniform(1, 4, (count, 1))
    errors = means[:, None] + noise - noise.mean(axis=1, keepdims=True)
    return np.geomspace(1, 300, count).round(1), errors.round(2)


def _standard_error(folds: Array) -> Array:
    return folds.std(ddof=1, axis=-1) / np.sqrt(folds.shape[-1])


def _bar(errors: Array, margin: Function = _standard_error) -> float:
    best = errors[errors.mean(axis=1).argmin()]
    return best.mean() + margin(best)


def _with_own_margins(lams: Array, errors: Array) -> float:
    means = errors.mean(axis=1)
    return lams[means <= means.min() + _standard_error(errors)].max()


@exercise(
    _fold_errors,
    {
        "That λ has the least error, but a larger one may do nearly as well. Take the largest.": (
            lambda lams, errors: lams[errors.mean(axis=1).argmin()]
        ),
        "That is the smallest λ that is good enough. The simplest model has the largest.": (
            lambda lams, errors: lams[errors.mean(axis=1) <= _bar(errors)].min()
        ),
        "That is the λ whose error is nearest to the bar. Take the largest that is not above it.": (
            lambda lams, errors: lams[np.abs(errors.mean(axis=1) - _bar(errors)).argmin()]
        ),
        "The margin is a standard deviation. Divide it by the square root of the folds' number.": (
            {"margin": lambda folds: folds.std(ddof=1)}
        ),
        "The margin is a little small: np.std needs ddof=1.": (
            {"margin": lambda folds: folds.std() / np.sqrt(len(folds))}
        ),
        "That is right for five folds only. Count the columns of `errors`.": (
            {"margin": lambda folds: folds.std(ddof=1) / np.sqrt(5)}
        ),
        "Each λ gets a margin of its own. Take one margin, from the best λ's folds.": (
            _with_own_margins
        ),
    },
)
def one_standard_error(lams: Array, errors: Array, margin: Function = _standard_error) -> float:
    return lams[errors.mean(axis=1) <= _bar(errors, margin)].max()


@exercise(
    lambda rng, size: (*table(rng, size), [2.0, 0.5, 7.0, 0.0, 40.0][size], 2 + 2 * size**3),
    {
        **path_mistakes(lambda *case: ridge_descent(*case)),
        INTERCEPT: {"slip": "intercept"},
        "The step ignores the penalty, which adds curvature too.": {"slip": "step"},
        "The intercept should start at the mean of y.": {"slip": "start"},
        "The squared error has lesson 2's 2/m. This loss is half a sum, and has none.": (
            lambda X, y, lam, epochs: ridge_descent(X, y, lam * len(y) / 2, epochs)
        ),
        SCALE: lambda X, y, lam, epochs: ridge_descent(X, y, lam * len(y), epochs),
    },
    ready_made=PENALISED,
)
def ridge_descent(X: Array, y: Array, lam: float, epochs: int, slip: str = "") -> Array:
    D = np.eye(X.shape[1])
    D[0, 0] = 1 if slip == "intercept" else 0
    hessian = X.T @ X + lam * D
    eta = 1 / np.linalg.eigvalsh(X.T @ X if slip == "step" else hessian)[-1]
    path = np.zeros((epochs + 1, len(D)))
    path[0, 0] = 0 if slip == "start" else y.mean()
    for k in range(epochs):
        path[k + 1] = path[k] - eta * (hessian @ path[k] - X.T @ y)
    return path
