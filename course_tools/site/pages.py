"""Turn a notebook that has been run into a page, with nbconvert and page.html.j2."""

import re
from copy import copy
from dataclasses import dataclass
from pathlib import Path

from bs4 import BeautifulSoup, Tag
from nbconvert import HTMLExporter
from nbformat import NotebookNode

from .. import Refusal, cells
from .prose import formulas, markdown
from .recording import FIGURE

PICTURES = ["image/svg+xml", "image/png", "image/jpeg", "image/gif", "image/webp"]
# What a page can show of an output, best first. Other widgets and scripts need the notebook.
FORMS = [FIGURE, "text/html", "text/markdown", "text/latex", *PICTURES, "text/plain"]
UNDESCRIBED = "The picture that the code above draws."


@dataclass(frozen=True)
class Entry:
    """A line of the table of contents."""

    notebook: str
    page: str
    title: str

    @classmethod
    def of(cls, path: Path, notebook: NotebookNode) -> "Entry":
        texts = [cell.source for cell in notebook.cells if cell.cell_type == "markdown"]
        titles = (markdown.clean(html, {}).h1 for html in markdown.parse(texts))
        title = next((heading.text for heading in titles if heading), path.stem)
        return cls(path.name, f"{path.stem}.html", title)


def render(
    notebook: NotebookNode, entry: Entry, contents: list[Entry], binder: str | None
) -> BeautifulSoup:
    texts = [text for cell in notebook.cells for text in markdown_of(cell)]
    parsed = dict(zip(texts, markdown.parse(texts), strict=True))
    unshown = [text for cell in notebook.cells if not is_shown(cell) for text in markdown_of(cell)]
    notebook.cells = list(filter(is_shown, notebook.cells))

    def prose(text: str, cell: NotebookNode) -> str:
        return str(with_alts(markdown.clean(parsed[text], cell.get("attachments", {}))))

    filters = {"prose": prose, "closed": closed, "tags": cells.tags, "alt_text": alt_text}
    exporter = HTMLExporter(
        template_name="base",
        template_file=str(Path(__file__).with_name("page.html.j2")),
        config={"NbConvertBase": {"display_data_priority": FORMS}},
        filters=filters | {"has_columns": has_columns},
    )
    resources = {"entry": entry, "contents": contents, "binder": binder, "figure": FIGURE}
    page = BeautifulSoup(exporter.from_notebook_node(notebook, resources)[0], "html.parser")
    list_headings(page)

    # What is left out may still define a macro. The contents come last, since they may use one.
    boxes: list[Tag] = [markdown.clean(parsed[text], {}) for text in unshown]
    boxes += page.select(".prose, .rich") + page.select(".contents a, .turn a")
    for box, fault in formulas.draw(page, boxes):
        if "prose" in box.get_attribute_list("class"):  # Code may well print two dollar signs.
            raise Refusal(f"A formula of {entry.notebook} cannot be drawn: {fault}")
    frame_wide_parts(page)
    return page


def is_shown(cell: NotebookNode) -> bool:
    """Leave out what is tagged so, and a code cell that only waits for the reader's code."""
    if "notebook-only" in cells.tags(cell):
        return False
    return cell.cell_type != "code" or not cells.is_only_comments(cell)


def markdown_of(cell: NotebookNode) -> list[str]:
    if cell.cell_type == "markdown":
        return [cell.source]
    outputs = [output.get("data", {}) for output in cell.get("outputs", [])]
    return [data["text/markdown"] for data in outputs if "text/markdown" in data]


def closed(html: str) -> str:
    """Close an output's open tags. As in JupyterLab, what the author's code shows is trusted."""
    return str(with_alts(BeautifulSoup(html, "html.parser")))


def with_alts(text: BeautifulSoup) -> BeautifulSoup:
    """Keep nbconvert from filling in a description of its own."""
    for picture in text.select("img:not([alt])"):
        picture["alt"] = ""
    return text


def has_columns(printed: str) -> bool:
    """Tell a printed table, which wrapping would spoil, from lines of words."""
    rows = [line for line in printed.splitlines() if len(re.findall(r"\S  +", line)) >= 3]
    return len(rows) >= 2


def alt_text(cell: NotebookNode) -> str:
    """Describe a picture by the comment that opens its cell, if there is one."""
    opening = re.match(r"\s*(#.*\n?)+", cell.source)
    return " ".join(re.sub(r"(?m)^#+", "", opening[0]).split()) if opening else UNDESCRIBED


def undescribed(page: BeautifulSoup, name: str) -> list[str]:
    """Return a note on each picture that has no description, or only a file's name."""
    notes = []
    for picture in page.select("main img"):
        if picture["alt"] == UNDESCRIBED:
            remedy = "Open its cell with a comment that says what it shows."
        elif not re.fullmatch(r"(?i)\s*(\S*\.(png|jpe?g|gif|svg|webp))?", str(picture["alt"])):
            continue
        elif picture.find_parent(class_="course-live"):
            remedy = "Give its Scene one."
        else:
            remedy = 'Write one as ![description](...), or as alt="description".'
        heading = picture.find_previous(re.compile("^h[1-6]$"))
        place = f"{name}#{heading['id']}" if heading else name
        notes.append(f"A picture in {place} has no description for screen readers. {remedy}")
    return notes


def list_headings(page: BeautifulSoup) -> None:
    """Give each heading the address that it has in Jupyter, and list the parts and sections."""
    (sections,) = page.select("#site-sections")
    for heading in page.select("main :is(h1, h2, h3, h4, h5, h6)"):
        name = heading.text.replace(" ", "-")
        if heading.get("id", name) != name:  # The author's own id leads here too.
            heading.insert_before(page.new_tag("span", id=str(heading["id"])))
        del heading["id"]
        while not name or page.find(id=name):
            name += "-"
        heading["id"] = name
        if heading.name == "h2" or (heading.name == "h1" and heading is not page.h1):
            link = copy(heading)
            link.name, link.attrs = "a", {"href": f"#{name}"}
            for inner in link.select(":not(code)"):
                inner.unwrap()
            item = page.new_tag("li", attrs={"class": "part"} if heading.name == "h1" else {})
            item.append(link)
            sections.append(item)


def frame_wide_parts(page: BeautifulSoup) -> None:
    """Let what may be wider than the screen scroll by itself, in a frame that page.js marks."""
    for table in page.select("main table"):
        table.wrap(page.new_tag("div", attrs={"class": "table"}))
    for part in page.select("main pre, .table, .formula, .picture"):
        part["tabindex"] = "0"  # It must scroll by keyboard too.
        part.wrap(page.new_tag("span" if part.name == "span" else "div", attrs={"class": "wide"}))
