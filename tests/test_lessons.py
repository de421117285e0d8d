"""The notebooks' shape, the lessons on a user's own file, and the example in the docs."""

import re

import numpy as np
import pandas as pd
import pytest
from lessons import LESSONS, NUMBERS, ROOT, cells, code, execute, python_blocks, tagged


@pytest.mark.parametrize("number", NUMBERS)
def test_each_lesson_links_on_and_stores_its_pictures(number):
    assert f"]({LESSONS[(number + 1) % len(LESSONS)].name})" in cells(number)[-1].source
    for cell in cells(number):
        if cell.cell_type == "code":
            assert cell.execution_count, "nbval compares only the cells that have a count"
        if "live(" in cell.source and cell.cell_type == "code":
            (output,) = cell.outputs
            assert output.data.keys() == {"image/png", "text/plain"}
            assert "Error" not in output.data["text/plain"]


@pytest.mark.parametrize("number", NUMBERS[1:])
def test_each_question_explains_every_choice_and_has_one_right(number):
    assert 3 <= len(tagged(number, "quiz")) <= 5
    for question in tagged(number, "quiz"):
        answers = re.findall(r"</summary>\s*(.+?)\s*</details>", question, re.DOTALL)
        assert len(answers) == question.count("<summary>") >= 3
        assert sum(answer.startswith("Right.") for answer in answers) == 1


def edited(number, *pairs):
    sources = code(number)
    for old, new in pairs:
        assert sum(old in source for source in sources) == 1
        sources = [source.replace(old, new) for source in sources]
    return execute(sources)


@pytest.fixture
def own_file(tmp_path):
    rng = np.random.default_rng(0)
    names = ["Glucose", "Âge <b>", "$ paid $_", "BMI", "Pressure"]
    table = pd.DataFrame(rng.normal(50, 10, (300, 5)).round(1), columns=names)
    table["Outcome"] = (table.Glucose + table["Âge <b>"] + rng.normal(0, 4, 300) > 104).astype(int)
    table.loc[::17, "BMI"] = np.nan
    table.to_csv(tmp_path / "my.csv", index=False)
    return str(tmp_path / "my.csv")


def test_lesson_5_runs_on_a_users_file(own_file):
    switch = f"data = course_utils.load_table({own_file!r}, 'Outcome')"
    result = edited(5, ("data = course_utils.breast_cancer()", switch))
    exact, baseline = re.findall(r"(?:exact solution|majority baseline) +(\S+)", result.printed)
    assert float(exact) > float(baseline) + 0.15
    assert [widget.error for widget in result.figures] == [None] * 3


@pytest.mark.parametrize("target", ["outcome", "$ paid $_", "Glucose"])
def test_lesson_7_runs_on_a_users_file(own_file, target):
    result = edited(
        7,
        ("FILE = EXAMPLE_TABLE", f"FILE = {own_file!r}"),
        ('TARGET = "rent"', f"TARGET = {target!r}"),
        ('DROP = ["deposit"]', 'DROP = ["pressure"]'),
    )
    r_squared = float(re.search(r"test R² (\S+)", result.printed)[1])
    assert r_squared < 0.05 if target.startswith("$") else r_squared > 0.25  # "$ paid" is noise
    assert ("accuracy" in result.printed) == (target == "outcome")
    assert "the same predictions: True" in result.printed
    assert result.figures[0].error is None


def test_the_guides_own_figure_and_exercise_work():
    result = execute(python_blocks((ROOT / "docs/extending.md").read_text("utf-8")))
    (widget,) = result.figures
    before = widget.frame.value
    widget.children[1].children[0].click()
    assert widget.error is None and widget.frame.value != before
    assert result.values[-1].message.startswith("Not yet. That is half the distance")


def test_links_in_the_docs_lead_somewhere():
    pages = [ROOT / "README.md", *ROOT.glob("docs/*.md")]
    for page in pages:
        for link in re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / link).exists(), f"{page.name}: {link}"
