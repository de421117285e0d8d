"""Turn what a student passes in into clean arrays, or say what is wrong with it."""

from datetime import date, timedelta
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.floating]


def numbers(name: str, values: ArrayLike) -> Array:
    """Return `values` as an array of finite floats."""
    try:
        given = np.asarray(values)
        if given.dtype.kind == "c":
            raise TypeError("they are complex")
        if _has_times(given):  # numpy would count ticks, and make a missing date −9e18
            raise TypeError("they hold dates or durations. Turn those into, say, a count of days")
        array = np.asarray(given, dtype=float)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must be real numbers in rows of one length: {error}") from None
    if not np.isfinite(array).all():
        row = np.argwhere(~np.isfinite(np.atleast_1d(array)))[0, 0]
        raise ValueError(f"{name} has NaN or inf in row {row}. Fill in or drop such values first.")
    return array


def design(X: ArrayLike, y: ArrayLike, penalised: bool = False) -> tuple[Array, Array]:
    """Return X with shape (m, columns) and y with shape (m,)."""
    if _in_different_orders(X, y):
        raise ValueError(
            "X and y have the same row labels in different orders. Use y.loc[X.index] to pair the "
            "rows by label, or y.to_numpy() to pair them by position."
        )
    X, y = numbers("X", X), numbers("y", y)
    if X.ndim != 2:
        raise ValueError(f"X must have shape (m, columns), not {X.shape}. add_bias builds one.")
    if y.ndim == 0 or y.shape[1:] not in [(), (1,)]:
        raise ValueError(f"y must hold one number a row, but has shape {y.shape}.")
    if len(X) != len(y):
        raise ValueError(f"The lengths differ: X has {len(X)} rows and y has {len(y)}.")
    if X.size == 0:
        raise ValueError(f"X is empty: its shape is {X.shape}.")
    if penalised and (X[:, 0] != 1).any():
        raise ValueError(
            "X needs a first column of ones, for the intercept, which is not penalised. "
            "Try add_bias(X)."
        )
    return X, y.ravel()


def not_negative(**settings: float) -> None:
    """Refuse a setting that is not a finite number from zero up."""
    for name, value in settings.items():
        if not isinstance(value, Real) or not 0 <= float(value) < np.inf:
            raise ValueError(f"{name} must be a finite number and not negative, but is {value!r}.")


def whole(name: str, value: int, least: int) -> None:
    """Refuse a count that is not an integer from `least` up."""
    if not isinstance(value, Integral) or value < least:
        raise ValueError(f"{name} must be an integer, {least} or more, but is {value!r}.")


def new_path(X: Array, epochs: int, start: ArrayLike | None) -> Array:
    """Return a path of shape (epochs + 1, columns), with the start in row 0."""
    whole("epochs", epochs, least=0)
    path = np.zeros((epochs + 1, X.shape[1]))
    if start is not None:
        start = numbers("start", start).ravel()
        if len(start) != X.shape[1]:
            raise ValueError(f"start has {len(start)} values, but X has {X.shape[1]} columns.")
        path[0] = start
    return path


def _has_times(cells: NDArray) -> bool:
    if cells.dtype != object:
        return cells.dtype.kind in "mM"
    times = date, timedelta, np.datetime64, np.timedelta64
    return any(isinstance(cell, times) for cell in cells.flat)


def _in_different_orders(X: Any, y: Any) -> bool:
    if not (hasattr(X, "loc") and hasattr(y, "loc")):  # Only pandas labels its rows.
        return False
    return len(X) == len(y) and not X.index.equals(y.index) and set(X.index) == set(y.index)
