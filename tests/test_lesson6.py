"""Lesson 6: the claims in its text, and what its figures show."""

import re
from dataclasses import replace

import numpy as np
from lessons import python_blocks, run, tagged
from numpy.testing import assert_allclose, assert_array_equal

import course_utils as cu
from course_utils import figures


def solved(name):
    """Return the lesson's names, after running the solution that defines `name`."""
    (text,) = [text for text in tagged(6, "solution") if f"def {name}" in text]
    names = dict(run(6).names)
    exec(python_blocks(text)[0], names)
    return names


def test_one_cutoff_finds_the_zeros_and_its_neighbours_do_not():
    misjudged = dict(re.findall(r"below +(\S+):.* (\d+) features misjudged", run(6).printed))
    assert misjudged.pop("0.001") == "0"
    assert misjudged and "0" not in misjudged.values()


def test_the_coordinate_update_gives_the_courses_solver_and_the_zeros():
    names = solved("coordinate_update")
    path = cu.coordinate_descent(names["X"], names["y"], 5, 1, 200)
    assert_allclose(names["beta"], path[-1], atol=1e-10)
    assert_array_equal(names["beta"] == 0, names["exact"] == 0)


def test_the_other_solutions_numbers(capsys):
    solved("worst_violation")
    solved("accelerated")
    at_minimum, rough, plain, accelerated = map(float, capsys.readouterr().out.split())
    assert at_minimum == 0 and rough > 5
    assert (plain, accelerated) == (1308, 69)


def table_with(gram, pulls):
    """Return centred rows with this XᵀX and Xᵀy, so that the intercept is 0."""
    half = np.linalg.cholesky(gram).T / np.sqrt(2)
    target = np.linalg.solve(half.T, np.divide(pulls, 2))
    return cu.add_bias(np.vstack([half, -half])), np.r_[target, -target]


def test_the_homeworks_first_zero_does_not_last():
    X, y = table_with([[4, 2], [2, 4]], [10, 1])
    assert_allclose(cu.proximal_gradient(X, y, 2, 0, 1)[-1], [0, 4 / 3, 0], atol=1e-12)
    assert_allclose(cu.lasso(X, y, 2), [0, 13 / 6, -1 / 3], atol=1e-12)


def test_the_pencil_problem():
    X, y = table_with([[2, 1], [1, 2]], [7, 4])
    assert_allclose(cu.lasso(X, y, 3), [0, 2, 0], atol=1e-12)
    assert cu.lasso(X, y, 1.01)[2] == 0 < cu.lasso(X, y, 0.99)[2]


def test_a_step_under_a_bound_never_raises_the_loss():
    scene = figures.quadratic_bound()

    def rise(caption):
        before, after = re.search(r"loss from (\S+) to (\S+)\.$", caption).groups()
        return float(after) - float(before)

    for eta in 0.05, 0.5, 1:
        for beta in np.linspace(-2, 4, 13):
            caption = scene.update(eta, beta)
            assert "gives a bound" in caption and rise(caption) <= 0
    too_bold = scene.update(**scene.presets["too bold"])
    assert "no bound" in too_bold and rise(too_bold) > 0
    assert "to 0.00," in scene.update(**scene.presets["into the corner"])


def test_two_of_the_three_paths_stay_in_the_crease():
    update = figures.three_paths().update
    assert "exactly 0" not in update(epochs=1)
    for epochs in range(10, 41, 3):
        for eta in 0.15, 0.3:
            caption = update(epochs, eta)
            assert caption.endswith("proximal gradient exactly 0, coordinate descent exactly 0.")
            assert "subgradient exactly" not in caption


def test_the_race_on_the_tumours():
    update = figures.race(cu.breast_cancer()).update

    def zeros(epochs):
        return [int(count) for count in re.findall(r"zeros (\d+)", update(epochs))]

    assert zeros(200)[1] < zeros(95)[2] == zeros(200)[2] == 19
    assert zeros(2000) == [0, 19, 19]
    assert update() == update(2000)


def test_the_race_is_the_same_in_other_units():
    data = cu.breast_cancer()
    in_thousandths = replace(data, y_train=1000 * data.y_train)
    assert figures.race(in_thousandths, lam1=5000).update(100) == figures.race(data).update(100)
