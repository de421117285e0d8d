"""Run an answer as its notebook would, and give it to `check`.

This file runs in the browser, which has only numpy. The build runs it too, with every other library
barred, to find out which exercises the browser can check.
"""

import ast
import io
import json
import linecache
import sys
from collections.abc import Callable, Iterator
from contextlib import redirect_stderr, redirect_stdout, suppress
from copy import copy
from itertools import count
from pathlib import Path
from typing import Any

from course_utils.errors import describe
from course_utils.exercises import EXERCISES, check
from course_utils.exercises.feedback import NOT_STARTED

MOST_PRINTED = 10_000  # characters
LACKING = (
    "This page has numpy and the lesson's functions. The lesson's data and other libraries are in "
    "the notebook."
)
_cells = count(1)


class Printed(io.TextIOBase):
    """Pass text on at once, since an endless answer is stopped from outside."""

    def __init__(self, show: Callable[[str], None]) -> None:
        self.show, self.room = show, MOST_PRINTED

    def write(self, text: str) -> int:
        if self.room >= 0:
            self.show(text if len(text) <= self.room else f"{text[: self.room]}\n… and more")
        self.room -= len(text)
        return len(text)


def definitions(source: str) -> Iterator[str]:
    """Yield a cell's functions, classes, written-out values and imports, name by name."""
    for statement in ast.parse(source).body:
        if isinstance(statement, ast.Import | ast.ImportFrom):
            for alias in statement.names:  # so that `figures` does not take `lasso` down with it
                single = copy(statement)
                single.names = [alias]
                yield ast.unparse(single)
        elif isinstance(statement, ast.FunctionDef | ast.ClassDef) or is_plain_value(statement):
            yield ast.unparse(statement)


def is_plain_value(statement: ast.stmt) -> bool:
    """Is this an assignment with no call in it, or else of a lambda?"""
    if not isinstance(statement, ast.Assign):
        return False
    calls = any(isinstance(node, ast.Call) for node in ast.walk(statement))
    return isinstance(statement.value, ast.Lambda) or not calls


def run(source: str, names: dict[str, Any]) -> None:
    """Run code, and keep its text where `check` looks for it, as Jupyter does."""
    file = f"<cell {next(_cells)}>"
    linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
    exec(compile(source, file, "exec"), names)


def notebook(above: list[str], exercises: list[str]) -> dict[str, Any]:
    """Return whatever the cells above an exercise can define here."""
    names: dict[str, Any] = {"__name__": "__main__"}
    with redirect_stdout(io.StringIO()):
        for source in above:
            with suppress(SyntaxError, ValueError):  # an earlier answer, left half written
                for definition in definitions(source):
                    with suppress(Exception):
                        run(definition, names)
    return {name: value for name, value in names.items() if name not in exercises}


def verdict(request: str, show: Callable[[str], None]) -> str:
    """Judge an answer. The request and the verdict are JSON, and `show` gets what is printed."""
    task = json.loads(request)
    names, faults, printed = notebook(task["above"], task["names"]), [], Printed(show)
    with redirect_stdout(printed), redirect_stderr(printed):
        try:
            run(task["answer"], names)
        except SyntaxError as error:
            line = (error.text or "").strip()
            faults.append(f"Python cannot read line {error.lineno}: {error.msg}\n{line}")
        except BaseException as error:  # The function may be there, with a trial of it below.
            faults.append(describe(error))
        feedback = [check(names[name]) for name in task["names"] if name in names]
    missing = [name for name in task["names"] if name not in names]
    if missing and not faults:
        faults.append(f"There is no function called {missing[0]}. Keep the starter's name for it.")
    message = "\n\n".join([*map(str, feedback), *faults])
    if "NameError" in message or "ModuleNotFoundError" in message:
        message += f"\n{LACKING}"
    state = "solved" if all(feedback) and not missing else "wrong"
    return json.dumps({"state": "new" if message == NOT_STARTED else state, "message": message})


class OnlyNumpy:
    """Bar each module that the browser lacks. The current folder holds those that it is given."""

    def find_spec(self, name: str, *_: object) -> None:
        first = name.partition(".")[0]
        is_given = Path(first).is_dir() or Path(f"{first}.py").is_file()
        if not (is_given or first in {"numpy", *sys.stdlib_module_names} or first[0] == "_"):
            raise ModuleNotFoundError(f"it needs {first}")


def obstacle(task: dict[str, Any]) -> str:
    """Say why the browser could not check this exercise, if it could not."""
    try:
        run(task["starter"], notebook(task["above"], task["names"]))
        for name in task["names"]:
            exercise = EXERCISES.get(name)
            is_shipped = exercise and exercise.solution.__module__.startswith("course_utils.")
            if not exercise or (is_shipped and name in task["own"]):
                return "its file of answers must be published, imported, and need only numpy"
            for case, result in zip(exercise.cases, exercise.expected, strict=True):
                if exercise.accepts:
                    exercise.accepts(result, *case)
    except Exception as error:
        return str(error)
    return ""


if __name__ == "__main__":
    sys.meta_path.insert(0, OnlyNumpy())
    with redirect_stdout(io.StringIO()):
        obstacles = [obstacle(task) for task in json.load(sys.stdin)]
    print(json.dumps(obstacles))
