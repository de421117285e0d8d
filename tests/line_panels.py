"""Checks of the panels that lessons 1 to 3 share, on the BMI data: rows, contours and runs."""

import numpy as np
from artists import Panel, follows, follows_epochs, heights, points, same
from reference import arrays, least_squares, mse

from course_utils import diabetes_bmi
from course_utils.figures import DATA, EXACT

BMI = diabetes_bmi()
X, y = arrays(BMI)
BEST = least_squares(X, y)


def assert_line(curve, beta):
    same(curve[:, 0], [X[:, 1].min(), X[:, 1].max()])
    follows(curve, lambda x: beta[0] + beta[1] * x)


def rows_panel(scene, title):
    panel = Panel(scene, title, "bmi", "progression")
    same(panel.dots(DATA, moving=False), points(X[:, 1], y))
    return panel


def map_panel(scene, title):
    """Check that each contour is one, and that its label stands on it and gives its MSE."""
    panel = Panel(scene, title, "slope β₁", "intercept β₀")
    levels = [float(words) for words in panel.texts()]
    same(heights(panel.curves(DATA, moving=False), lambda b1, b0: mse(X, y, [b0, b1])), levels)
    same([mse(X, y, text.get_position()[::-1]) for text in panel.texts().values()], levels)
    same(panel.dots(EXACT, moving=False), [BEST[::-1]])
    return panel


def assert_runs(scene, runs, warning=None):
    """Check the fit, the path and the loss. `runs` maps a solver's name to (colour, path)."""
    fit, surface = rows_panel(scene, "The fit"), map_panel(scene, "The path")
    loss = Panel(scene, "The loss", "epoch", "excess MSE")
    assert fit.key() == {"least squares": EXACT}
    assert_line(fit.curve(EXACT, moving=False), BEST)
    assert loss.key() == {name: color for name, (color, _) in runs.items()}
    assert (loss.ax.get_xscale(), loss.ax.get_yscale()) == ("log", "log")
    assert list(loss.texts()) == ([warning] if warning else [])
    for color, path in runs.values():
        excess = mse(X, y, path) - mse(X, y, BEST)
        assert_line(fit.curve(color), path[-1])
        follows_epochs(loss.curve(color), excess)
        same(loss.dots(color), [[len(path) - 1, excess[-1]]])
        epochs = np.r_[0, loss.curve(color)[:, 0]].astype(int)
        same(surface.curve(color), path[epochs, ::-1])
        same(surface.dots(color), [path[-1, ::-1]])
