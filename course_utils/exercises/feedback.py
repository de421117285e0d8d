"""Run a student's function, and say whether it is right."""

from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass
from html import escape
from typing import Any

import numpy as np

from ..errors import describe
from . import source
from .diagnosis import known_mistake, show_difference
from .registry import EXERCISES, Case, Exercise, Function
from .values import as_numbers, same

NOT_STARTED = "Not started yet. Put your code in place of the ... and run the cell again."
LASSO = (
    "\nscikit-learn's lasso takes alpha = λ₁ / the number of rows that it fits, and adds an "
    "intercept of its own. It also stops short of the six digits that check compares, unless it "
    "gets tol=1e-12. The course's `lasso` needs none of that."
)


@dataclass(frozen=True)
class Feedback:
    """The verdict on an answer. It is true only if the answer passed."""

    passed: bool
    message: str

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return self.message

    def _repr_html_(self) -> str:
        color = "#009E73" if self.passed else "#D55E00"
        if self.message == NOT_STARTED:
            color = "#808080"
        style = f"border-left: 4px solid {color}; padding: 0.3em 0.8em; white-space: pre-wrap"
        return f'<div style="{style}">{escape(self.message)}</div>'


def check(function: Function) -> Feedback:
    """Try `function` on several inputs, as an answer to the exercise of the same name."""
    if not callable(function):
        return Feedback(False, "check needs the function itself: check(name), not check(name(…)).")
    name = getattr(function, "__name__", "this function")
    if name not in EXERCISES:
        advice = "Keep the starter's name. If it is new in an imported file, restart the kernel."
        known = ", ".join(EXERCISES) or "none, since this copy was made without checking"
        return Feedback(False, f"No exercise is called {name}. {advice}\nThe exercises: {known}.")
    with np.errstate(all="ignore"):
        fault = _shortcut(function, EXERCISES[name]) or _find_fault(function, EXERCISES[name])
    return Feedback(not fault, fault or f"Correct: {name} is right on every input tried.")


def _shortcut(function: Function, exercise: Exercise) -> str:
    """Return a refusal if the function hands its job to a ready solver, or else nothing."""
    used = source.tools(function)
    for name in exercise.ready_made:
        if name in used:
            return (
                f"Not yet. `{name}` does the exercise for you. Write this one yourself, and "
                "compare the two in another cell."
            )
    return ""


def _find_fault(function: Function, exercise: Exercise) -> str:
    """Run the function on every case. Return what is wrong, or nothing."""
    results = []
    for case in exercise.cases:
        arguments, given = exercise.by_name(case), deepcopy(case)
        try:
            result = function(*given)
        except BaseException as error:  # an interrupt or exit() too: the notebook must carry on
            return (
                f"Your function did not finish.{_sizes_note(arguments)}\n"
                f"{describe(error)}{_globals_note(function)}"
            )
        if result is None or result is Ellipsis:
            if source.is_untouched(function, result):
                return NOT_STARTED
            return "Nothing came back. End your function with `return` and the result."
        for (name, before), after in zip(arguments.items(), given, strict=False):
            if _is_data(before) and not same(before, after):
                return (
                    f"Your function changes its input `{name}`, so the caller's copy changes too. "
                    "Look for -=, += or an assignment to [...], and work on a copy of your own."
                )
        results.append(result)

    for case, result, expected in zip(exercise.cases, results, exercise.expected, strict=True):
        if not _is_right(exercise, case, result, expected):
            if message := known_mistake(exercise, results):
                return f"Not yet. {message}"
            difference = show_difference(exercise.by_name(case), result, expected)
            theirs = source.tools(function) & {"Lasso", "ElasticNet"}
            library = LASSO if theirs and "lasso" in source.tools(exercise.solution) else ""
            return f"Not yet. {difference}{library}{_globals_note(function)}"
    return ""


def _is_right(exercise: Exercise, case: Case, result: Any, expected: Any) -> bool:
    if exercise.accepts is None:
        return same(result, expected)
    if as_numbers(expected) is not None:  # the judge can then count on real numbers, in this shape
        result = as_numbers(result)
        if result is None or result.shape != np.shape(expected) or np.iscomplexobj(result):
            return False
    with suppress(Exception):  # a result that the judge cannot even read is not right
        return bool(exercise.accepts(result, *deepcopy(case)))
    return False


def _is_data(value: Any) -> bool:
    """Say whether the value is an array, a table or a collection."""
    return isinstance(value, list | dict | set) or hasattr(value, "__array__")


def _sizes_note(arguments: dict[str, Any]) -> str:
    shapes = [
        f"{name} of shape {value.shape}"
        for name, value in arguments.items()
        if getattr(value, "shape", ())
    ]
    return f" check tries several sizes, here {', '.join(shapes)}." if shapes else ""


def _globals_note(function: Function) -> str:
    """Point out data that the function takes from the notebook instead of from its arguments."""
    names = [
        f"`{name}`"
        for name, value in source.borrowed(function).items()
        if not callable(value) and (_is_data(value) or isinstance(value, int | float))
    ]
    if not names:
        return ""
    return (
        f"\nYour code reads the notebook's global {' and '.join(names)}. check passes in data of "
        "its own, so whatever depends on the data must come from the arguments."
    )
