"""What lesson 4 and its figures claim."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from lessons import cells, python_blocks, run, tagged
from sklearn.linear_model import LassoLars, LinearRegression, Ridge

import course_utils as cu
from course_utils import figures
from course_utils.data import Dataset
from course_utils.figures.many_fits import three_fits

DATA = cu.diabetes()
X, Y = cu.add_bias(DATA.features_train), DATA.y_train


def after(words, caption):
    return float(re.search(re.escape(words) + r" ?(-?[\d.]+(e[-+]\d+)?)", caption)[1].rstrip("."))


def table(rows=60, unit=1e5, extra=0):
    """Text, a gap, a constant, wild scales, and a name that is not valid as mathtext."""
    rng = np.random.default_rng(0)
    features = pd.DataFrame(rng.normal(size=(rows, extra))).add_prefix("noise ")
    features["$ area_$"] = rng.normal(900, 200, rows)
    features["tax"] = rng.normal(0.01, 0.001, rows)
    features["town"] = rng.choice(["north", "south", "west"], rows)
    features["floors"] = 2.0
    signal = features["$ area_$"] / 100 - features.tax * 1000 + (features.town == "west")
    y = unit * (signal.to_numpy() + rng.normal(0, 0.3, rows))
    features.loc[4, "tax"] = np.nan
    return Dataset(features, features[:5], y, y[:5], "price")


def test_bias_variance_and_noise_add_up_to_the_simulated_error():
    rng = np.random.default_rng(0)
    x, grid = np.linspace(-1, 1, 15), np.linspace(-1, 1, 61)
    samples = np.sin(np.pi * x)[:, None] + rng.normal(0, 0.3, (15, 5000))
    fresh = np.sin(np.pi * grid)[:, None] + rng.normal(0, 0.3, (61, 5000))
    scene = figures.overfitting()
    for lam in (1e-6, 0.02, 100):
        fits = (
            Ridge(lam).fit(np.vander(x, 13)[:, :-1], samples).predict(np.vander(grid, 13)[:, :-1])
        )
        caption = scene.update(lam)
        assert after("variance", caption) == pytest.approx(fits.var(axis=1).mean(), abs=0.003)
        assert after("0.090 =", caption) == pytest.approx(np.mean((fits - fresh) ** 2), rel=0.02)


def test_the_pencil_problem():
    rows, y = cu.add_bias([-1, 0, 1]), [1, 7, 6]
    assert cu.ridge(rows, y, 0.5)[1] == pytest.approx(0.8 * cu.normal_equation(rows, y)[1])


def test_ridge_dips_by_11_below_least_squares():
    scene = figures.penalty_path(DATA, "ridge")
    caption = scene.update(**scene.presets["least cross-validated error"])
    assert after("least squares:", caption) - after("cross-validated MSE", caption) == 11


def test_the_tempting_alpha_is_among_the_luckiest_on_the_test_rows():
    names = run(4).names
    luckiest = names["alphas"][np.argsort(names["tested"]["lasso alpha"])[:3]]
    assert 0.09 in luckiest.round(2)


def test_our_folds_choose_another_penalty_than_lasso_cv_because_alpha_scales_with_the_rows():
    names = dict(run(4).names)
    assert names["chosen"] == pytest.approx(10)
    (block,) = [b for s in tagged(4, "solution") for b in python_blocks(s) if "folds)" in b]
    exec(block, names)
    assert names["chosen"] == pytest.approx(6.81, abs=0.01)
    ours, lams, folds = names["validation_errors"], names["lams"], names["folds"]
    for fold, theirs in zip(folds, names["errors"].T, strict=True):
        share = 1 - len(fold) / len(Y)
        assert ours(X, Y, share * lams, [fold])[:, 0] == pytest.approx(theirs, rel=1e-5)
    caption = figures.cross_validation(DATA).update(lams[12])
    assert after("MSE, is", caption) == round(ours(X, Y, lams, folds)[12].mean())


def test_the_still_of_the_diamond_is_on_its_corner():
    (cell,) = [cell for cell in cells(4) if "figures.circle_and_diamond" in cell.source]
    assert re.search(r"Lasso.*exactly 0, bmi \d", cell.outputs[0].data["text/plain"])


def test_a_penalty_wins_with_few_rows_and_ties_with_many():
    scene = figures.few_rows([20, 100])
    medians = {m: [int(n) for n in re.findall(r"(\d+) for", scene.update(m))] for m in (20, 100)}
    assert medians[20] == pytest.approx([6400, 4100, 3800], abs=50)
    assert medians[100] == pytest.approx([3000] * 3, abs=100)
    with pytest.raises(ValueError, match="from 15 to 309"):
        scene.update(5)


def test_stopping_early_dips_and_ends_at_least_squares():
    scene = figures.early_stopping(DATA)
    errors = [after(", test MSE", scene.update(**preset)) for preset in scene.presets.values()]
    assert errors == pytest.approx([5050, 3600, 6404], abs=50)
    assert errors[-1] == after("median test MSE", figures.few_rows([20, 40]).update(20))


def test_the_homework():
    names = dict(run(4).names)
    (block,) = [b for s in tagged(4, "solution") for b in python_blocks(s) if "ridge_descent" in b]
    exec(block.partition("\n\n\n")[0], names)
    left = [
        np.linalg.norm(names["ridge_descent"](X, Y, lam, 2000)[-1] - cu.ridge(X, Y, lam))
        for lam in (0.01, 0.1, 1)
    ]
    assert left[0] > left[1] > 100 * left[2]

    rows = np.zeros((30, 2))  # on paper: centred features with curvatures of 2 and 1
    rows[:2, 0], rows[2:4, 1] = 15**0.5 * np.array([1, -1]), 7.5**0.5 * np.array([1, -1])
    design, y = cu.add_bias(rows), rows.sum(axis=1)
    assert cu.batch_gd(design, y, 0.25, 2)[-1, 1:] == pytest.approx([3 / 4, 7 / 16])
    assert cu.ridge(design, y, 10)[1:] == pytest.approx([3 / 4, 3 / 5])


def test_a_shuffle_is_luckier_than_a_mild_penalty_is_good():
    scene = figures.cross_validation(DATA)
    weak, best, _ = (after("MSE, is", scene.update(**preset)) for preset in scene.presets.values())
    assert 10 <= weak - best <= 20 and 35 < np.std(run(4).names["scores"]) < 55


def test_a_few_rows_may_leave_features_tied():
    rng = np.random.default_rng(0)
    dummies = np.eye(4)[rng.integers(4, size=(200, 3))].reshape(200, 12)
    design, y = cu.add_bias(dummies), dummies[:, 0] + rng.integers(2, size=200)
    draws = np.array([rng.permutation(200)[:15] for _ in range(40)])
    plain, lasso, _ = three_fits(design[draws], y[draws], 0.01, 1)
    for rows, beta, sparse in zip(draws, plain, lasso, strict=True):
        A, b = design[rows], y[rows]
        assert A @ beta == pytest.approx(A @ np.linalg.lstsq(A, b)[0], abs=1e-6)
        pull = np.abs(A.T @ (b - A @ sparse)).max()  # this is λ₁, unless all are zero
        assert A @ sparse == pytest.approx(A @ cu.lasso(A, b, pull), abs=1e-4)


def test_fits_made_side_by_side_are_those_of_scikit_learn():
    draws = np.random.default_rng(1).permutation(309)[:45].reshape(3, 15)
    found = three_fits(X[draws], Y[draws])
    families = [
        (lambda lam, m: LinearRegression(), [0]),
        (lambda lam, m: LassoLars(lam / m), np.geomspace(100, 1, 9)),
        (lambda lam, m: Ridge(lam), np.geomspace(1, 0.001, 10)),
    ]
    fold = np.arange(15) % 5
    for (model, lams), betas in zip(families, found, strict=True):
        for features, y, beta in zip(X[draws, 1:], Y[draws], betas, strict=True):
            errors = np.zeros(len(lams))
            for i, k in np.ndindex(len(lams), 5):
                fit = model(lams[i], 12).fit(features[fold != k], y[fold != k])
                errors[i] += np.sum((fit.predict(features[fold == k]) - y[fold == k]) ** 2)
            fit = model(lams[errors.argmin()], 15).fit(features, y)
            assert beta == pytest.approx([fit.intercept_, *fit.coef_], rel=1e-5, abs=1e-5)


@pytest.mark.parametrize("data", [table(), table(unit=1e-4), table(rows=25, extra=60)], ids=str)
@pytest.mark.parametrize("penalty", ["ridge", "lasso"])
def test_the_slider_runs_the_whole_path_on_any_table(data, penalty):
    scene = figures.penalty_path(data, penalty)
    scene.figure.draw_without_rendering()
    design, y = cu.standardise(data)[0], data.y_train
    caption = scene.update(3)
    beta = getattr(cu, penalty)(design, y, after("=", caption))
    mse = np.mean((design @ beta - y) ** 2)
    assert after("Training MSE", caption) == pytest.approx(mse, rel=1e-3)
    weak, strong = (scene.update(**scene.presets[f"{x} penalty"]) for x in ("hardly any", "a huge"))
    assert after("Training MSE", weak) < 0.05 * y.var()
    assert after("Training MSE", strong) == pytest.approx(y.var(), rel=0.02)
    if penalty == "lasso":
        assert f"{len(beta) - 1} of {len(beta) - 1} coefficients" in strong


@pytest.mark.parametrize("unit", [1e5, 1e-4])
def test_the_diamond_finds_a_corner_on_any_table(unit):
    scene = figures.circle_and_diamond(table(unit=unit))
    assert scene.update(**scene.presets["on the corner"]).count("exactly 0") == 1
    scene.figure.draw_without_rendering()
    for ax in scene.figure.axes:  # the solution is in sight, and on both curves
        shape, contour, here = (line.get_xydata() for line in ax.lines if line.get_animated())
        assert ax.viewLim.contains(*here[0])
        assert (
            np.linalg.norm(contour - here[0], axis=1).min() < 0.05 * np.ptp(contour, axis=0).max()
        )
    assert np.abs(shape).max() == pytest.approx(np.abs(here[0]).sum())


def test_a_frame_does_not_depend_on_the_one_before():
    twins = replace(DATA, features_train=DATA.features_train.assign(twin=DATA.features_train.bmi))
    scene = figures.penalty_path(twins, "lasso")
    frames = []
    for before in (0.1, 900):
        scene.update(before)
        scene.update(33)
        frames.append([line.get_xydata().copy() for line in scene.figure.axes[0].lines])
    np.testing.assert_equal(*frames)


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: figures.circle_and_diamond(table(), ("s4", "bmi")), "must be two of .*tax"),
        (lambda: figures.circle_and_diamond(table(), ("tax", "floors")), "Choose two others"),
        (lambda: figures.circle_and_diamond(cu.diabetes_bmi()), "two features"),
        (lambda: figures.penalty_path(table(unit=0), "lasso"), "No feature varies"),
        (lambda: figures.few_rows([20], table(extra=60)), "up to 60 features, not 66"),
        (lambda: figures.early_stopping(table(rows=18)), "from 15 to 18"),
        (lambda: figures.penalty_path(DATA, "net"), '"ridge" or "lasso"'),
    ],
)
def test_what_cannot_be_drawn_is_explained(make, words):
    with pytest.raises(ValueError, match=words):
        make()
