"""Lesson 4, part A: overfitting, and the paths of the coefficients as a penalty grows."""

import numpy as np
from matplotlib.axes import Axes

from ..data import Dataset
from ..exact import Problem
from ..inputs import Array
from ..player import Scene
from .colours import DATA, ERROR, EXACT, FIT, HELD_OUT, RIVAL
from .parts import dot, key, log_axis, mover, named_bars, panels, set_dots, short_name, styled
from .penalties import PenaltyPath, Scaled, Validation, amount, setting

# These tell one feature's path from another's, and mean nothing else. Neighbours differ in dashes.
_PATH_COLORS = "#332288 #C9A227 #882255 #33A7C9 #117733 #EE6677 #555555 #AA4499 #8A8A1E #8C510A"


@styled
def overfitting() -> Scene:
    """Slider: `lam`, ridge's penalty on polynomials of degree 12, fitted to 15 noisy points."""
    x, grid, sigma = np.linspace(-1, 1, 15), np.linspace(-1, 1, 61), 0.3
    X, X_grid = (np.vander(points, 13, increasing=True) for points in (x, grid))
    truth, curve, noise = np.sin(np.pi * x), np.sin(np.pi * grid), sigma**2
    samples = truth + np.random.default_rng(0).normal(0, sigma, (6, len(x)))
    penalised = np.eye(13)[1:]
    each_point = np.eye(len(x) + len(penalised), len(x))  # a target for each point: 1 there, else 0

    def measure(lam: float) -> tuple[Array, float, float]:
        """Return the six curves, and the exact bias² and variance over all possible samples."""
        # A ridge fit is linear in y: a weighted sum of the fits to each point alone.
        # Ridge is least squares with the rows √λ·D added, so one call finds all of those fits.
        betas = np.linalg.lstsq(np.vstack([X, np.sqrt(lam) * penalised]), each_point)[0]
        weights = (X_grid @ betas).T
        bias = np.mean((truth @ weights - curve) ** 2)
        variance = noise * np.mean(np.sum(weights**2, axis=0))
        return samples @ weights, bias, variance

    figure, (left, right) = panels(
        "Six samples, six fits (dashed: the truth)", "The expected error"
    )
    left.plot(grid, curve, "--", color=EXACT, lw=1.5)
    left.plot(np.tile(x, len(samples)), samples.ravel(), "o", color=DATA, ms=3.5, alpha=0.6, mew=0)
    left.set(xlabel="x", ylabel="y")
    left.set_ylim(1.03 * np.abs(measure(1e-9)[0]).max() * np.array([-1, 1]))
    lams = np.geomspace(1e-9, 1e3, 61)
    bias, variance = np.array([measure(lam)[1:] for lam in lams]).T
    right.plot(lams, bias + variance + noise, color=HELD_OUT, lw=3)
    right.plot(lams, bias, color=ERROR, lw=1.5)
    right.plot(lams, variance, color=RIVAL, lw=1.5)
    right.axhline(noise, color=DATA, ls=":", lw=1.5)
    right.text(1e3, 0.025, "variance", color=RIVAL, ha="right")
    right.text(1e3, 0.105, "noise", color=DATA, ha="right")
    right.text(1e3, 0.33, "bias²", color=ERROR, ha="right")
    right.text(1e-3, 0.22, "their sum", color=HELD_OUT, ha="center")
    right.set_ylabel("MSE on fresh points")
    log_axis(right, "x", lams[0], lams[-1], "λ₂")
    fits, here = mover(left, FIT, lw=1.3), dot(right, FIT)

    def update(lam: float = 1e-9) -> str:
        curves, bias, variance = measure(lam)
        gaps = np.full((len(curves), 1), np.nan)  # so that one line can draw all six
        fits.set_data(np.tile([*grid, np.nan], len(curves)), np.hstack([curves, gaps]).ravel())
        total = bias + variance + noise
        set_dots(here, lam, total)
        return (
            f"λ₂ = {lam:.4g}: bias² {bias:.3f} + variance {variance:.3f} + noise {noise:.3f} "
            f"= {total:.3f}."
        )

    presets = {"overfit": {"lam": 1e-9}, "about right": {"lam": 10**-1.7}, "underfit": {"lam": 100}}
    text = "Ridge fits to six noisy samples of a sine curve, and bias and variance against λ."
    return Scene(figure, update, text, presets, ahead=True)


@styled
def penalty_path(data: Dataset, penalty: str) -> Scene:
    """Slider: `lam`, which is λ₂ when `penalty` is "ridge" and λ₁ when it is "lasso"."""
    if penalty not in ("ridge", "lasso"):
        raise ValueError(f'penalty must be "ridge" or "lasso", not {penalty!r}.')
    table = Scaled(data)
    folds, everything = Validation(table, penalty), Problem(table.X, table.y)
    unit, lams = folds.unit, folds.lams
    path = PenaltyPath(everything, penalty == "lasso", lams)
    training, validated = everything.mse(path.betas), folds.errors.mean(axis=0)
    baseline = folds.at(0).mean()

    sizes = np.abs(path.betas[:, 1:])
    shares = sizes[sizes.any(axis=1)] / sizes[sizes.any(axis=1)].sum(axis=1, keepdims=True)
    shown = np.sort(np.argsort(-shares.max(axis=0))[:10])  # those that weigh most at some λ
    names, paths = [table.names[j] for j in shown], path.betas[:, 1 + shown]
    whose = "Their paths" if len(shown) == len(table.names) else f"10 of {len(table.names)} paths"
    figure, (left, middle, right) = panels(
        f"The {penalty} coefficients", whose, "The error", widths=[2, 4, 2.6]
    )
    show = named_bars(left, names, np.abs(paths).max())
    left.set_xlabel("coefficient" if table.as_given else "standardised coefficient")
    left.locator_params(axis="x", nbins=3)
    left.xaxis.set_major_formatter("{x:g}")
    for ax in (middle, right):
        log_axis(ax, "x", lams[0], lams[-1], "λ₁" if penalty == "lasso" else "λ₂")
    _label_paths(middle, lams, paths, names)
    right.plot(lams, training, color=DATA)
    right.plot(lams, validated, color=HELD_OUT)
    if baseline < 2 * validated.max():  # with too few rows it is far above everything else
        right.axhline(baseline, color=EXACT, ls="--", lw=1)
        right.annotate("λ = 0", (lams[0], baseline), (0, 7), textcoords="offset points")
    low, high = right.get_ylim()
    right.set(ylabel="MSE", ylim=(low, high + 0.25 * (high - low)))  # room for the key
    key(right, {"cross-validated": HELD_OUT, "training": DATA}, "upper left")
    cursor, on_train, on_held = mover(middle, FIT, lw=1), dot(right, DATA), dot(right, HELD_OUT)
    heights = middle.get_ylim()

    def update(lam: float = 0.1) -> str:
        beta = path.at(unit * lam)
        seen, unseen = everything.mse(beta), folds.at(lam).mean()
        show(beta[1 + shown])
        cursor.set_data([unit * lam] * 2, heights)
        set_dots(on_train, unit * lam, seen)
        set_dots(on_held, unit * lam, unseen)
        return (
            f"{setting(penalty, lam, unit)}: {np.sum(beta[1:] == 0)} of {len(table.names)} "
            f"coefficients are exactly zero. Training MSE {amount(seen)}, cross-validated MSE "
            f"{amount(unseen)} (least squares: {amount(baseline)})."
        )

    text = f"The {penalty} coefficients at one λ, their paths, and the error against λ."
    return Scene(figure, update, text, folds.presets, ahead=True)


def _label_paths(ax: Axes, lams: Array, paths: Array, names: list[str]) -> None:
    """Draw each path with its name at the left end, pushing the names apart where they crowd."""
    order = paths[0].argsort()
    steps = np.ptp(paths) / 11 * np.arange(len(order))
    heights = np.maximum.accumulate(paths[0, order] - steps) + steps
    heights -= np.mean(heights - paths[0, order])
    names = [short_name(name) for name in names]
    width = lams[-1] / lams[0]
    start = lams[0] / width**0.08
    ax.plot(lams[[0, -1]], [0, 0], color=DATA, lw=0.6)
    for rank, (j, height) in enumerate(zip(order, heights, strict=True)):
        color = _PATH_COLORS.split()[rank]
        ax.plot(lams, paths[:, j], color=color, lw=1.8, ls=["-", (0, (3, 1))][rank % 2])
        ax.plot([start, lams[0]], [height, paths[0, j]], color=color, lw=0.6)
        label = ax.text(start, height, names[j] + " ", in_layout=False)
        label.set(ha="right", va="center", size=10, color=color)
    letters = max(map(len, names))
    room = 0.04 + 0.03 * letters + 0.0015 * letters**2  # longer names also narrow the panel
    ax.set_xlim(start / width**room, 1.3 * lams[-1])
    ax.margins(y=0.07)
