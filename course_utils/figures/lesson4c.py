"""Lesson 4, on draws of a few rows: when a penalty pays, and stopping early as a penalty."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from ..data import Dataset, diabetes, standardise
from ..inputs import Array
from ..player import Scene
from .colours import DATA, EXACT, FIT, HELD_OUT, RIVAL
from .lesson4b import two_features
from .many_fits import three_fits
from .parts import dot, key, log_axis, mover, panels, readable, set_dots, short_name, styled
from .penalties import Scaled, amount


def _draws(data: Dataset, m: int) -> NDArray:
    """Return the numbers of m training rows, 40 times over. A larger m adds to the same rows."""
    rng, rows = np.random.default_rng(0), len(data.y_train)
    if not 15 <= m <= rows:
        raise ValueError(f"m must be from 15 to {rows}, the number of training rows, but is {m}.")
    return np.array([rng.permutation(rows)[:m] for _ in range(40)])


@styled
def few_rows(
    sizes: Sequence[int] = (15, 20, 25, 30, 40, 50, 70, 100, 150, 200), data: Dataset | None = None
) -> Scene:
    """Slider: `m`, one of the `sizes`: how many training rows of `data`, or diabetes, are drawn."""
    table = Scaled(data or diabetes())
    (X, X_test), y, y_test = table.matrices(table.data), table.y, table.data.y_test
    if len(table.names) > 60:  # these take seconds, and the time grows steeply
        raise ValueError(f"This figure takes up to 60 features, not {len(table.names)}.")

    @cache
    def test_errors(m: int) -> Array:
        """Return the test MSE of each method (rows) on each draw (columns)."""
        rows = _draws(table.data, m)
        betas = three_fits(X[rows], y[rows], table.unit("lasso"), table.unit("ridge"))
        return np.mean((betas @ X_test.T - y_test) ** 2, axis=-1)

    methods = {"least squares": EXACT, "lasso": FIT, "ridge": RIVAL}
    figure, (left, right) = panels("40 draws of m rows", "The median draw")
    medians = np.array([np.median(test_errors(m), axis=1) for m in sizes])
    guess, places = np.mean((y_test - y.mean()) ** 2), np.arange(3)
    *ticks, top = (float(f"{tick:.1g}") for tick in np.geomspace(medians.min(), 4 * guess, 4))
    for color, curve in zip(methods.values(), medians.T, strict=True):
        right.plot(sizes, np.minimum(curve, top), color=color)
    right.set(xscale="log", xlabel="training rows m")
    for ax in (left, right):
        ax.set(yscale="log", ylabel="test MSE")
        ax.set_yticks([*ticks, top], [*map(readable, ticks), f"≥ {readable(top)}"])
        ax.set_ylim(0.92 * min(test_errors(m).min() for m in sizes), 1.08 * top)
        ax.axhline(guess, color=DATA, ls=":", lw=1.5)
        ax.minorticks_off()
    left.set(xlim=(-0.5, 2.5), xticks=places, xticklabels=list(methods))
    right.set_xticks(sizes, [str(m) if m in (15, 20, 30, 50, 100, 200) else "" for m in sizes])
    right.text(max(sizes), 0.95 * guess, "predicting the mean", color=DATA, ha="right", va="top")
    key(right, methods, "upper right")
    clouds = [dot(left, color, 3.5) for color in methods.values()]
    middles = [mover(left, color) for color in methods.values()]
    heres = [dot(right, color) for color in methods.values()]

    def update(m: int = 20) -> str:
        errors = test_errors(m)
        median, sideways = np.median(errors, axis=1), np.linspace(-0.25, 0.25, errors.shape[1])
        for place, middle in enumerate(np.minimum(median, top)):
            set_dots(clouds[place], place + sideways, np.minimum(errors[place], top))
            middles[place].set_data([place - 0.35, place + 0.35], [middle, middle])
            set_dots(heres[place], m, middle)
        plain, lasso, ridge = map(amount, median)
        scores = f"{plain} for least squares, {lasso} for the lasso, {ridge} for ridge"
        return f"{m} rows: median test MSE {scores}."

    presets = {f"{m} rows": {"m": m} for m in (15, 20, 100, 200)}
    text = "The test error of least squares, the lasso and ridge against the number of rows."
    return Scene(figure, update, text, presets, ahead=True)


@styled
def early_stopping(data: Dataset, m: int = 20) -> Scene:
    """Slider: `epochs` of descent on the draws of `few_rows`, beside ridge at λ₂ = m / (2ηk)."""
    table, rows, (X, X_test) = Scaled(data), _draws(data, m), standardise(data)
    pair = two_features(table, None)
    # Centred on each draw, the features leave the intercept at the draw's mean.
    centre, level = X[rows, 1:].mean(axis=1)[:, None], table.y[rows].mean(axis=1)[:, None, None]
    Z, y = X[rows, 1:] - centre, table.y[rows, None] - level
    Z_test, y_test = X_test[:, 1:] - centre, data.y_test[:, None] - level
    _, lengths, eigenvectors = np.linalg.svd(Z, full_matrices=False)  # of each draw's Hessian
    h, best = 2 / m * lengths[..., None] ** 2, np.linalg.pinv(Z, 1e-6) @ y
    eta = min(0.2 / len(table.names), 1 / h.max())

    def shares(h: Array, k: float) -> Array:
        """Return the share of least squares that descent keeps at curvature h, and ridge's."""
        return np.array([1 - (1 - eta * h) ** k, h / (h + 1 / (eta * k))])

    def measure(k: int) -> tuple[Array, Array]:
        """Return both fits to the first draw, and the three median errors."""
        w = eigenvectors.mT @ (shares(h, k) * (eigenvectors @ best))
        errors = [Z @ w[0] - y, *(Z_test @ w - y_test)]
        return w[:, 0, pair, 0], np.median([np.mean(e**2, axis=(1, 2)) for e in errors], axis=1)

    figure, (left, middle, right) = panels("The median draw", "One draw's paths", "The share kept")
    ks = np.geomspace(1, 1e6, 73).round().astype(int)
    paths, curves = map(np.array, zip(*map(measure, ks), strict=True))
    errors = {"training": DATA, "test": HELD_OUT, "ridge's test": RIVAL}
    for color, curve in zip(errors.values(), curves.T, strict=True):
        left.plot(ks, curve, color=color)
    left.set(ylabel="MSE", ylim=(0, 1.35 * curves.max()))
    log_axis(left, "x", 1, ks[-1], "epoch")
    key(left, errors, "upper left")
    methods = {"descent": FIT, "ridge": RIVAL}
    for color, path in zip(methods.values(), paths.swapaxes(0, 1), strict=True):
        middle.plot(*np.vstack([[0, 0], path]).T, color=color, lw=1.5)
    middle.plot(*best[0, pair, 0], "+", color=EXACT, ms=14, mew=1.5)
    middle.set_xlabel(f"coefficient of {short_name(table.names[pair[0]])}")
    middle.set_ylabel(f"coefficient of {short_name(table.names[pair[1]])}")
    curvatures = np.geomspace(1e-5, 1, 61) / eta
    log_axis(right, "x", curvatures[0], curvatures[-1], "curvature h")
    right.set(ylabel="share of least squares", ylim=(-0.03, 1.3), yticks=[0, 0.5, 1])
    key(right, methods, "upper left")
    scores = [dot(left, color) for color in errors.values()]
    movers = [(dot(middle, color), mover(right, color)) for color in methods.values()]

    def update(epochs: int = 20) -> str:
        fits, medians = measure(epochs)
        for score, median in zip(scores, medians, strict=True):
            set_dots(score, epochs, median)
        for (here, kept), fit, share in zip(movers, fits, shares(curvatures, epochs), strict=True):
            set_dots(here, *fit)
            kept.set_data(curvatures, share)
        training, test, ridge = map(amount, medians)
        return (
            f"η = {eta:.3g}, epoch {epochs:,}: median training MSE {training}, test MSE {test}. "
            f"Ridge with λ₂ = {m / (2 * eta * epochs):.4g} has a test MSE of {ridge}."
        )

    stops = {"one step": 1, "the dip": ks[curves[:, 1].argmin()], "a million steps": 10**6}
    presets = {name: {"epochs": int(epochs)} for name, epochs in stops.items()}
    text = "Descent on a few rows, beside ridge: their errors, their paths, and what each keeps."
    return Scene(figure, update, text, presets, ahead=True)
