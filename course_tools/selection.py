"""Choose what goes out, for a handout and for the website. What is not chosen stays behind."""

import json
import os
import re
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from . import Refusal, solutions
from .cells import is_notebook, read

EXPORTS = {".html", ".md", ".pdf", ".qmd", ".rmd", ".rst", ".tex", ".zip"}
SIGNS = re.compile(rb"jp-Notebook|\.ipynb")  # Of a notebook in a page or a zip, whatever its name.

Files = dict[Path, Path | bytes]  # Each name, with the file to copy or the content to write.


class Selection:
    """The `files` of the folder `origin` that go out: its lessons, and what was `named`."""

    def __init__(
        self, origin: Path, numbers: set[int] | None, named: Sequence[str], no_solutions: bool
    ) -> None:
        if not origin.is_dir():
            raise Refusal(f"--from needs a folder, and {origin} is not one.")
        self.origin, self.numbers, self.no_solutions = origin, numbers, no_solutions
        self.everything = [path.relative_to(origin) for path in walk(origin)]
        self.stems = {name.stem for name in self.everything if is_notebook(name)}
        self.files: Files = {}
        self.notes: list[str] = []
        self.doubts: list[str] = []
        included = {name for text in named for name in self.find(text)}
        for name in sorted(included | self.lessons(included)):
            self.add(name)
        if self.doubts:
            raise Refusal("\n".join(["Look at these cells:", *self.doubts, solutions.ADVICE]))

    def find(self, text: str) -> list[Path]:
        """Return the file, or a folder's files, by a path from `origin` or from where we are."""
        origin = Path(os.path.abspath(self.origin))
        for path in Path(os.path.abspath(origin / text)), Path(os.path.abspath(text)):
            found = [name for name in self.everything if (origin / name).is_relative_to(path)]
            if text and found and path.is_relative_to(origin):
                return found
        raise Refusal(f"--include {text}: {self.origin} has no such file, or it is a hidden one.")

    def lessons(self, included: set[Path]) -> set[Path]:
        """Return the numbered notebooks that were asked for, and the glossary."""
        numbered = {name: n for name in self.everything if (n := number(name)) is not None}
        if not numbered and not any(map(is_notebook, included)):
            raise Refusal(
                f"There is no notebook in {self.origin} whose name begins with a lesson's number. "
                "Name the notebooks that are to go out: --include NAME.ipynb"
            )
        chosen = {Path("glossary.ipynb")} & set(self.everything)
        for wanted in sorted(self.numbers or set(numbered.values())):
            names = {name for name in numbered if numbered[name] == wanted}
            if not names:
                raise Refusal(f"There is no lesson {wanted}: no notebook's name begins with it.")
            if len(names) > 1 and not names & included:
                raise Refusal(
                    f"Which is lesson {wanted}: {' or '.join(sorted(map(str, names)))}? "
                    "Name each one that is to go out: --include NAME.ipynb"
                )
            chosen |= names & included or names
        return chosen

    def add(self, name: Path) -> None:
        path = self.files[name] = self.origin / name
        if self.no_solutions and solutions.answered_in(path):
            self.notes.append(f"{name} holds the answers that check uses. Students can read it.")
        if self.no_solutions and is_notebook(name):
            notebook = read(path)
            if notebook is None:
                raise Refusal(f"{path} cannot be read as a notebook, to remove its solutions.")
            notes, doubts = solutions.remove(notebook, name)
            self.notes += notes
            self.doubts += doubts
            text = json.dumps(notebook, indent=1, ensure_ascii=False) + "\n"
            self.files[name] = text.encode("utf-8", "backslashreplace")

    def may_follow(self, name: Path) -> bool:
        """May a link or a mention bring this file in? No notebook comes so, in any form."""
        path, kind = self.origin / name, name.suffix.lower()
        if kind in {".html", ".zip"} and path.is_file() and SIGNS.search(path.read_bytes()):
            return False
        is_script = kind == ".py" and not name.stem.isidentifier()  # And so no helper.
        is_export = name.stem.removesuffix(".slides") in self.stems and (
            kind in EXPORTS or is_script
        )
        return not (is_export or ".ipynb" in name.name.lower())

    def left_behind(self, gone: Collection[Path]) -> list[str]:
        """Return a note on the other files, but not on lessons that were not asked for."""
        opened = {folder for name in gone for folder in name.parents}
        left = set()
        for name in set(self.everything) - set(gone):
            if not self.numbers or number(name) in {None, *self.numbers}:
                whole = [folder for folder in name.parents if folder not in opened]
                left.add(f"{whole[-1]}{os.sep}" if whole else str(name))
        advice = "To give one out, run this command again with --include NAME."
        return [f"Left behind: {', '.join(sorted(left))}", advice] if left else []


def number(name: Path) -> int | None:
    """Return a lesson's number. A year or a date is none, and a subfolder holds no lesson."""
    digits = re.match(r"0*\d\d?(?!\d|[-.]\d\d)", name.name)
    return int(digits[0]) if digits and is_notebook(name) and len(name.parts) == 1 else None


def require_apart(folder: Path, origin: Path) -> None:
    here, there = origin.resolve(), folder.resolve()
    if here.is_relative_to(there) or there.is_relative_to(here):
        raise Refusal(f"Name a folder that is apart from {origin}: neither may hold the other.")


def walk(folder: Path) -> Iterator[Path]:
    """Yield the files below `folder`, but no checkpoints, other hidden files, caches or venvs."""
    for path in sorted(folder.iterdir()):
        if path.name.startswith(".") or path.name == "__pycache__":
            continue
        if path.is_file():
            yield path
        elif path.is_dir() and not (path / "pyvenv.cfg").exists():
            leads_round = folder.resolve().is_relative_to(path.resolve())
            yield from [] if leads_round else walk(path)
