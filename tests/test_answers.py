"""With --no-solutions an exercise goes out as a starter, in copies of every release."""

import json
import re
import runpy
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from small_course import (  # noqa: F401
    SECRET,
    STARTER,
    append,
    code,
    edit,
    leaks,
    own_fixture,
    put,
    run_fixture,
)  # fmt: skip

from course_tools import LESSONS, PACKAGE, cells, folders, starters
from course_utils import check
from course_utils.exercises.feedback import NOT_STARTED

ANSWERS = [
    f"def double(η):\n    {SECRET}",
    f"def double(η):\n    {SECRET}[..., 0]",
    f"def double(η):\n    {SECRET}\n    return ...",
    f"def double(η):\n    ...\n    {SECRET}",
    f"def double(η):\n    {SECRET}  # was: return ...",
    f"def double(η):\n    # {SECRET}\n    return ...",
    "def double(η):\n    return ...  # return η + η",
    "def double(η):\n    return ...  # the answer is np.add(η, η)",
    f'def double(η):\n    """\n    {SECRET}\n    """\n    return ...',
    f"{STARTER}\n\ndef double(η):\n    {SECRET}",
    f"{STARTER}\n\ndef mine(η):\n    {SECRET}",
    f"{STARTER}\ndouble = lambda η: 2 * η",
    f"def double(η):\n    {SECRET} +\n    return ...",
]
STARTERS = [
    "def double(x):\n    return ...",
    'def double(x):\n    """Return an array of shape (len(x),)."""\n    pass\n\ncheck(double)',
    "import math\n\ndef double(x):\n    # return the sum of x and x\n    ...\nassert check(double)",
]


def sources(path):
    return [cell.source for cell in nbformat.read(path, 4).cells]


@pytest.mark.parametrize("answer", ANSWERS)
def test_a_shipped_exercise_that_was_answered_goes_out_as_its_starter(own, answer):
    edit("my-course/01_a.ipynb", 1, source=answer)
    assert "Cell 2 of 01_a.ipynb was filled in" in own()
    assert sources("handout/01_a.ipynb")[1] == STARTER


@pytest.mark.parametrize("answer", ANSWERS)
def test_an_answered_exercise_of_their_own_stops_the_handout(own, answer):
    put("my-course", {"09_mine.ipynb": [code(answer, "exercise")]})
    with pytest.raises(SystemExit, match="Cell 1 of 09_mine.ipynb may hold an exercise's answer"):
        own()
    assert not Path("handout").exists()


@pytest.mark.parametrize("starter", STARTERS)
def test_a_starter_of_their_own_goes_out(own, starter):
    edit("my-course/01_a.ipynb", 1, source=starter)
    put("my-course", {"09_mine.ipynb": [code(starter, "exercise")]})
    printed = own()
    assert "Cell 2 of 01_a.ipynb is changed" in printed and "of 09_mine" not in printed
    assert sources("handout/01_a.ipynb")[1] == sources("handout/09_mine.ipynb")[0] == starter


@pytest.mark.parametrize(
    "body", ["return ...", "pass", "...", '"Words."', "return", "return 0", "a = ...\n    return a"]
)
def test_a_starter_is_what_check_calls_not_started(tmp_path, body):
    text = f"def rmse(X, y, beta):\n    {body}\n"
    (tmp_path / "cell.py").write_text(text)
    verdict = check(runpy.run_path(str(tmp_path / "cell.py"))["rmse"])
    assert starters.is_starter(code(text)) == (verdict.message == NOT_STARTED)


def test_a_cell_that_is_marked_as_meant_goes_out_as_it_is(own):
    half_done = "def double(η):\n    factor = 2\n    return ..."
    edit("my-course/01_a.ipynb", 1, source=half_done, metadata={"tags": ["exercise", "hand-out"]})
    assert "Cell" not in own()
    assert sources("handout/01_a.ipynb")[1] == half_done


def nbgrader(source, **fields):
    return new_code_cell(source, metadata={"nbgrader": fields})


@pytest.mark.parametrize(
    ("cell", "advice"),
    [
        (code(ANSWERS[0]), "Tag it solution"),
        (code(f"@exercise(inputs)\n{ANSWERS[0]}"), "Move it to a .py file"),
        (code(f"@exercise(inputs)\n{ANSWERS[0]}", "solution"), "Move it"),
        (code("### BEGIN SOLUTION\nx = 1\n### END SOLUTION"), "nbgrader"),
        (code("### BEGIN HIDDEN TESTS\nassert x == 1\n### END HIDDEN TESTS"), "nbgrader"),
        (nbgrader("x = 1", solution=True), "nbgrader"),
        (new_markdown_cell("It is 1.", metadata={"nbgrader": {"solution": True}}), "nbgrader"),
    ],
)
def test_an_answer_that_cannot_be_taken_out_stops_the_handout(own, cell, advice):
    append("my-course/01_a.ipynb", cell)
    with pytest.raises(SystemExit, match=f"Cell 5 of 01_a.ipynb .*{advice}"):
        own()
    assert not Path("handout").exists()


def test_other_changed_and_new_code_goes_out_and_is_named(own):
    edit("my-course/01_a.ipynb", 0, source="η = 3")
    test = nbgrader("assert check(double)", grade=True, solution=False)
    append("my-course/01_a.ipynb", test, code(""))
    put(
        "my-course",
        {"09_mine.ipynb": [code("def double(x):\n    return x + x"), code("double(1)")]},
    )
    assert re.findall(r"Cell (\d) of (\d\d)", own()) == [("1", "01"), ("5", "01")]
    assert sources("handout/01_a.ipynb")[::3] == ["η = 3", "assert check(double)"]
    assert sources("handout/09_mine.ipynb") == sources("my-course/09_mine.ipynb")


def test_an_investigation_in_a_new_cell_goes_out_empty(own):
    append("my-course/01_a.ipynb", code("print(double(21))"))
    assert "Cell 5 of 01_a.ipynb is new and uses an exercise's answer" in own()
    assert sources("handout/01_a.ipynb")[-1] == ""


def release(version):
    if version == "today":
        return {path.name: cells.read(path) for path in LESSONS.glob("*.ipynb")}
    return json.loads((PACKAGE / f"releases/{version}.json").read_bytes())


@pytest.mark.parametrize("state", ["unedited", "answered", "renamed", "without ids"])
@pytest.mark.parametrize("version", ["1.0", "2.0", "today"])
def test_a_copy_of_any_release_goes_out_as_that_release(tmp_path, version, state):
    (tmp_path / "own").mkdir()
    wanted, filled = {}, 0
    for name, lesson in release(version).items():
        name = name.replace("_", " my ", 1) if state == "renamed" else name
        copy = [cell for cell in cells.code_cells(lesson) if "solution" not in cells.tags(cell)]
        wanted[name] = list(map(cells.source, copy))
        for cell in copy:
            text = cells.source(cell)
            if state != "unedited" and "exercise" in cells.tags(cell):
                cell["source"] = text.replace("return ...", "return 42\n    return ...")
            elif state != "unedited" and cells.is_only_comments(cell):
                cell["source"] = f"{text}\nprint(42)" if state == "without ids" else "print(42)"
            filled += cells.source(cell) != text
            if state == "without ids":
                del cell["id"]
        (tmp_path / "own" / name).write_text(json.dumps({**new_notebook(), "cells": copy}))

    notes = folders.fill(tmp_path / "handout", tmp_path / "own", None, no_solutions=True)
    for name, texts in wanted.items():
        assert list(map(cells.source, cells.read(tmp_path / "handout" / name)["cells"])) == texts
    assert len(notes) - 1 == sum("was filled in" in note for note in notes) == filled
    assert filled > 20 or state == "unedited"


def test_every_release_before_this_one_is_recorded():
    changelog = (PACKAGE.parent / "CHANGELOG.md").read_text("utf-8")
    earlier = re.findall(r"^## (\S+)", changelog, re.MULTILINE)[1:]
    recorded = {path.stem for path in PACKAGE.glob("releases/*.json")}
    assert earlier and set(earlier) <= recorded, "See tests/record_release.py."
