"""Turn a notebook that has been run into a page, with nbconvert and page.html.j2."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup
from jinja2 import pass_context
from math_core import LatexError
from nbconvert import HTMLExporter
from nbconvert.filters.markdown_mistune import MarkdownWithMath
from nbformat import NotebookNode

from .. import Refusal, cells
from .formulas import Renderer
from .recording import FIGURE

PICTURES = ["image/svg+xml", "image/png", "image/jpeg"]
# What a page can show of an output, best first. Other widgets and scripts need the notebook.
FORMS = [FIGURE, "text/html", "text/markdown", "text/latex", *PICTURES, "text/plain"]


@dataclass(frozen=True)
class Entry:
    """A line of the table of contents."""

    notebook: str
    page: str
    title: str

    @classmethod
    def of(cls, path: Path, notebook: NotebookNode) -> "Entry":
        prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
        heading = re.search(r"^# (.+)", prose, re.MULTILINE)
        return cls(path.name, f"{path.stem}.html", heading[1] if heading else path.stem)


def render(
    notebook: NotebookNode, entry: Entry, contents: list[Entry], binder: str | None
) -> BeautifulSoup:
    notebook.cells = list(filter(is_shown, notebook.cells))
    exporter = HTMLExporter(
        template_name="base",
        template_file=str(Path(__file__).with_name("page.html.j2")),
        config={"NbConvertBase": {"display_data_priority": FORMS}},
        filters={"prose": prose, "tags": cells.tags, "alt_text": alt_text},
    )
    resources = {"entry": entry, "contents": contents, "binder": binder, "figure": FIGURE}
    page = BeautifulSoup(exporter.from_notebook_node(notebook, resources)[0], "html.parser")
    list_headings(page)
    for table in page.select("main table"):
        table.wrap(page.new_tag("div", attrs={"class": "table"}))
    for wide in page.select("main pre, .table, .formula, .picture"):
        wide["tabindex"] = "0"  # On a narrow screen these scroll, and so must by keyboard too.
    return page


def is_shown(cell: NotebookNode) -> bool:
    """Leave out what is tagged so, and a code cell that only waits for the reader's code."""
    if "notebook-only" in cells.tags(cell):
        return False
    return cell.cell_type != "code" or not cells.is_only_comments(cell)


@pass_context
def prose(context: Any, source: str, cell: NotebookNode) -> str:
    attachments = cell.get("attachments")
    renderer = Renderer(escape=False, exclude_anchor_links=True, attachments=attachments)
    try:
        return MarkdownWithMath(renderer).render(source)
    except LatexError as error:
        name = context["resources"]["entry"].notebook
        raise Refusal(f"A formula of {name} cannot be drawn ({error}), in:\n{source}") from None


def alt_text(cell: NotebookNode) -> str:
    """Describe a picture by the comment that opens its cell, if there is one."""
    comment = re.match(r"#+ *(.+)", cell.source)
    return comment[1] if comment else "The picture that the code above draws."


def list_headings(page: BeautifulSoup) -> None:
    """Give each heading the address that it has in Jupyter, and list the sections."""
    (sections,) = page.select("#site-sections")
    for heading in page.select("main :is(h1, h2, h3, h4, h5, h6)"):
        name = heading.text.replace(" ", "-")
        while page.find(id=name):
            name += "-"
        heading["id"] = name
        if heading.name == "h2":
            link = page.new_tag("a", href=f"#{name}", string=heading.text)
            sections.append(page.new_tag("li"))
            sections.select("li")[-1].append(link)
