"""The website of an instructor's own folder."""

import re

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell
from sites import files, read, specs, write

from course_tools.site.__main__ import main

OWN_FIGURE = """from matplotlib.figure import Figure
from course_utils import Scene, live

figure, power = Figure((2, 1)), 2
(line,) = figure.subplots().plot([0, 1], [0, 1], animated=True)

def update(n=1):
    line.set_ydata([0, 1 / n])
    return f"<b>{n**power}</script>"

live(Scene(figure, update, "A line"), n=(0, 3))"""
HIDDEN_FIGURE = 'power = 3\nlive(Scene(Figure((1, 1)), update, "Another"), n=(1, 2))'


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    """An instructor's folder, built without its solutions."""
    folder, site = tmp_path_factory.mktemp("own"), tmp_path_factory.mktemp("site")
    (folder / "linked.csv").write_text("x\n1\n")
    (folder / "marks.csv").write_text("private")
    write(
        folder / "week #1.ipynb",
        new_markdown_cell("# Week one\n[data](linked.csv), [later](week2.ipynb)"),
        new_markdown_cell("Press Shift and Enter.", metadata={"tags": ["notebook-only"]}),
        new_code_cell(OWN_FIGURE),
        new_code_cell(HIDDEN_FIGURE, metadata={"tags": ["notebook-only"]}),
        new_code_cell("print('<i>', power)"),
        new_code_cell("# Investigate here."),
        new_code_cell(
            "def f():\n    return ...\n\nprint(6 * 7)", metadata={"tags": ["exercise", "hand-out"]}
        ),
        new_code_cell("print('the secret')", metadata={"tags": ["solution"]}),
    )
    options = ["--no-solutions", "--repository", "a/b", "--include", "week #1.ipynb"]
    main(["--from", str(folder), "--to", str(site), *options])
    return site


def test_an_instructors_figure_is_recorded_as_it_is_when_shown(own):
    (spec,) = specs(read(own / "week #1.html"))
    (frames,) = files(own, spec)
    assert frames["3"]["caption"] == "<b>9</script>"
    assert frames["0"]["failed"] and "ZeroDivisionError" in frames["0"]["caption"]


def test_a_page_leaves_out_what_needs_the_notebook_and_keeps_text_as_text(own):
    page = read(own / "week #1.html")
    assert not re.search("Shift|Investigate|42", page.select_one("main").text)
    assert "done in the notebook" in page.select_one(".exercise").text
    assert page.select_one(".outputs pre").text == "<i> 3\n"
    assert len(list((own / "figures").iterdir())) == 1
    assert page.figcaption.text == "<b>1</script>"


def test_no_solution_and_no_unlinked_file_is_published(own):
    published = {path.name: path.read_bytes() for path in own.iterdir() if path.is_file()}
    names = {".course-site", "index.html", "week #1.html", "week #1.ipynb", "linked.csv"}
    (wheel,) = own.glob("*.whl")
    assert published.keys() == names | {"run-in-jupyter.html", wheel.name}
    assert not any(re.search(b"secret|mybinder", content) for content in published.values())
    assert [link.text for link in read(own / "week #1.html").select(".prose a")] == ["data"]


def test_a_failed_build_names_the_cell_and_keeps_the_last_site(own, tmp_path):
    write(tmp_path / "1_bad.ipynb", new_markdown_cell("# Bad"), new_code_cell("1 / 0"))
    with pytest.raises(SystemExit, match=r"(?s)Cell 2 of 1_bad\.ipynb.*ZeroDivisionError"):
        main(["--from", str(tmp_path), "--to", str(own)])
    assert (own / "week #1.html").exists()
