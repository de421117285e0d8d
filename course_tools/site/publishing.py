"""Put a finished site into its folder. Only what an earlier build wrote is replaced or deleted."""

import hashlib
import re
from collections.abc import Iterable
from pathlib import Path

from .. import Refusal
from ..folders import write

LIST = Path(".course-site")  # The digest and name of each file written. Release 2.0 left it empty.
FIGURE = re.compile(r"figures/[0-9a-f]{12}/(frames[\d-]*\.bin|still\.png|background\.png)")
HOSTING = re.compile(r"CNAME|(README|LICEN[CS]E)(\.md|\.txt)?|robots\.txt|404\.html|favicon\.ico")


def require_room(to: Path) -> None:
    """Refuse a folder that is no site, unless it holds only what a host needs."""
    names = [path.name for path in to.iterdir() if path.name[0] != "."] if to.exists() else []
    if not (to / LIST).exists() and (found := content(names)):
        raise Refusal(f"{to} holds other files, such as {min(found)}. Name a new folder.")


def publish(site: Path, to: Path) -> list[str]:
    """Copy `site` into the folder `to`, and return what its author should be told."""
    new, old = digests(site), digests(to)
    is_site = (to / LIST).exists()
    lines = (to / LIST).read_text("utf-8", "replace").splitlines() if is_site else []
    if listed := {line[66:]: line[:64] for line in lines}:
        # A file that has been changed is no longer what the build wrote.
        ours = {name for name in old if old[name] in (listed.get(name), new.get(name))}
        doubtful = old.keys() & listed.keys()
    else:
        ours = {n for n in old if is_site and old[n] and (n in new or FIGURE.fullmatch(n))}
        doubtful = content(old)  # Any of these may be a page of solutions that is now withheld.
    places = {place.as_posix() for name in new for place in (Path(name), *Path(name).parents)}
    if in_the_way := (doubtful | old.keys() & places) - ours:
        raise Refusal(
            f"{to} holds files that no build is known to have written, and that would be replaced "
            f"or stay public: {', '.join(sorted(in_the_way))}. Move them away, and build again."
        )

    for name in ours - new.keys():
        (to / name).unlink()
        for folder in Path(name).parents[:-1]:
            if not any((to / folder).iterdir()):
                (to / folder).rmdir()
    text = "".join(f"{new[name]}  {name}\n" for name in sorted(new))
    write(to, {**{Path(name): site / name for name in new}, LIST: text.encode()})
    others = sorted(content(old) - ours)
    return [f"{to} also holds files that no build wrote: {', '.join(others)}"] if others else []


def digests(folder: Path) -> dict[str, str]:
    """Return the digest of each file that is not hidden. A link is not followed, and gets ""."""
    found = {}
    for path in folder.glob("[!.]*"):
        if path.is_symlink():
            found[path.name] = ""
        elif path.is_dir():
            found |= {f"{path.name}/{name}": digest for name, digest in digests(path).items()}
        else:
            found[path.name] = hashlib.sha256(path.read_bytes()).hexdigest()
    return found


def content(files: Iterable[str]) -> set[str]:
    return {name for name in files if not HOSTING.fullmatch(name)}
