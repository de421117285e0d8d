"""Lesson 5, the solver: the lines that support |w|, and the subgradient method."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np
from matplotlib.axes import Axes

from ..data import Dataset, standardise
from ..exact import Problem
from ..inputs import Array
from ..player import Scene
from ..solvers import subgradient
from .colours import DATA, ERROR, EXACT, FIT, HELD_OUT, YOURS
from .lesson5b import scorer
from .parts import (
    bars,
    dot,
    key,
    log_axis,
    mover,
    panels,
    set_dots,
    set_segments,
    some_epochs,
    styled,
    trail,
)
from .yours import Solver, require_solver, students_path

_LEAST_GAP, _MOST_GAP = 1e-4, 1e6  # the ends of the loss panel, in per cent


@styled
def supporting_lines() -> Scene:
    """Sliders: `point`, where the line touches |w|, and the line's `slope`."""
    figure, (left, right) = panels("A line through a point of |w|", "The slopes that stay below")
    ends = np.array([-2.2, 2.2])
    left.plot([-2.2, 0, 2.2], [2.2, 0, 2.2], color=EXACT)
    left.set(xlabel="w", ylabel="|w|", xlim=ends, ylim=(-1, 2.3))
    right.plot([-2.2, 0, 0, 2.2], [-1, -1, 1, 1], color=EXACT)
    right.set(xlabel="point", ylabel="slope", xlim=ends, ylim=ends)
    line, touch, choice = mover(left, FIT, lw=2.5), dot(left, FIT), dot(right, FIT, 11)

    def update(point: float = 0, slope: float = 0.5) -> str:
        point, slope = round(point, 9), round(slope, 9)
        supports = abs(slope) <= 1 if point == 0 else slope == np.sign(point)
        line.set_data(ends, abs(point) + slope * (ends - point))
        set_dots(touch, point, abs(point))
        set_dots(choice, point, slope)
        for artist in line, touch, choice:
            artist.set_color(FIT if supports else ERROR)
        verdict = "is a subgradient: the line never rises above |w|"
        if not supports:
            verdict = "is not a subgradient: the line rises above |w| on one side"
        return f"At w = {point:zg}, the slope {slope:zg} {verdict}."

    presets = {
        "on the corner": {"point": 0, "slope": 0.5},
        "too steep": {"point": 0, "slope": 1.5},
        "off the corner": {"point": 1, "slope": 1},
    }
    text = "A line through a point of |w|, and the slopes for which such a line stays below |w|."
    return Scene(figure, update, text, presets, ahead=True)


@styled
def subgradient_steps(data: Dataset, solver: Solver | None = None) -> Scene:
    """Sliders: `eta`, `lam1`, `lam2`, `epochs`.

    A `solver(X, y, lam1, lam2, eta, epochs)` is drawn beside the reference.
    """
    require_solver(solver)
    score = scorer(data)
    X, y = standardise(data)[0], data.y_train
    problem, columns = Problem(X, y), np.arange(1, X.shape[1], dtype=float)
    figure, (left, middle, right) = panels(
        "The best β so far (dots: exact)", "The loss", "Held-out accuracy", widths=[4, 3, 1.7]
    )
    left.set_yscale("symlog", linthresh=0.001, linscale=0.7)
    ticks = [-1, -0.1, -0.01, -0.001, 0, 0.001, 0.01, 0.1, 1]
    left.set_yticks(ticks, [f"{tick:g}".replace("-", "−") for tick in ticks])
    left.set(xlabel="feature", ylabel="coefficient", xlim=(0.3, len(columns) + 0.7), ylim=(-2, 2))
    left.axhline(0, color=DATA, lw=0.6)
    left.locator_params("x", integer=True, min_n_ticks=1)
    log_axis(middle, "x", 1, 2000, "epoch")
    log_axis(middle, "y", _LEAST_GAP, _MOST_GAP, "% above the least loss", capped=True)
    right.set_xticks([0, 1], ["baseline", "exact β"])
    right.set(xlim=(-0.6, 1.6), ylim=(0, 1.02))
    baseline = max(y.mean(), 1 - y.mean())
    right.plot([0, 0], [0, baseline], color=DATA, lw=20, solid_capstyle="butt")
    exact_dots, accuracy_bar = dot(left, EXACT, 5), bars(right, HELD_OUT, 20)

    names, width = {"subgradient method": FIT}, min(160 / len(columns), 14)
    if solver is None:
        show_reference = _progress(left, middle, columns, FIT, width, 1.5)
    else:
        names["your solver"] = YOURS
        show_reference = _progress(left, middle, columns - 0.18, FIT, width / 2, 3.5)
        show_yours = _progress(left, middle, columns + 0.18, YOURS, width / 2, 1.5)
    key(middle, names, "upper right")

    @lru_cache(maxsize=64)
    def exact(lam1: float, lam2: float) -> tuple[Array, float, float]:
        """Return the exact β, its loss, and the accuracy of such fits on held-out folds."""
        best = problem.solve(lam1, lam2)
        accuracy = np.mean((score(lam1, lam2, guess=best) > 0.5) == y)
        return best, problem.loss(best, lam1, lam2), accuracy

    @lru_cache(maxsize=1)
    def run(lam1: float, lam2: float, eta: float, epochs: int) -> tuple[Array, Array]:
        path = subgradient(X, y, lam1, lam2, eta, epochs)
        return path, problem.loss(path, lam1, lam2)

    def update(eta: float = 0.01, lam1: float = 5, lam2: float = 1, epochs: int = 1000) -> str:
        best, least, accuracy = exact(lam1, lam2)
        set_dots(exact_dots, columns, best[1:])
        set_segments(accuracy_bar, 1, 0, 1, accuracy)
        # Where frames are fetched ahead, one run serves the whole slider of epochs.
        path, losses = run(lam1, lam2, eta, epochs if solver else max(epochs, 1000))
        progress = show_reference(path[: epochs + 1], losses[: epochs + 1] / least)
        text = (
            f"Exact: loss {least:.2f}, zeros {(best[1:] == 0).sum()} of {len(columns)}, held-out "
            f"accuracy {accuracy:.3f}. Best β up to epoch {epochs}: {progress}."
        )
        if solver is not None:
            theirs = students_path(solver, X, y, lam1, lam2, eta, epochs)
            text += f" Yours: {show_yours(theirs, problem.loss(theirs, lam1, lam2) / least)}."
        return text

    usual = {"eta": 0.01, "lam1": 5, "lam2": 1, "epochs": 1000}
    presets = {
        "the defaults": usual,
        "small steps": usual | {"eta": 10**-2.5},
        "too slow": usual | {"eta": 0.0001},
        "rattling": usual | {"eta": 0.1},
        "a strong lasso": usual | {"lam1": 50, "lam2": 0},
    }
    if solver is not None:
        presets = {f"η = {eta}": {"eta": eta, "epochs": 1000} for eta in (0.001, 0.01, 0.1)}
    text = "The subgradient method: coefficients beside the exact ones, loss, held-out accuracy."
    return Scene(figure, update, text, presets, ahead=solver is None)


def _progress(
    left: Axes, middle: Axes, places: Array, color: str, bar_width: float, line_width: float
) -> Callable[[Array, Array], str]:
    """Add one solver's bars and loss curve, and return the function that draws a path in them."""
    heights = bars(left, color, bar_width)
    show_loss = trail(middle, color, line_width, 7)

    def show(path: Array, times_least: Array) -> str:
        gaps = 100 * (times_least - 1)
        k = np.nan_to_num(gaps, nan=np.inf).argmin()
        set_segments(heights, places, 0, places, path[k, 1:])
        epochs = some_epochs(len(path) - 1)[1:]
        show_loss(epochs, np.fmin(gaps[epochs], _MOST_GAP).clip(_LEAST_GAP))
        if k == 0:
            return "no step beats the start"
        decimals = 2 if gaps[k] < 0.1 else 1
        return f"loss {gaps[k]:z.{decimals}f}% higher, zeros {(path[k, 1:] == 0).sum()}"

    return show
