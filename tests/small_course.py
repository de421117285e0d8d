"""A course of five small notebooks, and fixtures that run the command on it."""

import shlex
import sys
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from course_tools import folders, launch, solutions, starters

ALL = ["00_start.ipynb", "01_a.ipynb", "02_b.ipynb", "03_c.ipynb", "glossary.ipynb"]
STARTER = "def double(η):\n    return ...  # your answer\n\n\ncheck(double)"
SECRET = "return 2 * η"


def code(source, *tags, printed=None):
    outputs = [new_output("stream", text=printed)] if printed else []
    return new_code_cell(source, metadata={"tags": list(tags)}, outputs=outputs)


def lesson():
    return new_notebook(
        cells=[
            code("η = 1\nprint(η)", printed="1"),
            code(STARTER, "exercise", printed="Not yet"),
            new_markdown_cell(SECRET, metadata={"tags": ["solution"]}),
            code("print(η + 1)", printed="2"),
        ]
    )


def edit(path, index, **changes):
    notebook = nbformat.read(path, 4)
    notebook.cells[index].update(changes)
    nbformat.write(notebook, path)


def append(path, *cells):
    notebook = nbformat.read(path, 4)
    notebook.cells += cells
    nbformat.write(notebook, path)


def put(folder, files):
    """Write files from their text, or notebooks from their lists of cells."""
    for name, content in files.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        text = content if isinstance(content, str) else nbformat.writes(new_notebook(cells=content))
        path.write_text(text, "utf-8")


def contents(folder):
    files = sorted(path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def notebooks(folder):
    return sorted(path.name for path in Path(folder).glob("*.ipynb"))


def leaks(folder):
    return [name for name, content in contents(folder).items() if b"return 2 * " in content]


def printed_in(path):
    cells = nbformat.read(path, 4).cells
    return ["".join(output.text for output in cell.get("outputs", [])) for cell in cells]


@pytest.fixture(name="run")
def run_fixture(tmp_path, monkeypatch, capsys):
    """Run the command on a small course, and return what it printed."""
    shipped = tmp_path / "shipped"
    shipped.mkdir()
    for name in ALL:
        plain = new_notebook(cells=[new_markdown_cell("Welcome")])
        nbformat.write(lesson() if name in ALL[1:4] else plain, shipped / name)
    for module in folders, solutions, starters:
        monkeypatch.setattr(module, "LESSONS", shipped)
    monkeypatch.chdir(tmp_path)

    def run(line=""):
        monkeypatch.setattr(sys, "argv", ["regression-course", "--copy-only", *shlex.split(line)])
        launch.main()
        return capsys.readouterr().out

    return run


@pytest.fixture(name="own")
def own_fixture(run):
    """An instructor's folder. Returns the command that hands it out."""
    run()
    return lambda more="": run(f"handout --from my-course --no-solutions {more}")
