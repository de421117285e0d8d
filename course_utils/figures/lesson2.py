"""Lesson 2: batch gradient descent, and the shape of the valley that it walks in."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from ipywidgets import SelectionSlider
from matplotlib.axes import Axes

from ..data import Dataset
from ..inputs import Array
from ..player import Scene
from ..solvers import batch_gd
from .colours import DATA, EXACT, FIT
from .line import Line, Runs, power_below, rings
from .parts import dot, flag, log_axis, mover, panels, set_dots, styled, trail, until_gone
from .yours import Solver

# The eigenvectors for two standardised features that rise together: across the valley, and along.
_ACROSS, _ALONG = np.array([[1, 1], [1, -1]]) / np.sqrt(2)


def eta_slider(value: float) -> SelectionSlider:
    """Return a slider of round step sizes from 0.001 to 1.2, which are closest together near 1."""
    thousandths = [*range(1, 10), *range(10, 100, 5), *range(100, 1201, 20)]
    thousandths += [*range(900, 1051, 5), *range(990, 1011)]
    options = sorted({value, *(step / 1000 for step in thousandths)})
    return SelectionSlider(options=options, value=value, description="η")


@styled
def descent(data: Dataset, solver: Solver | None = None) -> Scene:
    """Sliders: `eta`, `epochs`. A `solver(X, y, eta, epochs)` is drawn beside the reference."""
    runs = Runs(data, 10_000, {"gradient descent": FIT}, solver)

    def update(eta: float = 0.1, epochs: int = 2000) -> str:
        path = batch_gd(runs.X, runs.y, eta, epochs)
        if abs(eta / runs.limit - 1) < 2e-4:
            warning, verdict = "on the edge", "On the edge: the swings keep their size"
        elif eta > runs.limit:
            warning, verdict = "diverges", f"It diverges, since η is above {runs.limit:.3g}"
        elif runs.excess(path[-1]) <= runs.floor:
            warning, verdict = "", "It has arrived"
        else:
            warning, verdict = "", "It is still on its way"
        text = f"η = {eta:.4g}, epoch {epochs}: {runs.show['gradient descent'](path)}. {verdict}."
        runs.flag.set_text(warning)
        return text + runs.yours(eta, epochs) + runs.note

    presets = {
        "too slow": {"eta": 0.01, "epochs": 2000},
        "plateau": {"eta": 0.1, "epochs": 40},
        "quick": {"eta": 0.5, "epochs": 2000},
        "overshooting": {"eta": 0.9, "epochs": 1},
        "on the edge": {"eta": 1.0, "epochs": 9},
        "diverging": {"eta": 1.05, "epochs": 12},
    }
    if solver is not None:
        presets = {
            "the first steps": {"eta": 0.1, "epochs": 6},
            "later": {"eta": 0.1, "epochs": 300},
            "tiny steps": {"eta": 0.001, "epochs": 300},
        }
    text = "Gradient descent: its line, its path on the MSE contours, and its loss at each epoch."
    return Scene(runs.figure, update, text, presets, ahead=solver is None)


@styled
def tilted_valley() -> Scene:
    """Sliders: the `correlation` of two standardised features, `eta` and `epochs`."""
    best = np.array([4.0, -2.0])
    figure, (left, middle, right) = panels(
        "Which way is down?", "The path and MSE contours", "The distance that remains"
    )
    show_downhill = _downhill_arrows(left, best)
    middle.set(xlabel="β₁", ylabel="β₂", xlim=(-0.6, 5.4), ylim=(-3.9, 2.1), aspect="equal")
    _draw_eigenvectors(middle, best)
    start = middle.text(0, 0.6, "start", color=FIT, size=10)  # uphill of it, where no path goes
    heights = np.array([1, 3, 6])
    contours = mover(middle, DATA, lw=0.7)
    values = [middle.text(0, 0, str(height), size=8.5, color="#505050") for height in heights]
    for label in start, *values:
        label.set(ha="center", va="center", animated=True, bbox={"fc": "white", "lw": 0, "pad": 0})
    steps, show_path = dot(middle, FIT, 5), trail(middle, FIT, 1.5, 8)
    right.axhline(0, color=EXACT, lw=0.8)
    right.set(xlabel="epoch", xlim=(-0.8, 30.8), ylim=(-6.8, 8.2))  # room for the words
    right.set_yticks([-5, 0, 5], ["≤ −5", "0", "≥ 5"])
    along = mover(right, FIT, "--", lw=2, label="along the valley")
    across = mover(right, FIT, lw=1.5, label="across it")
    right.legend(loc="upper right", borderaxespad=0)
    warning = flag(right, 0.5, 0.03)

    def update(correlation: float = 0.8, eta: float = 0.5, epochs: int = 12) -> str:
        if not 0 <= correlation < 1:
            raise ValueError("The correlation must be at least 0, and below 1.")
        hessian = 2 * np.array([[1, correlation], [correlation, 1]])
        steep, flat = 2 * (1 + correlation), 2 * (1 - correlation)
        X = np.linalg.cholesky(hessian).T  # two rows that have this Hessian
        path = batch_gd(X, X @ best, eta, epochs)
        show_downhill(hessian)
        contours.set_data(*rings(best, hessian, heights).T)
        for value, height in zip(values, heights, strict=True):
            value.set_position(best - np.sqrt(2 * height / steep) * _ACROSS)
        drawn = until_gone(middle, path)
        show_path(*drawn.T)
        set_dots(steps, *drawn.T)
        along.set_data(np.arange(epochs + 1), (best - path) @ _ALONG)
        across.set_data(np.arange(epochs + 1), np.clip((best - path) @ _ACROSS, -5, 5))
        factor = round(1 - eta * steep, 9)
        warning.set_text("diverges" if factor < -1 else "")
        return (
            f"Curvature h: {steep:.2f} across, {flat:.2f} along. Each step multiplies the distance "
            f"across by {factor:z.3f}, and along by {1 - eta * flat:z.3f}. {_fate(factor)}."
        )

    presets = {
        "short steps": {"correlation": 0.8, "eta": 0.2, "epochs": 12},
        "zigzag": {"correlation": 0.8, "eta": 0.5, "epochs": 12},
        "diverging": {"correlation": 0.8, "eta": 0.58, "epochs": 12},
        "narrow valley": {"correlation": 0.96, "eta": 0.5, "epochs": 30},
        "round bowl": {"correlation": 0.0, "eta": 0.5, "epochs": 12},
    }
    text = "A tilted valley with its two eigenvectors, and each step of gradient descent in it."
    return Scene(figure, update, text, presets, ahead=True)


def _fate(factor: float) -> str:
    """Say what descent does, given what a step multiplies the distance across the valley by."""
    if factor < -1:
        return "It diverges"
    if factor == -1:
        return "It swings for ever"
    return "It zigzags" if factor < 0 else "It never overshoots"


def _draw_eigenvectors(ax: Axes, best: Array) -> None:
    for direction in (_ACROSS, _ALONG):
        ax.axline(tuple(best), tuple(best + direction), color=EXACT, lw=0.7, ls=":")
    ax.plot(*best, "+", color=EXACT, ms=11, mew=1.5)


def _downhill_arrows(ax: Axes, best: Array) -> Callable[[Array], None]:
    """Ring the minimum with arrows. Return the function that points them against the gradient."""
    angles = np.radians(np.arange(45, 405, 22.5))  # every fourth is on an eigenvector
    offsets = np.column_stack([np.cos(angles), np.sin(angles)])
    on_axis = np.arange(len(angles)) % 4 == 0
    _draw_eigenvectors(ax, best)
    ax.plot(*(best + offsets).T, "o", color=DATA, ms=4)
    ax.set(xlabel="β₁", ylabel="β₂", xticks=best[0] + [-1, 0, 1], yticks=best[1] + [-1, 0, 1])
    ax.set(xlim=best[0] + [-1.3, 1.3], ylim=best[1] + [-1.3, 1.3], aspect="equal")
    for name, direction in [("across", _ACROSS), ("along", _ALONG)]:
        x, y = best + 1.42 * direction
        ax.text(x, y, name, ha="center", va="center", bbox={"fc": "white", "lw": 0})
    others, eigenvectors = mover(ax, FIT, lw=1.2), mover(ax, EXACT, lw=2)

    def show(hessian: Array) -> None:
        tails, downhill = best + offsets, -0.22 * offsets @ hessian
        tips, gaps = tails + downhill, np.full_like(tails, np.nan)
        back = -0.07 * downhill / np.linalg.norm(downhill, axis=1, keepdims=True)
        aside = 0.5 * back[:, ::-1] * [1, -1]
        # Each arrow is its shaft, then its two barbs, with gaps between.
        strokes = [tails, tips, gaps, tips + back + aside, tips, tips + back - aside, gaps]
        for line, which in (others, ~on_axis), (eigenvectors, on_axis):
            line.set_data(*np.stack(strokes, axis=1)[which].reshape(-1, 2).T)

    return show


@styled
def feature_scale(data: Dataset) -> Scene:
    """Slider: `scale`, which multiplies the feature. η is always half of the stability limit."""
    line = _small_and_centred(data)
    figure, (left, right) = panels("100 steps, on equal axes", "How narrow the valley is")
    reach = max(0.9 * line.sizes[0], 0.36 * line.sizes[1])  # half of the map's height
    left.set(xlabel="slope β₁", xlim=0.48 * line.best[1] + reach * np.array([-1.8, 1.8]))
    left.set(ylabel="intercept β₀", ylim=0.85 * line.best[0] + reach * np.array([-1, 1]), aspect=1)
    levels = np.array([line.round_level((share * reach) ** 2) for share in (0.06, 0.33, 0.62)])
    values = "contours: MSE " + ", ".join(f"{level:g}" for level in levels)
    left.text(1, 0.02, values, transform=left.transAxes, ha="right", size=9, color="#505050")
    contours, show_path = mover(left, DATA, lw=0.7), trail(left, FIT)
    goal = mover(left, EXACT, "+", ms=11, mew=1.5, zorder=4)

    def hessian_at(scale: float) -> Array:
        return line.hessian * np.outer([1, scale], [1, scale])

    scales = np.geomspace(1, 100, 121)
    kappas = np.linalg.cond([hessian_at(scale) for scale in scales])
    right.plot(scales, kappas, color=DATA)
    log_axis(right, "x", 1, 100, "scale")
    log_axis(right, "y", 1, max(1000, kappas.max()), "condition number κ")
    now = dot(right, FIT)

    def update(scale: float = 1) -> str:
        if not scale > 0:
            raise ValueError("The scale must be above 0.")
        stretch = np.array([1, scale])
        best, hessian = line.best / stretch, hessian_at(scale)
        flat, steep = np.linalg.eigvalsh(hessian)
        path = batch_gd(line.X * stretch, line.y, 1 / steep, 100)
        excess = line.problem.mse(path[-1] * stretch) - line.least
        points = rings(best, hessian, levels - line.least)
        contours.set_data(points[:, 1], points[:, 0])
        show_path(path[:, 1], path[:, 0])
        goal.set_data(best[1:], best[:1])
        set_dots(now, scale, steep / flat)
        return (
            f"{line.feature} × {scale:.3g}: κ = {steep / flat:.1f}. After 100 steps "
            f"with η = {1 / steep:.2g}, the excess MSE is {line.mse_words(excess)}."
        )

    steps = np.geomspace(1, 100, 61).round(1)  # those of the lesson's slider
    presets = {
        "valley": {"scale": 1.0},
        "bowl": {"scale": float(steps[np.abs(steps * line.X[:, 1].std() - 1).argmin()])},
        "valley the other way": {"scale": 100.0},
    }
    text = "The MSE contours with the feature rescaled, 100 steps on them, and κ against the scale."
    return Scene(figure, update, text, presets, ahead=True)


def _small_and_centred(data: Dataset) -> Line:
    """Bring a feature to where a scale between 1 and 100 makes a bowl, and rename it to suit."""
    line = Line(data)
    x = line.X[:, 1]
    divisor = 10.0 ** power_below(x.std() / 0.03)
    if divisor == 1 and abs(x.mean()) < 0.05 * x.std():
        return line
    moved = (data.features_train - x.mean()) / divisor
    moved.columns = [f"({line.feature} − its mean) / {divisor:g}"]
    return Line(replace(data, features_train=moved))
