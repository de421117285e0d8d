"""`check`, and the exercises that it knows. Reading the other files here spoils the answers."""

from . import descent, fitting, penalties
from .exercise import EXERCISES, exercise
from .feedback import Feedback, check

__all__ = ["EXERCISES", "Feedback", "check", "descent", "exercise", "fitting", "penalties"]
