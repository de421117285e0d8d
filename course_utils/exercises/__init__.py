"""`check`, and the exercises that it knows. Reading the lessons' files here spoils the answers."""

# Importing a lesson's module registers its exercises.
from . import lesson1, lesson2, lesson3, lesson4, lesson5, lesson6, lesson7, lesson8
from .feedback import Feedback, check
from .registry import EXERCISES, exercise
