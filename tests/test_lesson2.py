"""Lesson 2: what its figures say, on any table, and the claims in its prose."""

import numpy as np
import pytest
from lessons import python_blocks, run, tagged
from numpy.testing import assert_allclose
from test_lesson1 import flats

import course_utils as cu
from course_utils import figures

BMI = cu.diabetes_bmi()
X, y = cu.add_bias(BMI.features_train), BMI.y_train


def words_on(scene):
    return {text.get_text() for ax in scene.figure.axes for text in ax.texts}


@np.errstate(all="ignore")  # as in `live`
def test_descent_names_each_fate():
    scene = figures.descent(BMI)
    for eta, epochs, words in [
        (0.01, 100, "on its way"),
        (0.5, 10_000, "β = (152.3, 953.4), MSE 3930.8. It has arrived"),
        (0.999, 10_000, "It has arrived"),
        (1, 9, "β = (304.0, "),
        (1, 10, "β = (0.0, "),
        (1, 10_000, "On the edge"),
        (1.001, 1, "diverges"),
        (1.2, 10_000, "β overflowed. It diverges"),
    ]:
        assert words in scene.update(eta, epochs)
        assert ("diverges" in words_on(scene)) == (eta > 1)


def test_the_step_sizes_are_few_and_walk_over_the_edge():
    options = figures.eta_slider(0.1).options
    assert len(options) <= 150
    assert options[options.index(1) - 1 : options.index(1) + 2] == (0.999, 1, 1.001)


@pytest.mark.parametrize("unit", [1e-6, 1, 1e6])
def test_the_sliders_suit_a_table_of_any_scale(unit):
    scene = figures.descent(flats(unit))
    assert "It has arrived. The feature is standardised" in scene.update(0.1, 2000)
    assert "still on its way" in scene.update(0.001, 100)
    assert "It diverges" in scene.update(1.05, 12)
    assert scene.figure.axes[0].get_xlabel() == "area, standardised"


@pytest.mark.parametrize("solver", [None, cu.batch_gd])
def test_no_loss_can_cross_the_key(solver):
    scene = figures.descent(flats(), solver)
    scene.figure.draw_without_rendering()
    ax = scene.figure.axes[2]
    scene.update(1.2, 100)  # this loss reaches the ceiling
    highest = max(line.get_window_extent().y1 for line in ax.lines)
    assert highest < ax.get_legend().get_window_extent().y0


def test_a_scale_makes_a_bowl_of_any_feature():
    for data in [BMI, flats()]:
        scene = figures.feature_scale(data)
        assert "κ = 1.0." in scene.update(**scene.presets["bowl"])
    assert "κ = 463.3" in figures.feature_scale(BMI).update(1)


def test_a_flipped_sign_climbs_beside_the_reference():
    def flipped(rows, targets, rate, steps):
        path = np.zeros((steps + 1, 2))
        for k in range(steps):
            path[k + 1] = path[k] + rate * 2 / len(rows) * rows.T @ (rows @ path[k] - targets)
        rows[:] = targets[:] = 0  # and it tramples on its inputs
        return path

    scene, alone = figures.descent(BMI, solver=flipped), figures.descent(BMI)
    for epochs in [10, 11]:
        assert scene.update(0.1, epochs).startswith(alone.update(0.1, epochs) + " Yours: β = (-")
    assert "yours diverges" in words_on(scene)
    assert alone.ahead and not scene.ahead
    with pytest.raises(TypeError, match="no brackets"):
        figures.descent(BMI, solver=cu.batch_gd(X, y, 0.1, 5))


def test_the_tilted_valley_shows_each_step_of_its_zigzag():
    scene = figures.tilted_valley()
    assert "across by -0.800, and along by 0.800. It zigzags" in scene.update()
    along, across = (line.get_ydata() for line in scene.figure.axes[2].lines[1:])
    assert_allclose(across[1:] / across[:-1], -0.8)
    assert_allclose(along[1:] / along[:-1], 0.8)
    assert "never overshoots" in scene.update(0.8, 0.2)
    assert "swings for ever" in scene.update(0, 1)
    assert "It diverges" in scene.update(0.8, 0.56) and "diverges" in words_on(scene)


def test_only_the_black_arrows_point_at_the_minimum():
    scene = figures.tilted_valley()
    scene.update()
    for line, on_eigenvector in zip(scene.figure.axes[0].lines[-2:], [False, True], strict=True):
        tails, tips = (line.get_xydata()[k::7] - [4, -2] for k in (0, 1))
        turned = np.abs(tails[:, 0] * tips[:, 1] - tails[:, 1] * tips[:, 0]) > 1e-9
        assert (turned != on_eigenvector).all()


def test_the_numbers_in_the_prose():
    names = dict(run(2).names)
    for block in python_blocks("\n".join(tagged(2, "solution"))):
        exec(block.partition("\n\n\n")[0], names)  # the function, without its investigation
    best, plain = names["best"], cu.batch_gd(X, y, 0.1, 3000)
    momentum = names["momentum_descent"](X, y, 0.1, 300)
    assert plain[:, 0].max() <= best[0] < 200 < momentum[:, 0].max()  # the swings are momentum's
    assert momentum[-1, 1] == pytest.approx(plain[-1, 1], rel=0.02)  # ten times as fast
    needed = {eta: names["epochs_needed"](X, y, eta, 1) for eta in [0.9, 0.99, 0.9978]}
    assert min(needed.values()) == needed[0.99] == 886


def test_a_convex_loss_can_have_many_end_points():
    twice = np.column_stack([X, X[:, 1]])
    ends = [cu.batch_gd(twice, y, 0.5, 10_000, start)[-1] for start in [[0, 0, 0], [0, 100, 0]]]
    assert abs(ends[0][1] - ends[1][1]) == pytest.approx(50)
    assert_allclose(twice @ ends[0], twice @ ends[1])


def test_the_second_question_on_paper():
    for x, expected in ([0, 0, 1, 3], [1, 6]), ([-1, -1, 0, 2], [2, 3]):
        rows = cu.add_bias(x)
        assert_allclose(np.linalg.eigvalsh(2 / 4 * rows.T @ rows), expected)
