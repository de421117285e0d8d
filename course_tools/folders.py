"""Fill a folder from the shipped lessons or an instructor's own, and never overwrite a file.

A *handout* is a folder whose contents someone chose. It gains no lesson unless one is asked for.
"""

import os
import secrets
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path

from . import LESSONS, Refusal
from .cells import Notebook, has, is_notebook, read, source
from .selection import Files, Selection, require_apart, walk

MARKER = Path(".handout")
MARKER_TEXT = b"While this file is here, regression-course adds no lesson unless it is asked to.\n"
WITH_SOLUTIONS = b"A lesson that is asked for comes with its solutions."


def fill(
    folder: Path,
    own: Path | None,
    numbers: set[int] | None,
    no_solutions: bool,
    named: Sequence[str] = (),
) -> list[str]:
    """Copy what `folder` lacks into it, and return what the user should be told.

    The files come from the folder `own`, or else from the shipped lessons. `numbers` picks lessons.
    """
    if own:
        require_apart(folder, own)
    if no_solutions:
        require_no_solutions(folder)
    shipped = [str(path.relative_to(LESSONS)) for path in walk(LESSONS)]  # A site's has data too.
    unreadable = [path.name for path in sorted(folder.glob("[!.]*.ipynb")) if not read(path)]
    notes = [f"{name} cannot be read as a notebook, and was kept." for name in unreadable]
    is_marked = (folder / MARKER).exists()
    is_chosen = bool(own or numbers or named or no_solutions)
    withheld = no_solutions or withholds(folder)

    files: Files = {}
    if own or numbers or named or not (is_marked or withholds(folder)):
        named = named if is_chosen else shipped  # A student's own copy is whole.
        selection = Selection(own or LESSONS, numbers, named, withheld)
        if is_chosen:
            add_what_they_need(selection)
        files = {n: file for n, file in selection.files.items() if not os.path.lexists(folder / n)}
        if files and own:
            notes.append(f"Copied from {own}: {', '.join(map(str, sorted(files)))}")
        elif files and withheld:
            notes.append("Copied the shipped lessons without solutions. --from takes your own.")
        if is_chosen:
            notes += selection.notes + selection.left_behind(selection.files)
        notes += differences(folder, selection)
    elif not all(os.path.lexists(folder / name) for name in shipped):
        notes.append("This is a handout, so no lesson was added. --lessons N adds lesson N.")
    if no_solutions or (is_chosen and not is_marked and not lessons_in(folder)):
        files[MARKER] = MARKER_TEXT + (b"" if no_solutions else WITH_SOLUTIONS)
    write(folder, files)
    return notes


def add_what_they_need(selection: Selection) -> None:
    from .mentions import needed  # It imports IPython, which a student's start need not wait for.

    for name, file in list(selection.files.items()):
        if is_notebook(name) and (notebook := read(file)):
            for other in sorted(needed(notebook, name.parent, selection) - selection.files.keys()):
                selection.add(other)


def differences(folder: Path, selection: Selection) -> list[str]:
    """Name the files that `folder` has in another version."""
    notes = []
    for name, file in selection.files.items():
        kept = essence(name, folder / name) if (folder / name).is_file() else None
        if kept is not None and kept != essence(name, file):
            other = "the shipped lesson" if selection.origin == LESSONS else selection.origin / name
            notes.append(f"{name} differs from {other}, and was kept.")
    advice = "For a fresh copy of a file, move it away and run this command again."
    return [*notes, advice] if notes else []


def essence(name: Path, file: Path | bytes) -> object:
    """Return what counts when two files are compared. Running a notebook does not change it."""
    if is_notebook(name):
        notebook = read(file)
        return notebook and list(map(source, notebook["cells"]))
    return file.read_bytes() if isinstance(file, Path) else file


def default_folder() -> Path:
    """Return my-course, or else the handout that we are in: its solutions were withheld."""
    here = Path.cwd()
    if not (here / "my-course").exists():
        for folder in here, *here.parents:
            if (folder / MARKER).exists() or (folder == here and withholds(here)):
                return folder
    return here / "my-course"


def lessons_in(folder: Path) -> dict[str, Notebook]:
    """Read the folder's lessons: notebooks with a shipped name, or with exercises."""
    lessons = {}
    for path in folder.glob("*.ipynb"):
        notebook = read(path)
        if notebook and ((LESSONS / path.name).exists() or has(notebook, "exercise")):
            lessons[path.name] = notebook
    return lessons


def withholds(folder: Path) -> bool:
    """Has a shipped lesson here lost its solutions, or are there none and none were meant?"""
    lessons, marker = lessons_in(folder), folder / MARKER
    bare = [name for name, notebook in lessons.items() if not has(notebook, "solution")]
    if any((LESSONS / name).exists() and has(lessons[name], "exercise") for name in bare):
        return True
    if marker.exists():  # Lesson 0 has no solution to lose, so only the marker can tell.
        return len(bare) == len(lessons) and WITH_SOLUTIONS not in marker.read_bytes()
    return len(bare) == len(lessons) > 0


def require_no_solutions(folder: Path) -> None:
    holders = []
    for path in sorted(folder.rglob("*.ipynb")):  # Checkpoints too.
        notebook = read(path)
        if notebook and has(notebook, "solution"):
            holders.append(str(path.relative_to(folder)))
    if holders:
        raise Refusal(
            f"{folder} already holds solutions, in {', '.join(holders)}. No file is ever "
            f'overwritten, so name a new folder: regression-course NEW --from "{folder}" '
            "--no-solutions"
        )


def write(folder: Path, files: Mapping[Path, Path | bytes]) -> None:
    """Write all the files under passing names first, so that a full disk leaves none cut off."""
    folder.mkdir(parents=True, exist_ok=True)
    # Fail now, not at the first save. tempfile would retry almost for ever on Windows.
    probe = folder / f".{secrets.token_hex(8)}"
    probe.touch(exist_ok=False)
    probe.unlink()

    drafts = {name: folder / f"{probe.name}-{i}" for i, name in enumerate(files)}
    try:
        for name, content in files.items():
            if isinstance(content, Path):
                shutil.copyfile(content, drafts[name])
            else:
                drafts[name].write_bytes(content)
        for name, draft in drafts.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            draft.replace(folder / name)
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)
