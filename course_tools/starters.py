"""Know a starter from an answer, and find the starter that a cell was shipped as."""

import ast
import json
import re

from . import LESSONS, PACKAGE
from .cells import Cell, Notebook, code_cells, is_only_comments, read, source, syntax, tags

# What gives code away in a comment or a docstring: a call, a formula, or a value returned.
CODE = re.compile(r"\w(?<!len)[(\[]|[=*@]|\breturn (?!\.\.\.)\S+ *($|[-+/])", re.MULTILINE)


def is_starter(cell: Cell) -> bool:
    """Is this only functions that `check` would call not started, imports, and calls of check?"""
    from course_utils.exercises.source import _is_placeholder  # Slow to import, and seldom needed.

    tree = syntax(source(cell))
    if tree is None:
        return False
    words = re.findall(r"#.*", source(cell))
    for statement in tree.body:
        if isinstance(statement, ast.FunctionDef):
            lines = [line for line in statement.body if not isinstance(line, ast.Pass)]
            if not all(map(_is_placeholder, lines)):
                return False
            values = [node.value for node in ast.walk(statement) if isinstance(node, ast.Constant)]
            words += [value for value in values if isinstance(value, str)]
        elif not re.fullmatch(r"(import|from) .*|(assert )?check\(\w+\)", ast.unparse(statement)):
            return False
    return not any(map(CODE.search, words))


def functions(*cells: Cell) -> set[str]:
    return set(re.findall(r"^def (\w+)", "\n".join(map(source, cells)), re.MULTILINE))


def as_shipped(notebook: Notebook, name: str) -> list[Cell]:
    """Return the code cells of the lesson that this is a copy of, in the release most like it.

    A copy has the lesson's name, or the id of one of its cells. Any other notebook gets no cells.
    """
    lessons = [(path.name, read(path)) for path in sorted(LESSONS.glob("*.ipynb"))]
    for release in sorted(PACKAGE.glob("releases/*.json"), reverse=True):
        lessons += json.loads(release.read_bytes()).items()
    ids = {cell.get("id") for cell in notebook["cells"]} - {None}
    versions = [
        code_cells(lesson)
        for title, lesson in lessons
        if lesson and (title == name or any(cell.get("id") in ids for cell in lesson["cells"]))
    ]
    sources = set(map(source, code_cells(notebook)))
    return max(versions, key=lambda cells: len(sources & set(map(source, cells))), default=[])


def shipped_starter(cell: Cell, shipped: list[Cell]) -> Cell | None:
    """Return the exercise, or the comment such as "# Investigate here", that `cell` began as."""
    for original in shipped:
        if "exercise" in tags(cell) & tags(original) and functions(cell) & functions(original):
            return original
        comment = source(original).strip() if is_only_comments(original) else ""
        same_id = "id" in cell and cell["id"] == original.get("id")
        if comment and (same_id or comment in source(cell)):
            return original
    return None
