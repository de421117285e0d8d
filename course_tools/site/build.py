"""Choose the notebooks as for a handout, run them, and gather the site's files."""

import os
import shutil
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

from .. import LESSONS, Refusal
from ..cells import is_notebook
from ..folders import write
from ..selection import Selection, require_apart
from . import formulas, links, pages, publishing
from .running import run

INDEX = """<!doctype html>
<html lang="en"><meta charset="utf-8"><title>Start</title><link rel="icon" href="data:,">
<meta http-equiv="refresh" content="0; url={page}"><a href="{page}">Start</a></html>
"""


@dataclass
class Options:
    to: Path = Path("build/site")
    own: Path | None = None
    lessons: set[int] | None = None
    include: Sequence[str] = ()
    no_solutions: bool = False
    repository: str | None = None
    frames: int = 10_000


def build(options: Options) -> list[str]:
    """Write the site, and return what its author should be told. A failure keeps the last one."""
    to, origin = options.to.resolve(), options.own or LESSONS
    require_apart(to, origin)
    publishing.require_room(to)
    selection = Selection(origin, options.lessons, options.include, options.no_solutions)
    with TemporaryDirectory() as scratch:
        course, site = Path(scratch, "course"), Path(scratch, "site")
        # A notebook may read any file while it runs. That does not publish the file.
        write(course, {name: origin / name for name in selection.everything} | selection.files)
        notes = write_pages(course, site, selection, options)
        write(site, {n: file for n, file in selection.files.items() if not (site / n).exists()})
        published = sorted(selection.files)
        if options.own:
            notes.insert(0, f"Published from {origin}: {', '.join(map(str, published))}")
        notes += selection.notes + selection.left_behind(published)
        return notes + publishing.publish(site, to)


def write_pages(course: Path, site: Path, selection: Selection, options: Options) -> list[str]:
    paths = [
        course / name for name in selection.files if is_notebook(name) and not name.parent.name
    ]
    if not paths:
        raise Refusal(f"Only notebooks directly in {options.own} become pages, and it has none.")
    binder, notes = binder_address(options), []
    shutil.copytree(Path(__file__).with_name("static"), site / "static")
    for name in ["player.js", "player.css"]:
        (site / "static" / name).write_bytes((files("course_utils") / "player" / name).read_bytes())
    first = quote(paths[0].with_suffix(".html").name)
    (site / "index.html").write_text(INDEX.format(page=first), "utf-8")

    with ThreadPoolExecutor(os.cpu_count()) as pool:  # Each thread only waits for its kernel.
        notebooks = list(pool.map(lambda path: run(path, site, options.frames), paths))
    contents = [pages.Entry.of(*pair) for pair in zip(paths, notebooks, strict=True)]
    symbols = ""
    for entry, notebook in zip(contents, notebooks, strict=True):
        page = pages.render(notebook, entry, contents, binder)
        notes += links.resolve(page, entry.notebook, paths, site, selection)
        symbols += "".join(formula.text for formula in page.select("math"))
        (site / entry.page).write_text(str(page), "utf-8")
    formulas.write_font(symbols, site / "static" / "math.woff")
    return notes


def binder_address(options: Options) -> str | None:
    """Return the address that opens a notebook on Binder, all but the notebook's name."""
    if not options.repository or options.no_solutions:  # Binder would open the solutions too.
        return None
    folder = Path("notebooks")
    if options.own:
        if not options.own.resolve().is_relative_to(Path.cwd()):
            raise Refusal(f"For Binder links, build at the top of the clone with {options.own}.")
        folder = options.own.resolve().relative_to(Path.cwd())
    place = quote(folder.as_posix())
    return f"https://mybinder.org/v2/gh/{options.repository}/HEAD?urlpath=lab/tree/{place}/"
