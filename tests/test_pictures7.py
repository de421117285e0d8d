"""What lesson 7's figure draws, against independent numbers."""

import numpy as np
import pandas as pd
from artists import Panel, assert_named_bars, follows, points, same
from reference import mse, penalised, with_ones

from course_utils import figures, load_table
from course_utils.figures import DATA, EXACT, FIT, HELD_OUT, RIVAL


def test_your_table(tmp_path):
    rng = np.random.default_rng(1)
    rows = pd.DataFrame(rng.normal(size=(120, 4)) * [1, 20, 0.1, 5], columns=list("abcd"))
    rows["price"] = 300 + rows @ [10, -2, 0, 5] + rng.normal(0, 15, len(rows))
    rows.to_csv(tmp_path / "prices.csv", index=False)
    table = load_table(tmp_path / "prices.csv", "price")
    scene = figures.your_table(table)
    scene.update(lam=0.15, mix=0.7)
    features, y = table.features_train.to_numpy(), table.y_train

    def fitted(fit, lam, mix):
        """Return X, scaled as the rows `fit` say, and their β in the target's units."""
        X = with_ones((features - features[fit].mean(axis=0)) / features[fit].std(axis=0))
        lam *= len(fit)
        return X, y.std() * penalised(X[fit], y[fit] / y.std(), lam * mix, lam * (1 - mix))

    def rmse(lam, mix):
        rounds = [(*fitted(fit, lam, mix), held) for fit, held in table.folds]
        return np.sqrt(np.mean([mse(X[held], y[held], beta) for X, beta, held in rounds]))

    w = dict(zip("abcd", fitted(range(len(y)), 0.15, 0.7)[1][1:], strict=True))
    bars = Panel(scene, "Coefficients", "per standard deviation")
    assert assert_named_bars(bars, FIT, w) == list("bdac")

    fit, held = table.folds[-1]
    X, beta = fitted(fit, 0.15, 0.7)
    held = held[y[held].argsort()]
    predictions = Panel(scene, "Held-out rows", "actual price", "predicted")
    same(predictions.dots(HELD_OUT), points(y[held], X[held] @ beta))
    follows(predictions.curve(EXACT, moving=False), lambda actual: actual)

    errors = Panel(scene, "The error", "λ per row", "cross-validated RMSE")
    assert errors.key() == {"ridge": DATA, "lasso": RIVAL}
    follows(errors.curve(DATA, moving=False)[::4], lambda lam: rmse(lam, 0))
    follows(errors.curve(RIVAL, moving=False)[::4], lambda lam: rmse(lam, 1))
    same(errors.dots(FIT), [[0.15, rmse(0.15, 0.7)]])
