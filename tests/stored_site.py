"""Build a site in a moment, from the outputs that its notebooks store."""

import io
from contextlib import redirect_stdout
from unittest.mock import patch

import nbformat

from course_tools.site.__main__ import main


def build(to, *options):
    """Return what the command printed."""
    with (
        patch("course_tools.site.build.run", lambda path, *_: nbformat.read(path, 4)),
        redirect_stdout(io.StringIO()) as printed,
    ):
        main(["--to", str(to), *map(str, options)])
    return printed.getvalue()
