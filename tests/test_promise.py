"""Students hold copies of releases 1.0 and 2.0. Their code must run on today's package.

course_tools/releases/ holds the code cells of 1.0 (commit 1864073) and 2.0 (commit e499511).
release_1_0.json and release_2_0.json add each lesson's solutions, and the examples of the docs.
Never edit them.
"""

import inspect
import json
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import pytest
from lessons import execute
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

import course_utils
from course_tools import PACKAGE
from course_tools.cells import tags
from course_tools.folders import LESSONS as SHIPPED
from course_tools.folders import fill
from course_utils import figures, live
from course_utils.exercises import EXERCISES

RELEASES = {
    path.stem: json.loads(path.read_bytes())
    for path in sorted(Path(__file__).parent.glob("release_*.json"))
}
each_release = pytest.mark.parametrize("release", RELEASES)

# The functions that release 1.0 documents, with their parameters.
FUNCTIONS = {
    "add_bias": "features",
    "standardise": "data",
    "read_table": "path",
    "load_table": "path target drop",
    "check": "function",
    "normal_equation": "X y",
    "batch_gd": "X y eta epochs",
    "sgd": "X y eta epochs batch_size decay seed",
    "ridge": "X y lam",
    "lasso": "X y lam",
    "elastic_net": "X y lam1 lam2",
    "subgradient": "X y lam1 lam2 eta epochs decay",
    "proximal_gradient": "X y lam1 lam2 epochs",
    "coordinate_descent": "X y lam1 lam2 epochs",
}
COLOURS = ["DATA", "FIT", "EXACT", "HELD_OUT", "ERROR", "RIVAL", "YOURS"]


def code_cells(release, name):
    version = release.removeprefix("release_").replace("_", ".")
    return json.loads((PACKAGE / f"releases/{version}.json").read_bytes())[name]["cells"]


def lessons(release):
    return [name for name in RELEASES[release] if name.endswith(".ipynb")]


@pytest.mark.parametrize("release, name", [(r, n) for r in RELEASES for n in lessons(r)])
def test_a_lesson_runs_with_its_figures_and_its_solutions_pass(release, name):
    cells = [cell["source"] for cell in code_cells(release, name)]
    result = execute(cells)
    assert len(result.figures) == sum("live(" in cell for cell in cells) > 0
    for figure in result.figures:
        assert figure.error is None
        for slider in figure.sliders.values():
            start = slider.value
            for end in ends(slider):
                slider.value = end
                assert figure.caption and figure.error is None, slider
            slider.value = start

    starters = [cell["source"] for cell in code_cells(release, name) if "exercise" in tags(cell)]
    for starter, solution in zip(starters, RELEASES[release][name], strict=True):
        exec(solution, result.names)
        feedback = eval(starter.splitlines()[-1], result.names)
        assert feedback.passed, feedback.message


def ends(slider):
    if hasattr(slider, "options"):
        return [slider.options[0], slider.options[-1]]
    if hasattr(slider, "base"):
        return [slider.base**slider.min, slider.base**slider.max]
    return [slider.min, slider.max] if hasattr(slider, "min") else [False, True]


@each_release
def test_the_examples_of_a_figure_and_an_exercise_run(release, monkeypatch):
    monkeypatch.setitem(EXERCISES, "midpoint", None)  # Forgotten again after this test.
    result = execute(RELEASES[release]["extending.md"])
    (figure,) = result.figures
    before = figure.caption
    figure.sliders["height"].value = 600
    assert figure.error is None and figure.caption != before
    assert "That is half the distance" in result.values[-1].message


@each_release
def test_the_example_of_a_table_runs(release, tmp_path, monkeypatch):
    rng = np.random.default_rng(0)
    area, rate = rng.uniform(30, 120, 200).round(1), rng.uniform(9, 11, 200).round(2)
    flats = pd.DataFrame({"area": area, "price per m²": rate, "price": (area * rate).round()})
    flats.to_csv(tmp_path / "flats.csv", index=False)
    monkeypatch.chdir(tmp_path)
    imports = """from course_utils import load_table, preparation
from sklearn.linear_model import Ridge
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline"""
    result = execute([imports, *RELEASES[release]["tables.md"]])
    table = result.names["table"]
    assert result.values[-1].min() > 0.9
    assert list(table.features_test) == ["area"] and len(table.y_test) == len(table.features_test)
    assert (table.target, list(table.left_out)) == ("price", ["price per m²"])
    assert table.summary in result.printed and not table.classes
    assert live(figures.your_table(table)).error is None


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_documented_function_keeps_its_parameters(name):
    documented = FUNCTIONS[name].split()
    parameters = list(inspect.signature(getattr(course_utils, name)).parameters)
    assert parameters[: len(documented)] == documented


def test_the_documented_colours_are_there():
    assert len({getattr(figures, colour) for colour in COLOURS}) == len(COLOURS)


@each_release
@pytest.mark.parametrize("with_solutions", [True, False])
def test_a_folder_opens_whole_and_unchanged(release, tmp_path, with_solutions):
    for name in lessons(release):
        cells = [new_code_cell(**cell) for cell in code_cells(release, name)]
        for source in RELEASES[release][name] if with_solutions else []:
            cells.append(new_markdown_cell(source, metadata={"tags": ["solution"]}))
        nbformat.write(new_notebook(cells=cells), tmp_path / name)
    before = {path.name: path.read_bytes() for path in tmp_path.iterdir()}

    fill(tmp_path, own=None, numbers=None, no_solutions=False)
    after = {path.name: path.read_bytes() for path in tmp_path.iterdir()}
    assert before.items() <= after.items()
    added = after.keys() - before.keys()
    shipped = {path.name for path in SHIPPED.glob("*.ipynb")}
    assert set(lessons(release)) <= shipped, "a renamed lesson would be in the folder twice"
    assert added == (shipped - set(lessons(release)) if with_solutions else set())
