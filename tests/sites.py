"""What the tests of the website share."""

import json
import zlib
from contextlib import contextmanager

import nbformat
from bs4 import BeautifulSoup
from nbformat.v4 import new_notebook

from course_tools.site import pages

PHONE = {"viewport": {"width": 390, "height": 844}, "is_mobile": True, "has_touch": True}


def read(path):
    return BeautifulSoup(path.read_text("utf-8"), "html.parser")


def specs(page):
    return [json.loads(script.text) for script in page.select(".course-live script")]


def files(site, spec):
    paths = (site / spec["folder"]).glob("frames*")
    return [json.loads(zlib.decompress(path.read_bytes())) for path in paths]


def render(*cells):
    entry = pages.Entry("a.ipynb", "a.html", "A")
    return pages.render(new_notebook(cells=list(cells)), entry, [entry], None)


def write(path, *cells):
    path.parent.mkdir(exist_ok=True)
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(new_notebook(cells=list(cells), metadata=kernel), path)


@contextmanager
def visit(browser, home, name, **device):
    """Open a page. Fail on a console error, a missing file or a request to anywhere else."""
    faults = []
    with browser.new_page(**device) as page:
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: line.type == "error" and faults.append(line.text))
        page.on("response", lambda reply: reply.status >= 400 and faults.append(reply.url))
        page.route(lambda url: not url.startswith(home), lambda way: refuse(way, faults))
        page.goto(f"{home}{name}.html")
        yield page
    assert faults == []


def refuse(route, faults):
    faults.append(route.request.url)
    route.abort()


# Every box that hides part of its content, and has no arrow to say so.
UNMARKED = """[...document.querySelectorAll("main *")].filter((box) => {
  const { overflowX } = getComputedStyle(box);
  if (overflowX === "visible" || !box.checkVisibility()) return false;
  if (box.closest("svg, textarea, mjx-assistive-mml")) return false;
  const isMarked = getComputedStyle(box.parentNode, "::after").content.includes("›");
  const isCut = box.scrollWidth > box.clientWidth + 1;
  return isCut !== isMarked || box.scrollHeight > box.clientHeight + 1;
})"""
