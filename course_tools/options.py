"""Read the command line."""

import argparse
import difflib
import re
import unicodedata
from pathlib import Path

from jupyter_server import serverapp
from jupyterlab.labapp import LabApp

from .folders import default_folder

OURS = ["--no-solutions", "--from", "--lessons", "--include", "--copy-only"]


def location(text: str) -> Path:
    return Path(text).expanduser().absolute()


def lesson_numbers(text: str) -> set[int]:
    """Read a list such as 0-2,5."""
    numbers: set[int] = set()
    for part in text.split(","):
        ends = re.fullmatch(r"(\d{1,4})(?:-(\d{1,4}))?", part.strip())
        span = range(int(ends[1]), int(ends[2] or ends[1]) + 1) if ends else None
        if not span:
            raise argparse.ArgumentTypeError(f"write numbers such as 2 or 0-3,5, not {text!r}")
        numbers.update(span)
    return numbers


def add_selection(parser: argparse.ArgumentParser) -> None:
    """Add the options that say what goes out, which a handout and the website share."""
    add = parser.add_argument
    add("--no-solutions", action="store_true", help="leave the solutions out")
    add("--from", dest="own", type=location, metavar="OWN", help="take your own folder instead")
    add("--lessons", type=lesson_numbers, metavar="N", help="take only these, such as 2 or 0-3,5")
    add(
        "--include",
        action="extend",
        nargs="+",
        default=[],
        metavar="NAME",
        help="also give out these notebooks, files or folders of OWN",
    )


def parse(arguments: list[str]) -> argparse.Namespace:
    """Sort the command line into our options, `folder`, and the `lab_options` to pass on."""
    parser = argparse.ArgumentParser(
        prog="regression-course",
        usage="%(prog)s [FOLDER] [options] [JupyterLab options]",
        description="Copy the lessons into FOLDER, my-course by default, and open it in "
        "JupyterLab. No file is ever overwritten, and a folder without solutions stays so.",
        epilog="JupyterLab's options, such as --port 9999 or --no-browser, go on to it.",
        allow_abbrev=False,
    )
    add_selection(parser)
    parser.add_argument("--copy-only", action="store_true", help="do not start JupyterLab")
    options, rest = parser.parse_known_args(arguments)
    if stray := re.search(r"^--lessons[=\n].*\n(,?\d[\d,-]*)$", "\n".join(arguments), re.MULTILINE):
        parser.error(f"join lessons with commas, as in 2,4. For a FOLDER, write ./{stray[1]}")

    flags = {*serverapp.flags, *LabApp.flags, "help-all", "version"}
    known = {*flags, *serverapp.aliases, *LabApp.aliases}
    folders, options.lab_options = [], []
    wants_value = False  # A bare word is a value after --port, but FOLDER after --no-browser.
    for word in rest:
        if word and unicodedata.category(word[0]) == "Pd":  # Any dash: editors turn -- into –.
            name = word.lstrip("-").partition("=")[0]
            is_setting = re.fullmatch(r"[A-Z]\w*\.[\w.-]+", name)  # Such as ServerApp.base_url.
            if not (name in known or is_setting):
                guesses = difflib.get_close_matches(word.lower(), OURS, n=1)
                advice = f"Did you mean {guesses[0]}?" if guesses else "See --help."
                parser.error(f"there is no option {word}. {advice}")
            options.lab_options.append(word)
            wants_value = "=" not in word and name not in flags
        elif wants_value:
            options.lab_options.append(word)
            wants_value = False
        else:
            folders.append(word)
    if len(folders) > 1:
        parser.error(f"give one FOLDER, not {' and '.join(folders)} (quote a name with spaces)")
    options.folder = location(folders[0]) if folders else default_folder()
    return options
