"""Lesson 3: stochastic gradient descent and mini-batches."""

from bisect import bisect_left
from functools import cache, partial
from math import ceil, inf

import numpy as np

from ..data import Dataset
from ..inputs import Array
from ..player import Scene
from ..solvers import batch_gd, sgd
from .colours import FIT, RIVAL
from .line import Runs
from .parts import styled
from .yours import Solver

_ETAS = 0.3 * 10 ** (0.04 * np.arange(-50, 17))  # the steps of the lesson's slider


def _diverges(X: Array, eta: float, batch_size: int = 1) -> bool:
    """Say whether a constant η makes SGD diverge on X.

    The loss cannot tell, since near the limit the noise alone throws it up and down. But with all
    targets zero there is no noise, and a starting error either dies away or grows.
    """
    start, epochs = np.ones(X.shape[1]), min(100, ceil(7000 * batch_size / len(X)))
    end = sgd(X, np.zeros(len(X)), eta, epochs, batch_size, decay=None, start=start)[-1]
    return not np.abs(end).sum() <= start.sum()  # NaN counts as growth


@styled
def stochastic(data: Dataset, solver: Solver | None = None) -> Scene:
    """Sliders: `eta`, `epochs`, `decay`, and `constant`, which switches the schedule off.

    A `solver(X, y, eta, epochs, decay=...)` is drawn beside the reference.
    """
    runs = Runs(data, 500, {"SGD": FIT}, solver)
    X, y = runs.X, runs.y
    diverges = cache(partial(_diverges, X))

    def verdict(eta: float, constant: bool, path: Array) -> tuple[str, str]:
        """Return a warning and its reason. Neither depends on how many epochs are shown."""
        if constant and diverges(eta):
            return "diverges", " It diverges: the steps are too long."
        if constant and diverges(1.1 * eta):
            return "very noisy", " It is only just stable, so the noise is huge."
        if diverges(eta) and runs.ran_away(path[:2]):
            return "thrown far off", " The first steps were too long, and threw it far off."
        return "", ""

    def update(
        eta: float = 0.3, epochs: int = 20, decay: float = 500, constant: bool = False
    ) -> str:
        decay = inf if constant else decay
        path = sgd(X, y, eta, epochs, decay=decay)
        last = eta / (1 + (epochs * len(y) - 1) / decay)
        steps = f"η stays at {eta:.3g}" if constant else f"η falls from {eta:.3g} to {last:.2g}"
        warning, reason = verdict(eta, constant, path)
        runs.flag.set_text(warning)
        return (
            f"{steps}. Epoch {epochs}: {runs.show['SGD'](path)}, against "
            f"{runs.mse_words(runs.least)} at best.{reason}{runs.yours(eta, epochs, decay=decay)}"
        )

    edge = bisect_left(_ETAS[:-1], True, key=diverges)  # the first step that is too long
    short, usual, long = (_ETAS[max(0, edge - below)] for below in (39, 14, 6))
    presets: dict[str, dict] = {
        "settles": {"eta": usual, "epochs": 200, "decay": 500, "constant": False},
        "noise floor": {"eta": usual, "epochs": 50, "constant": True},
        "ten times as long": {"eta": usual, "epochs": 500, "constant": True},
        "freezes early": {"eta": usual, "epochs": 200, "decay": 5, "constant": False},
        "diverging": {"eta": _ETAS[edge], "epochs": 2, "constant": True},
    }
    if solver is not None:
        presets = {
            "short steps": {"eta": short},
            "the usual": {"eta": usual},
            "long": {"eta": long},
        }
    text = "Stochastic gradient descent: its line, its path, and its loss after each epoch."
    return Scene(runs.figure, update, text, presets, ahead=solver is None)


@styled
def minibatches(data: Dataset, solver: Solver | None = None) -> Scene:
    """Sliders: `batch_size`, `eta`, `epochs`. Both methods take the same constant step η.

    A `solver(X, y, eta, epochs, b=..., decay=...)` is drawn beside the reference.
    """
    runs = Runs(data, 100, {"batch": RIVAL, "mini-batch": FIT}, solver)
    X, y = runs.X, runs.y
    diverges = cache(partial(_diverges, X))

    def update(batch_size: int = 9, eta: float = 0.1, epochs: int = 100) -> str:
        stochastic_end = runs.show["mini-batch"](sgd(X, y, eta, epochs, batch_size, decay=None))
        batch_end = runs.show["batch"](batch_gd(X, y, eta, epochs))
        runs.flag.set_text("diverges" if eta > runs.limit or diverges(eta, batch_size) else "")
        return (
            f"An epoch reads {ceil(len(y) / batch_size)} × {batch_size} rows. After {epochs} "
            f"epochs, mini-batch {stochastic_end}; batch {batch_end}."
            f"{runs.yours(eta, epochs, b=batch_size, decay=inf)}"
        )

    presets = {f"b = {b}": {"batch_size": b} for b in (1, 9, 57, len(y))}
    text = "Mini-batch against batch gradient descent: lines, paths, and the loss after each epoch."
    return Scene(runs.figure, update, text, presets, ahead=solver is None)
