"""Read a student's function for what running it cannot show.

Jupyter keeps the source of every cell. A function that has none is judged by its results alone.
"""

import ast
import inspect
import textwrap
from typing import Any

from .registry import Function


def is_untouched(function: Function, result: Any) -> bool:
    """Say whether the function is as it was handed out: by its source, or else by its result."""
    match _parse(function).body:
        case [ast.FunctionDef() as definition]:
            return is_placeholder(definition)
    return result is Ellipsis


def is_placeholder(definition: ast.FunctionDef) -> bool:
    """Say whether the body is no more than a docstring, `pass`, `...` and `return ...`."""
    return all(
        ast.unparse(line) in ("pass", "return ...")
        or (isinstance(line, ast.Expr) and isinstance(line.value, ast.Constant))
        for line in definition.body
    )


def borrowed(function: Function) -> dict[str, Any]:
    """Return what the function and its helpers take from the notebook, by name."""
    found: dict[str, Any] = {}
    for tree in _with_helpers(function):
        found |= _globals_in(tree, _notebook(function))
    return found


def tools(function: Function) -> set[str]:
    """Return the real names of the functions and classes that it uses, apart from its helpers."""
    names = set()
    for value in borrowed(function).values():
        if not callable(value):  # such as a model that an earlier cell made
            names.add(type(value).__name__)
        elif not _is_helper(value, function):
            names.add(getattr(value, "__name__", ""))
    for tree in _with_helpers(function):
        for node in ast.walk(tree):
            if isinstance(node, ast.Attribute):
                names.add(node.attr)
            elif isinstance(node, ast.ImportFrom):
                names.update(alias.name for alias in node.names)
    return names


def _parse(function: Function) -> ast.Module:
    try:
        return ast.parse(textwrap.dedent(inspect.getsource(function)))
    except (OSError, TypeError, SyntaxError):
        return ast.parse("")


def _notebook(function: Function) -> dict[str, Any]:
    return getattr(inspect.unwrap(function), "__globals__", {})


def _is_helper(value: Any, function: Function) -> bool:
    """Say whether the value is a function from the same notebook."""
    return inspect.isfunction(value) and _notebook(value) is _notebook(function)


def _with_helpers(function: Function) -> list[ast.Module]:
    """Return the parsed function, and every function of the notebook that it leads to."""
    functions, trees = [function], []
    for current in functions:  # the list grows as helpers turn up
        trees.append(_parse(current))
        for value in _globals_in(trees[-1], _notebook(function)).values():
            if _is_helper(value, function) and value not in functions:
                functions.append(value)
    return trees


def _globals_in(tree: ast.Module, notebook: dict[str, Any]) -> dict[str, Any]:
    read, local = [], set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
            read.append(node.id)
        elif isinstance(node, ast.Name):
            local.add(node.id)
        elif isinstance(node, ast.arg):
            local.add(node.arg)
        elif isinstance(node, ast.FunctionDef):
            local.add(node.name)
    return {name: notebook[name] for name in read if name in notebook and name not in local}
