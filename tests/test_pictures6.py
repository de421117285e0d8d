"""What lesson 6's figures draw, against independent numbers."""

import numpy as np
import pytest
from artists import Panel, follows, follows_epochs, one, points, same
from reference import iterate, loss, penalised, standardised, subgradient_path, with_ones

from course_utils import breast_cancer, figures
from course_utils.figures import DATA, EXACT, FIT, RIVAL

METHODS = {"subgradient": "#882255", "proximal gradient": FIT, "coordinate descent": RIVAL}


def lowest(function):
    """Find a minimum by trying every thousandth."""
    w = np.arange(-6000, 6001) / 1000
    return w[function(w).argmin()]


def shrink(z, t):
    return np.sign(z) * np.maximum(np.abs(z) - t, 0)


def three_runs(X, y, lam1, lam2, eta, epochs, start):
    penalty = np.arange(len(start)) > 0
    step = 1 / (np.linalg.norm(X, 2) ** 2 + lam2)

    def proximal(beta):
        gradient = X.T @ (X @ beta - y) + lam2 * penalty * beta
        return shrink(beta - step * gradient, step * lam1 * penalty)

    def sweep(beta):
        for j, x in enumerate(X.T):
            beta[j] = 0
            beta[j] = shrink(x @ (y - X @ beta), lam1 * penalty[j]) / (x @ x + lam2 * penalty[j])
        return beta

    return {
        "subgradient": subgradient_path(X, y, lam1, lam2, eta, epochs, start),
        "proximal gradient": iterate(proximal, start, epochs),
        "coordinate descent": iterate(sweep, start, epochs),
    }


@pytest.mark.parametrize("z", [-2.1, 0.3])
def test_threshold(z):
    scene = figures.threshold()
    scene.update(t=0.8, z=z)

    def cost(z):
        return lambda w: (w - z) ** 2 / 2 + 0.8 * np.abs(w)

    best = lowest(cost(z))
    graph = Panel(scene, "½(w − z)² + t |w|", "w", "loss")
    follows(graph.curve(FIT), cost(z))
    same(graph.dots(FIT), [[best, cost(z)(best)]])
    rule, every_z = Panel(scene, "Where its minimum lies", "z", "best w"), np.arange(-32, 33) / 10
    same(np.interp(every_z, *rule.curve(FIT).T), [lowest(cost(z)) for z in every_z])
    same(rule.dots(FIT), [[z, best]])
    follows(rule.curve(DATA, moving=False), lambda z: z)  # with no penalty


def test_quadratic_bound():
    scene = figures.quadratic_bound()
    scene.update(eta=0.6, beta=4.5)

    def smooth(w):
        return (w - 2) ** 2 / 2

    def stand_in(w):
        return smooth(4.5) + (4.5 - 2) * (w - 4.5) + (w - 4.5) ** 2 / (2 * 0.6)

    left = Panel(scene, "The smooth part", "w", "loss")
    assert left.key() == {"truth": EXACT, "stand-in": FIT}
    follows(left.curve(EXACT, moving=False), smooth)
    follows(left.curve(FIT), stand_in)
    same(left.dots(EXACT), [[4.5, smooth(4.5)]])
    right, new = Panel(scene, "plus λ₁|w|", "w", "loss"), lowest(lambda w: stand_in(w) + abs(w))
    follows(right.curve(EXACT, moving=False), lambda w: smooth(w) + abs(w))
    follows(right.curve(FIT, style="-"), lambda w: stand_in(w) + abs(w))
    same(right.dots(EXACT), [[4.5, smooth(4.5) + 4.5]])
    same(right.dots(FIT), [[new, stand_in(new) + new]])
    same(right.curve(FIT, style=":"), points(new, [stand_in(new) + new, smooth(new) + new]))


def test_three_paths():
    scene = figures.three_paths()
    scene.update(epochs=9, eta=0.2)
    X = with_ones([[1, 1.4], [1, 0.2], [-1, -0.2], [-1, -1.4]])
    y = X @ [0, 3.6, -1.2]
    surface = Panel(scene, "Three paths", "β₁", "β₂")
    same(surface.dots(EXACT, moving=False), [penalised(X, y, 3, 0)[1:]])
    contours = one(surface.ax.collections)
    for level, contour in zip(contours.levels, contours.get_paths(), strict=True):
        values = loss(X, y, np.insert(contour.vertices, 0, 0, axis=1), 3, 0)
        same(values, np.full(len(values), level), within=0.001)
    traces = Panel(scene, "The coefficient that should be 0", "epoch", "β₂")
    assert traces.key() == METHODS
    for name, path in three_runs(X, y, 3, 0, 0.2, 9, [0, -1, 1.6]).items():
        trail = surface.curve(METHODS[name])
        if name == "coordinate descent":  # a stair for each epoch: first β₁ moves, then β₂
            same(trail[1::2], points(path[1:, 1], path[:-1, 2]))
            trail = trail[::2]
        same(trail, path[:, 1:])
        same(surface.dots(METHODS[name]), [path[-1, 1:]])
        same(traces.curve(METHODS[name]), points(range(10), path[:, 2]))


def test_race():
    data = breast_cancer()
    scene = figures.race(data, lam1=12, lam2=3)
    scene.update(epochs=25)
    X, y = standardised(data.features_train, like=data.features_train), data.y_train
    best = penalised(X, y, 12, 3)
    losses = Panel(scene, "The loss", "epoch", "% above the least loss")
    zeros = Panel(scene, "exactly zero", "epoch", "zeros")
    assert losses.key() == METHODS
    assert zeros.key() == {f"the exact solution has {np.sum(best == 0)}": EXACT}
    assert zeros.level(EXACT) == np.sum(best == 0)
    eta = round(np.linalg.norm(best) / 60, 2)
    for name, path in three_runs(X, y, 12, 3, eta, 25, np.zeros(31)).items():
        gaps = 100 * (loss(X, y, path, 12, 3) / loss(X, y, best, 12, 3) - 1)
        for panel, values in (losses, gaps), (zeros, np.sum(path[:, 1:] == 0, axis=1)):
            follows_epochs(panel.curve(METHODS[name]), values)
            same(panel.dots(METHODS[name]), [[25, values[-1]]])
