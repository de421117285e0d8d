"""Panels for a straight line through one feature: the fit, the loss surface and a solver's run."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from ..data import Dataset, add_bias
from ..exact import Problem
from ..inputs import Array
from .colours import DATA, EXACT, YOURS
from .parts import dot, flag, key, log_axis, mover, panels, set_dots, some_epochs
from .yours import Solver, require_solver, students_path


def known_rows(features: pd.DataFrame, y: Array) -> tuple[Array, Array]:
    """Return X and y for a table of one numeric feature, without the rows where it is missing."""
    if features.shape[1] != 1:
        raise ValueError(
            f"This figure needs a data set with one feature, as diabetes_bmi() is, but this has "
            f"{features.shape[1]}. Give load_table drop=[...] with the names of all but one."
        )
    if features.select_dtypes("number").empty:
        raise ValueError(
            f"A line needs a feature of numbers, but {features.columns[0]!r} holds text. "
            "Load the table with another column as its one feature."
        )
    known = features.notna().to_numpy()[:, 0]
    return add_bias(features[known]), y[known]


def standardised_if_steep(data: Dataset) -> Dataset:
    """Return a data set on which gradient descent is stable up to η = 1, as the sliders assume.

    If the feature as it stands would lower that limit, it is standardised, and its name says so.
    """
    line = Line(data)
    if line.limit > 0.9999:
        return data
    x = line.X[:, 1]
    train, test = (
        ((features - x.mean()) / x.std()).add_suffix(", standardised")
        for features in (data.features_train, data.features_test)
    )
    return replace(data, features_train=train, features_test=test)


def rings(centre: Array, hessian: Array, heights: ArrayLike, points: int = 48) -> Array:
    """Return the contours of a quadratic loss at `heights` above its minimum, with NaN between."""
    angles = np.append(np.linspace(0, 2 * np.pi, points + 1), np.nan)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    ellipse = circle @ np.linalg.inv(np.linalg.cholesky(hessian / 2))  # the contour at height 1
    return centre + np.concatenate([radius * ellipse for radius in np.sqrt(heights)])[:-1]


def power_below(value: float) -> int:
    """Return the exponent of the greatest power of ten that is not above `value`."""
    return int(np.floor(np.log10(value)))


def number_like(value: float, usual: float) -> str:
    """Format a number with the decimals that suit one of the `usual` size. It may have run away."""
    if not np.isfinite(value):
        return "overflowed"
    if abs(value) > 1000 * usual:
        return f"{value:.0e}"
    if not 1e-4 < usual < 1e12:
        return f"{value:.3e}"
    decimals = 0 if usual >= 1e5 else max(1, 3 - power_below(usual))
    return f"{value:z.{decimals}f}"


class Line:
    """A data set with one feature, and its least squares line.

    The *excess MSE* is the MSE minus `least`. It is drawn from `floor`, which counts as having
    arrived, up to `ceiling`. Gradient descent is stable while η is below `limit`.
    """

    def __init__(self, data: Dataset) -> None:
        self.data = data
        self.X, self.y = known_rows(data.features_train, data.y_train)
        x = self.X[:, 1]
        if len(np.unique(x)) < 2 or len(np.unique(self.y)) < 2:
            raise ValueError("A line needs a feature and a target that vary. Choose other columns.")
        self.problem = Problem(self.X, self.y)
        self.best = self.problem.solve(0, 0)
        self.least = self.problem.mse(self.best)
        self.ends = add_bias([x.min(), x.max()])
        self.hessian = 2 / len(x) * self.X.T @ self.X
        self.limit = 2 / np.linalg.eigvalsh(self.hessian)[-1]
        # The size of each coefficient, or if that is near zero, of a change in it that matters.
        self.sizes = np.maximum(np.abs(self.best), self.y.std() / np.array([1, 2 * x.std()]))
        top = power_below(float(np.mean(self.y**2))) + 2
        decades = 8 if top - power_below(self.y.var()) <= 7 else 12
        self.floor, self.ceiling = 10.0 ** (top - decades), 10.0**top

    def draw_rows(self, ax: Axes, with_best: bool = True, alpha: float = 0.5) -> None:
        ax.plot(self.X[:, 1], self.y, "o", color=DATA, ms=3.5, alpha=alpha, mew=0)
        ax.set_xlabel(self.data.features_train.columns[0], parse_math=False)
        ax.set_ylabel(self.data.target, parse_math=False)
        ax.margins(y=0.15)
        ax.locator_params(axis="x", nbins=4)
        if with_best:
            ax.plot(self.ends[:, 1], self.ends @ self.best, "--", color=EXACT, lw=1.2)

    def draw_surface(self, ax: Axes) -> None:
        """Draw contours, each marked with its MSE, on a map that holds both zero and the best β."""
        outward = np.copysign(self.sizes, self.best)
        near, far = self.best - outward * [1.35, 1.25], self.best + outward * [1.35, 0.75]
        # The values stand on a ray from the best β to the higher of the two corners far from zero.
        corner = max(far, np.array([near[0], far[1]]), key=self.problem.mse)
        highest = self.problem.mse(corner) - self.least
        for share in [0.12, 0.27, 0.46, 0.7]:
            level = self.round_level(share**2 * highest)
            ring = rings(self.best, self.hessian, [level - self.least], points=720)
            ax.plot(ring[:, 1], ring[:, 0], color=DATA, lw=0.7)
            place = self.best + np.sqrt((level - self.least) / highest) * (corner - self.best)
            label = ax.text(place[1], place[0], f"{level:g}", size=8.5, color="#505050")
            label.set(ha="center", va="center", bbox={"fc": "white", "lw": 0, "pad": 0.5})
        ax.plot(self.best[1], self.best[0], "+", color=EXACT, ms=11, mew=1.5, zorder=4)
        ax.set(xlabel="slope β₁", xlim=sorted([near[1], far[1]]))
        ax.set(ylabel="intercept β₀", ylim=sorted([near[0], far[0]]))
        ax.locator_params(axis="x", nbins=4)

    def round_level(self, excess: float) -> float:
        """Return a round MSE that is about `excess` above the least."""
        return round(self.least + excess, -power_below(excess / 2))

    def excess(self, path: Array) -> Array:
        """Return the excess MSE of each β, held between floor and ceiling even if it overflows."""
        return np.fmin(self.problem.mse(path) - self.least, self.ceiling).clip(self.floor)

    def mse_words(self, mse: float) -> str:
        return number_like(mse, self.y.var())

    def beta_words(self, beta: Array) -> str:
        intercept, slope = map(number_like, beta, self.sizes)
        return f"β = ({intercept}, {slope})"

    def words(self, beta: Array) -> str:
        if not np.isfinite(beta).all():
            return "β overflowed"
        return f"{self.beta_words(beta)}, MSE {self.mse_words(self.problem.mse(beta))}"


class Runs(Line):
    """Three panels that follow solvers: their lines, their paths on the contours, their losses."""

    def __init__(self, data: Dataset, most_epochs: int) -> None:
        super().__init__(data)
        self.figure, self.axes = panels("The fit", "The path and MSE contours", "The loss")
        self.draw_rows(self.axes[0])
        self.draw_surface(self.axes[1])
        log_axis(self.axes[2], "x", 1, most_epochs, "epoch")
        log_axis(self.axes[2], "y", self.floor, self.ceiling, "excess MSE", capped=True)
        self.flag = flag(self.axes[2])
        self.labels: dict[str, str] = {}
        key(self.axes[0], {"least squares": EXACT}, "upper left")
        self.axes[0].get_legend().get_lines()[0].set(ls="--", lw=1.2)  # type: ignore[union-attr]

    def add(self, label: str, color: str, width: float = 1.5) -> Callable[[Array], str]:
        """Add a solver. Return the function that draws its path and says where that ended."""
        fit, trail, loss = (mover(ax, color, lw=width) for ax in self.axes)
        fit.set_linewidth(width + 1)
        here, now = dot(self.axes[1], color, 5 + 2 * width), dot(self.axes[2], color, 5 + 2 * width)
        self.labels[label] = color
        key(self.axes[2], self.labels, "upper left")
        room = (self.ceiling / self.floor) ** (0.05 + 0.13 * len(self.labels))
        self.axes[2].set_ylim(top=room * self.ceiling)  # the key stands above any loss

        def show(path: Array) -> str:
            epochs = some_epochs(len(path) - 1)
            excess, drawn = self.excess(path[epochs]), self._drawable(path[epochs])
            fit.set_data(self.ends[:, 1], self.ends @ drawn[-1])
            trail.set_data(drawn[:, 1], drawn[:, 0])
            loss.set_data(epochs[1:], excess[1:])
            set_dots(here, drawn[-1, 1], drawn[-1, 0])
            set_dots(now, epochs[-1], excess[-1])
            return self.words(path[-1])

        return show

    def add_yours(self, solver: Solver | None) -> Callable[..., str]:
        """Add a student's solver, if there is one. Return the function that runs and draws it."""
        require_solver(solver)
        if solver is None:
            return lambda *settings, **named: ""
        show = self.add("your solver", YOURS)

        def run(*settings: float, **named: float) -> str:
            path = students_path(solver, self.X, self.y, *settings, **named)
            if self.ran_away(path) and not self.flag.get_text():
                self.flag.set_text("yours diverges")
            return f" Yours: {show(path)}."

        return run

    def ran_away(self, path: Array) -> bool:
        """Say whether a path ends with over ten times the MSE that it began with."""
        return not self.problem.mse(path[-1]) <= 10 * self.problem.mse(path[0])

    def _drawable(self, path: Array) -> Array:
        """Leave out the points that are too far off to draw, but keep the way that a path left."""
        distances = np.abs(path / self.sizes).max(axis=1) / 1e6
        drawn = np.where(distances[:, None] <= 1, path, np.nan)
        if len(path) > 1 and distances[1] > 1:
            drawn[1] = path[1] / distances[1]
        return drawn
