"""What the figures of ridge and the lasso share: a scaled table, its folds, and a path over λ."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.model_selection import KFold

from ..data import Dataset, add_bias, standardise
from ..exact import Problem
from ..inputs import Array


def rounds(
    data: Dataset, matrices: Callable[[Dataset], tuple[Array, Array]] = standardise
) -> Iterator[tuple[Problem, NDArray, Array]]:
    """Yield each round of cross-validation: what to fit, the rows held out, and their X."""
    features, y = data.features_train, data.y_train
    for fit, held in data.folds or KFold(5, shuffle=True, random_state=0).split(y):
        part = Dataset(features.iloc[fit], features.iloc[held], y[fit], y[held], data.target)
        X_fit, X_held = matrices(part)
        yield Problem(X_fit, y[fit]), held, X_held


class PenaltyPath:
    """One problem, solved at each of the rising `lams`, and quickly at any other λ.

    λ₁ is the share `mix` of λ, and λ₂ is the rest. A solve is quickest from a good guess. But where
    the lasso has many answers, the guess decides which comes out. So each is taken from the path.
    """

    def __init__(self, problem: Problem, mix: float, lams: Array) -> None:
        self.problem, self.mix, self.lams = problem, mix, lams
        betas: list[Array] = [np.zeros(problem.X.shape[1])]
        for lam in lams[::-1]:
            betas.append(problem.solve(lam * mix, lam * (1 - mix), guess=betas[-1]))
        self.betas = np.array(betas[:0:-1])

    def at(self, lam: float) -> Array:
        on_path = np.isclose(self.lams, lam, rtol=1e-9, atol=0)
        if on_path.any():
            return self.betas[on_path.argmax()]
        return self.solve(lam * self.mix, lam * (1 - self.mix))

    def solve(self, lam1: float, lam2: float) -> Array:
        nearest = np.abs(self.lams * self.mix - lam1).argmin()
        return self.problem.solve(lam1, lam2, guess=self.betas[nearest])


class Scaled:
    """A data set made fit for a penalty, and for sliders whose range is fixed.

    Features are standardised unless they are numbers on one scale already. A slider's λ counts in
    a unit, a power of ten, chosen so that on any table 1000 is enough to flatten the model.
    """

    def __init__(self, data: Dataset) -> None:
        self.data, features = data, data.features_train
        spread = features.select_dtypes("number").std(skipna=False)
        complete = len(spread) == features.shape[1] and spread.notna().all()
        self.as_given = bool(complete and spread.max() < 1.5 * spread.min())
        self.names = [str(name) for name in pd.get_dummies(features).columns]
        self.X, self.y = self.matrices(data)[0], data.y_train
        self.centred = self.X[:, 1:] - self.X[:, 1:].mean(axis=0)
        self.pulls = np.abs(self.centred.T @ (self.y - self.y.mean()))
        if not self.pulls.any():
            raise ValueError("No feature varies with the target. Choose another target or table.")

    def matrices(self, data: Dataset) -> tuple[Array, Array]:
        if self.as_given:
            return add_bias(data.features_train), add_bias(data.features_test)
        return standardise(data)

    def unit(self, penalty: str, columns: Sequence[int] | slice = slice(None)) -> float:
        if penalty == "lasso":  # the last feature leaves where λ₁ reaches the strongest pull
            return 10 ** np.ceil(np.log10(self.pulls[columns].max() / 1000))
        # Ridge halves a lone coefficient where λ₂ reaches its column's sum of squares.
        return 10 ** np.round(np.log10(np.sum(self.centred**2, axis=0).max()))


class Validation:
    """Ridge or the lasso in each round, and its MSE on the held-out fold at each slider step."""

    def __init__(self, table: Scaled, penalty: str) -> None:
        self.unit, steps = table.unit(penalty), slider_steps(penalty)
        self.lams = self.unit * steps
        self.rounds = [
            (PenaltyPath(fit, penalty == "lasso", self.lams), Problem(X_held, table.y[held]))
            for fit, held, X_held in rounds(table.data, table.matrices)
        ]
        self.errors = np.array([held.mse(fit.betas) for fit, held in self.rounds])
        self.presets = {
            "hardly any penalty": {"lam": steps[0]},
            "least cross-validated error": {"lam": steps[self.errors.mean(axis=0).argmin()]},
            "a huge penalty": {"lam": steps[-1]},
        }

    def at(self, slider: float) -> Array:
        return np.array([held.mse(fit.at(self.unit * slider)) for fit, held in self.rounds])


def slider_steps(penalty: str) -> Array:
    """Return the values of the lesson's slider for a penalty."""
    return np.geomspace(0.1, 1000, 101) if penalty == "lasso" else np.geomspace(0.001, 1000, 121)


def setting(penalty: str, slider: float, unit: float) -> str:
    """Say which λ a slider stands for."""
    words = f"{'λ₁' if penalty == 'lasso' else 'λ₂'} = {slider * unit:.4g}"
    return words if unit == 1 else f"{words} (the slider × {unit:g})"


def amount(value: float) -> str:
    """Write a number with at least four digits, and no commas, as lesson 4's cells print it."""
    return f"{value:.0f}" if 1000 <= abs(value) < 1e7 else f"{value:.4g}"
