"""Describe an exception in the student's terms: what went wrong, and on which of their lines."""

import sysconfig
import traceback
from pathlib import Path

_NOT_THEIRS = (str(Path(__file__).parent), *map(sysconfig.get_path, ["purelib", "stdlib"]))


def describe(error: BaseException) -> str:
    """Return the error's name and message, then the last line of the student's code that ran."""
    if isinstance(error, KeyboardInterrupt):
        text = "Interrupted. If it would not stop by itself, look for a loop that never ends."
    else:
        text = "".join(traceback.format_exception_only(error)).strip()[:1000]
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if frame.line and not frame.filename.startswith(_NOT_THEIRS):
            return f"{text}\nIn {frame.name}, line {frame.lineno}:  {frame.line}"
    return text
