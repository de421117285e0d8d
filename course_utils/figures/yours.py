"""Run a student's own solver for a figure, and say what is wrong with the path that it returns."""

import inspect
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..inputs import Array

Solver = Callable[..., ArrayLike]


def require_solver(solver: Solver | None) -> None:
    """Refuse a solver's result where the solver itself belongs."""
    if solver is not None and not callable(solver):
        raise TypeError("solver needs the function itself: solver=name, with no brackets.")


def students_path(solver: Solver, X: Array, y: Array, *settings: Any, **named: Any) -> Array:
    """Run a student's solver on copies of the data. The last of `settings` is the epochs.

    A `named` setting goes by its name if the solver knows that name, and otherwise in its turn.
    """
    shape = (settings[-1] + 1, X.shape[1])
    if named.keys() <= inspect.signature(solver).parameters.keys():
        result = solver(X.copy(), y.copy(), *settings, **named)
    else:
        result = solver(X.copy(), y.copy(), *settings, *named.values())
    if result is None or result is Ellipsis:
        raise ValueError("Your solver returns no path yet. Finish it, then run this cell again.")
    path = np.asarray(result, dtype=float)
    if path.shape != shape:
        raise ValueError(
            f"Your solver returned shape {path.shape}, but a path has shape {shape}: "
            "the start, then one row for each epoch."
        )
    if path[0].any() and (path == path[0]).all():
        raise ValueError("Every row of your path is the same. Does -= change one array in place?")
    return path
