"""Say what is wrong with a wrong answer: name the mistake if it is certain, or else show a case."""

from contextlib import suppress
from copy import deepcopy
from typing import Any

import numpy as np

from .registry import Exercise, Function
from .values import as_numbers, same, text

BROADCAST = (
    "Look for a * where @ belongs, or for a column of shape (m, 1). Next to a flat vector of shape "
    "(m,), such a column broadcasts into a whole table. In this course, vectors stay flat."
)


def known_mistake(exercise: Exercise, results: list[Any]) -> str:
    """Return the message of a mistake that gives these results in every case, or else nothing."""
    first = next(iter(exercise.by_name(exercise.cases[0])), "")
    common = _common_mistakes(exercise.solution, first)
    for message, mistake in [*exercise.mistakes.items(), *common.items()]:
        pairs = zip(exercise.cases, results, strict=True)
        with suppress(Exception):  # the student's code ran, so a mistake that fails is not theirs
            if all(same(result, exercise.make(mistake, deepcopy(case))) for case, result in pairs):
                return message
    return ""


def show_difference(arguments: dict[str, Any], result: Any, expected: Any) -> str:
    """Set a wrong result beside the right one."""
    got, wanted = as_numbers(result), as_numbers(expected)
    where = remark = ""
    if wanted is not None:
        if got is None:
            return (
                f"The result should be made of numbers, in one array such as {text(wanted)}, "
                f"but is {text(result)}"
            )
        if got.ndim > max(wanted.ndim, 1):
            return f"The result has shape {got.shape}, not {wanted.shape}. {BROADCAST}"
        if got.shape != wanted.shape:
            remark = f", of shape {got.shape} instead of {wanted.shape}"
        elif np.iscomplexobj(got) and not np.iscomplexobj(wanted):
            remark = ", which is complex"
        elif got.ndim == 2 and not same(got, wanted):
            row = list(map(same, got, wanted)).index(False)
            result, expected, where = got[row], wanted[row], f"The first wrong row is row {row}.\n"
    given = ", ".join(f"{name} = {text(value)}" for name, value in arguments.items())
    return f"With {given}\n{where}Expected: {text(expected)}\nCame back: {text(result)}{remark}"


def _common_mistakes(right: Function, first: str) -> dict[str, Function]:
    """Return the slips that can spoil any formula. `first` names the first argument."""

    def times(factor: float) -> Function:
        return lambda *case: factor * np.asarray(right(*case))

    def times_m(factor: float, power: int) -> Function:
        return lambda *case: times(factor * len(case[0]) ** power)(*case)

    m = f"where m is len({first})"
    return {
        "The size is right, but the sign is flipped. What is subtracted from what?": times(-1),
        "The result is half of what it should be. Has a factor of 2 been lost?": times(0.5),
        "The result is twice what it should be. Look at each 2 and ½ in the formula.": times(2),
        f"The result is m times too large, {m}. Has a 1/m been lost?": times_m(1, 1),
        f"The result is m times too small, {m}. Is there a 1/m too many?": times_m(1, -1),
        f"The result is m/2 times too large, {m}. Has a factor 2/m been lost?": times_m(0.5, 1),
    }
