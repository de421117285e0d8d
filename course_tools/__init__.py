"""The command, handouts, website and server extension. No lesson imports this package."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
# A wheel holds the lessons inside the package; a checkout holds them beside it.
LESSONS = (PACKAGE if (PACKAGE / "notebooks").is_dir() else PACKAGE.parent) / "notebooks"


class Refusal(Exception):
    """The command cannot do what it was asked. The message says what to change."""
