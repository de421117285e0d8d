"""The live figures, one module a lesson. Each function returns a `Scene` to pass to `live`."""

from .lesson1 import fit_by_hand, training_size
from .lesson2 import descent, feature_scale
from .lesson3 import minibatches, stochastic
from .lesson4 import circle_and_diamond, overfitting, penalty_path
from .lesson5 import subgradient_steps, supporting_lines
from .lesson6 import race, threshold
from .lesson7 import your_table
from .panels import DATA, ERROR, EXACT, FIT, HELD_OUT, RIVAL, YOURS, mover, panels

__all__ = [
    "DATA",
    "ERROR",
    "EXACT",
    "FIT",
    "HELD_OUT",
    "RIVAL",
    "YOURS",
    "circle_and_diamond",
    "descent",
    "feature_scale",
    "fit_by_hand",
    "minibatches",
    "mover",
    "overfitting",
    "panels",
    "penalty_path",
    "race",
    "stochastic",
    "subgradient_steps",
    "supporting_lines",
    "threshold",
    "training_size",
    "your_table",
]
