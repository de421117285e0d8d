"""What lesson 3 and its figures claim."""

import re

import numpy as np
import pandas as pd
import pytest
from lessons import python_blocks, run, tagged

import course_utils as cu
from course_utils import figures
from course_utils.data import Dataset

BMI = cu.diabetes_bmi()
X, Y = cu.add_bias(BMI.features_train), BMI.y_train


def solution(name):
    (block,) = [b for s in tagged(3, "solution") for b in python_blocks(s) if f"def {name}" in b]
    names = {"np": np}
    exec(block, names)
    return names[name]


def warnings(scene):
    texts = [text for ax in scene.figure.axes for text in ax.texts if text.get_animated()]
    return "".join(text.get_text() for text in texts)


@pytest.mark.parametrize(
    ("eta", "constant", "warning"),
    [
        (0.3, True, ""),
        (0.993, True, "very noisy"),
        (1.005, True, "diverges"),
        (0.993, False, ""),
        (1.26, False, "thrown far off"),
    ],
)
def test_the_verdict_is_the_same_at_every_epoch(eta, constant, warning):
    scene = figures.stochastic(BMI)
    for epochs in [*range(1, 40), 500]:
        with np.errstate(all="ignore"):
            caption = scene.update(eta=eta, epochs=epochs, constant=constant)
        assert warnings(scene) == warning
        assert ("It diverges" in caption) == (warning == "diverges")


def test_a_long_run_bears_the_verdict_out():
    stable, unstable = (cu.sgd(X, Y, eta, 500, decay=None) for eta in (0.993, 1.005))
    assert np.abs(stable).max() < 1e4
    assert not np.abs(unstable[-1]).max() < 1e100


@pytest.mark.parametrize("batch_size", [1, 9, 342])
def test_minibatches_warn_only_of_steps_that_are_too_long(batch_size):
    scene = figures.minibatches(BMI)
    for eta, warning in [(0.1, ""), (0.99, ""), (1.02, "diverges")]:
        for epochs in (1, 2, 30):
            with np.errstate(all="ignore"):
                scene.update(batch_size, eta, epochs)
            assert warnings(scene) == warning


def test_the_presets_suit_a_table_on_any_scale():
    rng = np.random.default_rng(0)
    area = pd.DataFrame({"area": rng.normal(900, 200, 120)})
    rent = 40 * area.area.to_numpy() + rng.normal(0, 3000, 120)
    area.loc[3, "area"] = np.nan
    scene = figures.stochastic(Dataset(area, area, rent, rent, "rent"))
    words = scene.update(**scene.presets["settles"]).split()
    reached, least = words[words.index("MSE") + 1], words[words.index("against") + 1]
    assert float(reached.rstrip(",")) == pytest.approx(float(least), rel=0.02)
    assert "It diverges" in scene.update(**scene.presets["diverging"])


def test_the_minibatch_solution_lies_on_the_reference():
    theirs = solution("minibatch_sgd")
    assert np.allclose(theirs(X, Y, 0.3, 5, 16), cu.sgd(X, Y, 0.3, 5, batch_size=16))
    caption = figures.minibatches(BMI, solver=theirs).update(batch_size=57)
    assert f"mini-batch {caption.partition('Yours: ')[2][:-1]};" in caption


@pytest.mark.parametrize("feature", ["bmi", "bp"])
def test_standardising_trades_the_shortfall_for_noise_until_the_schedule_is_tuned_again(feature):
    data = BMI if feature == "bmi" else cu.diabetes()
    x, y = data.features_train[feature].to_numpy(), data.y_train

    def excess(x, decay):
        """Return the excess MSE of a typical run, and that of the mean of the runs."""
        rows = cu.add_bias(x)
        ends = np.array([cu.sgd(rows, y, 0.3, 50, decay=decay, seed=s)[-1] for s in range(100)])
        misses = (ends - np.polyfit(x, y, 1)[::-1]) @ rows.T
        return np.mean(misses**2), np.mean(misses.mean(axis=0) ** 2)

    z = (x - x.mean()) / x.std()
    raw, stranded, same, tuned = excess(x, 500), excess(x, 5), excess(z, 500), excess(z, 5)
    assert same[0] > raw[0] and same[1] < raw[1] / 5
    assert tuned[0] < raw[0] / 30 and stranded[1] > 10 * raw[0]
    if feature == "bmi":
        printed = re.findall(r"decay +\d+: excess MSE +(\S+)", run(3).printed)
        assert printed == [f"{each[0]:.1f}" for each in (raw, stranded, same, tuned)]


def test_the_homework_on_paper():
    first, second = tagged(3, "pencil")[-2:]
    draws = np.random.default_rng(0).integers(342, size=(1000, 6 * 342))
    unseen = {k: np.mean([342 - len(set(row[: k * 342])) for row in draws]) for k in (1, 5, 6)}
    assert [unseen[1] / 342, unseen[5], unseen[6]] == pytest.approx([0.367, 2.3, 0.8], abs=0.1)
    assert round((1 - 1 / 342) ** 342, 3) == 0.367
    assert all(number in first for number in ["0.367", "2.3", "0.8"])
    assert r"v = \frac{\eta\, s^2}{1 - \eta}" in second
    for eta, b in [(0.3, 1), (0.8, 1), (0.3, 6)]:
        errors = cu.sgd(X[:, :1], Y, eta, 2000, b, decay=None)[1:] - Y.mean()
        assert np.mean(errors**2) == pytest.approx(eta * Y.var() / (1 - eta) / b, rel=0.1)


def test_a_fixed_order_is_smoother_but_stays_to_one_side():
    cyclic, random = solution("cyclic_sgd")(X, Y, 0.3, 20, 500), cu.sgd(X, Y, 0.3, 20)
    assert np.abs(np.diff(cyclic[1:, 0])).sum() < np.abs(np.diff(random[1:, 0])).sum() / 4
    assert (cyclic[1:, 0] > cu.normal_equation(X, Y)[0] + 10).all()
    assert round(cyclic[10, 0]) == 171


def test_stochastic_methods_lead_early_and_batch_descent_wins_late():
    excess = run(3).names["excess"]
    assert excess["SGD"][3] < excess["mini-batch"][3] < excess["batch"][3]
    assert excess["batch"][-1] < min(excess["SGD"][-1], excess["mini-batch"][-1]) / 100
    at = dict(zip(run(3).names["passes"], np.transpose(list(excess.values())), strict=True))
    assert at[700].argmin() != 0 and at[1000].argmin() == 0
    assert at[700][0] / at[1000][0] == pytest.approx(10, rel=0.05)  # a digit in 300 passes


def test_the_pencil_problem():
    ones, targets = np.ones((3, 1)), np.array([4.0, 8, 3])
    in_turn = solution("cyclic_sgd")
    for decay, betas in [(np.inf, [4, 8, 3]), (1, [4, 6, 5])]:
        ends = [in_turn(ones[:k], targets[:k], 0.5, 1, decay)[-1, 0] for k in (1, 2, 3)]
        assert ends == pytest.approx(betas)


@pytest.mark.parametrize("figure", [figures.stochastic, figures.minibatches])
def test_a_solver_given_with_brackets_is_explained(figure):
    with pytest.raises(TypeError, match="no brackets"):
        figure(BMI, solver=cu.sgd(X, Y, 0.3, 2))


def test_a_flipped_sign_climbs_beside_the_reference():
    def flipped(X, y, eta, epochs, half_life):
        return solution("cyclic_sgd")(X, y, -eta / 100, epochs, half_life)

    scene = figures.stochastic(BMI, solver=flipped)
    alone = figures.stochastic(BMI).update(epochs=3)
    assert scene.update(epochs=3).startswith(f"{alone} Yours: β = (-")
    assert warnings(scene) == "yours diverges"
