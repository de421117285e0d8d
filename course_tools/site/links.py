"""Make a page's links lead somewhere on the site."""

from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from bs4 import BeautifulSoup

from ..selection import Selection
from ..solutions import holds_answers


def resolve(
    page: BeautifulSoup, name: str, notebooks: list[Path], site: Path, selection: Selection
) -> list[str]:
    """Point links at pages, and add each other file that the page links to or shows to `selection`.

    A link to something that is missing, or may not go out, becomes plain text. Return a note on it.
    """
    course, missing = notebooks[0].parent.resolve(), set()
    # A link to a notebook leads to its page, and so does one to an old export of it.
    paged = [course / each for path in notebooks for each in (path.name, f"{path.stem}.html")]
    for tag in page.select("main [href], main [src]"):
        key = "href" if tag.has_attr("href") else "src"
        address = urlsplit(str(tag[key]))
        if address.scheme or address.netloc or not address.path:
            continue
        file = (course / unquote(address.path)).resolve()
        if file in paged and not tag.has_attr("download"):
            tag[key] = address._replace(path=quote(f"{file.stem}.html")).geturl()
        elif file.is_relative_to(course) and may_publish(file, course, selection):
            selection.files.setdefault(file.relative_to(course), file)
        elif not address.path.startswith("figures/") or not (site / address.path).exists():
            missing.add(address.path)
            tag.unwrap()
    if missing:
        return [f"{name} links to what is not on the site: {', '.join(sorted(missing))}"]
    return []


def may_publish(file: Path, course: Path, selection: Selection) -> bool:
    name = file.relative_to(course)
    if name in selection.files:
        return True
    if not file.is_file() or (selection.no_solutions and holds_answers(file)):
        return False
    return selection.may_follow(name)
