"""Describe an exception in the student's terms: what went wrong, and on which of their lines."""

import sys
import traceback
from linecache import getline

_ENDLESS = "Interrupted. If it would not stop by itself, look for a loop that never ends."


def describe(error: BaseException) -> str:
    """Return the error's name and message, then the last line of the student's code that ran."""
    stopped = isinstance(error, KeyboardInterrupt)
    text = "".join(traceback.format_exception_only(error)).strip()[:1000]
    for frame, number in reversed(list(traceback.walk_tb(error.__traceback__))):
        # A library is a package or a part of Python. Cells and the files beside them are neither.
        module = frame.f_globals.get("__spec__")
        is_library = module and (module.parent or module.name in sys.stdlib_module_names)
        line = getline(frame.f_code.co_filename, number).strip()
        if line and not is_library:
            text = _ENDLESS if stopped else text
            return f"{text}\nIn {frame.f_code.co_name}, line {number}:  {line}"
    return "Interrupted." if stopped else text
