"""What lesson 1's figures draw, against independent numbers."""

from itertools import combinations, product

import numpy as np
from artists import Panel, crosses, follows, one, points, same, strokes
from lessons import run
from line_panels import BEST, BMI, X, assert_line, map_panel, rows_panel, y
from matplotlib.backends.backend_agg import FigureCanvasAgg
from reference import least_squares, mse, with_ones

from course_utils import figures
from course_utils.figures import DATA, ERROR, EXACT, FIT, HELD_OUT


def test_fit_by_hand():
    scene = figures.fit_by_hand(BMI)
    scene.update(intercept=170, slope=600)
    rows = rows_panel(scene, "Your line")
    assert_line(rows.curve(FIT), [170, 600])
    on_row, on_line = np.swapaxes(rows.curves(ERROR), 0, 1)
    assert len(on_row) > 30 and set(map(tuple, on_row)) <= set(zip(X[:, 1], y, strict=True))
    same(on_line, points(on_row[:, 0], 170 + 600 * on_row[:, 0]))
    same(map_panel(scene, "MSE map").dots(FIT), [[600, 170]])


def test_the_line_fitted_by_hand_stays_on_its_axes_at_the_ends_of_the_lessons_sliders():
    sliders, scene = run(1).figures[0].sliders, figures.fit_by_hand(BMI)
    rows = rows_panel(scene, "Your line")
    for beta in product(*[(slider.min, slider.max) for slider in sliders.values()]):
        scene.update(*beta)
        low, high = rows.ax.get_ylim()
        heights = np.r_[rows.curve(FIT)[:, 1], y]
        assert low < heights.min() and heights.max() < high, beta


def test_no_label_of_the_projection_is_drawn_over_another():
    scene = figures.projection()
    FigureCanvasAgg(scene.figure).draw()
    labels = [text for text in scene.figure.axes[1].texts if text.get_text()]
    assert any("Xβ" in text.get_text() for text in labels)
    for beta in product(np.linspace(0, 3, 7), np.linspace(-1, 2, 7)):
        scene.update(*beta)
        boxes = [text.get_window_extent() for text in labels]
        assert not any(a.overlaps(b) for a, b in combinations(boxes, 2)), beta


def test_the_residual_keeps_off_the_labels_beside_the_plane_it_moves_in():
    scene = figures.projection()
    scene.figure.draw_without_rendering()
    space = Panel(scene, "an axis for each row")
    labels = space.texts()
    del labels["ones"]  # Xβ itself can be put on this one
    for beta in product(np.linspace(0, 3, 7), np.linspace(-1, 2, 13)):
        scene.update(*beta)
        assert not [name for name in labels if crosses(space.curve(ERROR), labels[name])], beta


def test_projection():
    scene = figures.projection()
    scene.update(intercept=1.5, slope=-0.7)
    x, target = np.array([-1, 0, 1]), np.array([0, 4, 2])
    best, predicted = least_squares(with_ones(x), target), 1.5 - 0.7 * x
    rows = Panel(scene, "Three rows", "x", "y")
    same(rows.dots(DATA, moving=False), points(x, target))
    same(rows.curve(EXACT, moving=False), points(x, best[0] + best[1] * x))
    same(rows.curve(FIT), points(x, predicted))
    same(rows.dots(FIT), points(x, predicted))
    same(rows.curves(ERROR), strokes(x, target, x, predicted))

    # Whatever the point of view, Xβ is β₀ times the arrow "ones" plus β₁ times the arrow "x".
    space = Panel(scene, "an axis for each row")
    tips = np.array([text.xy for text in space.ax.texts if hasattr(text, "arrow_patch")])
    labels = [space.texts()[name].get_position() for name in ("ones", "x")]
    arrows = np.array([tips[np.linalg.norm(tips - label, axis=1).argmin()] for label in labels])
    here, foot = [1.5, -0.7] @ arrows, best @ arrows
    top = one(space.dots(DATA, moving=False))
    assert "y = (0, 4, 2)" in space.texts()
    same(space.dots(FIT), [here])
    same(space.curve(ERROR), [here, top])
    same(space.curve(EXACT, moving=False, style="--"), [foot, top])
    same(top[0], foot[0])
    assert top[1] > foot[1]


def test_training_size():
    scene = figures.training_size(BMI)
    scene.update(m=17)

    def fitted(m):
        return least_squares(X[: int(m)], y[: int(m)])

    def training(m):
        return mse(X[: int(m)], y[: int(m)], fitted(m))

    def held_out(m):
        return mse(with_ones(BMI.features_test), BMI.y_test, fitted(m))

    rows = rows_panel(scene, "Fitted to m rows")
    same(rows.dots("#505050"), points(X[:17, 1], y[:17]))
    assert_line(rows.curve(FIT), fitted(17))
    assert_line(rows.curve(EXACT, moving=False, style="--"), BEST)
    errors = Panel(scene, "learning curve", "training rows m", "MSE")
    assert errors.key() == {"on the test rows": HELD_OUT, "on its m training rows": DATA}
    for color, error in (DATA, training), (HELD_OUT, held_out):
        follows(errors.curve(color, moving=False), error)
        same(errors.dots(color), [[17, error(17)]])
