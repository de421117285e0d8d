"""The notebooks' shape, and the docs' example and links."""

import re
from urllib.parse import unquote

import nbformat
import pytest
from lessons import LESSONS, NUMBERS, ROOT, cells, execute, python_blocks, tagged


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


@pytest.mark.parametrize("number", NUMBERS)
def test_a_static_picture_is_described_by_the_comment_that_opens_its_cell(number):
    for cell in cells(number):
        drawn = any("image/png" in output.get("data", {}) for output in cell.get("outputs", []))
        if drawn and "live(" not in cell.source:
            assert re.match(r"# (\S+ ){5}", cell.source), cell.source


@pytest.mark.parametrize("number", NUMBERS[1:])
def test_each_question_explains_every_choice_and_has_one_right(number):
    assert 3 <= len(tagged(number, "quiz")) <= 5
    for question in tagged(number, "quiz"):
        answers = re.findall(r"</summary>\s*(.+?)\s*</details>", question, re.DOTALL)
        assert len(answers) == question.count("<summary>") >= 3
        assert sum(answer.startswith("Right.") for answer in answers) == 1


def test_the_guides_own_figure_and_exercise_work():
    result = execute(python_blocks((ROOT / "docs/extending.md").read_text("utf-8")))
    (widget,) = result.figures
    before, after = widget.frame, widget.frames.at([widget.frames.presets()["far out"][0]])
    assert after.error is None and after.svg != before.svg
    assert result.values[-1].message.startswith("Not yet. That is half the distance")


def anchors(page):
    """Return the addresses of the headings: Jupyter's for a notebook, and else GitHub's."""
    if page.suffix == ".ipynb":
        cells = nbformat.read(page, as_version=4).cells
        prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
        return {text.replace(" ", "-") for text in re.findall(r"^#+ (.+)", prose, re.MULTILINE)}
    headings = re.findall(r"^#+ (.+)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links_in_the_docs_and_the_lessons_lead_somewhere():
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("notebooks/*.ipynb")]:
        prose = re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.DOTALL)
        for name, anchor in re.findall(r"\]\((?!http)([\w./-]*)(?:#([^\s)]+))?\)", prose):
            target = page.parent / name if name else page
            assert target.exists(), f"{page.name}: {name}"
            assert not anchor or unquote(anchor) in anchors(target), f"{page.name}: {name}#{anchor}"
