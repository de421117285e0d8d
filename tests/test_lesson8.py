"""Lesson 8: its values, the claims in its prose, and what its figures say."""

import re

import numpy as np
import pandas as pd
import pytest
from lessons import run
from scipy import stats

import course_utils as cu
from course_utils import figures
from course_utils.data import Dataset
from course_utils.exercises import EXERCISES


def printed(pattern):
    return float(re.search(pattern + r"\s+(-?[\d.]+)", run(8).printed)[1])


def numbers(caption):
    return [float(text) for text in re.findall(r"\d+(?:\.\d+)?", caption.replace(",", ""))]


def test_the_patients_standard_errors_are_those_of_a_statistics_library():
    names = run(8).names
    reference = stats.linregress(names["X"][:, 1], names["y"])
    assert names["se"] == pytest.approx([reference.intercept_stderr, reference.stderr])
    assert names["sigma_hat"] == pytest.approx(62.880, abs=5e-4)
    assert "interval 809.4 to 1097.3" in run(8).printed
    assert names["report"][["bmi", "s1", "s2"]].round().to_numpy().tolist() == [
        [546, -902, 507],
        [81, 479, 386],
    ]


def test_intervals_keep_their_promise_only_where_the_lesson_says_so():
    for case in ["with 2.31 standard errors:", "as assumed +coverage", "lopsided +coverage"]:
        assert 93.5 < printed(case) < 96.5
    assert 93.5 < printed("random row +coverage") < 97
    assert printed("with 1.96 standard errors:") < 93
    for case in ["unequal", "dependent", "highest bmi"]:
        assert printed(case + " +coverage") < 80
    assert 93.5 < printed("in advance: coverage") < 96.5
    assert printed("that won: +coverage") == pytest.approx(100 * 0.95**20, abs=4)


def test_the_bootstrap_shows_what_the_prose_claims():
    names = run(8).names
    assert names["refits"].std(axis=0) == pytest.approx([3.4, 68], rel=0.04)
    by_residuals = EXERCISES["residual_bootstrap"].solution(names["X"], names["y"], names["draws"])
    assert by_residuals == pytest.approx(names["se"], rel=0.04)
    kept = pd.Series(names["kept"].mean(axis=0), names["names"])
    assert (kept[["sex", "bmi", "bp", "s3", "s5"]] > 0.95).all()
    assert kept[["age", "s4"]].between(0.35, 0.65).all()


def test_an_outlier_doubles_the_standard_error_wherever_it_is():
    reported = dict(
        re.findall(r"(\w[\w, ]*?) +coverage .* standard error of +(\d+)", run(8).printed)
    )
    for case in ["outlier, random row", "outlier, highest bmi"]:
        assert int(reported[case]) / int(reported["as assumed"]) == pytest.approx(2, rel=0.05)


def test_the_band_holds_at_one_x_more_often_than_at_all():
    assert 93.5 < printed("at x = 0.5 in") < 96.5
    # Over the whole real line it holds when a statistic with the F distribution is small enough.
    everywhere = 100 * stats.f.cdf(stats.t.ppf(0.975, 8) ** 2 / 2, 2, 8)
    assert everywhere < printed("every x at once in") < everywhere + 3 < 92


@pytest.mark.parametrize(("m", "sigma"), [(10, 0.5), (40, 0.5), (160, 0.5), (10, 1)])
def test_the_cloud_has_the_width_that_the_formula_gives(m, sigma):
    *_, spread, held = numbers(figures.many_samples().update(m, sigma))
    assert spread == pytest.approx(sigma * np.sqrt(12 / m), rel=0.1)
    assert 92 <= held <= 98


def test_the_bands_have_their_textbook_widths():
    caption = figures.two_bands(cu.diabetes_bmi()).update(342)
    assert "±6.69 and ±124. The prediction band holds 97 of the 100" in caption


def test_the_bands_suit_a_table_with_text_gaps_and_few_rows():
    rng = np.random.default_rng(0)
    x = np.r_[[2e6] * 8, rng.uniform(1e6, 3e6, 32)]
    y = 1e-9 * x + rng.normal(0, 1e-4, 40)
    table = pd.DataFrame({"kind": list("ab") * 20, "noise": rng.normal(size=40), "$x_$": x})
    table.loc[[12, 35], "$x_$"] = np.nan
    scene = figures.two_bands(Dataset(table[:30], table[30:], y[:30], y[30:], "dose"))
    assert scene.figure.axes[0].get_xlabel() == "$x_$"
    assert scene.update(6).startswith("m = 9:")  # the first eight rows give no slope
    assert re.match(r"m = 29: .* ±0\.0000\d+ .* of the 9 test rows", scene.update(342))
    with pytest.raises(ValueError, match="a feature that is a number"):
        figures.two_bands(Dataset(table[["kind"]], table[["kind"]], y, y, "dose"))


def test_the_collinear_figure_agrees_with_ridge_on_real_samples():
    rng = np.random.default_rng(0)
    white = 5 * np.linalg.qr(cu.add_bias(rng.normal(size=(25, 2))))[0][:, 1:]
    X = cu.add_bias(white @ np.linalg.cholesky([[1, 0.9], [0.9, 1]]).T)
    weights = np.array([cu.ridge(X, unit, 4)[1:] for unit in np.eye(25)])  # ridge is linear in y
    bias = np.sum((X @ [0, 2, 1] @ weights - [2, 1]) ** 2)
    caption = figures.collinear_cloud().update(0.9, 4)
    assert f"bias² {bias:.2f} + variance {4 * np.sum(weights**2):.2f}" in caption
    assert "against 1.68 for least squares" in caption
