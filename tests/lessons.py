"""Read the notebooks, and run their cells in this process."""

import ast
import io
import re
from base64 import b64decode
from contextlib import redirect_stdout
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

import matplotlib
import matplotlib.pyplot as plt
import nbformat

from course_utils.player.widget import Live

ROOT = Path(__file__).resolve().parents[1]
LESSONS = sorted(ROOT.glob("notebooks/0*.ipynb"))
NUMBERS = range(len(LESSONS))

matplotlib.use("agg")


@cache
def cells(number):
    return nbformat.read(LESSONS[number], as_version=4).cells


def tagged(number, tag):
    return [cell.source for cell in cells(number) if tag in cell.metadata.get("tags", [])]


def python_blocks(markdown):
    return re.findall(r"```python\n(.*?)```", markdown, re.DOTALL)


def execute(sources):
    """Run cells as a kernel would. Return their names, printed text and live figures.

    `pictures` has a list for each cell, of the PNGs that it would store.
    """
    names, values, pictures, printed = {}, [], [], io.StringIO()

    def show():
        for figure in map(plt.figure, plt.get_fignums()):
            file = io.BytesIO()
            figure.savefig(file, format="png", bbox_inches="tight")
            pictures[-1].append(file.getvalue())
        plt.close("all")

    plt.close("all")
    with redirect_stdout(printed), matplotlib.rc_context(), patch.object(plt, "show", show):
        for source in sources:
            pictures.append([])
            tree = ast.parse(source)
            last = tree.body.pop() if tree.body and isinstance(tree.body[-1], ast.Expr) else None
            exec(compile(tree, "<cell>", "exec"), names)
            if last:
                values.append(eval(compile(ast.Expression(last.value), "<cell>", "eval"), names))
                if isinstance(values[-1], Live):
                    pictures[-1].append(b64decode(values[-1]._repr_mimebundle_()[0]["image/png"]))
            show()
    figures = [value for value in values if isinstance(value, Live)]
    return SimpleNamespace(
        names=names, values=values, printed=printed.getvalue(), figures=figures, pictures=pictures
    )


def code(number):
    return [cell.source for cell in cells(number) if cell.cell_type == "code"]


@cache
def run(number):
    return execute(code(number))
