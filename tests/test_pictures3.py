"""What lesson 3's figures draw, against independent numbers."""

import math

import numpy as np
from line_panels import BMI, X, assert_runs, y
from reference import descend

from course_utils import figures
from course_utils.figures import FIT, RIVAL, YOURS


def sgd(X, y, eta, epochs, b=1, decay=math.inf, seed=0):
    draws = np.random.default_rng(seed).integers(len(y), size=(epochs, math.ceil(len(y) / b), b))
    beta, path, t = np.zeros(2), [np.zeros(2)], 0
    for epoch in draws:
        for rows in epoch:
            beta = beta - eta / (1 + t / decay) * 2 / b * X[rows].T @ (X[rows] @ beta - y[rows])
            t += 1
        path.append(beta)
    return np.array(path)


def other_draws(X, y, eta, epochs, b=1, decay=500):
    return sgd(X, y, eta, epochs, b, decay, seed=1)


def test_stochastic():
    scene = figures.stochastic(BMI)
    scene.update(eta=0.1, epochs=6, decay=200, constant=False)
    assert_runs(scene, {"SGD": (FIT, sgd(X, y, 0.1, 6, decay=200))})
    scene.update(eta=0.1, epochs=6, decay=200, constant=True)
    assert_runs(scene, {"SGD": (FIT, sgd(X, y, 0.1, 6))})


def test_stochastic_beside_a_students_solver():
    scene = figures.stochastic(BMI, solver=other_draws)
    scene.update(eta=0.1, epochs=4, decay=200)
    ours, theirs = sgd(X, y, 0.1, 4, decay=200), other_draws(X, y, 0.1, 4, decay=200)
    assert_runs(scene, {"SGD": (FIT, ours), "your solver": (YOURS, theirs)})


def test_minibatches():
    runs = {"batch": (RIVAL, descend(X, y, 0.2, 30)), "mini-batch": (FIT, sgd(X, y, 0.2, 30, 19))}
    theirs = {"your solver": (YOURS, other_draws(X, y, 0.2, 30, 19, math.inf))}
    for solver, expected in (None, runs), (other_draws, runs | theirs):
        scene = figures.minibatches(BMI, solver)
        scene.update(batch_size=19, eta=0.2, epochs=30)
        assert_runs(scene, expected)
