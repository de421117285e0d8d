"""Turn Markdown into HTML, in which the formulas are still TeX."""

from base64 import b64encode
from urllib.parse import unquote

from bs4 import BeautifulSoup
from mistune import HTMLRenderer
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound

from . import libraries
from .sanitising import sanitise

Attachments = dict[str, dict[str, str]]


class PlainRenderer(IPythonRenderer):
    """Stands in where marked cannot be fetched, and leaves the same work for later."""

    image = HTMLRenderer.image
    block_code = HTMLRenderer.block_code


def parse(sources: list[str]) -> list[str]:
    """Return the HTML of each text. It is not safe until it has been through `clean`."""
    if (parsed := libraries.call("markdown.mjs", sources)) is not None:
        return parsed
    plain = PlainRenderer(escape=False, allow_harmful_protocols=True, exclude_anchor_links=True)
    return [MarkdownWithMath(plain).render(source) for source in sources]


def clean(html: str, attachments: Attachments) -> BeautifulSoup:
    """Sanitise parsed Markdown, put in its attached pictures, and colour its code."""
    text = BeautifulSoup(sanitise(html), "html.parser")
    for tag in text.select("[src^='attachment:']"):
        name = str(tag["src"]).removeprefix("attachment:")
        for form, data in (attachments.get(name) or attachments.get(unquote(name), {})).items():
            # An SVG is stored as it is, unless it was pasted into JupyterLab.
            data = b64encode(data.encode()).decode() if "<" in data else data
            tag["src"] = f"data:{form};base64,{data}"
    for code in text.select("pre > code[class^=language-]:only-child"):
        try:
            lexer = get_lexer_by_name(code["class"][0].removeprefix("language-"))
        except ClassNotFound:
            continue
        coloured = BeautifulSoup(highlight(code.text, lexer, HtmlFormatter()), "html.parser")
        code.find_parents("pre")[0].replace_with(coloured)
    return text
