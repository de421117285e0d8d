"""What an exercise is: a right answer, inputs to try, and the mistakes that students make."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property
from inspect import signature
from typing import Any

import numpy as np

Function = Callable[..., Any]
Case = tuple[Any, ...]
Mistake = Function | dict[str, Any]
Inputs = Callable[[np.random.Generator, int], Case]

SIZES = [0] + [1] * 4 + [2] * 4 + [3] * 4 + [4] * 4


@dataclass(frozen=True)
class Exercise:
    solution: Function
    inputs: Inputs
    mistakes: dict[str, Mistake]
    accepts: Function | None
    ready_made: Sequence[str]

    @cached_property
    def cases(self) -> list[Case]:
        """The arguments to try, the same on every run. The first can be worked through by hand."""
        cases = [self.inputs(np.random.default_rng(seed), size) for seed, size in enumerate(SIZES)]
        if not all(isinstance(case, tuple | list) for case in cases):
            raise TypeError("An exercise's inputs must be a tuple. For one argument, write (x,).")
        return cases

    @cached_property
    def expected(self) -> list[Any]:
        """The solution's result for each case."""
        return [self.solution(*deepcopy(case)) for case in self.cases]

    def by_name(self, case: Case) -> dict[str, Any]:
        """Return the arguments under the names that the solution gives them."""
        return dict(zip(signature(self.solution).parameters, case, strict=False))

    def make(self, mistake: Mistake, case: Case) -> Any:
        """Return the result of making the mistake in this case."""
        if isinstance(mistake, dict):
            return self.solution(**self.by_name(case) | mistake)
        return mistake(*case)


EXERCISES: dict[str, Exercise] = {}


def exercise(
    inputs: Inputs,
    mistakes: dict[str, Any] | None = None,
    accepts: Function | None = None,
    ready_made: Sequence[str] = (),
) -> Callable[[Function], Function]:
    """Make the decorated function the right answer to the exercise of its name.

    `inputs(rng, size)` returns a tuple of arguments, for each size from 0 to 4.
    `mistakes` maps a message to a function that makes the mistake, or to the arguments that make
    the decorated function go wrong in that way, such as {"lam": 0}.
    `accepts(answer, *arguments)` is the judge, where more than one answer is right.
    `ready_made` lists the names of functions and classes that would do the student's job.
    """
    if isinstance(ready_made, str):
        raise TypeError(f"ready_made is a list of names: write ready_made=[{ready_made!r}].")

    def register(solution: Function) -> Function:
        entry = Exercise(solution, inputs, mistakes or {}, accepts, ready_made)
        EXERCISES[solution.__name__] = entry
        return solution

    return register
