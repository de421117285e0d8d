"""Take the solutions and the answers out of a notebook."""

import re
from pathlib import Path

from . import LESSONS, starters
from .cells import Cell, Notebook, checked, code_cells, read, source, tags

REGISTERED = re.compile(r"^\s*@(?:\w+\.)*exercise\(.*?^\s*def (\w+)", re.MULTILINE | re.DOTALL)
NBGRADER = re.compile(r"BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME)")
ADVICE = (
    "Tag a cell solution to leave it out, or hand-out to give it out as it is. Or make it a "
    "starter: `return ...`, the call of check, and no other code, even in comments."
)


def remove(notebook: Notebook, name: Path) -> tuple[list[str], list[str]]:
    """Take the solutions out. Return what the author should be told, and what they must settle."""
    lesson = starters.as_shipped(notebook, name.name)
    shipped = starters.checksums(lesson) if lesson else set()
    shipped_exercises = exercise_names(lesson) if lesson else set()
    exercises = exercise_names(notebook) | shipped_exercises
    notes, doubts = [], []
    at_work = is_shipped = False  # Are we within an exercise, where people try out answers?
    for number, cell in enumerate(notebook["cells"], start=1):
        text, is_code = source(cell).strip(), cell["cell_type"] == "code"
        where = f"Cell {number} of {name} ({text[:40]!r})"
        is_theirs = bool(text) and starters.checksum(cell) not in shipped
        if is_code and "exercise" in tags(cell):
            at_work, is_shipped = True, bool(starters.functions(cell) & shipped_exercises)
        elif ends_exercise(cell, is_theirs, is_shipped):
            at_work = False

        if is_code and REGISTERED.search(text):
            doubts.append(f"{where} shows an answer under @exercise. Move it to a .py file.")
        elif "solution" in tags(cell):
            continue
        elif "hand-out" in tags(cell):  # Named, since it may have been filled in after its tagging.
            notes.append(f"{where} is tagged hand-out, and goes out as it is.")
        elif NBGRADER.search(text) or cell["metadata"].get("nbgrader", {}).get("solution"):
            doubts.append(f"{where} is an nbgrader answer or hidden test. Let nbgrader release it.")
        elif not is_theirs:
            continue
        elif lesson and is_code and (starter := starters.shipped_starter(cell, lesson)):
            cell["source"] = starter["source"]
            notes.append(f"{where} was filled in, and goes out as shipped unless tagged hand-out.")
        elif may_answer(cell, exercises, at_work, is_copy=bool(lesson)):
            doubts.append(f"{where} may hold an exercise's answer.")
        elif lesson:
            notes.append(f"{where} is changed or new, and goes out as it is.")
    notebook["cells"] = [cell for cell in notebook["cells"] if "solution" not in tags(cell)]
    notebook.get("metadata", {}).pop("widgets", None)  # An Output widget's state holds outputs.
    replace_outputs(notebook, read(LESSONS / name.name) or {"cells": []})
    return notes, doubts


def exercise_names(notebook: Notebook) -> set[str]:
    cells = code_cells(notebook)
    defined = starters.functions(*(cell for cell in cells if "exercise" in tags(cell)))
    return defined.union(checked("\n".join(map(source, cells))))


def ends_exercise(cell: Cell, is_theirs: bool, is_shipped: bool) -> bool:
    is_text, is_solution = cell["cell_type"] != "code", "solution" in tags(cell)
    if is_shipped:  # It may have prose within it, and ends at its solution or a heading.
        return is_text and (is_solution or (source(cell).startswith("#") and not is_theirs))
    return is_solution or (is_text and "hint" not in tags(cell))


def may_answer(cell: Cell, exercises: set[str], at_work: bool, is_copy: bool) -> bool:
    defines = bool(starters.functions(cell) & exercises)
    if cell["cell_type"] != "code":
        return (at_work and "hint" not in tags(cell)) or (defines and starters.returns(cell))
    # A shipped lesson calls no exercise, so there a call may answer an investigation.
    calls = is_copy and bool(exercises & set(re.findall(r"(\w+)\(", source(cell))))
    return (at_work or defines or calls) and not starters.is_starter(cell)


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


def answered_in(file: Path) -> set[str]:
    """Name the exercises whose answers, which `check` compares with, are in this file."""
    text = file.read_text("utf-8", "replace") if file.suffix == ".py" else ""
    return set(REGISTERED.findall(text))
