"""What JupyterLab draws from a notebook's Markdown, a page draws too."""

import os
import re
from pathlib import Path

import hard_markdown
import lessons
import pytest
from hosting import host
from lab import NOTEBOOK
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from sites import PHONE, UNMARKED, render, visit, write
from stored_site import build

from course_tools import Refusal
from course_tools.selection import Selection
from course_tools.site import links, pages
from course_tools.site.downloads import Unavailable
from course_tools.site.prose import libraries


@pytest.fixture
def mathjax():
    if notes := libraries.notes():
        (pytest.fail if os.environ.get("REQUIRE_BROWSER") else pytest.skip)(notes[0])


def shown(*data, source="show()", **metadata):
    outputs = [new_output("display_data", each) for each in data]
    return new_code_cell(source, outputs=outputs, metadata=metadata)


def formulas(page):
    return [math.text for math in page.select("main math")]


# What a cell shows. Its formulas are read from their MathML.
READ = """(box) => {
  const copy = box.cloneNode(true), all = (selector) => [...copy.querySelectorAll(selector)];
  all(".jp-InternalAnchorLink").forEach((extra) => extra.remove());
  const formulas = all("mjx-container").map((formula) => {
    formula.remove();
    const parts = [...formula.querySelectorAll("math, math *")];
    return parts.map((part) => part.firstChild?.data ?? part.localName);
  });
  return {
    formulas,
    words: copy.textContent.split(/\\s+/).join(" ").trim(),
    markup: all(":not(div, span, pre *)").map((tag) => tag.localName),
    headings: all("h1, h2").map((heading) => heading.dataset.jupyterId ?? heading.id),
    links: all("a[href]").map((link) => link.getAttribute("href")),
    pictures: [...box.querySelectorAll("img")].map((picture) => picture.naturalWidth),
  };
}"""
# JupyterLab's own renderer draws each text, one stage after another. In a notebook the stages
# race: a cell may be typeset before the cell with its macros, or before its heading has an id.
READ_IN_LAB = f"""async (texts) => {{
  const rendermime = {NOTEBOOK}.content.widgets[0]._rendermime; // It knows the attachments.
  const read = [];
  for (const text of texts) {{
    const renderer = rendermime.createRenderer("text/markdown"), box = renderer.node;
    await renderer.renderModel(rendermime.createModel({{data: {{"text/markdown": text}}}}));
    document.body.append(box);
    await rendermime.latexTypesetter.typeset(box);
    await Promise.all([...box.querySelectorAll("img")].map((picture) => picture.decode()));
    read.push(({READ})(box));
  }}
  return read;
}}"""


def test_hard_markdown_reads_as_it_does_in_jupyterlab(mathjax, browser, server, tmp_path):
    pytest.importorskip("jupyterlab", minversion="4.7")  # Older ones have MathJax 3.
    write(tmp_path / "own" / "1_hard.ipynb", *hard_markdown.cells())
    write(server.folder / "empty.ipynb", *hard_markdown.cells([""]))
    build(tmp_path / "site", "--from", tmp_path / "own", "--include", "1_hard.ipynb")
    with (
        host(tmp_path / "site") as port,
        visit(browser, f"http://127.0.0.1:{port}/", "1_hard", **PHONE) as page,
    ):
        ours = [box.evaluate(READ) for box in page.locator(".prose").all()]
        assert page.evaluate("[window.ran, document.documentElement.scrollWidth]") == [None, 390]
        assert page.get_by_text("Still here").is_visible() and page.title() == "Week one"
        green = page.get_by_text("green", exact=True).get_attribute("style")
        assert green.strip("; ") == "color: green"
        page.wait_for_function(f"!({UNMARKED}).length")
        assert page.locator(".more-right").count() == 0  # The long sum is in several lines.
    with server.open(browser, "empty.ipynb") as notebook:
        theirs = notebook.page.evaluate(READ_IN_LAB, hard_markdown.TEXTS)
    for text, on_the_site, in_lab in zip(hard_markdown.TEXTS, ours, theirs, strict=True):
        assert on_the_site == in_lab, text


def test_a_diagram_is_drawn_and_only_its_page_loads_the_library(mathjax, browser, tmp_path):
    write(
        tmp_path / "own" / "1_a.ipynb", new_markdown_cell("```mermaid\ngraph LR\nfit-->test\n```")
    )
    write(tmp_path / "own" / "2_b.ipynb", new_markdown_cell("`mermaid`"))
    build(tmp_path / "site", "--from", tmp_path / "own", "--include", "1_a.ipynb", "2_b.ipynb")
    assert "mermaid.min.js" not in (tmp_path / "site" / "2_b.html").read_text("utf-8")
    with (
        host(tmp_path / "site") as port,
        visit(browser, f"http://127.0.0.1:{port}/", "1_a") as page,
    ):
        page.locator(".prose svg").get_by_text("fit").wait_for()


def test_every_formula_of_the_course_is_drawn(mathjax):
    cells = [cell for number in lessons.NUMBERS for cell in lessons.cells(number)]
    page = render(*(cell for cell in cells if cell.cell_type == "markdown"))
    assert len(page.select("mjx-container:has(> svg[aria-hidden]) math")) > 500
    for code in page.select("pre, code, style"):
        code.decompose()
    assert not re.findall(r".*[$\\].*", page.text)


def test_a_formula_that_cannot_be_drawn_is_named_unless_code_printed_it(mathjax):
    with pytest.raises(Refusal, match=r"a\.ipynb.*\$\\nosuch x\$.*Undefined"):
        render(new_markdown_cell("Fine: $x$."), new_markdown_cell(r"So $\nosuch x$."))
    assert render(shown({"text/html": "$5 for #1, $6"})).select_one(".rich").text == "$5 for #1, $6"


def test_a_macro_of_a_cell_left_out_holds_in_outputs_and_in_the_contents(mathjax):
    page = render(
        new_markdown_cell(r"$\def\b{\beta}$ Unseen", metadata={"tags": ["notebook-only"]}),
        new_markdown_cell(r"## All about $\b$"),
        shown({"text/latex": r"$\b<1$"}, {"text/markdown": r"*$\b$*"}, {"text/html": r"<i>$2\b$"}),
    )
    assert formulas(page) == ["β", "β<1", "β", "2β"] and "Unseen" not in page.text
    assert page.select_one("#site-sections math").text == "β"


@pytest.mark.parametrize(
    "tag", ["title", "script", "STYLE", "textarea", "iframe src=x", "plaintext"]
)
def test_a_bare_tag_stays_text_and_hides_nothing(tag):
    page = render(new_markdown_cell(f"Use <{tag}> *here*."), new_markdown_cell("Later"))
    assert [box.text.strip() for box in page.select(".prose")] == [f"Use <{tag}> here.", "Later"]


def test_a_text_cannot_pose_as_a_part_of_the_page(mathjax):
    page = render(
        new_markdown_cell('<div class="task alert course-live" id="site-sections">Hi</div>'),
        new_markdown_cell(r"$\href{javascript:alert(1)}{x} \class{skip}{y}$"),
    )
    assert page.select_one(".prose div").attrs == {"class": ["alert"]}
    assert "javascript:" not in str(page) and not page.select("main .skip")


def test_without_the_libraries_the_course_is_still_drawn_and_the_author_is_told(monkeypatch):
    monkeypatch.setattr(libraries, "installed", lambda: Unavailable("there is no network."))
    cells = [cell for cell in lessons.cells(2) if cell.cell_type == "markdown"]
    page = render(*cells)
    for code in page.select("pre, code"):
        code.decompose()
    assert len(formulas(page)) > 50 and not re.findall(r".*[$\\].*", page.text)
    page = render(*hard_markdown.cells(), new_markdown_cell(r"$a<b$ $\nosuch<i>$"))
    assert formulas(page)[-1] == "a<b" and r"$\nosuch<i>$" in page.text
    assert not page.select("main :is(script, style)")
    assert "no network" in libraries.notes()[0]


def test_what_another_host_holds_becomes_a_link(tmp_path):
    (tmp_path / "none.png").write_bytes(b"private")
    write(tmp_path / "1_a.ipynb")
    page = render(
        new_markdown_cell("![A map](https://example.org/map.png) ![](attachment:none.png)"),
        new_markdown_cell('<p style="background: url(//example.org/a); color: red">[x](http://[)'),
        new_markdown_cell("[odd](http://[x) [section](#heading=Two)"),
        shown({"text/html": '<svg><image href="https://example.org/c"/></svg>'}),
        shown({"text/html": '<iframe src="//example.org/film"></iframe>'}),
    )
    selection = Selection(tmp_path, None, ["1_a.ipynb"], False)
    notes = links.resolve(page, "a.ipynb", [tmp_path / "1_a.ipynb"], tmp_path, selection)
    assert not page.select("main [src], main image") and "url(" not in str(page.main)
    assert page.find("a", string="A map")["href"] == "https://example.org/map.png"
    assert page.find("a", string="section")["href"] == "#Two"
    assert all(name in str(notes) for name in ["map.png", "film", "attachment:none.png"])
    assert Path("none.png") not in selection.files


def test_the_contents_list_parts_and_sections_and_the_first_of_a_name_keeps_it():
    cell = new_markdown_cell(
        '# T\n## One\n# Part A: [x](#T)\n## One\n### Deep\n<h2 id="own">Two</h2>'
    )
    page = render(cell)
    listed = [(item.get("class"), item.a["href"]) for item in page.select("#site-sections li")]
    assert listed == [(None, "#One"), (["part"], "#Part-A:-x"), (None, "#One-"), (None, "#Two")]
    assert page.find(id="own").find_next("h2").text == "Two"
    assert page.find(id=f"cell-id={cell.id}").h1.text == "T"


def test_a_title_is_the_first_heading_as_it_reads():
    notebook = new_notebook(cells=[new_markdown_cell("```\n# code\n```\n# `fit` &amp; *test* #")])
    assert pages.Entry.of(Path("a.ipynb"), notebook).title == "fit & test"


def test_a_solution_is_folded_once_with_its_output():
    tagged = {"tags": ["Solution"]}
    page = render(
        shown({"text/plain": "secret"}, source="secret()", **tagged),
        shown(source="secret()", jupyter={"source_hidden": True}, **tagged),
        new_markdown_cell("The secret", metadata=tagged),
        new_markdown_cell("<details><summary>Answer</summary>secret</details>", metadata=tagged),
    )
    assert [fold.summary.text for fold in page.select("main details")] == 3 * ["Solution"] + [
        "Answer"
    ]
    assert all(text.find_parent("details") for text in page.find_all(string=re.compile("secret")))


def test_a_picture_without_a_description_is_named():
    picture = {"image/png": hard_markdown.DOT}
    page = render(
        shown(picture, source="# A dot,\n# in red.\nplot()  # now"),
        new_markdown_cell("## Bare"),
        shown(picture, source="plot()  # now"),
        new_markdown_cell(
            "## Pasted\n![image.png](a.png) <img src=b.png> ![The file a.png](a.png)"
        ),
    )
    assert page.img["alt"] == "A dot, in red."
    places = [re.search(r"a\.ipynb\S*", note)[0] for note in pages.undescribed(page, "a.ipynb")]
    assert places == ["a.ipynb#Bare", "a.ipynb#Pasted", "a.ipynb#Pasted"]


def test_a_link_keeps_its_name_and_download_and_a_film_its_source():
    text = '<a download="" href="a.csv" name="n">a</a><video><source src="a.mp4"/></video>'
    assert text in str(render(new_markdown_cell(text)))
