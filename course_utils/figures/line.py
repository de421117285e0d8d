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
from .parts import flag, key, log_axis, mover, panels, some_epochs, trail, until_gone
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

    `least` is that line's MSE. Gradient descent is stable while η is below `limit`.
    """

    def __init__(self, data: Dataset) -> None:
        self.X, self.y = known_rows(data.features_train, data.y_train)
        self.feature, self.target = data.features_train.columns[0], data.target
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

    def draw_rows(self, ax: Axes, with_best: bool = True, alpha: float = 0.5) -> None:
        ax.plot(self.X[:, 1], self.y, "o", color=DATA, ms=3.5, alpha=alpha, mew=0)
        ax.set(xlabel=self.feature, ylabel=self.target)
        ax.margins(y=0.15)
        ax.locator_params(axis="x", nbins=4)
        if with_best:
            heights = self.ends @ self.best
            ax.plot(self.ends[:, 1], heights, "--", color=EXACT, lw=1.2, label="least squares")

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
    """Three panels that follow solvers: their lines, their paths on the contours, their losses.

    `methods` maps names to colours, and a student's `solver` is added to them. `show[name]` draws
    a path and says where it ended. The *excess MSE* is the MSE minus `least`. It is drawn from
    `floor`, which counts as having arrived, up to `ceiling`.
    """

    def __init__(
        self, data: Dataset, most_epochs: int, methods: dict[str, str], solver: Solver | None
    ) -> None:
        require_solver(solver)
        self.solver, self.note, given = solver, "", Line(data)
        if given.limit <= 0.9999:  # the sliders assume that descent is stable up to η = 1
            scaled = (data.features_train - given.X[:, 1].mean()) / given.X[:, 1].std()
            data = replace(data, features_train=scaled.add_suffix(", standardised"))
            self.note = (
                f" The feature is standardised: as it came, η had a limit of {given.limit:.2g}."
            )
        super().__init__(data)
        top = power_below(float(np.mean(self.y**2))) + 2
        decades = 8 if top - power_below(self.y.var()) <= 7 else 12
        self.floor, self.ceiling = 10.0 ** (top - decades), 10.0**top
        methods = methods if solver is None else methods | {"your solver": YOURS}

        self.figure, (left, middle, right) = panels(
            "The fit", "The path and MSE contours", "The loss"
        )
        self.draw_rows(left)
        left.legend(loc="upper left", handlelength=1, borderaxespad=0)
        self.draw_surface(middle)
        log_axis(right, "x", 1, most_epochs, "epoch")
        log_axis(right, "y", self.floor, self.ceiling, "excess MSE", capped=True)
        key(right, methods, "upper left")
        room = (self.ceiling / self.floor) ** (0.05 + 0.13 * len(methods))
        right.set_ylim(top=room * self.ceiling)  # the key stands above any loss
        self.flag = flag(right, 0.04, 0.3)
        last = list(methods)[-1]  # it is drawn thin, so that those beneath it still show
        self.show = {name: self._add(methods[name], 1.5 if name == last else 3) for name in methods}

    def _add(self, color: str, width: float) -> Callable[[Array], str]:
        fit = mover(self.figure.axes[0], color, lw=width + 1)
        way, loss = (trail(ax, color, width, 5 + 2 * width) for ax in self.figure.axes[1:])

        def show(path: Array) -> str:
            epochs = some_epochs(len(path) - 1)
            drawn = self._drawable(path[epochs])
            fit.set_data(self.ends[:, 1], self.ends @ drawn[-1])
            way(*until_gone(self.figure.axes[1], drawn[:, ::-1]).T)
            loss(epochs[1:], self.excess(path[epochs[1:]]))
            return self.words(path[-1])

        return show

    def yours(self, *settings: float, **named: float) -> str:
        """Run and draw the student's solver, if there is one, and say where it ended."""
        if self.solver is None:
            return ""
        path = students_path(self.solver, self.X, self.y, *settings, **named)
        if self.ran_away(path) and not self.flag.get_text():
            self.flag.set_text("yours diverges")
        return f" Yours: {self.show['your solver'](path)}."

    def excess(self, path: Array) -> Array:
        """Return the excess MSE of each β, held between floor and ceiling even if it overflows."""
        return np.fmin(self.problem.mse(path) - self.least, self.ceiling).clip(self.floor)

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
