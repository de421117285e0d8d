"""Mermaid diagrams. Only a browser can lay them out, so a page that has one gets the library."""

from pathlib import Path

from bs4 import BeautifulSoup

from ...folders import write
from ..downloads import Unavailable, from_npm, unpack

MERMAID = from_npm(
    "mermaid@11.16.1", "ebd9885111092c78cefc79a76f6c1dc34ed5b834b02ae8f338227ce79c003de4"
)
SCRIPT = """<script src="static/mermaid/dist/mermaid.min.js" defer></script>
<script type="module">mermaid.run({ querySelector: "code.language-mermaid" });</script>"""


def add(page: BeautifulSoup, name: str, site: Path) -> list[str]:
    """Let the page draw its diagrams, if it has any. Return what the author should be told."""
    if not page.select("code.language-mermaid"):
        return []
    if not (folder := site / "static" / "mermaid").exists():
        try:
            write(folder, unpack(MERMAID, "dist/mermaid.min.js", "LICENSE"))
        except Unavailable as reason:
            return [f"{name} shows its diagrams as code, since {reason}"]
    page.select("body")[0].append(BeautifulSoup(SCRIPT, "html.parser"))
    return []
