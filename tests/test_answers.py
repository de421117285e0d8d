"""With --no-solutions an exercise goes out as a starter, in copies of every release."""

import json
import re
import runpy
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_raw_cell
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

from course_tools import LESSONS, PACKAGE, cells, folders, solutions, starters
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
    f'def double(η):\n    """\n    {SECRET}\n    """\n    return ...',
    f"{STARTER}\n\ndef double(η):\n    {SECRET}",
    f"{STARTER}\n\ndef mine(η):\n    {SECRET}",
    f"def double(η):\n    {SECRET} +\n    return ...",
]
# These return no result, so each may as well be a help that is meant for the students.
DOUBTFUL = [
    "def double(η):\n    factor = 2\n    return ...",
    "def double(η):\n    return ...  # the answer is np.add(η, η)",
    f"{STARTER}\ndouble = lambda η: 2 * η",
    "from answers import double\n\ncheck(double)",
    "def double(η):\n    return ...\nfrom answers import *\ncheck(double)",
]
STARTERS = [
    'def double(x):\n    """x has shape (m,). Compute y = 2 * x, and return y[:m]."""\n    ...',
    "def double(x):\n    return ...",
    'def double(x):\n    """Return an array of shape (len(x),)."""\n    pass\n\ncheck(double)',
    "import math\n\ndef double(x):\n    # return the sum of x and x\n    ...\nassert check(double)",
]


def sources(path):
    return [cell.source for cell in nbformat.read(path, 4).cells]


def insert(path, index, *new):
    notebook = nbformat.read(path, 4)
    notebook.cells[index:index] = new
    nbformat.write(notebook, path)


def asked(own):
    with pytest.raises(SystemExit, match="Tag a cell solution") as stop:
        own()
    assert not Path("handout").exists()
    return re.findall(r"Cell (\d+ of \d\d).* may hold an exercise's answer", str(stop.value))


@pytest.mark.parametrize("answer", ANSWERS)
def test_a_shipped_exercise_that_was_answered_goes_out_as_its_starter(own, answer):
    edit("my-course/01_a.ipynb", 1, source=answer)
    assert re.search("Cell 2 of 01_a.ipynb .* was filled in", own())
    assert sources("handout/01_a.ipynb")[1] == STARTER


@pytest.mark.parametrize("text", DOUBTFUL)
def test_a_shipped_exercise_with_new_lines_and_no_result_is_asked_about(own, text):
    edit("my-course/01_a.ipynb", 1, source=text)
    assert asked(own) == ["2 of 01"]


@pytest.mark.parametrize("answer", ANSWERS + DOUBTFUL)
def test_an_answered_exercise_of_their_own_stops_the_handout(own, answer):
    put("my-course", {"09_mine.ipynb": [code(answer, "exercise")]})
    assert asked(own) == ["1 of 09"]


@pytest.mark.parametrize("starter", STARTERS)
def test_a_starter_of_their_own_goes_out(own, starter):
    edit("my-course/01_a.ipynb", 1, source=starter)
    put("my-course", {"09_mine.ipynb": [code(starter, "exercise")]})
    printed = own()
    assert re.search("Cell 2 of 01_a.ipynb .* is changed", printed) and "of 09_mine" not in printed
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
    assert re.search("Cell 2 of 01_a.ipynb .* is tagged hand-out", own())
    assert sources("handout/01_a.ipynb")[1] == half_done


def nbgrader(source, **fields):
    return new_code_cell(source, metadata={"nbgrader": fields})


@pytest.mark.parametrize(
    ("cell", "advice"),
    [
        (code(ANSWERS[0]), "may hold"),
        (code("print(double(21))"), "may hold"),
        (new_markdown_cell(f"In class:\n```python\n{ANSWERS[0]}\n```"), "may hold"),
        (new_raw_cell(ANSWERS[0]), "may hold"),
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


@pytest.mark.parametrize(("call", "stops"), [("cu.check(double)", True), ("a.check(η)", False)])
def test_check_is_known_through_its_module_but_not_as_any_method(call, stops):
    notebook = new_notebook(cells=[code(ANSWERS[0]), code(call)])
    assert bool(solutions.remove(notebook, Path("09_mine.ipynb"))[1]) == stops
    assert cells.checked(f"{ANSWERS[0]}\n{call}") == ["double"] * stops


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


@pytest.mark.parametrize("tag", ["solution", "hand-out"])
def test_all_that_was_tried_within_an_exercise_is_asked_about_at_once_and_a_tag_settles_it(
    own, tag
):
    tries = [code(f"def mine(η):\n    {SECRET}"), new_markdown_cell("# Answer\n2η"), code("2 * η")]
    insert("my-course/01_a.ipynb", 2, *tries)
    put("my-course", {"09_mine.ipynb": [code(STARTER, "exercise"), tries[0]]})
    assert asked(own) == ["3 of 01", "4 of 01", "5 of 01", "2 of 09"]
    for name, index in [("01_a", 2), ("01_a", 3), ("01_a", 4), ("09_mine", 1)]:
        edit(f"my-course/{name}.ipynb", index, metadata={"tags": [tag]})
    own()
    assert leaks("handout") == ([] if tag == "solution" else ["01_a.ipynb", "09_mine.ipynb"])


def test_a_shipped_exercise_reaches_past_its_own_prose_to_its_solution(own):
    for folder in "shipped", "my-course":
        insert(f"{folder}/01_a.ipynb", 2, new_markdown_cell("Then investigate."))
    insert("my-course/01_a.ipynb", 3, code("2 * η"))
    assert asked(own) == ["4 of 01"]


def test_their_own_exercise_in_a_shipped_lesson_ends_where_their_prose_goes_on(own):
    starter = code(STARTER.replace("double", "triple"), "exercise")
    append("my-course/01_a.ipynb", starter, new_markdown_cell("Now a larger η."), code("η = 7"))
    own()
    assert sources("handout/01_a.ipynb")[-1] == "η = 7"


def test_an_answer_typed_into_the_checkouts_own_lesson_is_asked_about(run):
    edit("shipped/01_a.ipynb", 1, source=ANSWERS[0])
    assert asked(lambda: run("handout --no-solutions")) == ["2 of 01"]


def test_an_exercise_of_their_own_is_known_by_its_check_if_it_has_no_tag(own):
    put("my-course", {"09_mine.ipynb": [code(ANSWERS[0]), code("check(double)")]})
    assert asked(own) == ["1 of 09"]


def test_their_prose_hints_and_demonstrations_go_out_and_in_a_shipped_lesson_are_named(own):
    hint = new_markdown_cell("Begin with `def double(η):`.", metadata={"tags": ["hint"]})
    rest = [new_markdown_cell("Now a larger η."), code("η = 7")]
    insert("my-course/01_a.ipynb", 2, hint)
    append("my-course/01_a.ipynb", *rest)
    put("my-course", {"09_mine.ipynb": [code(STARTER, "exercise"), hint, *rest]})
    assert re.findall(r"Cell (\d of \d\d)", own()) == ["3 of 01", "6 of 01", "7 of 01"]
    assert sources("handout/09_mine.ipynb") == sources("my-course/09_mine.ipynb")
    assert sources("handout/01_a.ipynb")[-2:] == ["Now a larger η.", "η = 7"]


def test_a_recorded_release_knows_its_prose_from_a_note():
    prose = new_markdown_cell(
        "There is no clear curve. The band is narrower at the left, where the scores "
        "cannot fall much below the prediction."
    )
    notebook = {"cells": [*release("1.0")["01_normal_equation.ipynb"]["cells"], prose]}
    assert solutions.remove(notebook, Path("01_normal_equation.ipynb")) == ([], [])
    prose.source += " It is 3."
    assert any(solutions.remove(notebook, Path("01_normal_equation.ipynb")))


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
