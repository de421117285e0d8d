"""The page that leads from the site to a running lesson, and the links to it."""

import re
from pathlib import Path

from bs4 import BeautifulSoup
from nbformat.v4 import new_markdown_cell, new_notebook

from . import pages

ENTRY = pages.Entry("", "run-in-jupyter.html", "Run the lessons in Jupyter")
# Only the reader's browser knows where the site is.
WHOLE_ADDRESS = """<script>
const wheel = document.querySelector("main a[download]");
for (const code of document.querySelectorAll("main pre")) {
  code.textContent = code.textContent.replace(wheel.getAttribute("href"), () => wheel.href);
}
</script>"""


def page(wheel: str, contents: list[pages.Entry]) -> BeautifulSoup:
    text = Path(__file__).with_name("jupyter.md").read_text("utf-8").format(wheel=wheel)
    made = pages.render(new_notebook(cells=[new_markdown_cell(text)]), ENTRY, contents, None)
    made.select("p.notebook")[0].decompose()
    made.select("body")[0].append(BeautifulSoup(WHOLE_ADDRESS, "html.parser"))
    return made


def link_from(lesson: BeautifulSoup) -> None:
    """Follow each link to a notebook's file with one to that page."""
    for download in lesson.find_all("a", download=True, href=re.compile(r"(?i)\.ipynb$")):
        how = lesson.new_tag("a", href=ENTRY.page, string="how to run it")
        download.insert_after(" (", how, ")")
