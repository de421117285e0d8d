"""What lesson 2's figures draw, against independent numbers."""

import numpy as np
from artists import Panel, follows, heights, points, same
from line_panels import BMI, X, assert_runs, y
from matplotlib.path import Path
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
        for curve in panel.curves(FIT):
            drawn = Path(panel.ax.transData.transform(curve))
            assert not drawn.intersects_bbox(words.get_window_extent(), filled=False)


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
