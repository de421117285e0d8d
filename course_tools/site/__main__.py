"""The command line: python -m course_tools.site"""

import argparse
import re
import sys

from .. import Refusal
from ..options import add_selection, location
from .build import Options, build


def repository(address: str) -> str:
    """Return OWNER/NAME, from that or from the repository's address on GitHub."""
    found = re.fullmatch(r"(?:https://github\.com/)?([\w-]+/[\w.-]+?)(?:\.git)?/?", address)
    if not found:
        raise argparse.ArgumentTypeError(f"write a GitHub repository's OWNER/NAME, not {address!r}")
    return found[1]


def main(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(
        prog="python -m course_tools.site",
        description="Run the notebooks, and write them as a website for any static host.",
        argument_default=argparse.SUPPRESS,
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("--to", type=location, metavar="FOLDER", help=f"where to write it (default: {Options.to})")
    add_selection(parser)
    add("--no-checking", action="store_true", help="leave the editors and the checker out")
    add("--repository", type=repository, metavar="OWNER/NAME", help="link each page to Binder")
    add("--frames", type=int, metavar="N", help=f"most frames a figure (default: {Options.frames})")
    options = Options(**vars(parser.parse_args(arguments)))
    try:
        notes = build(options)
    except (Refusal, OSError) as error:
        sys.exit(f"The site was not built. {error}")
    for note in notes:
        print(note)
    print(f'To read the site: python -m http.server --bind 127.0.0.1 --directory "{options.to}"')


if __name__ == "__main__":
    main(sys.argv[1:])
