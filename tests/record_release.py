"""Record a release's code cells, so that a handout made from a copy of it gets its own starters.

Of its prose only checksums are kept, which tell it from an instructor's notes.
Run this once a release is final: python tests/record_release.py VERSION COMMIT
"""

import json
import subprocess
import sys
from pathlib import Path

from course_tools.starters import checksums

ROOT = Path(__file__).resolve().parents[1]


def git(*arguments):
    return subprocess.check_output(["git", *arguments], cwd=ROOT, encoding="utf-8")


def line(cell):
    kept = {"id": cell["id"], "cell_type": "code", "source": "".join(cell["source"])}
    tags = cell["metadata"].get("tags", [])
    return json.dumps(kept | {"metadata": {"tags": tags}}, ensure_ascii=False)


def record(version, commit):
    lessons = []
    for name in git("ls-tree", "--name-only", f"{commit}:notebooks").splitlines():
        cells = json.loads(git("show", f"{commit}:notebooks/{name}"))["cells"]
        lines = ",\n".join(line(cell) for cell in cells if cell["cell_type"] == "code")
        prose = sorted(checksums({"cells": [c for c in cells if c["cell_type"] != "code"]}))
        lessons.append(f'"{name}": {{"prose": {prose}, "cells": [\n{lines}\n]}}')
    text = "{\n" + ",\n".join(lessons) + "\n}\n"
    (ROOT / f"course_tools/releases/{version}.json").write_bytes(text.encode())


if __name__ == "__main__":
    record(*sys.argv[1:])
