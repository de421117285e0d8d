"""What lesson 5's figures draw, against independent numbers."""

import numpy as np
import pandas as pd
import pytest
from artists import Panel, assert_named_bars, follows, follows_epochs, points, same, strokes
from reference import folds, loss, penalised, standardised, subgradient_path

from course_utils import breast_cancer, figures
from course_utils.figures import DATA, ERROR, EXACT, FIT, HELD_OUT, YOURS

CANCER = breast_cancer()
FEATURES, y = CANCER.features_train, CANCER.y_train
X = standardised(FEATURES, like=FEATURES)


def held_out_scores(lam1, lam2):
    scores = np.empty(len(y))
    for fit, held in folds(y):
        scaled = standardised(FEATURES, like=FEATURES.iloc[fit])
        scores[held] = scaled[held] @ penalised(scaled[fit], y[fit], lam1, lam2)
    return scores


@pytest.mark.parametrize(
    ("point", "slope", "color"),
    [(0, -0.8, FIT), (0, 1.2, ERROR), (-1.5, -1, FIT), (-1.5, 1, ERROR)],
)
def test_supporting_lines(point, slope, color):
    scene = figures.supporting_lines()
    scene.update(point=point, slope=slope)
    graph = Panel(scene, "A line through", "w", "|w|")
    follows(graph.curve(EXACT, moving=False), abs)
    follows(graph.curve(color), lambda w: abs(point) + slope * (w - point))
    same(graph.dots(color), [[point, abs(point)]])
    slopes = Panel(scene, "The slopes that stay below", "point", "slope")
    steps = slopes.curve(EXACT, moving=False)
    same(points(np.sign(steps[:, 0]), steps[:, 1]), [[-1, -1], [0, -1], [0, 1], [1, 1]])
    same(slopes.dots(color), [[point, slope]])


def shorter_steps(X, y, lam1, lam2, eta, epochs):
    return subgradient_path(X, y, lam1, lam2, eta / 3, epochs, np.zeros(31))


@pytest.mark.parametrize("solver", [None, shorter_steps])
def test_subgradient_steps(solver):
    scene = figures.subgradient_steps(CANCER, solver)
    scene.update(eta=0.06, lam1=12, lam2=3, epochs=25)
    best = penalised(X, y, 12, 3)
    runs = {"subgradient method": (FIT, subgradient_path(X, y, 12, 3, 0.06, 25, np.zeros(31)))}
    if solver:
        runs["your solver"] = YOURS, solver(X, y, 12, 3, 0.06, 25)

    bars = Panel(scene, "The best β so far", "feature", "coefficient")
    same(bars.dots(EXACT), points(range(1, 31), best[1:]))
    losses = Panel(scene, "The loss", "epoch", "% above the least loss")
    assert losses.key() == {name: color for name, (color, _) in runs.items()}
    for color, path in runs.values():
        gaps = 100 * (loss(X, y, path, 12, 3) / loss(X, y, best, 12, 3) - 1)
        assert color == YOURS or gaps.argmin() < 25, "The best β should not be the last one here."
        drawn = np.array(bars.curves(color))
        same(drawn[..., 0].round(), points(range(1, 31), range(1, 31)))
        same(drawn[..., 1], points(0, path[gaps.argmin(), 1:]))
        follows_epochs(losses.curve(color), gaps)
        same(losses.dots(color), [[25, gaps[-1]]])

    accuracy = Panel(scene, "Held-out accuracy")
    left, right = (accuracy.ticks("x")[name] for name in ("baseline", "exact β"))
    right_calls = np.mean((held_out_scores(12, 3) > 0.5) == y)
    same(accuracy.curves(DATA, moving=False), strokes(left, 0, left, np.mean(y == 1)))
    same(accuracy.curves(HELD_OUT), strokes(right, 0, right, right_calls))


def test_look_alikes():
    scene = figures.look_alikes(CANCER, lam1=12)
    caption = scene.update(lam2=60)
    top = FEATURES.columns[np.abs(penalised(X, y, 12, 1)[1:]).argmax()]
    names = list(FEATURES.corr()[top].abs().nlargest(3).index)
    w = pd.Series(penalised(X, y, 12, 60)[1:], FEATURES.columns)
    group = Panel(scene, "The group", "coefficient")
    assert assert_named_bars(group, FIT, w) == names

    draws = np.random.default_rng(0).integers(len(y), size=(25, len(y)))
    again = pd.DataFrame([penalised(X[i], y[i], 12, 60)[1:] for i in draws], columns=w.index)
    dots = group.dots(DATA)
    for name, place in group.ticks("y").items():
        same(dots[dots[:, 1].round() == place, 0], again[name])
        assert f"{name} {w[name]:z.3f} (spread {again[name].std():.3f})" in caption

    everyone, places = Panel(scene, "All features", "feature", "coefficient"), np.arange(1, 31)
    same(everyone.curves(FIT), strokes(places, 0, places, w))
    same(everyone.dots(EXACT), points(places[w == 0], 0))
    assert f"in use: {np.sum(w != 0)} of 30" in caption


def test_class_scores():
    names = ["malignant", "benign"]
    scene = figures.class_scores(CANCER, lam1=12, lam2=3, names=names)
    scene.update(threshold=0.62)
    scores = held_out_scores(12, 3)
    classes = Panel(scene, "Held-out scores", "score", "% of the class")
    same(classes.curve(FIT)[:, 0], [0.62, 0.62])
    histograms, mistaken = classes.shapes(HELD_OUT, moving=False), classes.shapes(ERROR)
    for label, side, histogram, wrong in zip((1, 0), (1, -1), histograms, mistaken, strict=True):
        drawn, edges, _ = histogram.get_data()
        counts = np.histogram(scores[y == label].clip(edges[0], edges[-1]), edges)[0]
        shares = side * 100 * counts / counts.sum()
        same(drawn, shares)
        name = classes.texts()[names[label]]
        assert np.sign(name.get_position()[1] - 0.5) == side
        # The 1s below the threshold are filled in as mistakes, and the 0s above it.
        middles = (edges[1:] + edges[:-1]) / 2
        filled = wrong.get_path().contains_points(points(middles, 0.99 * shares))
        assert list(filled[counts > 0]) == list((side * middles < side * 0.62)[counts > 0])

    kinds = {
        "malignant": lambda threshold: np.sum((scores > threshold) & (y == 0)),
        "benign": lambda threshold: np.sum((scores <= threshold) & (y == 1)),
    }
    mistakes = Panel(scene, "called wrongly", "threshold", "rows")
    styles = mistakes.key("linestyle")
    for name, count in kinds.items():
        follows(mistakes.curve(ERROR, moving=False, style=styles[name]), count)
    same(mistakes.dots(ERROR), [[0.62, count(0.62)] for count in kinds.values()])
    same(mistakes.curve(FIT)[:, 0], [0.62, 0.62])
