"""The live figures, filed by lesson. Each function returns a `Scene` to pass to `live`."""

from .colours import DATA, ERROR, EXACT, FIT, HELD_OUT, RIVAL, YOURS
from .lesson1 import fit_by_hand, projection, training_size
from .lesson2 import descent, eta_slider, feature_scale, tilted_valley
from .lesson3 import minibatches, stochastic
from .lesson4a import overfitting, penalty_path
from .lesson4b import circle_and_diamond, cross_validation
from .lesson4c import early_stopping, few_rows
from .lesson5a import subgradient_steps, supporting_lines
from .lesson5b import class_scores, held_out_scores, look_alikes
from .lesson6 import quadratic_bound, race, three_paths, threshold
from .lesson7 import readable_ticks, your_table
from .lesson8 import collinear_cloud, many_samples, two_bands
from .parts import mover, panels, readable
