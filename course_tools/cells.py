"""Read a notebook and its cells as plain JSON."""

import ast
import json
import re
import warnings
from pathlib import Path
from typing import Any

Cell = dict[str, Any]
Notebook = dict[str, Any]


def is_notebook(path: Path) -> bool:
    return path.suffix.lower() == ".ipynb"


def read(file: Path | bytes) -> Notebook | None:
    """Return the notebook at a path or in bytes, or None if there is none that can be read."""
    try:
        notebook = json.loads(file.read_bytes() if isinstance(file, Path) else file)
        for cell in notebook["cells"]:  # Each part that the functions below rely on.
            _ = cell["cell_type"], source(cell), tags(cell)
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return None
    return notebook


def source(cell: Cell) -> str:
    return "".join(cell["source"])


def tags(cell: Cell) -> set[str]:
    """Return the cell's tags in one spelling, so that "Solutions" counts as "solution"."""
    return {tag.strip().lower().removesuffix("s") for tag in cell["metadata"].get("tags", [])}


def has(notebook: Notebook, tag: str) -> bool:
    return any(tag in tags(cell) for cell in notebook["cells"])


def code_cells(notebook: Notebook) -> list[Cell]:
    return [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]


def is_only_comments(cell: Cell) -> bool:
    return not any(line.partition("#")[0].strip() for line in source(cell).splitlines())


def checked(code: str) -> list[str]:
    """Name what this code gives to `check`. In `thing.check(x)`, x must be one of its functions."""
    calls = re.findall(r"(\.?)\bcheck\((\w+)\)", code)
    return [name for dot, name in calls if not dot or f"def {name}(" in code]


def syntax(code: str | bytes) -> ast.Module | None:
    """Parse Python without running it. Return None if it is not Python."""
    try:
        with warnings.catch_warnings(action="ignore"):  # Such as those for "\lambda".
            return ast.parse(code)
    except (SyntaxError, ValueError):
        return None
