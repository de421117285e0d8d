"""Lesson 6: soft thresholding, the proximal step, and three methods heading for the exact zeros."""

from functools import lru_cache

import numpy as np

from ..data import Dataset, add_bias, standardise
from ..exact import Problem
from ..inputs import Array
from ..player import Scene
from ..solvers import coordinate_descent, proximal_gradient, subgradient
from .colours import DATA, EXACT, FIT, RIVAL
from .parts import dot, key, log_axis, mover, panels, set_dots, some_epochs, styled, trail

_SECOND_RIVAL = "#882255"  # a third method, for comparison
_METHODS = {"subgradient": _SECOND_RIVAL, "proximal gradient": FIT, "coordinate descent": RIVAL}


def _shrink(z: float, t: float) -> float:
    """Return the soft threshold, without the rounding error in a slider's values."""
    return round(z - np.clip(z, -t, t), 9)


@styled
def threshold() -> Scene:
    """Sliders: the threshold `t`, and the point `z` that is pulled towards zero."""
    figure, (left, right) = panels("½(w − z)² + t |w|", "Where its minimum lies, for every z")
    left.set(xlabel="w", ylabel="loss", xlim=(-3.2, 3.2), ylim=(-0.3, 8))
    left.axvline(0, color=DATA, lw=0.6)
    right.set(xlabel="z", ylabel="best w", xlim=(-3.2, 3.2), ylim=(-3.2, 3.2))
    right.plot([-3.2, 3.2], [-3.2, 3.2], "--", color=DATA, lw=1)
    right.text(2.2, 2.5, "no penalty", color=DATA, ha="right")
    curve, bottom = mover(left, FIT), dot(left, FIT)
    rule, here = mover(right, FIT), dot(right, FIT)
    w = np.arange(-32, 33) / 10

    def update(t: float = 0.5, z: float = 1.5) -> str:
        best = _shrink(z, t)
        curve.set_data(w, (w - z) ** 2 / 2 + t * np.abs(w))
        set_dots(bottom, best, (best - z) ** 2 / 2 + t * abs(best))
        rule.set_data([-t - 4, -t, t, t + 4], [-4, 0, 0, 4])
        set_dots(here, z, best)
        where = "exactly 0" if best == 0 else f"{best:.2f}, which is t nearer to 0"
        return f"z = {z:z.2f}, t = {t:.2f}: the minimum is at {where}."

    presets = {
        name: {"t": t, "z": 1.5}
        for name, t in [("shrunk", 0.5), ("just caught", 1.5), ("held at zero", 2.5)]
    }
    text = "A parabola plus t|w| with its minimum, and that minimum as a function of z."
    return Scene(figure, update, text, presets, ahead=True)


@styled
def quadratic_bound() -> Scene:
    """Sliders: the step size `eta`, and the point `beta` that one proximal step starts from."""
    lam1, centre = 1, 2
    w = np.arange(-15, 31) / 5

    def smooth(w: Array | float) -> Array:
        return np.square(w - centre) / 2

    def loss(w: Array | float) -> Array:
        return smooth(w) + lam1 * np.abs(w)

    figure, (left, right) = panels("The smooth part f, and the parabola", "Both, plus λ₁|w|")
    left.plot(w, smooth(w), color=EXACT, lw=1.5)
    right.plot(w, loss(w), color=EXACT, lw=1.5)
    for ax in left, right:
        ax.set(xlabel="w", ylabel="loss", xlim=(-3, 6), ylim=(-9, 14))
        ax.axvline(0, color=DATA, lw=0.6)
    key(left, {"truth": EXACT, "stand-in": FIT})
    parabola, cornered, drop = mover(left, FIT), mover(right, FIT), mover(right, FIT, ":", lw=1.5)
    starts, lowest = [dot(left, EXACT, 8), dot(right, EXACT, 8)], dot(right, FIT)

    def update(eta: float = 0.25, beta: float = -2) -> str:
        eta, slope = round(eta, 9), beta - centre

        def stand_in(w: Array | float) -> Array:
            return smooth(beta) + slope * (w - beta) + np.square(w - beta) / (2 * eta)

        new = _shrink(beta - eta * slope, eta * lam1)
        bottom = stand_in(new) + lam1 * abs(new)
        parabola.set_data(w, stand_in(w))
        cornered.set_data(w, stand_in(w) + lam1 * np.abs(w))
        set_dots(starts[0], beta, smooth(beta))
        set_dots(starts[1], beta, loss(beta))
        set_dots(lowest, new, bottom)
        drop.set_data([new, new], [bottom, loss(new)])
        verdict = "a bound" if eta <= 1 else "no bound"
        return (
            f"η = {eta:.2f} gives {verdict}. The step goes from {beta:z.2f} to {new:z.2f}, "
            f"and the true loss from {loss(beta):.2f} to {loss(new):.2f}."
        )

    presets = {
        "cautious": {"eta": 0.25, "beta": -2},
        "into the corner": {"eta": 0.5, "beta": -2},
        "tight": {"eta": 1, "beta": -2},
        "too bold": {"eta": 2.5, "beta": 0},
    }
    text = "A parabola that stands in for the smooth part of the loss, and the step that it gives."
    return Scene(figure, update, text, presets, ahead=True)


@styled
def three_paths() -> Scene:
    """Sliders: `epochs`, and the length `eta` of the subgradient method's steps."""
    # Four made-up rows: two features with a correlation of 0.8, and a lasso that drops the second.
    first, other = np.array([1, 1, -1, -1]), np.array([1, -1, 1, -1])
    X = add_bias(np.column_stack([first, 0.8 * first + 0.6 * other]))
    y, lam1, start = X @ [0, 3.6, -1.2], 3, [0, -1, 1.6]
    problem = Problem(X, y)
    best = problem.solve(lam1, 0)

    figure, (left, right) = panels("Three paths on one loss", "The coefficient that should be 0")
    beta1, beta2 = np.meshgrid(np.arange(-65, 151) / 50, np.arange(-40, 101) / 50)
    losses = problem.loss(np.stack([np.zeros_like(beta1), beta1, beta2], axis=-1), lam1, 0)
    contours = left.contour(beta1, beta2, losses, [9, 10, 12, 15, 19], colors=DATA, linewidths=0.7)
    one_on_each = [(2.2, 0.23), (1.8, 0.66), (1.9, 0.96), (2.1, 1.2), (2.3, 1.46)]
    left.clabel(contours, fmt="%g", fontsize=9, manual=one_on_each)
    left.axhline(0, color=DATA, lw=0.6)
    left.axvline(0, color=DATA, lw=0.6)
    left.plot(*best[1:], "*", color=EXACT, ms=16)
    left.text(-1, 1.72, "start", ha="center", size=10)
    left.set(xlabel="β₁", ylabel="β₂", xlim=(-1.3, 3), ylim=(-0.8, 2))
    right.axhline(0, color=EXACT, ls="--", lw=1)
    right.set(xlabel="epoch", ylabel="β₂", xlim=(0, 41), ylim=(-0.6, 3.2))  # room for the key
    key(right, _METHODS, "upper right")
    trails = [trail(left, color, 1.6, 6) for color in _METHODS.values()]
    traces = [mover(right, color, lw=1.6) for color in _METHODS.values()]

    def update(epochs: int = 30, eta: float = 0.3) -> str:
        paths = [
            subgradient(X, y, lam1, 0, eta, epochs, start=start),
            proximal_gradient(X, y, lam1, 0, epochs, start=start),
            coordinate_descent(X, y, lam1, 0, epochs, start=start),
        ]
        twice = paths[2].repeat(2, axis=0)  # within an epoch, β₁ moves first and then β₂
        stairs = np.column_stack([twice[1:, :2], twice[:-1, 2]])
        for show, way in zip(trails, [*paths[:2], stairs], strict=True):
            show(way[:, 1], way[:, 2])
        for trace, path in zip(traces, paths, strict=True):
            trace.set_data(np.arange(epochs + 1), path[:, 2])
        ends = ["exactly 0" if path[-1, 2] == 0 else f"{path[-1, 2]:.2g}" for path in paths]
        words = [f"{name} {end}" for name, end in zip(_METHODS, ends, strict=True)]
        return f"β₂ at epoch {epochs}: {', '.join(words)}."

    presets = {
        "the first epoch": {"epochs": 1, "eta": 0.3},
        "30 epochs": {"epochs": 30, "eta": 0.3},
        "shorter steps": {"epochs": 40, "eta": 0.15},
    }
    text = "Three methods on the contours of a lasso with two features, and β₂ at each epoch."
    return Scene(figure, update, text, presets, ahead=True)


@styled
def race(data: Dataset, lam1: float = 5, lam2: float = 1) -> Scene:
    """Slider: `epochs`. The penalties are fixed, so each method runs once and is replayed."""
    X, y = standardise(data)[0], data.y_train
    problem = Problem(X, y)
    best = problem.solve(lam1, lam2)
    least, zeros = problem.loss(best, lam1, lam2), (best[1:] == 0).sum()
    eta = float(f"{np.linalg.norm(best) / 60:.1g}")  # about 60 steps cover the distance
    least_gap, most_gap = 1e-6, 1e4  # in per cent

    @lru_cache(maxsize=1)
    def run(epochs: int) -> list[tuple[Array, Array]]:
        """Return each method's gap to the least loss, and its count of zeros, at every epoch."""
        paths = [
            subgradient(X, y, lam1, lam2, eta, epochs),
            proximal_gradient(X, y, lam1, lam2, epochs),
            coordinate_descent(X, y, lam1, lam2, epochs),
        ]
        return [
            (100 * (problem.loss(path, lam1, lam2) / least - 1), (path[:, 1:] == 0).sum(axis=1))
            for path in paths
        ]

    figure, (left, right) = panels("The loss", "Coefficients that are exactly zero")
    log_axis(left, "x", 1, 3000, "epoch")
    log_axis(left, "y", least_gap, most_gap, "% above the least loss", capped=True)
    log_axis(right, "x", 1, 3000, "epoch")
    key(left, _METHODS)
    features = len(best) - 1
    right.set(ylabel="zeros", ylim=(-0.04 * features, 1.15 * features))
    right.locator_params("y", integer=True, nbins=5)
    right.axhline(zeros, color=EXACT, ls="--", lw=1, label=f"the exact solution has {zeros}")
    right.legend(loc="upper right", borderaxespad=0)
    trails = {name: (trail(left, color), trail(right, color)) for name, color in _METHODS.items()}

    def update(epochs: int = 2000) -> str:
        drawn, words = some_epochs(epochs, count=40)[1:], []
        for name, (gaps, counts) in zip(_METHODS, run(max(epochs, 3000)), strict=True):
            show_gaps, show_counts = trails[name]
            show_gaps(drawn, gaps[drawn].clip(least_gap, most_gap))
            show_counts(drawn, counts[drawn])
            gap = np.format_float_positional(gaps[epochs], 2, fractional=False, trim="-")
            gap = "arrived" if gaps[epochs] < least_gap else f"{gap}% above"
            words.append(f"{name.capitalize()}: {gap}, zeros {counts[epochs]}.")
        return f"Epoch {epochs}. {' '.join(words)}"

    presets = {f"{epochs} epochs": {"epochs": epochs} for epochs in (20, 200, 2000)}
    text = "Three methods on one elastic net: the gap to the least loss, and the count of zeros."
    return Scene(figure, update, text, presets, ahead=True)
