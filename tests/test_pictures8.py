"""What lesson 8's figures draw, against independent numbers."""

import numpy as np
from artists import Panel, follows, one, points, same, strokes
from scipy import stats

from course_utils import diabetes_bmi, figures
from course_utils.figures import DATA, ERROR, EXACT, FIT, HELD_OUT, RIVAL


def test_many_samples():
    scene = figures.many_samples()
    scene.update(m=7, sigma=0.8)
    x = (np.arange(7) + 0.5) / 7
    samples = 1 + 2 * x + np.random.default_rng(4).normal(0, 0.8, (7, 100)).T
    slopes, intercepts, _, _, errors = np.transpose([stats.linregress(x, y) for y in samples])

    lines = Panel(scene, "25 of the fits", "x", "y")
    same(lines.dots(DATA), points(x, samples[0]))
    same(lines.curves(FIT), strokes(0, intercepts, 1, intercepts + slopes)[:25])
    follows(lines.curve(EXACT), lambda x: 1 + 2 * x)
    cloud = Panel(scene, "All 100 fits", "slope β₁", "intercept β₀")
    same(cloud.dots(FIT), points(slopes, intercepts))
    same(cloud.dots(EXACT), [[2, 1]])
    intervals = Panel(scene, "95% intervals", "slope β₁", "sample")
    low, high = stats.t.interval(0.95, 5, slopes, errors)
    every, holds = strokes(low, range(1, 101), high, range(1, 101)), (low < 2) & (high > 2)
    same(intervals.curves(FIT), every[holds])
    same(intervals.curves(ERROR), every[~holds])
    same(intervals.curve(EXACT)[:, 0], [2, 2])


def test_two_bands():
    data = diabetes_bmi()
    scene = figures.two_bands(data)
    scene.update(m=21)
    x, y = data.features_train["bmi"].to_numpy()[:21], data.y_train[:21]
    line = np.poly1d(np.polyfit(x, y, 1))
    unit = stats.t.ppf(0.975, 19) * np.sqrt(np.sum((y - line(x)) ** 2) / 19)

    confidence = Panel(scene, "Confidence band", "bmi", "progression")
    prediction = Panel(scene, "Prediction band", "bmi")
    same(confidence.dots(DATA), points(x, y))
    same(prediction.dots(HELD_OUT, moving=False), points(data.features_test["bmi"], data.y_test))
    same(confidence.ax.get_ylim(), prediction.ax.get_ylim())
    for panel, noise in (confidence, 0), (prediction, 1):
        follows(panel.curve(FIT), line)
        upper, lower = np.split(one(panel.shapes(FIT)).get_xy()[:-1], 2)
        grid = upper[:, 0]
        assert grid[0] <= x.min() and x.max() <= grid[-1]
        reach = unit * np.sqrt(noise + 1 / 21 + (grid - x.mean()) ** 2 / (21 * x.var()))
        same(upper, points(grid, line(grid) + reach))
        same(lower[::-1], points(grid, line(grid) - reach))


def test_collinear_cloud():
    scene = figures.collinear_cloud()
    scene.update(correlation=0.7, lam=9)
    gram, sigma, truth = 25 * np.array([[1, 0.7], [0.7, 1]]), 2, np.array([2, 1])
    covariance = sigma**2 * np.linalg.inv(gram)  # of least squares

    def to_ridge(lam):
        return np.linalg.solve(gram + lam * np.eye(2), gram)

    def bias(lam):
        return np.sum((to_ridge(lam) @ truth - truth) ** 2)

    def variance(lam):
        return np.trace(to_ridge(lam) @ covariance @ to_ridge(lam).T)

    clouds = Panel(scene, "Fits to 100 samples", "β₁", "β₂")
    assert clouds.key() == {"least squares": DATA, "ridge": FIT}
    same(clouds.dots(EXACT), [truth])
    plain = clouds.dots(DATA)
    # With the right centre and shape, the cloud whitens to standard normal draws. Over 100 of
    # those, a second moment has a standard error of 0.14 at most.
    white = np.linalg.solve(np.linalg.cholesky(covariance), (plain - truth).T)
    same(white @ white.T / 100, np.eye(2), within=0.25)
    same(clouds.dots(FIT), plain @ to_ridge(9).T)

    errors = Panel(scene, "Their average error", "λ₂", "squared distance from β")
    assert errors.key() == {"bias²": ERROR, "variance": RIVAL, "their sum": FIT}
    follows(errors.curve(ERROR), bias)
    follows(errors.curve(RIVAL), variance)
    follows(errors.curve(FIT), lambda lam: bias(lam) + variance(lam))
    same(errors.dots(FIT), [[9, bias(9) + variance(9)]])
