"""Pack the course as a wheel whose lessons are the site's notebooks, as the site offers them."""

import hashlib
from base64 import urlsafe_b64encode
from importlib.metadata import distribution
from importlib.resources import files
from pathlib import Path

from .. import PACKAGE
from ..selection import Files, walk
from .archives import archive

FOR_AUTHORS = {"notebooks", "releases", "site"}  # Of course_tools. Two of them hold other lessons.
SERVER_SETTING = "data/etc/jupyter/jupyter_server_config.d/regression-course.json"


def pack(offered: Files, checking: bool) -> tuple[str, bytes]:
    """Return the wheel's name and content. Without `checking`, its `check` knows no exercise."""
    library, installed = Path(str(files("course_utils"))), distribution("regression-course")
    tools = [
        path for path in walk(PACKAGE) if path.relative_to(PACKAGE).parts[0] not in FOR_AUTHORS
    ]
    chosen: Files = {path.relative_to(library.parent): path for path in walk(library)}
    if not checking:
        chosen |= {name: b"" for name in chosen if name.match("exercises/lesson*.py")}
    chosen |= {path.relative_to(PACKAGE.parent): path for path in tools}
    chosen |= {"course_tools/notebooks" / name: file for name, file in offered.items()}
    members = {
        name.as_posix(): file if isinstance(file, bytes) else file.read_bytes()
        for name, file in chosen.items()
    }

    # pip skips a version that it has, so other contents must be another version.
    contents = int(hashlib.sha256(archive(members)).hexdigest()[:6], 16)
    release = installed.version.partition(".post")[0]
    version = f"{release}.post{contents}"
    stem = f"regression_course-{version}"
    members[f"{stem}.data/{SERVER_SETTING}"] = (PACKAGE / "enable_server.json").read_bytes()
    for name in ["METADATA", "WHEEL", "entry_points.txt", "licenses/LICENSE"]:
        text = installed.read_text(name) or ""
        text = text.replace(f"\nVersion: {installed.version}\n", f"\nVersion: {version}\n")
        members[f"{stem}.dist-info/{name}"] = text.encode()
    record = f"{stem}.dist-info/RECORD"
    lines = [f'"{name}",sha256={digest(data)},{len(data)}\n' for name, data in members.items()]
    members[record] = "".join([*lines, f"{record},,\n"]).encode()
    return f"{stem}-py3-none-any.whl", archive(members)


def digest(data: bytes) -> str:
    return urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
