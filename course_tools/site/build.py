"""Choose the notebooks as for a handout, run them, and gather the site's files."""

import os
import re
import shutil
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

from .. import LESSONS, Refusal
from ..cells import is_notebook
from ..folders import write
from ..selection import Selection, require_apart
from . import links, onward, pages, publishing, wheel
from .practice import editors
from .prose import diagrams, libraries
from .running import run

INDEX = """<!doctype html>
<html lang="en"><meta charset="utf-8"><title>Start</title><link rel="icon" href="data:,">
<meta http-equiv="refresh" content="0; url={page}"><a href="{page}">Start</a></html>
"""
DUG_OUT = (
    "The checker, on the pages and in the site's wheel, holds the answer to every exercise, and a "
    "reader who digs can find them. --no-checking leaves it out."
)


@dataclass
class Options:
    to: Path = Path("build/site")
    own: Path | None = None
    lessons: set[int] | None = None
    include: Sequence[str] = ()
    no_solutions: bool = False
    no_checking: bool = False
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
        if options.no_solutions and not options.no_checking:
            notes.append(DUG_OUT)
        notes += selection.notes + selection.left_behind(published)
        return notes + publishing.publish(site, to)


def write_pages(course: Path, site: Path, selection: Selection, options: Options) -> list[str]:
    paths = [
        course / name for name in selection.files if is_notebook(name) and not name.parent.name
    ]
    if not paths:
        raise Refusal(f"Only notebooks directly in {options.own} become pages, and it has none.")
    paths.sort(key=by_number)
    binder, notes = binder_address(options), []
    shutil.copytree(Path(__file__).with_name("static"), site / "static")
    for name in ["player.js", "player.css"]:
        (site / "static" / name).write_bytes((files("course_utils") / "player" / name).read_bytes())
    first = quote(paths[0].with_suffix(".html").name)
    (site / "index.html").write_text(INDEX.format(page=first), "utf-8")

    with ThreadPoolExecutor(os.cpu_count()) as pool:  # Each thread only waits for its kernel.
        notebooks = list(pool.map(lambda path: run(path, site, options.frames), paths))
    lessons = dict(zip(map(pages.Entry.of, paths, notebooks), notebooks, strict=True))
    contents, made = [*lessons, onward.ENTRY], {}
    for entry, notebook in lessons.items():
        made[entry] = pages.render(deepcopy(notebook), entry, contents, binder)
        notes += links.resolve(made[entry], entry.notebook, paths, site, selection)
        notes += pages.undescribed(made[entry], entry.notebook)
        notes += diagrams.add(made[entry], entry.notebook, site)

    # By now the links have settled which files are published.
    tasks, remarks = ({}, []) if options.no_checking else editors.prepare(site, lessons, selection)
    for entry, page in made.items():
        editors.add(page, entry, tasks)
        onward.link_from(page)
    package, content = wheel.pack(selection.files, checking=not options.no_checking)
    (site / package).write_bytes(content)
    made[onward.ENTRY] = onward.page(package, contents)
    for entry, page in made.items():
        (site / entry.page).write_text(str(page), "utf-8")
    return notes + remarks + libraries.notes()


def by_number(path: Path) -> list[str | int]:
    """A key to sort by, under which 2_ comes before 10_."""
    parts = re.split(r"(\d+)", path.name)
    return [int(part) if part.isdecimal() else part for part in parts]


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
