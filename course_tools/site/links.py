"""Make a page's links lead somewhere on the site."""

import re
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from bs4 import BeautifulSoup, Tag

from ..selection import Selection
from ..solutions import answered_in

ABSOLUTE = re.compile(r"\s*([a-zA-Z][a-zA-Z\d+.-]*:|//)")


def resolve(
    page: BeautifulSoup, name: str, notebooks: list[Path], site: Path, selection: Selection
) -> list[str]:
    """Point links at pages, and add each other file that the page links to or shows to `selection`.

    A link to something that is missing, or may not go out, becomes plain text. Return a note on it.
    """
    course, missing = notebooks[0].parent.resolve(), set()
    # A link to a notebook leads to its page, and so does one to an old export of it.
    paged = [course / each for path in notebooks for each in (path.name, f"{path.stem}.html")]
    notes = link_to_other_hosts(page, name)
    for tag in page.select("main [src^='attachment:']"):  # Its cell has none of that name.
        missing.add(str(tag.extract()["src"]))
    for tag, key in addresses(page, "href", "src", "poster"):
        if ABSOLUTE.match(str(tag[key])):
            continue
        address = urlsplit(str(tag[key]))
        if address.fragment.startswith("heading="):  # JupyterLab's longer way to name a section
            address = address._replace(fragment=address.fragment.removeprefix("heading="))
            tag[key] = address.geturl()
        if not address.path:
            continue
        file = (course / unquote(address.path)).resolve()
        if file in paged and not tag.has_attr("download"):
            tag[key] = address._replace(path=quote(f"{file.stem}.html")).geturl()
        elif file.is_relative_to(course) and may_publish(file, course, selection):
            selection.files.setdefault(file.relative_to(course), file)
        elif not address.path.startswith("figures/") or not (site / address.path).exists():
            missing.add(address.path)
            if tag.parent:
                tag.unwrap()
    if missing:
        notes.append(f"{name} links to what is not on the site: {', '.join(sorted(missing))}")
    return notes


def addresses(page: BeautifulSoup, *keys: str) -> list[tuple[Tag, str]]:
    return [(tag, key) for key in keys for tag in page.select(f"main [{key}]")]


def link_to_other_hosts(page: BeautifulSoup, name: str) -> list[str]:
    """Put a link in the place of what the page would fetch from another host."""
    notes = []
    embedded = [(tag, "href") for tag in page.select("main :is(link, image)[href]")]
    for tag, key in addresses(page, "src", "poster") + embedded:
        address = str(tag[key])
        if tag.parent and re.match(r"(?i)\s*(https?:|ftp:|[/\\]{2})", address):
            shown = tag.parent if tag.name == "source" and tag.parent.parent else tag
            text = str(tag.get("alt") or address)
            inside_link = shown.find_parent("a")
            shown.replace_with(
                text if inside_link else page.new_tag("a", href=address, string=text)
            )
            notes.append(f"{name} only links to {address}, since a page asks no other host.")
    return notes


def may_publish(file: Path, course: Path, selection: Selection) -> bool:
    name = file.relative_to(course)
    if name in selection.files:
        return True
    if not file.is_file() or (selection.no_solutions and answered_in(file)):
        return False
    return selection.may_follow(name)
