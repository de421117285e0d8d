"""One meaning for each colour, from the Okabe-Ito palette for colour-blind readers."""

DATA = "#808080"  # the training rows, and what is measured on them
FIT = "#0072B2"  # the model that the sliders control
EXACT = "#000000"  # the best possible answer
ERROR = "#D55E00"  # residuals, and whatever has gone wrong
HELD_OUT = "#C98200"  # what is measured on rows that the model has not seen
RIVAL = "#009E73"  # a second method, for comparison
YOURS = "#CC79A7"  # the student's own solver
