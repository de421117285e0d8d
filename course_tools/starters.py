"""Know a starter from an answer, and find the lesson and the starter that a copy began as."""

import ast
import json
import re
import zlib
from itertools import filterfalse

from . import LESSONS, PACKAGE
from .cells import Cell, Notebook, code_cells, is_only_comments, read, source, syntax, tags

RESULT = re.compile(r"""\breturn (?!\.\.\.)[^#"\n]+""")
CODE_IN_A_COMMENT = re.compile(r"#.*(\w(?<!len)[(\[]|[=*@])")
IMPORTED_ANSWER = re.compile(r"import \*|import [^\n]*\b(\w+)\b.*check\(\1\)", re.DOTALL)


def is_starter(cell: Cell) -> bool:
    """Is this only functions that `check` would call not started, imports, and calls of check?"""
    from course_utils.exercises.source import is_placeholder  # Slow to import, and seldom needed.

    def is_blank(line: ast.stmt) -> bool:
        if isinstance(line, ast.FunctionDef):
            return is_placeholder(line)
        return bool(re.fullmatch(r"(import|from) .*|(assert )?check\(\w+\)", ast.unparse(line)))

    text = source(cell)
    tree = syntax(text)
    hides_code = CODE_IN_A_COMMENT.search(text) or IMPORTED_ANSWER.search(text) or returns(cell)
    return tree is not None and all(map(is_blank, tree.body)) and not hides_code


def returns(cell: Cell) -> bool:
    """Does code return a result here, if only in a comment, a docstring or prose?"""
    return any(map(syntax, RESULT.findall(source(cell))))


def is_answer(cell: Cell) -> bool:
    """Even a shipped exercise may be one, where a class was taught from the checkout's lessons."""
    return "solution" in tags(cell) or ("exercise" in tags(cell) and returns(cell))


def functions(*cells: Cell) -> set[str]:
    return set(re.findall(r"\bdef (\w+)", "\n".join(map(source, cells))))


def checksum(cell: Cell) -> int:
    return zlib.crc32(source(cell).strip().encode(errors="replace"))


def checksums(lesson: Notebook) -> set[int]:
    """Sum up each cell but the answers. Of its prose, a recorded release holds only the sums."""
    cells = [cell for cell in lesson["cells"] if not is_answer(cell)]
    return {*map(checksum, cells), *lesson.get("prose", [])}


def as_shipped(notebook: Notebook, name: str) -> Notebook | None:
    """Return the lesson whose name or cell ids this notebook has, in the release most like it."""
    lessons = [(path.name, read(path)) for path in sorted(LESSONS.glob("*.ipynb"))]
    for release in sorted(PACKAGE.glob("releases/*.json"), reverse=True):
        lessons += json.loads(release.read_bytes()).items()
    ids = {cell.get("id") for cell in notebook["cells"]} - {None}
    versions = [
        lesson
        for title, lesson in lessons
        if lesson and (title == name or any(cell.get("id") in ids for cell in lesson["cells"]))
    ]
    own = checksums(notebook)
    return max(versions, key=lambda lesson: len(own & checksums(lesson)), default=None)


def shipped_starter(cell: Cell, lesson: Notebook) -> Cell | None:
    """Return the exercise, or the comment such as "# Investigate here", that `cell` fills in."""
    for original in filterfalse(is_answer, code_cells(lesson)):
        if "exercise" in tags(cell) & tags(original) and functions(cell) & functions(original):
            # Without a result, its new lines may be a help that is meant for the students.
            return original if RESULT.search(source(cell)) and not is_starter(cell) else None
        comment = source(original).strip() if is_only_comments(original) else ""
        same_id = "id" in cell and cell["id"] == original.get("id")
        if comment and (same_id or comment in source(cell)):
            return original
    return None
