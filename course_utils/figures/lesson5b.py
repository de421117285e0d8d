"""Lesson 5, the fitted model: what λ₂ adds, and scores turned into calls."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from ..data import Dataset, standardise
from ..exact import Problem
from ..inputs import Array
from ..player import Scene
from .colours import DATA, ERROR, EXACT, FIT, HELD_OUT
from .parts import bars, dot, mover, named_bars, panels, set_dots, set_segments, short_name, styled
from .penalties import rounds


@styled
def look_alikes(data: Dataset, lam1: float = 5) -> Scene:
    """Slider: `lam2`. It follows the top feature at λ₂ = 1, and the two most like it."""
    X, y = standardise(data)[0], data.y_train
    problem, rng = Problem(X, y), np.random.default_rng(0)
    resamples = [Problem(X[rows], y[rows]) for rows in rng.integers(len(y), size=(25, len(y)))]
    top = X[:, 1 + np.abs(problem.solve(lam1, 1)[1:]).argmax()]
    likeness = np.abs(top @ X[:, 1:]) / np.linalg.norm(X[:, 1:], axis=0).clip(1e-9)
    group = np.argsort(-likeness, kind="stable")[:3]
    names = [str(name) for name in pd.get_dummies(data.features_train).columns[group]]

    # A search is shortest from the same resample's fit at a nearby λ₂.
    whole = {at: problem.solve(lam1, at) for at in np.geomspace(2, 700, 8)}
    starts = {at: [each.solve(lam1, at, whole[at]) for each in resamples] for at in whole}

    def fits(lam2: float) -> tuple[Array, Array]:
        """Return all the coefficients, and a row of the group's for each resample."""
        near = starts[min(starts, key=lambda start: abs(np.log1p(start) - np.log1p(lam2)))]
        again = [each.solve(lam1, lam2, guess) for each, guess in zip(resamples, near, strict=True)]
        return problem.solve(lam1, lam2, again[0])[1:], np.array(again)[:, 1 + group]

    seen = np.append([fits(lam2)[1] for lam2 in (1, 10, 100)], [-0.01, 0.01])
    figure, (left, right) = panels("The group (dots: resamples)", "All features (rings: zeros)")
    show_group, cloud = named_bars(left, names, np.abs(seen).max()), dot(left, DATA, 3.5)
    heights = np.arange(len(group)) + np.linspace(0.17, 0.33, len(resamples))[:, None]
    columns = np.arange(1, X.shape[1])
    right.set(xlabel="feature", ylabel="coefficient", xlim=(0, X.shape[1]), ylim=left.get_xlim())
    left.set(xlabel="coefficient", xlim=(1.05 * seen.min(), 1.05 * seen.max()))
    left.locator_params("x", nbins=5)
    right.locator_params("x", integer=True)
    lengths = bars(right, FIT, min(160 / len(columns), 14))
    rings = mover(right, EXACT, "o", mfc="white", ms=5)

    def update(lam2: float = 1) -> str:
        w, again = fits(lam2)
        show_group(w[group])
        set_dots(cloud, again.ravel(), heights.ravel())
        set_segments(lengths, columns, 0, columns, w)
        rings.set_data(columns[w == 0], w[w == 0])
        words = map("{} {:z.3f} (spread {:.3f})".format, names, w[group], again.std(axis=0, ddof=1))
        return (
            f"λ₂ = {lam2:.4g}: {', '.join(words)}. Features in use: {np.sum(w != 0)} of {len(w)}."
        )

    presets = {f"λ₂ = {lam2}": {"lam2": lam2} for lam2 in (1, 10, 100, 1000)}
    text = "The coefficients of correlated features on resampled rows, and of all the features."
    return Scene(figure, update, text, presets, ahead=True)


@styled
def class_scores(
    data: Dataset, lam1: float = 5, lam2: float = 1, names: Sequence[str] = ("class 0", "class 1")
) -> Scene:
    """Slider: `threshold`, from 0 to 1. A held-out score above that is called `names[1]`."""
    zero, one = (short_name(str(name), 24) for name in names)
    scores, y = held_out_scores(data, lam1, lam2), data.y_train
    of_0s, of_1s = scores[y == 0], scores[y == 1]
    figure, (left, right) = panels("Held-out scores of each class", "Rows that are called wrongly")

    low, high = np.quantile(scores, [0.005, 0.995])
    edges = np.linspace(min(low, -0.1), max(high, 1.1), 41)
    up, down = _shares(of_1s, edges), -_shares(of_0s, edges)
    for heights in up, down:
        left.stairs(heights, edges, fill=True, color=HELD_OUT, alpha=0.35)
    reach = 1.35 * max(up.max(), -down.min())
    left.set(xlabel="score", ylabel="% of the class", xlim=edges[[0, -1]], ylim=(-reach, reach))
    left.yaxis.set_major_formatter(lambda share, _: f"{abs(share):g}")
    left.axhline(0, color=DATA, lw=0.6)
    for height, side, words in (0.98, "top", one), (0.02, "bottom", zero):
        left.text(0.02, height, words, transform=left.transAxes, va=side)
    wrong_1s = left.stairs(up, edges, fill=True, color=ERROR, animated=True)
    wrong_0s = left.stairs(down, edges, fill=True, color=ERROR, animated=True)

    def mistakes(threshold: float) -> tuple[int, int]:
        return np.sum(of_0s > threshold), np.sum(of_1s <= threshold)

    thresholds = np.arange(101) / 100
    counts = np.array([mistakes(threshold) for threshold in thresholds])
    curves = right.plot(thresholds, counts[:, 0], "-", thresholds, counts[:, 1], "--", color=ERROR)
    most = max(counts.max(), 1)
    right.set(xlabel="threshold", ylabel="rows", xlim=(-0.03, 1.03))
    right.set_ylim(-0.04 * most, 1.45 * most)
    right.locator_params("y", integer=True, nbins=5)
    right.legend(curves, [zero, one], loc="upper center", borderaxespad=0)
    cut, place, here = mover(left, FIT), mover(right, FIT), dot(right, ERROR)

    def update(threshold: float = 0.5) -> str:
        threshold = round(threshold, 9)
        false_1s, false_0s = mistakes(threshold)
        wrong_1s.set_data(edges=np.minimum(edges, threshold))
        wrong_0s.set_data(edges=np.maximum(edges, threshold))
        cut.set_data([threshold, threshold], [-0.78 * reach, 0.78 * reach])
        place.set_data([threshold, threshold], [0, most])
        set_dots(here, threshold, [false_1s, false_0s])
        return (
            f"Threshold {threshold:.2f}: wrong on {false_1s} of the {len(of_0s)} {zero} rows, and "
            f"on {false_0s} of the {len(of_1s)} {one} rows. "
            f"Held-out accuracy {1 - (false_1s + false_0s) / len(y):.3f}."
        )

    presets = {"low": {"threshold": 0.3}, "halfway": {"threshold": 0.5}, "high": {"threshold": 0.7}}
    text = "The held-out scores of the two classes, and both kinds of mistake at each threshold."
    return Scene(figure, update, text, presets, ahead=True)


def _shares(scores: Array, edges: Array) -> Array:
    """Return the percentage of the scores in each bin. The end bins take all beyond them."""
    return 100 * np.histogram(scores.clip(edges[0], edges[-1]), edges)[0] / len(scores)


def held_out_scores(data: Dataset, lam1: float, lam2: float) -> Array:
    """Score each training row with an elastic net that was scaled and fitted on the other folds."""
    return scorer(data)(lam1, lam2)


def scorer(data: Dataset) -> Callable[..., Array]:
    """Prepare the folds once. Return the function from λ₁, λ₂ and a guess at β to the scores."""
    if set(data.y_train) != {0, 1}:
        raise ValueError(
            f"This figure classifies, but {data.target!r} is not a 0/1 outcome. "
            "Choose a target with two values."
        )
    encoded = pd.get_dummies(data.features_train, dtype=float)  # the same columns in every round
    parts = list(rounds(replace(data, features_train=encoded)))

    def score(lam1: float, lam2: float, guess: Array | None = None) -> Array:
        scores = np.empty(len(encoded))
        for problem, held, X_held in parts:
            scores[held] = X_held @ problem.solve(lam1, lam2, guess)
        return scores

    return score
