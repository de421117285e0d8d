"""What lesson 2's figures draw, against independent numbers."""

import numpy as np
import pytest
from artists import Panel, crosses, follows, heights, points, same
from line_panels import BMI, X, assert_line, assert_runs, y
from reference import descend, iterate, least_squares, mse

from course_utils import figures
from course_utils.figures import DATA, EXACT, FIT, YOURS


def test_descent():
    scene = figures.descent(BMI)
    scene.update(eta=0.7, epochs=300)
    assert_runs(scene, {"gradient descent": (FIT, descend(X, y, 0.7, 300))})
    scene.update(eta=1.01, epochs=4)
    assert_runs(scene, {"gradient descent": (FIT, descend(X, y, 1.01, 4))}, "diverges")


def test_descent_beside_a_students_solver():
    scene = figures.descent(BMI, solver=lambda X, y, eta, epochs: descend(X, y, eta / 2, epochs))
    scene.update(eta=0.3, epochs=25)
    ours, theirs = descend(X, y, 0.3, 25), descend(X, y, 0.15, 25)
    assert_runs(scene, {"gradient descent": (FIT, ours), "your solver": (YOURS, theirs)})


def test_tilted_valley():
    scene = figures.tilted_valley()
    scene.update(correlation=0.6, eta=0.45, epochs=7)
    best, hessian = np.array([4, -2]), 2 * np.array([[1, 0.6], [0.6, 1]])
    path = iterate(lambda beta: beta - 0.45 * hessian @ (beta - best), [0, 0], 7)
    along, across = np.linalg.eigh(hessian).eigenvectors.T  # the flat direction, then the steep

    def excess(*beta):
        return (beta - best) @ hessian @ (beta - best) / 2

    down = Panel(scene, "Which way is down?", "β₁", "β₂")
    for color, count in (FIT, 12), (EXACT, 4):
        tails, tips = np.swapaxes([run for run in down.curves(color) if len(run) == 2], 0, 1)
        arrows, gradients = tips - tails, (tails - best) @ hessian
        same(arrows / np.linalg.norm(arrows), -gradients / np.linalg.norm(gradients))
        on_eigenvector = np.isclose(((tails - best) @ along) * ((tails - best) @ across), 0)
        assert list(on_eigenvector) == [color == EXACT] * count
        heads = np.array([run for run in down.curves(color) if len(run) == 3])
        same(heads[:, 1], tips)
        assert (np.sum((heads[:, ::2] - tips[:, None]) * arrows[:, None], axis=2) < 0).all()
    for name, other in ("along", across), ("across", along):
        same((down.texts()[name].get_position() - best) @ other, 0)

    surface = Panel(scene, "The path", "β₁", "β₂")
    labels = {float(words): text for words, text in surface.texts().items() if words != "start"}
    same(heights(surface.curves(DATA), excess), list(labels))
    same([excess(*text.get_position()) for text in labels.values()], list(labels))
    same(surface.dots(EXACT, moving=False), [best])
    same(surface.curve(FIT), path)
    for panel in down, surface:
        dotted = [line for line in panel.ax.lines if line.get_linestyle() == ":"]
        for line, normal in zip(dotted, (along, across), strict=True):
            ends = (line.get_transform() - panel.ax.transData).transform(line.get_xydata())
            same((ends - best) @ normal, [0, 0])
    same(surface.dots(FIT), [*path, path[-1]])

    remains = Panel(scene, "The distance that remains", "epoch")
    styles = remains.key("linestyle")
    for name, direction in ("along the valley", along), ("across it", across):
        distances = (best - path) @ direction
        same(
            remains.curve(FIT, style=styles[name]),
            points(range(8), distances * np.sign(distances[0])),
        )


def test_a_wild_zigzag_is_drawn_to_the_end_and_covers_no_words():
    scene = figures.tilted_valley()
    scene.update(correlation=0.98, eta=1, epochs=30)
    scene.figure.draw_without_rendering()
    remains = Panel(scene, "The distance that remains", "epoch")
    same(remains.curve(FIT, style="--"), points(range(31), 18**0.5 * 0.96 ** np.arange(31)), 0.02)
    assert remains.curve(FIT, style="-")[-1].tolist() == [30, remains.ticks("y")["≥ 5"]]
    surface = Panel(scene, "The path", "β₁", "β₂")
    for panel, words in [
        (surface, surface.texts()["start"]),
        (remains, remains.texts()["diverges"]),
        (remains, remains.ax.get_legend()),
    ]:
        assert not any(crosses(curve, words) for curve in panel.curves(FIT))


def test_no_contour_strikes_through_the_word_start():
    scene = figures.tilted_valley()
    scene.update()
    surface = Panel(scene, "The path", "β₁", "β₂")
    start, contours = surface.texts()["start"], surface.ax.lines
    assert start.get_animated() and start.get_bbox_patch().get_facecolor() == (1, 1, 1, 1)
    assert all(line.zorder < start.zorder for line in contours if line.get_color() == DATA)


@pytest.mark.parametrize(("eta", "drawn"), [(1, 2), (0.5, 30)])
def test_the_valleys_path_ends_two_steps_after_it_has_left_the_map(eta, drawn):
    scene = figures.tilted_valley()
    scene.update(correlation=0.98, eta=eta, epochs=30)
    hessian = 2 * np.array([[1, 0.98], [0.98, 1]])
    path = iterate(lambda beta: beta - eta * hessian @ (beta - [4, -2]), [0, 0], drawn)
    same(Panel(scene, "The path", "β₁", "β₂").curve(FIT), path)


def test_a_diverging_descent_does_not_paint_over_its_map():
    scene = figures.descent(BMI)
    path = descend(X, y, 1.2, 30)
    assert f"MSE {mse(X, y, path[-1]):.0e}" in scene.update(eta=1.2, epochs=30)
    same(Panel(scene, "The path", "slope β₁", "intercept β₀").curve(FIT), path[:3, ::-1])
    assert Panel(scene, "The loss", "epoch", "excess MSE").curve(FIT)[-1, 0] == 30
    (fit,) = (line for line in scene.figure.axes[0].lines if line.get_animated())  # out of view
    assert_line(fit.get_xydata(), path[-1])


def test_a_path_that_comes_back_to_the_map_is_drawn_whole():
    path = np.array([[0, 0], *([900 * (-1) ** k, 100 * k] for k in range(6)), [150, 900]])
    scene = figures.descent(BMI, solver=lambda *settings: path)
    scene.update(eta=0.1, epochs=7)
    same(Panel(scene, "The path", "slope β₁", "intercept β₀").curve(YOURS), path[:, ::-1])


def test_feature_scale():
    scene = figures.feature_scale(BMI)
    scene.update(scale=3)
    scaled = X * [1, 3]
    steepest = np.linalg.eigvalsh(2 / len(y) * scaled.T @ scaled)[-1]
    path = descend(scaled, y, 1 / steepest, 100)[:, ::-1]

    surface = Panel(scene, "100 steps", "slope β₁", "intercept β₀")
    assert surface.ax.get_aspect() == 1
    levels = heights(surface.curves(DATA), lambda b1, b0: mse(scaled, y, [b0, b1]))
    (words,) = surface.texts()
    same(levels, [float(value) for value in words.removeprefix("contours: MSE ").split(",")])
    same(surface.dots(EXACT), [least_squares(scaled, y)[::-1]])
    same(surface.curve(FIT), path)
    same(surface.dots(FIT), [path[-1]])

    def kappa(scale):
        return np.linalg.cond(X * [1, scale]) ** 2

    narrowness = Panel(scene, "How narrow", "scale", "condition number κ")
    follows(narrowness.curve(DATA, moving=False), kappa)
    same(narrowness.dots(FIT), [[3, kappa(3)]])
