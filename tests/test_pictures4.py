"""What lesson 4's figures draw, against independent numbers."""

from dataclasses import replace

import numpy as np
import pytest
from artists import Panel, assert_named_bars, colour, crosses, follows, heights, points, same
from reference import arrays, folds, iterate, least_squares, mse, penalised, standardised, with_ones
from sklearn.linear_model import Ridge

from course_utils import diabetes, figures
from course_utils.figures import DATA, ERROR, EXACT, FIT, HELD_OUT, RIVAL

DIABETES = diabetes()
NAMES = list(DIABETES.features_train)
X, y = arrays(DIABETES)


def fold_errors(lam1, lam2):
    return [mse(X[held], y[held], penalised(X[fit], y[fit], lam1, lam2)) for fit, held in folds(y)]


def test_overfitting():
    scene = figures.overfitting()
    scene.update(lam=0.003)
    x, grid = np.linspace(-1, 1, 15), np.linspace(-1, 1, 61)

    def predict(targets, lam):
        powers = np.arange(1, 13)
        model = Ridge(lam, solver="svd").fit(x[:, None] ** powers, targets)
        return model.predict(grid[:, None] ** powers)

    def bias(lam):
        return np.mean((predict(np.sin(np.pi * x), lam) - np.sin(np.pi * grid)) ** 2)

    def variance(lam):  # Each point's noise moves the fit on its own.
        return np.mean(np.sum(predict(0.3 * np.eye(15), lam) ** 2, axis=1))

    def total(lam):
        return bias(lam) + variance(lam) + 0.3**2

    fits = Panel(scene, "Six samples", "x", "y")
    follows(fits.curve(EXACT, moving=False, style="--"), lambda x: np.sin(np.pi * x))
    samples = fits.dots(DATA, moving=False).reshape(6, 15, 2)
    same(samples[..., 0], [x] * 6)
    assert 0.25 < np.std(samples[..., 1] - np.sin(np.pi * x)) < 0.35
    same(fits.curves(FIT), [points(grid, predict(sample[:, 1], 0.003)) for sample in samples])

    errors = Panel(scene, "The expected error", "λ₂", "MSE on fresh points")
    named = {words: colour(text.get_color()) for words, text in errors.texts().items()}
    assert named == {"bias²": ERROR, "variance": RIVAL, "noise": DATA, "their sum": HELD_OUT}
    for color, error in (ERROR, bias), (RIVAL, variance), (HELD_OUT, total):
        follows(errors.curve(color, moving=False)[::6], error)
    same(errors.level(DATA), 0.3**2)
    parts = {"bias²": bias, "variance": variance, "noise": lambda lam: 0.3**2, "their sum": total}
    for name, label in errors.texts().items():  # Each name stands nearest to its own curve.
        lam, height = label.get_position()
        assert min(parts, key=lambda part: abs(parts[part](lam) - height)) == name
    same(errors.dots(FIT), [[0.003, total(0.003)]])


@pytest.mark.parametrize(("penalty", "symbol", "lam"), [("ridge", "λ₂", 0.7), ("lasso", "λ₁", 70)])
def test_penalty_path(penalty, symbol, lam):
    scene = figures.penalty_path(DIABETES, penalty)
    scene.update(lam=lam)

    def both(lam):
        return (lam, 0) if penalty == "lasso" else (0, lam)

    def coefficients(lam):
        return dict(zip(NAMES, penalised(X, y, *both(lam))[1:], strict=True))

    def training(lam):
        return mse(X, y, penalised(X, y, *both(lam)))

    def validated(lam):
        return np.mean(fold_errors(*both(lam)))

    bars = Panel(scene, f"The {penalty} coefficients", "coefficient")
    assert assert_named_bars(bars, FIT, coefficients(lam)) == NAMES
    paths = Panel(scene, "Their paths", symbol)
    assert sorted(paths.texts()) == sorted(NAMES)
    for name, label in paths.texts().items():
        pointer, path = sorted(paths.curves(colour(label.get_color()), moving=False), key=len)
        same(pointer, [label.get_position(), path[0]])
        follows(path[::25], lambda lam, name=name: coefficients(lam)[name])
    same(paths.curve(FIT)[:, 0], [lam, lam])

    errors = Panel(scene, "The error", symbol, "MSE")
    assert errors.key() == {"cross-validated": HELD_OUT, "training": DATA}
    for color, error in (DATA, training), (HELD_OUT, validated):
        follows(errors.curve(color, moving=False)[::20], error)
        same(errors.dots(color), [[lam, error(lam)]])
    same(errors.level(EXACT), np.mean(fold_errors(0, 0)))


@pytest.mark.parametrize(("penalty", "symbol"), [("ridge", "λ₂"), ("lasso", "λ₁")])
def test_the_zero_line_strikes_through_no_name(penalty, symbol):
    scene = figures.penalty_path(DIABETES, penalty)
    scene.figure.draw_without_rendering()
    paths = Panel(scene, "Their paths", symbol)
    zero = paths.curve(DATA, moving=False)
    same(zero[:, 1], [0, 0])
    assert not any(crosses(zero, name) for name in paths.texts().values())


def test_circle_and_diamond():
    scene = figures.circle_and_diamond(DIABETES, ("bp", "bmi"))
    scene.update(lam2=0.4, lam1=150)
    pair = with_ones(DIABETES.features_train[["bp", "bmi"]])

    def error(*w):  # with the best intercept for these two coefficients
        return np.var(y - pair[:, 1:] @ w)

    for title, norm, lams in ("Ridge: a circle", 2, (0, 0.4)), ("lasso: a diamond", 1, (150, 0)):
        panel = Panel(scene, title, "coefficient of bp", "coefficient of bmi")
        w = penalised(pair, y, *lams)[1:]
        assert panel.ax.get_aspect() == 1
        same(panel.dots(EXACT, moving=False), [least_squares(pair, y)[1:]])
        same(panel.dots(FIT), [w])
        same(heights([panel.curve(DATA)], error), [error(*w)])
        assert list(panel.texts()) == [f"contour:\nMSE {error(*w):.0f}"]
        # A diamond's corners lie on a circle too, so look at the middle of each side as well.
        outline, size = panel.curve(FIT), np.linalg.norm(w, norm)
        outline = np.vstack([outline, (outline[1:] + outline[:-1]) / 2])
        same(np.linalg.norm(outline, norm, axis=1), np.full(len(outline), size), within=0.002)
        same([outline.min(axis=0), outline.max(axis=0)], [[-size, -size], [size, size]])


def test_the_largest_circle_and_diamond_are_whole():
    scene = figures.circle_and_diamond(DIABETES)
    scene.update(lam2=0.01, lam1=10)
    for title in "Ridge: a circle", "lasso: a diamond":
        panel = Panel(scene, title, "coefficient of s3", "coefficient of bmi")
        assert all(panel.ax.viewLim.contains(*point) for point in panel.curve(FIT))


@pytest.mark.parametrize("pair", [("s3", "bmi"), ("bp", "bmi"), ("s3", "sex"), ("s4", "s3")])
def test_the_largest_contours_are_whole(pair):
    scene = figures.circle_and_diamond(DIABETES, pair)
    scene.update(lam2=10**1.5, lam1=1000)
    scene.figure.draw_without_rendering()
    for title in "Ridge: a circle", "lasso: a diamond":
        panel = Panel(scene, title, *(f"coefficient of {name}" for name in pair))
        (value,) = panel.texts().values()
        assert all(panel.ax.viewLim.contains(*point) for point in panel.curve(DATA))
        assert not crosses(panel.curve(DATA), value)


def test_the_long_contours_of_near_twins_do_not_dwarf_the_diamond():
    rng = np.random.default_rng(0)
    a, b = X[:, 3], X[:, 3] + 0.002 * rng.normal(size=len(X))
    twins = DIABETES.features_train[[]].assign(a=a, b=b)
    scene = figures.circle_and_diamond(
        replace(DIABETES, features_train=twins, features_test=twins, y_train=500 * (a + b)),
        ("a", "b"),
    )
    scene.update(lam2=0.01, lam1=0.1)
    panel = Panel(scene, "a diamond", "coefficient of a", "coefficient of b")
    assert np.ptp(panel.curve(FIT)[:, 1]) > panel.ax.viewLim.height / 3


def test_cross_validation():
    scene = figures.cross_validation(DIABETES)
    scene.update(lam=45)
    now = fold_errors(45, 0)
    rounds = Panel(scene, "Each fold is held out once", "training rows, shuffled")
    blocks, start = rounds.shapes(HELD_OUT, moving=False), 0
    for k, (block, (_, held)) in enumerate(zip(blocks, folds(y), strict=True)):
        same(block.get_bbox().intervalx, [start, start + len(held)])
        same(block.get_center()[1], rounds.ticks("y")[f"round {k + 1}"])
        same(rounds.texts()[f"{now[k]:.0f}"].get_position(), block.get_center())
        start += len(held)

    errors = Panel(scene, "Each round's error", "λ₁", "validation MSE")
    curves = np.array(errors.curves(HELD_OUT, moving=False))[:, ::20]
    expected = np.transpose([fold_errors(lam, 0) for lam in curves[0, :, 0]])
    same(curves, [points(curves[0, :, 0], row) for row in [*expected, expected.mean(axis=0)]])
    same(errors.dots(HELD_OUT), points(45, now))
    same(errors.dots(FIT), [[45, np.mean(now)]])


def test_few_rows():
    scene = figures.few_rows(sizes=(15, 30, 100))
    scene.update(m=30)
    rng = np.random.default_rng(0)
    draws = [rng.permutation(len(y))[:30] for _ in range(40)]

    def tuned(rows, candidates):
        """Refit at the penalties that do best when every fifth row is held out in turn."""
        parts = [(np.delete(rows, np.s_[k::5]), rows[k::5]) for k in range(5)]
        scores = [
            sum(mse(X[held], y[held], penalised(X[fit], y[fit], *lams)) for fit, held in parts)
            for lams in candidates
        ]
        return penalised(X[rows], y[rows], *candidates[np.argmin(scores)])

    methods = {
        "least squares": lambda rows: least_squares(X[rows], y[rows]),
        "lasso": lambda rows: tuned(rows, [(lam, 0) for lam in np.geomspace(100, 1, 9)]),
        "ridge": lambda rows: tuned(rows, [(0, lam) for lam in np.geomspace(1, 0.001, 10)]),
    }
    clouds = Panel(scene, "40 draws", y="test MSE")
    medians = Panel(scene, "The median draw", "training rows m", "test MSE")
    assert medians.key() == {"least squares": EXACT, "lasso": FIT, "ridge": RIVAL}
    X_test, y_test = with_ones(DIABETES.features_test), DIABETES.y_test
    for name, color in medians.key().items():
        cloud = clouds.dots(color)
        assert len(cloud) == 40 and np.abs(cloud[:, 0] - clouds.ticks("x")[name]).max() < 0.5
        same(cloud[::13, 1], [mse(X_test, y_test, methods[name](rows)) for rows in draws[::13]])
        median = np.median(cloud[:, 1])
        same(clouds.curve(color)[:, 1], [median, median])
        same(medians.dots(color), [[30, median]])
        same(medians.curve(color, moving=False)[1], [30, median])
    same([clouds.level(DATA), medians.level(DATA)], [np.mean((y_test - y.mean()) ** 2)] * 2)
    scene.update(m=100)
    for color in medians.key().values():
        same(medians.curve(color, moving=False)[2], [100, np.median(clouds.dots(color)[:, 1])])


def test_early_stopping():
    m, k, eta = 25, 60, 0.02
    scene = figures.early_stopping(DIABETES, m)
    scene.update(epochs=k)
    rng = np.random.default_rng(0)
    draws = [rng.permutation(len(y))[:m] for _ in range(40)]
    train, test = DIABETES.features_train, DIABETES.features_test
    Z, Z_test = standardised(train, train), standardised(test, train)

    def fits(rows, k):
        """Return descent's β and ridge's, and the three errors."""
        centre = np.r_[0, Z[rows, 1:].mean(axis=0)]
        A, b = Z[rows] - centre, y[rows]
        start = [b.mean()] + [0] * 10
        beta = iterate(lambda beta: beta - eta * 2 / m * A.T @ (A @ beta - b), start, k)[-1]
        both = np.array([beta, penalised(A, b, 0, m / (2 * eta * k))])
        return both, [mse(A, b, beta), *mse(Z_test - centre, DIABETES.y_test, both)]

    def medians(k):
        return np.median([fits(rows, int(k))[1] for rows in draws], axis=0)

    errors = Panel(scene, "The median draw", "epoch", "MSE")
    assert errors.key() == {"training": DATA, "test": HELD_OUT, "ridge's test": RIVAL}
    curves = np.array([errors.curve(color, moving=False) for color in errors.key().values()])
    for place in 0, 12, 24:
        same(curves[:, place, 1], medians(curves[0, place, 0]))
    same([errors.dots(color)[0] for color in errors.key().values()], points(k, medians(k)))

    paths = Panel(scene, "One draw's paths", "coefficient of s3", "coefficient of bmi")
    kept = Panel(scene, "The share kept", "curvature h", "share of least squares")
    assert kept.key() == {"descent": FIT, "ridge": RIVAL}
    pair, rows = [1 + NAMES.index("s3"), 1 + NAMES.index("bmi")], draws[0]
    best = least_squares(Z[rows], y[rows])
    same(paths.dots(EXACT, moving=False), [best[pair]])
    h, directions = np.linalg.eigh(2 * np.cov(Z[rows, 1:].T, ddof=0))
    for method, color in enumerate(kept.key().values()):
        beta = fits(rows, k)[0][method]
        same(paths.dots(color), [beta[pair]])
        road = [[0, 0], fits(rows, 100)[0][method, pair], best[pair]]
        same(paths.curve(color, moving=False)[[0, 25, -1]], road, within=0.02)
        curvatures, shares = kept.curve(color).T
        drawn = np.interp(np.log(h), np.log(curvatures), shares)
        same(drawn, (beta[1:] @ directions) / (best[1:] @ directions), within=0.005)
