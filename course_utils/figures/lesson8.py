"""Lesson 8: how far a fit can be trusted."""

import numpy as np
from matplotlib.axes import Axes
from scipy.special import stdtrit

from ..data import Dataset, add_bias
from ..inputs import Array
from ..player import Scene
from .colours import DATA, ERROR, EXACT, FIT, HELD_OUT, RIVAL
from .parts import (
    bars,
    dot,
    in_random_order,
    key,
    log_axis,
    mover,
    panels,
    readable,
    set_dots,
    set_segments,
    styled,
)

_SAMPLES = 100


def _estimate(X: Array, y: Array) -> tuple[Array, Array, Array]:
    """Return β̂, σ̂ and (XᵀX)⁻¹. If y has a column for each sample, so have β̂ and σ̂."""
    inverse = np.linalg.inv(X.T @ X)
    beta = inverse @ (X.T @ y)
    m, p = X.shape
    return beta, np.sqrt(np.sum((y - X @ beta) ** 2, axis=0) / (m - p)), inverse


def _mark_truth(ax: Axes, x: float, y: float) -> None:
    """Put a + on the truth. It is a moving artist only so that the cloud cannot cover it."""
    mover(ax, EXACT, "+", ms=16, mew=2, zorder=4).set_data([x], [y])


@styled
def many_samples() -> Scene:
    """Sliders: `m`, the rows in each of 100 samples of y = 1 + 2x + noise, and `sigma`."""
    intercept, slope = 1, 2
    figure, (left, middle, right) = panels(
        "25 of the fits, and one sample", "All 100 fits, as points", "Their 95% intervals"
    )
    left.set(xlabel="x", ylabel="y", xlim=(0, 1), ylim=(-1.6, 5.6))
    middle.set(xlabel="slope β₁", ylabel="intercept β₀", xlim=(-1.5, 5.5), ylim=(-1, 3))
    right.set(xlabel="slope β₁", ylabel="sample", xlim=(-4, 8), ylim=(-1, _SAMPLES + 2))
    fits, rows = mover(left, FIT, lw=0.8, alpha=0.6), dot(left, DATA, 4.5)
    mover(left, EXACT, "--", lw=2, zorder=4).set_data([0, 1], [intercept, intercept + slope])
    cloud = dot(middle, FIT, 3.5)
    _mark_truth(middle, slope, intercept)
    hits, misses = bars(right, FIT, 0.8), bars(right, ERROR, 1.8)
    mover(right, EXACT, "--", lw=1.2).set_data([slope, slope], [-1, _SAMPLES + 2])
    order = np.arange(1, _SAMPLES + 1)

    def update(m: int = 10, sigma: float = 0.5) -> str:
        if m < 3 or sigma <= 0:
            raise ValueError("m must be at least 3, and sigma must be positive.")
        x = (np.arange(m) + 0.5) / m
        noise = np.random.default_rng(4).normal(0, sigma, (m, _SAMPLES))
        samples = (intercept + slope * x)[:, None] + noise
        (intercepts, slopes), sigma_hat, inverse = _estimate(add_bias(x), samples)
        reach = stdtrit(m - 2, 0.975) * sigma_hat * np.sqrt(inverse[1, 1])
        holds = np.abs(slopes - slope) <= reach

        set_segments(fits, 0, intercepts[:25], 1, intercepts[:25] + slopes[:25])
        set_dots(rows, x, samples[:, 0])
        set_dots(cloud, slopes, intercepts)
        low, high = slopes - reach, slopes + reach
        for line, which in (hits, holds), (misses, ~holds):
            set_segments(line, low[which], order[which], high[which], order[which])
        return (
            f"m = {m}, σ = {sigma:.2f}: the {_SAMPLES} slopes have a standard deviation of "
            f"{slopes.std(ddof=1):.2f}. The true slope is in {holds.sum()} of their intervals."
        )

    presets = {
        "10 rows": {"m": 10, "sigma": 0.5},
        "40 rows": {"m": 40, "sigma": 0.5},
        "160 rows": {"m": 160, "sigma": 0.5},
        "10 rows, σ = 1": {"m": 10, "sigma": 1},
    }
    text = "Lines fitted to many samples of one truth, their coefficients, and their intervals."
    return Scene(figure, update, text, presets, ahead=True)


def _strongest_feature(data: Dataset) -> str:
    """Return the name of the numeric feature that goes most closely with the target."""
    numeric = data.features_train.select_dtypes("number")
    usable = numeric.loc[:, (numeric.nunique() > 1) & (numeric.count() > 2)]
    if usable.empty:
        raise ValueError("This figure needs a feature that is a number. Choose a table with one.")
    scaled = ((usable - usable.mean()) / usable.std()).fillna(0)
    return str(((data.y_train - data.y_train.mean()) @ scaled).abs().idxmax())


@styled
def two_bands(data: Dataset) -> Scene:
    """Slider: `m`, the training rows used. The line is fitted to the strongest numeric feature."""
    data = in_random_order(data)
    name = _strongest_feature(data)
    x, x_test = (f[name].to_numpy(float) for f in (data.features_train, data.features_test))
    x, y = x[~np.isnan(x)], data.y_train[~np.isnan(x)]
    x_test, y_test = x_test[~np.isnan(x_test)], data.y_test[~np.isnan(x_test)]
    grid = np.linspace(min([x.min(), *x_test]), max([x.max(), *x_test]), 25)
    # Scaling the feature changes no band, and keeps XᵀX easy to invert.
    X, X_test, X_grid = (add_bias((points - x.mean()) / x.std()) for points in (x, x_test, grid))
    fewest = max(3, int(np.argmax(x != x[0])) + 1)  # a slope needs two different values of x

    figure, (left, right) = panels(
        "Confidence band, and the rows used", "Prediction band, and the test rows"
    )
    margin = 0.5 * np.ptp(y)
    for ax in left, right:
        ax.set(xlabel=name, xlim=grid[[0, -1]] + np.ptp(grid) * np.array([-0.02, 0.02]))
        ax.set(ylim=(y.min() - margin, y.max() + margin))
        ax.locator_params(nbins=5)
    left.set_ylabel(data.target)
    right.plot(x_test, y_test, "o", color=HELD_OUT, ms=3.5, mew=0)
    shades = [ax.fill([], [], color=FIT, alpha=0.2, lw=0, animated=True)[0] for ax in (left, right)]
    fits, used = [mover(ax, FIT, zorder=4) for ax in (left, right)], dot(left, DATA, 3.5)

    def update(m: int = 12) -> str:
        m = min(max(m, fewest), len(y))
        beta, sigma_hat, inverse = _estimate(X[:m], y[:m])

        def reaches(rows: Array) -> tuple[Array, Array]:
            """Return how far the confidence band and the prediction band reach from the line."""
            doubt = np.sum(rows @ inverse * rows, axis=1)
            unit = stdtrit(m - 2, 0.975) * sigma_hat
            return unit * np.sqrt(doubt), unit * np.sqrt(doubt + 1)

        line = X_grid @ beta
        for shade, fit, reach in zip(shades, fits, reaches(X_grid), strict=True):
            upper, lower = np.c_[grid, line + reach], np.c_[grid, line - reach]
            shade.set_xy(np.vstack([upper, lower[::-1]]))
            fit.set_data(grid[[0, -1]], line[[0, -1]])
        shown = slice(0, m, 1 + m // 400)
        set_dots(used, x[shown], y[shown])
        inside = np.abs(y_test - X_test @ beta) <= reaches(X_test)[1]
        narrow, wide = (readable(reach[0], 3) for reach in reaches(X[:m].mean(0, keepdims=True)))
        return (
            f"m = {m}: at their narrowest, the 95% bands reach ±{narrow} and ±{wide}. "
            f"The prediction band holds {inside.sum()} of the {len(inside)} test rows."
        )

    presets = {"12 rows": {"m": 12}, "48 rows": {"m": 48}, "all": {"m": len(y)}}
    text = "A fitted line with its confidence band, and the same line with its prediction band."
    return Scene(figure, update, text, presets, ahead=True)


@styled
def collinear_cloud() -> Scene:
    """Sliders: `correlation`, of two standardised features, and `lam`, ridge's λ₂."""
    m, sigma, truth = 25, 2, np.array([2, 1])
    # Whatever the correlation ρ, XᵀX has these eigenvectors, with eigenvalues m(1 ± ρ). Along
    # each, least squares errs with variance σ²/eigenvalue, and ridge keeps a share of its answer.
    directions = np.array([[1, 1], [1, -1]]) / np.sqrt(2)
    along = directions @ truth
    noise = np.random.default_rng(0).normal(0, sigma, (_SAMPLES, 2))
    lams = np.geomspace(0.01, 1000, 51)

    def errors(eigenvalues: Array, lam: Array) -> tuple[Array, Array]:
        """Return the bias² and the variance at each λ, added over the two coefficients."""
        kept = eigenvalues / (eigenvalues + lam[:, None])
        bias = np.sum(((1 - kept) * along) ** 2, axis=1)
        return bias, np.sum(kept**2 * sigma**2 / eigenvalues, axis=1)

    figure, (left, right) = panels("Fits to 100 samples (+ is the truth)", "Their average error")
    left.set(xlabel="β₁", ylabel="β₂", xlim=(-3.5, 7.5), ylim=(-2.6, 4.6), aspect="equal")
    left.axhline(0, color=DATA, lw=0.6)
    left.axvline(0, color=DATA, lw=0.6)
    key(left, {"least squares": DATA, "ridge": FIT}, "upper right")
    plain, shrunk = dot(left, DATA, 3), dot(left, FIT, 3)
    _mark_truth(left, *truth)
    log_axis(right, "x", lams[0], lams[-1], "λ₂")
    right.set(ylabel="squared distance from β", ylim=(-0.1, 5.4))
    key(right, {"bias²": ERROR, "variance": RIVAL, "their sum": FIT}, "upper left")
    total, here = mover(right, FIT, lw=6, alpha=0.35), dot(right, FIT)
    bias_curve, variance_curve = mover(right, ERROR, lw=1.5), mover(right, RIVAL, lw=1.5)

    def update(correlation: float = 0.9, lam: float = 10**0.6) -> str:
        if not (-1 < correlation < 1 and lam >= 0):
            raise ValueError("correlation must be between -1 and 1, and lam must not be negative.")
        eigenvalues = m * np.array([1 + correlation, 1 - correlation])
        fits = along + noise / np.sqrt(eigenvalues)
        set_dots(plain, *(fits @ directions).T)
        set_dots(shrunk, *((fits * eigenvalues / (eigenvalues + lam)) @ directions).T)

        bias, variance = errors(eigenvalues, lams)
        bias_curve.set_data(lams, bias)
        variance_curve.set_data(lams, variance)
        total.set_data(lams, bias + variance)
        (_, bias), (unpenalised, variance) = errors(eigenvalues, np.array([0, lam]))
        set_dots(here, lam, bias + variance)
        return (
            f"ρ = {correlation:.2f}, λ₂ = {lam:.4g}: bias² {bias:.2f} + variance "
            f"{variance:.2f} = {bias + variance:.2f}, against {unpenalised:.2f} for least squares."
        )

    presets = {
        "unrelated": {"correlation": 0, "lam": 0.01},
        "collinear": {"correlation": 0.9, "lam": 0.01},
        "some ridge": {"correlation": 0.9, "lam": 10**0.6},
        "too much": {"correlation": 0.9, "lam": 100},
    }
    text = "Least squares and ridge on two correlated features, and bias and variance against λ."
    return Scene(figure, update, text, presets, ahead=True)
