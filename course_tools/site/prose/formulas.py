"""Draw the formulas of a page."""

import html
import re
from contextlib import suppress

from bs4 import BeautifulSoup, Tag
from math_core import LatexError, LatexToMathML

from . import libraries

CREDIT = "<!-- The formulas' shapes are from MathJax's TeX font, under the Apache License 2.0. -->"
TEX = re.compile(r"(?s)(\\\$)|\$\$(.+?)\$\$|\$(.+?)\$|(\\begin\{([^}]*)\}.*?\\end\{\5\})")


def draw(page: BeautifulSoup, boxes: list[Tag]) -> list[tuple[Tag, str]]:
    """Draw what is in `boxes`, in order, so that a macro holds in those after it.

    A box with a faulty formula is left as it is, and is returned with the fault.
    """
    boxes = [box for box in boxes if re.search(r"[$\\]", box.text)]
    if not boxes:
        return []
    drawn = libraries.call("formulas.mjs", [box.decode_contents() for box in boxes])
    if drawn is None:
        for box in boxes:
            draw_plainly(box)
        return []
    faulty = []
    for box, piece, faults in zip(boxes, drawn["pieces"], drawn["faults"], strict=True):
        faulty += [(box, fault) for fault in faults]
        if not faults:
            box.clear()
            box.append(BeautifulSoup(piece, "html.parser"))
    for formula in page.select("mjx-container[display]"):
        formula.wrap(page.new_tag("span", attrs={"class": "formula"}))
    page.select("body")[0].append(BeautifulSoup(CREDIT + drawn["shared"], "html.parser"))
    return faulty


def draw_plainly(box: Tag) -> None:
    """Without MathJax, write MathML. What math-core does not know stays as it was typed."""
    to_mathml = LatexToMathML().convert_with_local_state

    def convert(found: re.Match[str]) -> str:
        dollar, block, inline, environment, _ = found.groups()
        if dollar:
            return "$"
        with suppress(LatexError):
            mathml = to_mathml(
                html.unescape(block or inline or environment), displaystyle=not inline
            )
            return mathml if inline else f'<span class="formula">{mathml}</span>'
        return found[0]

    for text in list(box.strings):
        if TEX.search(text) and not text.find_parent(["code", "pre"]):
            text.replace_with(BeautifulSoup(TEX.sub(convert, html.escape(text)), "html.parser"))
