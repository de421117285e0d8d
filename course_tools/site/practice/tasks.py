"""Find a notebook's exercises, and which of them the browser can check."""

import json
import re
import subprocess
import sys
from dataclasses import asdict, dataclass, field
from pathlib import Path

from nbformat import NotebookNode

from ...cells import checked, syntax, tags
from ...mentions import as_python
from ..pages import is_shown
from .judge import definitions

# The page has a button in place of the calls that end a starter.
CHECKS = re.compile(r"(\s*^(assert )?check\(\w+\) *(#.*)?$)*\s*\Z", re.MULTILINE)


@dataclass
class Task:
    """An exercise's cell, which is its `starter` and then its `ending`."""

    name: str  # what the reader's answer is stored under
    names: list[str]  # the functions that it checks
    starter: str
    ending: str
    above: list[str]  # what each cell above defines, with an earlier exercise as its starter
    own: list[str] = field(default_factory=list)  # the names that the author's files must judge
    obstacle: str = ""


def find(notebook: NotebookNode) -> list[Task]:
    """Return a task for each exercise that the page shows."""
    tasks: list[Task] = []
    above: list[str] = []
    for cell in notebook.cells:
        code = cell.source
        if cell.cell_type != "code" or "solution" in tags(cell):
            continue
        if "exercise" in tags(cell) and is_shown(cell):
            starter = CHECKS.sub("", code, count=1)
            names = functions_to_check(code)
            name = ", ".join(names)
            if names and (earlier := sum(task.names == names for task in tasks)):
                name += f" ({earlier + 1})"
            tasks.append(Task(name, names, starter, code[len(starter) :], list(above)))
            above.append(starter)
        elif syntax(python := as_python(code)):
            above.append("\n".join(definitions(python)))
    return tasks


def functions_to_check(code: str) -> list[str]:
    """Name the functions that a cell gives to check, or else, as for nbgrader, its last one."""
    names = checked(code) or re.findall(r"(?m)^def (\w+)", code)[-1:]
    return list(dict.fromkeys(names))


def try_out(tasks: list[Task], modules: Path) -> None:
    """Give each task its obstacle, if it has one. `modules` holds what the browser is given."""
    trial = subprocess.run(
        [sys.executable, "-B", "-m", "course_site.judge"],
        input=json.dumps(list(map(asdict, tasks))).encode(),
        cwd=modules,
        stdout=subprocess.PIPE,
        check=True,
    )
    for task, obstacle in zip(tasks, json.loads(trial.stdout), strict=True):
        task.obstacle = obstacle if task.names else "it has no function to check"
