"""Lesson 4, part B: the lasso's corners, and cross-validation."""

from collections.abc import Callable, Sequence

import numpy as np
from matplotlib.axes import Axes

from ..data import Dataset, add_bias
from ..exact import Problem
from ..inputs import Array
from ..player import Scene
from .colours import DATA, EXACT, FIT, HELD_OUT
from .line import rings
from .parts import dot, log_axis, mover, panels, set_dots, short_name, styled
from .penalties import PenaltyPath, Scaled, Validation, amount, setting, slider_steps


@styled
def circle_and_diamond(data: Dataset, features: tuple[str, str] | None = None) -> Scene:
    """Sliders: `lam2` for ridge on the left and `lam1` for the lasso on the right.

    The model has the two `features` alone. Leave them out to have a telling pair chosen.
    """
    table = Scaled(data)
    pair = two_features(table, features)
    names = [table.names[j] for j in pair]
    problem = Problem(add_bias(table.X[:, 1:][:, pair]), table.y)
    unit2, unit1 = table.unit("ridge"), table.unit("lasso", pair)
    path = PenaltyPath(problem, 1, unit1 * slider_steps("lasso"))
    best = problem.solve(0, 0)[1:]
    hessian = 2 / problem.m * table.centred[:, pair].T @ table.centred[:, pair]
    circle = rings(np.zeros(2), 2 * np.eye(2), [1], points=72)
    # Make room for the diamond with no penalty, and for the contour through zero. That of two
    # near twins is so long that it is cut off instead.
    reach = np.abs(best).sum()
    largest = np.vstack([reach * circle, rings(best, hessian, [best @ hessian @ best / 2])])
    across, up = 1.05 * largest.clip(-2 * reach, 2 * reach).T
    half_width = max(0.75 * np.ptp(up), np.abs(across).max())
    figure, axes = panels("Ridge: a circle (+ is least squares)", "The lasso: a diamond")

    def panel(ax: Axes, ball: Array, order: int) -> Callable[[Array], str]:
        ax.set(xlim=(-half_width, half_width), ylim=(up.min(), up.max()), aspect="equal")
        ax.locator_params("x", nbins=4)  # room for labels as long as a price
        ax.set_xlabel(f"coefficient of {short_name(names[0])}")
        ax.set_ylabel(f"coefficient of {short_name(names[1])}")
        ax.axhline(0, color=DATA, lw=0.6)
        ax.axvline(0, color=DATA, lw=0.6)
        ax.plot(*best, "+", color=EXACT, ms=14, mew=1.5)
        budget, contour, here = mover(ax, FIT), mover(ax, DATA, lw=1.5), dot(ax, FIT)
        x, side = (0.99, "right") if best[0] < 0 else (0.02, "left")  # away from the contours
        value = ax.text(x, 0.98, "", transform=ax.transAxes, ha=side, va="top", animated=True)
        value.set(color=DATA, size=10, bbox={"fc": "white", "lw": 0, "pad": 1})

        def show(beta: Array) -> str:
            w = beta[1:]
            excess = (w - best) @ hessian @ (w - best) / 2
            budget.set_data(*(np.linalg.norm(w, order) * ball).T)
            contour.set_data(*rings(best, hessian, [excess], points=72).T)
            value.set_text(f"contour:\nMSE {amount(problem.mse(beta))}")
            set_dots(here, *w)
            sizes = [amount(size) if size else "exactly 0" for size in w]
            return f"{names[0]} {sizes[0]}, {names[1]} {sizes[1]}"

        return show

    ridge, lasso = panel(axes[0], circle, 2), panel(axes[1], circle[::18], 1)
    cornered = slider_steps("lasso")[np.count_nonzero(path.betas[:, 1:], axis=1) == 1]
    presets = {"mild": {"lam2": 0.1, "lam1": 100}}
    if cornered.size:
        presets["on the corner"] = {"lam2": 1, "lam1": cornered[-8:][0]}
    presets["a huge penalty"] = {"lam2": 10**1.5, "lam1": 1000}

    def update(lam2: float = 0.1, lam1: float = 100) -> str:
        return (
            f"Ridge, {setting('ridge', lam2, unit2)}: {ridge(problem.solve(0, unit2 * lam2))}. "
            f"Lasso, {setting('lasso', lam1, unit1)}: {lasso(path.at(unit1 * lam1))}."
        ) + ("" if table.as_given else " The features are standardised.")

    text = "A contour of the squared error touching ridge's circle, and one touching a diamond."
    return Scene(figure, update, text, presets, ahead=True)


def two_features(table: Scaled, features: Sequence[str] | None) -> list[int]:
    """Return the places of two columns whose contours are ellipses."""

    def distinct(i: int, j: int) -> bool:
        a, b = table.centred[:, i], table.centred[:, j]
        return bool((a @ b) ** 2 < 0.9999 * (a @ a) * (b @ b))

    if features is None:
        # Beside the strongest feature, one two thirds as strong leaves well before it.
        strongest = int(table.pulls.argmax())
        for partner in np.argsort(np.abs(table.pulls / table.pulls.max() - 2 / 3)):
            if distinct(partner, strongest):
                return [int(partner), strongest]
        raise ValueError("This figure needs a table with two features that are not collinear.")
    if len(features) != 2 or not set(features) <= set(table.names):
        raise ValueError(
            f"features must be two of {', '.join(table.names[:30])}, but is {features!r}. "
            "Leave it out to have two chosen."
        )
    pair = [table.names.index(name) for name in features]
    if not (distinct(*pair) and table.pulls[pair].any()):
        raise ValueError(f"The features {features!r} are collinear or useless. Choose two others.")
    return pair


@styled
def cross_validation(data: Dataset) -> Scene:
    """Slider: `lam`, the lasso's λ₁. It shows the folds, and the error on each."""
    folds = Validation(Scaled(data), "lasso")
    unit, lams, errors = folds.unit, folds.lams, folds.errors
    figure, (left, right) = panels("Each fold is held out once", "Each round's error, and the mean")

    m, sizes = len(data.y_train), np.array([held.m for _, held in folds.rounds])
    places, starts = range(len(sizes)), sizes.cumsum() - sizes
    for place in places:
        colors = [HELD_OUT if fold == place else "#C8C8C8" for fold in places]
        row = left.barh(place, sizes, left=starts, height=0.85, color=colors, edgecolor="white")
        words = ["" if fold == place else "fit" for fold in places]
        left.bar_label(row, words, label_type="center", size=9)
    scores = [
        left.text(middle, place, "", ha="center", va="center", size=9, animated=True)
        for place, middle in enumerate(starts + sizes / 2)
    ]
    left.set_yticks(places, [f"round {place + 1}" for place in places])
    left.set(xlim=(0, m), ylim=(len(sizes) - 0.5, -0.5), xticks=[*starts, m])
    left.set_xlabel("training rows, shuffled")
    right.plot(lams, errors.T, color=HELD_OUT, lw=1, alpha=0.6)
    right.plot(lams, errors.mean(axis=0), color=HELD_OUT, lw=3.5)
    right.set_ylabel("validation MSE")
    log_axis(right, "x", lams[0], lams[-1], "λ₁")
    each, mean = dot(right, HELD_OUT, 5), dot(right, FIT)

    def update(lam: float = 10) -> str:
        now = folds.at(lam)
        for score, error in zip(scores, now, strict=True):
            score.set_text(amount(error) if 0.01 <= error < 1e5 else f"{error:.1e}")
        set_dots(each, unit * lam, now)
        set_dots(mean, unit * lam, now.mean())
        return (
            f"{setting('lasso', lam, unit)}: the rounds score from {amount(now.min())} to "
            f"{amount(now.max())}. Their mean, the cross-validated MSE, is {amount(now.mean())}."
        )

    text = "The training rows cut into folds, and the lasso's error on each fold against λ."
    return Scene(figure, update, text, folds.presets, ahead=True)
