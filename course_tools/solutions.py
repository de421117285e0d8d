"""Take the solutions and the answers out of a notebook."""

import re
from pathlib import Path

from . import LESSONS, Refusal
from .cells import Cell, Notebook, code_cells, read, source, tags
from .starters import as_shipped, functions, is_starter, shipped_starter

REGISTERS_AN_ANSWER = re.compile(r"^\s*@(\w+\.)*exercise\(", re.MULTILINE)
NBGRADER = re.compile(r"BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME)")
MEANT = "hand-out"  # The tag of a cell that goes out as it is.
IF_MEANT = f"If it is meant to go out as it is, tag it {MEANT}."


def remove(notebook: Notebook, name: Path) -> list[str]:
    """Take the solutions out of `notebook`, and return what its author should be told."""
    shipped = as_shipped(notebook, name.name)
    exercises = functions(*(c for c in code_cells(notebook) + shipped if "exercise" in tags(c)))
    kept, notes = [], []
    for number, cell in enumerate(notebook["cells"], start=1):
        where = f"Cell {number} of {name}"
        is_code = cell["cell_type"] == "code"
        if is_code and REGISTERS_AN_ANSWER.search(source(cell)):
            raise Refusal(f"{where} shows an answer under @exercise. Move it to a .py file.")
        if "solution" in tags(cell):
            continue
        kept.append(cell)
        if MEANT in tags(cell):
            continue
        if NBGRADER.search(source(cell)) or cell["metadata"].get("nbgrader", {}).get("solution"):
            raise Refusal(f"{where} is an nbgrader answer or hidden test. Let nbgrader release it.")
        if is_code and source(cell).strip() not in {"", *(source(c).strip() for c in shipped)}:
            notes += unanswer(cell, where, shipped, exercises)
    notebook["cells"] = kept
    notebook.get("metadata", {}).pop("widgets", None)  # An Output widget's state holds outputs.
    replace_outputs(notebook, read(LESSONS / name.name) or {"cells": []})
    return notes


def unanswer(cell: Cell, where: str, shipped: list[Cell], exercises: set[str]) -> list[str]:
    """See to it that code of the author's own answers no exercise, and return what to tell."""
    is_exercise = "exercise" in tags(cell) or functions(cell) & exercises
    if not (is_exercise and is_starter(cell)):
        if starter := shipped_starter(cell, shipped):
            cell["source"] = starter["source"]
            return [f"{where} was filled in, and goes out as it was shipped. {IF_MEANT}"]
        if is_exercise:
            raise Refusal(
                f"{where} may hold an exercise's answer. Tag it solution, or leave only a starter: "
                f"`return ...`, the call of check, and no other code, even in comments. {IF_MEANT}"
            )
    if not shipped:
        return []
    calls = set(re.findall(r"(\w+)\(", source(cell))) - functions(cell)
    if calls & exercises and cell.get("id") not in {other.get("id") for other in shipped}:
        cell["source"] = ""  # Release 1.0 asks for each investigation "in a new cell".
        return [f"{where} is new and uses an exercise's answer, so it goes out empty. {IF_MEANT}"]
    return [f"{where} is changed or new, and goes out as it is: {source(cell).strip()[:40]!r}"]


def replace_outputs(notebook: Notebook, shipped: Notebook) -> None:
    """Clear every output, since any may show a solution's code or result.

    The shipped outputs come from no solution, and are true as far as the code is unchanged.
    """
    for cell in code_cells(notebook):
        cell.update(outputs=[], execution_count=None)
    for cell, original in zip(code_cells(notebook), code_cells(shipped), strict=False):
        if source(cell) != source(original):
            break
        cell.update(outputs=original["outputs"], execution_count=original["execution_count"])


def holds_answers(path: Path) -> bool:
    """Is this a file of exercises, with the answers that `check` compares with?"""
    return path.suffix == ".py" and bool(REGISTERS_AN_ANSWER.search(path.read_text("latin-1")))
