"""Lesson 1: fitting a line by hand, least squares as a projection, and what more rows do."""

import numpy as np
from matplotlib.axes import Axes

from ..data import Dataset, add_bias
from ..inputs import Array
from ..player import Scene
from ..solvers import normal_equation
from .colours import DATA, ERROR, EXACT, FIT, HELD_OUT
from .line import Line, known_rows
from .parts import (
    dot,
    in_random_order,
    key,
    log_axis,
    mover,
    panels,
    set_dots,
    set_segments,
    styled,
)


@styled
def fit_by_hand(data: Dataset) -> Scene:
    """Sliders: `intercept`, `slope`."""
    line = Line(data)
    figure, (left, right) = panels("Your line, and some residuals", "The same line on the MSE map")
    line.draw_rows(left, with_best=False)
    line.draw_surface(right)
    residuals, fit, here = mover(left, ERROR, lw=1), mover(left, FIT, lw=2.5), dot(right, FIT, 11)
    every = 1 + len(line.y) // 70
    X, y = line.X[::every], line.y[::every]
    ending = f"The least possible MSE is {line.mse_words(line.least)}."
    if 50 < line.best[0] < 250 and 200 < line.best[1] < 1600:  # the lesson's sliders reach it
        heights = line.ends @ [[50, 50, 250, 250], [-200, 1600, -200, 1600]]  # at their ends
        left.set_ylim(min(heights.min(), line.y.min()) - 15, max(heights.max(), line.y.max()) + 15)
    else:
        ending += " For this data set, give the sliders the ranges of the map's two axes."

    def update(intercept: float = 100, slope: float = 0) -> str:
        beta = np.array([intercept, slope])
        fit.set_data(line.ends[:, 1], line.ends @ beta)
        set_segments(residuals, X[:, 1], y, X[:, 1], X @ beta)
        set_dots(here, slope, intercept)
        return f"{line.words(beta)}. {ending}"

    height, tilt = _rounded(line.best[0], 3), line.best[1]
    presets = {
        "always the mean": {"intercept": _rounded(line.y.mean(), 3), "slope": 0},
        "too steep": {"intercept": height, "slope": _rounded(1.6 * tilt, 2)},
        "nearly the best": {"intercept": height, "slope": _rounded(tilt, 2)},
    }
    text = "A line through the training rows with its residuals, and its point on the MSE contours."
    return Scene(figure, update, text, presets, ahead=True)


def _rounded(value: float, digits: int) -> float:
    return float(f"{value:.{digits}g}")


@styled
def projection() -> Scene:
    """Sliders: `intercept`, `slope`, of a line through three rows."""
    X, y = add_bias([-1, 0, 1]), np.array([0.0, 4.0, 2.0])
    best = normal_equation(X, y)
    figure, (left, right) = panels(
        "Three rows, and your line", "The same, with an axis for each row"
    )
    left.plot(X[:, 1], y, "o", color=DATA, ms=9)
    left.plot(X[:, 1], X @ best, "--", color=EXACT, lw=1.2)
    left.set(xlabel="x", ylabel="y", xticks=X[:, 1], xlim=(-1.2, 1.2), ylim=(-2.4, 5.4))
    view = _draw_plane(right, X, y, best)
    misses, fit = mover(left, ERROR, lw=2), mover(left, FIT, lw=2.5)
    miss, here = mover(right, ERROR, lw=2), dot(right, FIT, 10)
    predicted = dot(left, FIT, 8)
    right.text(-1.6, 3.7, "the blue dot is Xβ", color=FIT, va="center")

    def update(intercept: float = 2.8, slope: float = 0.4) -> str:
        predictions = X @ [intercept, slope]
        residuals = y - predictions
        fit.set_data(X[:, 1], predictions)
        set_dots(predicted, X[:, 1], predictions)
        set_segments(misses, X[:, 1], y, X[:, 1], predictions)
        across, up = view @ predictions
        set_segments(miss, across, up, *(view @ y))
        set_dots(here, across, up)
        with_ones, with_x = X.T @ residuals
        square = np.allclose([with_ones, with_x], 0)
        return (
            f"The residual vector has squared length {residuals @ residuals:.2f}. Its dot product "
            f"is {with_ones:z.1f} with the ones, and {with_x:z.1f} with x: "
            f"it is {'perpendicular to the plane' if square else 'not perpendicular'}."
        )

    presets = {
        "too high": {"intercept": 3.0, "slope": 1.0},
        "too flat": {"intercept": 2.0, "slope": 0.0},
        "the projection": {"intercept": 2.0, "slope": 1.0},
    }
    text = "A line through three rows, and its predictions as a point of the plane below y."
    return Scene(figure, update, text, presets, ahead=True)


def _draw_plane(ax: Axes, X: Array, y: Array, best: Array) -> Array:
    """Draw the plane of all Xβ lying flat, with y above. Return the map from space to the page."""
    directions = np.array([X[:, 0], X[:, 1], y - X @ best])  # perpendicular to one another
    directions /= np.linalg.norm(directions, axis=1, keepdims=True)
    view = np.array([[1, 0.5, 0], [0, 0.55, 1.15]]) @ directions  # rightward, away, and up
    plane = view @ X
    corners = np.array([[-0.5, -1.5], [3.5, -1.5], [3.5, 2.3], [-0.5, 2.3]]) @ plane.T
    ax.fill(corners[:, 0], corners[:, 1], color=FIT, alpha=0.12, lw=0)
    ax.text(-0.1, -1.4, "the plane of all predictions", color=FIT, va="top")
    for column in plane.T:
        ax.annotate("", column, (0, 0), arrowprops={"arrowstyle": "-|>", "color": DATA, "lw": 1.5})
    ones, x = plane.T  # the residual sweeps all that lies to the right of x
    ax.text(ones[0] + 0.05, ones[1], "ones", color="#505050", va="center")
    ax.text(x[0] - 0.3, x[1], "x", color="#505050", ha="right", va="center")
    ax.text(-0.25, 0, "0", color="#505050", ha="right", va="center")
    top, foot = view @ y, plane @ best
    square = foot + np.array([[-0.35, 0], [-0.35, 0.35], [0, 0.35]])
    ax.plot([foot[0] - 0.7, foot[0]], [foot[1], foot[1]], color=EXACT, lw=0.8)
    ax.plot(square[:, 0], square[:, 1], color=EXACT, lw=0.8)
    ax.plot([foot[0], top[0]], [foot[1], top[1]], "--", color=EXACT, lw=1.2)
    ax.plot(*top, "o", color=DATA, ms=9)
    ax.text(top[0] + 0.3, top[1], "y = ({:g}, {:g}, {:g})".format(*y), color="#505050", va="center")
    ax.set(aspect="equal", ylim=(-1.9, 4.1))
    ax.set_axis_off()
    return view


@styled
def training_size(data: Dataset) -> Scene:
    """Slider: `m`, the number of training rows that the line is fitted to."""
    line = Line(in_random_order(data))
    X, y = line.X, line.y
    X_test, y_test = known_rows(data.features_test, data.y_test)

    def fit_first(m: int) -> tuple[Array, Array]:
        """Return β, and its training and test MSE."""
        beta = normal_equation(X[:m], y[:m])
        errors = [np.mean((X[:m] @ beta - y[:m]) ** 2), np.mean((X_test @ beta - y_test) ** 2)]
        return beta, np.array(errors)

    figure, (left, right) = panels("Fitted to m rows (dashed: to all)", "The learning curve")
    line.draw_rows(left, alpha=0.2)
    sizes = np.unique(np.geomspace(2, len(y), 400).round().astype(int))
    curves = np.array([fit_first(m)[1] for m in sizes])
    top = min(curves.max(), 3 * curves[-1].max() + y.var())  # two rows can give any test MSE at all
    right.plot(sizes, curves[:, 0], color=DATA)
    right.plot(sizes, curves[:, 1], color=HELD_OUT)
    key(right, {"on the test rows": HELD_OUT, "on its m training rows": DATA}, "best")
    log_axis(right, "x", 2, len(y), "training rows m")
    right.set(ylabel="MSE", ylim=(-0.04 * top, 1.06 * top))
    used, fit = dot(left, "#505050", 4), mover(left, FIT, lw=2)
    on_train, on_test = dot(right, DATA), dot(right, HELD_OUT)

    def update(m: int = 5) -> str:
        if m < 2:
            raise ValueError("m must be 2 or more, since it takes two rows to fix a line.")
        m = min(m, len(y))
        beta, (train_mse, test_mse) = fit_first(m)
        every = 1 + m // 400
        used.set_linewidth(4 + 12 / m)
        set_dots(used, X[:m:every, 1], y[:m:every])
        fit.set_data(line.ends[:, 1], line.ends @ beta)
        set_dots(on_train, m, train_mse)
        set_dots(on_test, m, test_mse)
        return (
            f"m = {m} of {len(y)} rows: {line.beta_words(beta)}, "
            f"training MSE {line.mse_words(train_mse)}, test MSE {line.mse_words(test_mse)}."
        )

    presets = {"two rows": {"m": 2}, "five": {"m": 5}, "forty": {"m": 40}, "all": {"m": len(y)}}
    if len(y) < 60:  # its tick would crowd the last
        del presets["forty"]
    ticks = [preset["m"] for preset in presets.values() if preset["m"] <= len(y)]
    right.set_xticks(ticks, [str(m) for m in ticks])
    text = "The line fitted to the first m rows, and its training and test MSE against m."
    return Scene(figure, update, text, presets, ahead=True)
