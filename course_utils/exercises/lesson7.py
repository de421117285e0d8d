"""The exercises of lesson 7: your own data."""

import numpy as np
from numpy.random import Generator

from ..inputs import Array
from ..solvers import normal_equation
from .registry import Case, Function, exercise
from .shared import coefficients, table


def _with_gaps(rng: Generator, size: int) -> Case:
    """Return two columns of different lengths, with gaps, repeats, negative values and zeros."""
    if size == 0:
        return np.array([1, np.nan, 2, 9]), np.array([np.nan, 5, 7])
    train = rng.integers(-3, 6, 5 + 3 * size) ** 3.0
    test = np.r_[np.nan, 0, rng.integers(-20, 40, 2 * size)]
    train[1::6] = test[4::3] = np.nan
    return train, test


@exercise(
    _with_gaps,
    {
        "The gaps are filled from the test rows. Only the training rows may teach the model.": (
            lambda train, test: fill_missing(test, test)
        ),
        "The test rows help to decide the filling. Learn it from the training rows alone.": (
            lambda train, test: fill_missing(np.r_[train, test], test)
        ),
        "That fills in the mean. The exercise asks for the median.": {"middle": np.nanmean},
        "The gaps are still nan. Mind that `train` has gaps too, and that nan == nan is false.": (
            lambda train, test: test
        ),
    },
)
def fill_missing(train: Array, test: Array, middle: Function = np.nanmedian) -> Array:
    return np.where(np.isnan(test), middle(train), test)


def _text_columns(rng: Generator, size: int) -> Case:
    """Return two columns. Each has a category that the other lacks, and some names hold others."""
    if size == 0:
        return np.array(["oil", "gas", "oil"]), np.array(["oil", "wood", "gas", "oil"])
    names = rng.permutation(["bio gas", "coal", "gas", "gas oil", "none", "oil", "solar", "wood"])
    unseen, unused, shared = names[0], names[1], names[2 : 3 + size]
    train = rng.permutation([unused, *shared, *rng.choice(shared, 2 * size)])
    return train, rng.permutation([unseen, *rng.choice(shared, rng.integers(2, 9))])


@exercise(
    _text_columns,
    {
        "The categories come from the test rows. Learn them from the training rows.": (
            lambda train, test: one_hot(test, test)
        ),
        "A category that only the test rows have gets a column. Give it a row of zeros instead.": (
            lambda train, test: one_hot(np.append(train, test), test)
        ),
        "That encodes `train`. Learn the categories from it, but encode `test`.": (
            lambda train, test: one_hot(train, train)
        ),
        "The columns are in order of first appearance. Sort the categories.": (
            lambda train, test: test[:, None] == list(dict.fromkeys(train))
        ),
        "A category gets a column each time that it occurs in `train`. Give it just one.": (
            lambda train, test: test[:, None] == np.sort(train)
        ),
        "The matrix is on its side. Each entry of `test` gets a row.": (
            lambda train, test: one_hot(train, test).T
        ),
        "The first category has no column. Keep them all.": (
            lambda train, test: one_hot(train, test)[:, 1:]
        ),
    },
    ready_made=["OneHotEncoder", "get_dummies", "preparation"],
)
def one_hot(train: Array, test: Array) -> Array:
    return (test[:, None] == np.unique(train)).astype(float)


def _scaled_fit(rng: Generator, size: int) -> Case:
    means, scales = rng.integers(-9, 20, size + 1), rng.integers(2, 9, size + 1)
    return coefficients(rng, size), means.astype(float), scales.astype(float)


@exercise(
    _scaled_fit,
    {
        "The slopes are right, but subtracting the means moved the intercept too.": (
            lambda beta, means, scales: original_units(beta, np.zeros_like(means), scales)
        ),
        "The slopes are right. In the intercept, check the sign of the means' share.": (
            lambda beta, means, scales: original_units(beta, -means, scales)
        ),
        "The scales are applied the wrong way round. Should they multiply or divide?": (
            lambda beta, means, scales: original_units(beta, means, 1 / scales)
        ),
        "The slopes are right. The intercept needs those new slopes, not the old ones.": (
            lambda beta, means, scales: original_units(beta, means * scales, scales)
        ),
    },
)
def original_units(beta: Array, means: Array, scales: Array) -> Array:
    slopes = beta[1:] / scales
    return np.r_[beta[0] - slopes @ means, slopes]


def _with_held_out(rng: Generator, size: int) -> Case:
    X, y = table(rng, size)
    X_held, y_held = table(rng, size)
    if size == 4:  # two categories that add up to the ones, so that XᵀX has no inverse
        for rows in (X, X_held):
            rows[:, -2] = np.arange(len(rows)) % 2
            rows[:, -1] = 1 - rows[:, -2]
    held = 2 + size
    return X, y, X_held[:held], y_held[:held] + 1


def _without_refitting(X: Array, y: Array, X_held: Array, y_held: Array) -> list[float]:
    beta = normal_equation(X, y)
    residuals = X_held @ beta - y_held
    return [np.mean((residuals - X_held[:, j] * beta[j]) ** 2) for j in range(1, len(beta))]


@exercise(
    _with_held_out,
    {
        "Those errors are measured on the training rows. Use the held-out ones.": (
            lambda X, y, X_held, y_held: drop_one_errors(X, y, X, y)
        ),
        "The model is fitted to the held-out rows. They are only for measuring.": (
            lambda X, y, X_held, y_held: drop_one_errors(X_held, y_held, X_held, y_held)
        ),
        "Each error is a sum of squares, but the MSE is their mean over the held-out rows.": (
            lambda X, y, X_held, y_held: drop_one_errors(X, y, X_held, y_held) * len(y_held)
        ),
        "The column of ones is dropped too. It is no feature, so start at column 1.": {"first": 0},
        "The other coefficients keep their old values. Fit again without each column.": (
            _without_refitting
        ),
    },
)
def drop_one_errors(X: Array, y: Array, X_held: Array, y_held: Array, first: int = 1) -> Array:
    errors = []
    for j in range(first, X.shape[1]):
        beta = normal_equation(np.delete(X, j, 1), y)
        errors.append(np.mean((np.delete(X_held, j, 1) @ beta - y_held) ** 2))
    return np.array(errors)
