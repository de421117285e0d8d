"""Lesson 7: the elastic net on a student's own table."""

from dataclasses import replace

import numpy as np
from matplotlib.axis import Axis
from matplotlib.ticker import MaxNLocator

from ..data import Dataset, add_bias
from ..exact import Problem
from ..inputs import Array
from ..player import Scene
from .colours import DATA, EXACT, FIT, HELD_OUT, RIVAL
from .parts import dot, key, log_axis, named_bars, panels, readable, set_dots, styled
from .penalties import PenaltyPath, rounds

_LAMS = np.geomspace(1e-4, 10, 26)


def readable_ticks(axis: Axis, room: int = 60) -> None:
    """Label an axis with readable numbers: as many as fit in `room` characters side by side."""
    low, high = axis.get_view_interval()
    for gaps in range(6, 1, -1):
        ticks = np.asarray(MaxNLocator(gaps, steps=[1, 2, 5, 10]).tick_values(low, high))
        ticks = ticks[(low <= ticks) & (ticks <= high)]
        longest = max(len(readable(tick, 12)) for tick in ticks)
        if room * (ticks[1] - ticks[0]) / (high - low) > longest:
            break
    else:
        ticks = ticks[[0, -1]]
    axis.set_ticks(ticks, [readable(tick, 12).replace("-", "−") for tick in ticks])


def _paths(problem: Problem) -> dict[float, PenaltyPath]:
    """Return the paths of ridge, the lasso and an even mix, with λ counted per row."""
    return {mix: PenaltyPath(problem, mix, _LAMS * problem.m) for mix in (0, 0.5, 1)}


def _solve(paths: dict[float, PenaltyPath], lam: float, mix: float) -> Array:
    near = paths[1 if mix == 1 else 0.5]
    return near.solve(lam * near.problem.m * mix, lam * near.problem.m * (1 - mix))


@styled
def your_table(table: Dataset) -> Scene:
    """Sliders: `lam`, which is (λ₁ + λ₂)/m for a target of unit spread, and `mix`, λ₁'s share.

    The rows are boiled down once, so a move costs the same however many there are.
    """
    from ..tables import preparation  # here, so that the other lessons load no file reader

    prepare = preparation()

    def matrices(part: Dataset) -> tuple[Array, Array]:
        X = add_bias(prepare.fit_transform(part.features_train))
        return X, add_bias(prepare.transform(part.features_test))

    mean, spread = table.y_train.mean(), table.y_train.std()
    y, nets, judges = (table.y_train - mean) / spread, [], []
    for fit, held, X_held in rounds(replace(table, y_train=y), matrices):
        nets.append(_paths(fit))
        judges.append(Problem(X_held, y[held]))
    # Show up to 80 rows of the last fold, from its lowest target to its highest.
    ranks = np.linspace(0, len(held) - 1, min(len(held), 80)).astype(int)
    some = np.argsort(y[held], kind="stable")[ranks]
    X_some, actual = X_held[some], table.y_train[held][some]
    everything = _paths(Problem(add_bias(prepare.fit_transform(table.features_train)), y))

    def rmse(betas: list[Array]) -> Array:
        """Cross-validate: `betas` has one β, or one path, for each fold."""
        errors = [judge.mse(beta) for judge, beta in zip(judges, betas, strict=True)]
        return spread * np.sqrt(np.mean(errors, axis=0))

    def predict(beta: Array) -> Array:
        return mean + spread * (beta @ X_some.T)

    figure, (left, middle, right) = panels("Coefficients", "Held-out rows", "The error")
    top = np.argsort(-np.abs(_solve(everything, 0.01, 0)[1:]).round(9), kind="stable")[:12]
    reach = (
        spread * np.abs(np.vstack([path.betas for path in everything.values()])[:, 1 + top]).max()
    )
    show = named_bars(left, prepare.get_feature_names_out()[top].tolist(), reach or spread)
    left.set_xlabel("per standard deviation")

    seen = np.append(actual, predict(np.vstack([path.betas for path in nets[-1].values()])))
    ends = np.array([seen.min(), seen.max()]) + spread * np.array([-0.3, 0.3])
    middle.plot(ends, ends, "--", color=EXACT, lw=1)
    middle.set(xlabel=f"actual {table.target}"[:30], ylabel="predicted", xlim=ends, ylim=ends)

    curves = np.array([rmse([net[mix].betas for net in nets]) for mix in (0, 0.5, 1)])
    right.plot(_LAMS, curves[0], color=DATA, lw=1.5)
    right.plot(_LAMS, curves[2], color=RIVAL, lw=1.5)
    key(right, {"ridge": DATA, "lasso": RIVAL}, "best")
    log_axis(right, "x", _LAMS[0], _LAMS[-1], "λ per row")
    margin = 0.1 * np.ptp(curves) + 0.005 * spread
    right.set(ylabel="cross-validated RMSE", ylim=(curves.min() - margin, curves.max() + margin))
    for ax in left, middle:
        readable_ticks(ax.xaxis, room=22)
    for ax in middle, right:
        readable_ticks(ax.yaxis, room=200)  # these labels are stacked, so their length is no matter
    predictions, here = dot(middle, HELD_OUT, 5), dot(right, FIT)

    def update(lam: float = 0.01, mix: float = 0.5) -> str:
        if not (lam >= 0 and 0 <= mix <= 1):
            raise ValueError("lam must not be negative, and mix must be from 0 to 1.")
        w = _solve(everything, lam, mix)[1:]
        betas = [_solve(net, lam, mix) for net in nets]
        error = float(rmse(betas))
        show(spread * w[top])
        set_dots(predictions, actual, predict(betas[-1]))
        set_dots(here, lam, error)
        return (
            f"λ per row = {readable(lam, 2)}, mix = {mix:.2f}: {np.count_nonzero(w)} of {len(w)} "
            f"columns in use. Cross-validated RMSE {readable(error)}; "
            f"the target's standard deviation is {readable(spread)}."
        )

    presets = {
        "light ridge": {"lam": 0.001, "mix": 0},
        "light lasso": {"lam": 0.01, "mix": 1},
        "sparse lasso": {"lam": 0.1, "mix": 1},
        "heavy lasso": {"lam": 10**-0.5, "mix": 1},
        "only the mean": {"lam": 10, "mix": 1},
    }
    text = (
        "The elastic net on a table: coefficients, held-out predictions, and the error against λ."
    )
    return Scene(figure, update, text, presets, ahead=True)
