"""The notebooks' shape, and the docs' example and links."""

import re

import nbformat
import pytest
from lessons import LESSONS, NUMBERS, ROOT, cells, execute, python_blocks, tagged

LINK = r"\((?!http)([\w./-]*)(?:#((?:[^\s()]|\(\w+\))+))?\)"  # (file#anchor), or (#anchor-(aside))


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


def sections(notebook):
    """Return each heading's address, in Jupyter and on the website, with its section's text."""
    cells = nbformat.read(notebook, as_version=4).cells
    prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    prose = re.sub(r"```.*?```", "", prose, flags=re.DOTALL)
    return [
        (heading[1].replace(" ", "-"), re.split(r"\n##? ", prose[heading.start() :])[0])
        for heading in re.finditer(r"^#+ (.+)", prose, re.MULTILINE)
    ]


def anchors(page):
    if page.suffix == ".ipynb":
        return {address for address, _ in sections(page)}
    headings = re.findall(r"^#+ (.+)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_each_term_of_the_glossary_leads_to_a_section_that_speaks_of_it():
    (glossary,) = nbformat.read(ROOT / "notebooks/glossary.ipynb", as_version=4).cells
    entries = re.findall(r"^- \*\*(.+?)\*\* (.+)", glossary.source, re.MULTILINE)
    assert len(entries) == glossary.source.count("\n- ") > 50
    for term, entry in entries:
        links = re.findall(rf"\[(\d)\]{LINK}", entry)
        assert links, term
        for number, name, anchor in links:
            assert name == LESSONS[int(number)].name, term
            # A formula or other markup in a heading would change its address.
            assert anchor and not set(anchor) & set("$`*_<&"), term
            assert anchor.isascii(), f"{term}: JupyterLab would open the lesson at its top"
            (section,) = [text for at, text in sections(LESSONS[int(number)]) if at == anchor]
            stems = [word[:5] for word in re.findall(r"[a-z]+", term.lower())]
            assert max(stems, key=len) in section.lower(), f"{term}: {name}#{anchor}"


def test_links_in_the_docs_and_the_lessons_lead_somewhere():
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("notebooks/*.ipynb")]:
        prose = re.sub(r"```.*?```|`[^`\n]+`", "", page.read_text("utf-8"), flags=re.DOTALL)
        for name, anchor in re.findall(rf"\]{LINK}", prose):
            target = page.parent / name if name else page
            assert target.exists(), f"{page.name}: {name}"
            assert not anchor or anchor in anchors(target), f"{page.name}: {name}#{anchor}"
