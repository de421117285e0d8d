"""Lesson 5: what it says of the tumours and of a user's table, and what its figures show."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from lessons import code, execute, python_blocks, run, tagged
from numpy.testing import assert_allclose
from sklearn.linear_model import ElasticNet
from sklearn.model_selection import KFold

import course_utils as cu
from course_utils import figures, live


def solution(name):
    (text,) = [text for text in tagged(5, "solution") if f"def {name}" in text]
    return python_blocks(text)[0]


def on_file(path, target, ill):
    """Run the lesson with only its one line changed."""
    line = 'course_utils.breast_cancer(), "malignant"'
    assert sum(line in source for source in code(5)) == 1
    switch = f"course_utils.load_table({str(path)!r}, {target!r}), {ill!r}"
    return execute([source.replace(line, switch) for source in code(5)])


def reference_fit(X, y):
    model = ElasticNet(alpha=6 / len(y), l1_ratio=5 / 6, tol=1e-12, max_iter=100_000)
    return model.fit(X, y)


@pytest.fixture
def patients(tmp_path):
    """Write a table in which 1 is ill, a text column matters most, and some cells are empty."""
    rng = np.random.default_rng(0)
    table = pd.DataFrame(
        rng.normal(50, 10, (400, 3)).round(1), columns=["Glucose", "$ paid $_", "BMI"]
    )
    table["Smoker"] = rng.choice(["no", "yes"], 400)
    risk = table.Glucose + 25 * (table.Smoker == "yes") + rng.normal(0, 8, 400)
    table["Outcome"] = (risk > 70).astype(int)
    table.loc[::17, "BMI"] = np.nan
    table.to_csv(tmp_path / "my.csv", index=False)
    return tmp_path / "my.csv"


def test_a_users_table_is_fitted_with_its_text_and_its_ill_are_found(patients):
    result = on_file(patients, "Outcome", 1)
    names = result.names
    model = reference_fit(names["X"][:, 1:], names["y"])
    assert_allclose(names["exact"], [model.intercept_, *model.coef_], atol=1e-8)
    assert_allclose(names["X_test"], cu.standardise(names["data"])[1])
    assert re.search(r"\+0\.\d+  Smoker_yes", result.printed)
    assert not re.search(r"\bnan\b", result.printed)
    assert [widget.error for widget in result.figures] == [None] * 5
    assert "Class 0 is healthy (0), and class 1 is ill (1)." in result.printed
    assert names["threshold"] < 0.5
    (_, false_alarms), (misses, found) = names["matrix"]
    assert misses < 0.1 * found
    assert re.search(rf"our model .* cost {10 * misses + false_alarms}\n", result.printed)


def test_the_ill_class_of_a_users_table_is_never_guessed(patients):
    with pytest.raises(ValueError, match=r"the ill class: one of \('0', '1'\)"):
        on_file(patients, "Outcome", "malignant")


def test_the_lesson_says_so_when_no_feature_survives(tmp_path):
    noise = pd.DataFrame({"x": np.random.default_rng(0).normal(size=40), "ill": ["no", "yes"] * 20})
    noise.to_csv(tmp_path / "noise.csv", index=False)
    result = on_file(tmp_path / "noise.csv", "ill", "yes")
    assert "features that survive: 0 of 1" in result.printed
    assert [widget.error for widget in result.figures] == [None] * 5


def test_a_target_with_many_values_is_refused(patients):
    with pytest.raises(ValueError, match="needs a target with two values, but 'Glucose' has"):
        on_file(patients, "Glucose", 1)
    for figure in figures.subgradient_steps, figures.class_scores:
        with pytest.raises(ValueError, match="Choose a target with two values"):
            figure(cu.diabetes())


def test_the_tumours_numbers():
    lesson = run(5)
    assert "least loss 15.5461, with 19 of 30 exactly zero" in lesson.printed
    assert "threshold 0.50: held-out cost 200\nthreshold 0.63: held-out cost 53" in lesson.printed
    assert re.search(
        r"our model +accuracy 0.953, cost 17\n.*healthy +accuracy 0.632", lesson.printed
    )
    assert lesson.names["matrix"].tolist() == [[62, 1], [7, 101]]
    survivors = lesson.names["weights"].loc[lambda weights: weights != 0]
    assert "worst radius" in survivors
    assert {"worst perimeter", "worst area"}.isdisjoint(survivors.index)


def test_the_look_alikes_close_ranks_and_only_the_radius_gets_steadier():
    scene = figures.look_alikes(cu.breast_cancer())

    def at(lam2):
        caption = scene.update(lam2)
        found = re.findall(r"worst (\w+) (\S+) \(spread (\S+)\)", caption)
        assert [name for name, _, _ in found] == ["radius", "perimeter", "area"]
        sizes, spreads = np.array([row[1:] for row in found], dtype=float).T
        return sizes, spreads, int(re.search(r"in use: (\d+)", caption)[1])

    weak, strong, huge = at(1), at(100), at(1000)
    assert (list(weak[0]), weak[2]) == ([-0.149, 0, 0], 11)
    assert (list(huge[0]), huge[2]) == ([-0.029, -0.028, -0.023], 25)
    assert round(weak[0][0] / strong[0][0]) == 3 and round(weak[1][0] / strong[1][0]) == 7
    assert not weak[1][1:].any() and strong[1][1:].all()


def test_polyaks_step_beats_the_best_constant_step_on_the_tumours(capsys):
    exec(solution("polyak_step"), dict(run(5).names))
    gaps = {k: float(v) for k, v in re.findall(r"(\S+): (\S+)%", capsys.readouterr().out)}
    assert 0.01 < gaps.pop("Polyak") < 0.05
    assert min(gaps, key=gaps.get) == "0.003" and 0.05 < gaps["0.003"] < 0.2


def test_patience_mends_a_long_step_and_leaves_a_short_one_alone():
    names = dict(run(5).names)
    exec(solution("patient_descent"), names)
    problem = names["X"], names["y"], 5, 1
    patient, constant = names["patient_descent"], names["subgradient_method"]
    assert_allclose(patient(*problem, 0.001, 1000), constant(*problem, 0.001, 1000))
    path = patient(*problem, 0.1, 1000)
    losses = names["losses_along"](path)
    assert_allclose(losses, [names["loss"](beta) for beta in path])
    assert losses.min() < 1.01 * 15.5461 and path[losses.argmin()].all()


def test_copies_of_a_feature_divide_the_ridge_penalty():
    names = run(5).names
    X, y = names["X"], names["y"]
    copies = cu.elastic_net(X[:, [0, 1, 1, 1]], y, 5, 90)
    assert_allclose(copies[1:], cu.elastic_net(X[:, :2], y, 5, 30)[1] / 3)


def test_the_fastest_schedule_loses_at_a_small_eta_and_wins_at_its_own():
    names = run(5).names
    gaps = pd.DataFrame(names["best_gaps"], index=names["etas"].round(6))
    assert gaps.loc[0.01].idxmax() == "η / (1 + k)"
    assert gaps.stack().idxmin() == (1, "η / (1 + k)")


def test_held_out_scores_come_from_fits_that_never_saw_the_row():
    data = cu.breast_cancer()
    features, y = data.features_train, data.y_train
    scores = figures.held_out_scores(data, 5, 1)
    for fit, held in KFold(5, shuffle=True, random_state=0).split(y):
        scaled = (features - features.iloc[fit].mean()) / features.iloc[fit].std()
        model = reference_fit(scaled.iloc[fit], y[fit])
        assert_allclose(scores[held], model.predict(scaled.iloc[held]), atol=1e-7)


@pytest.mark.parametrize("figure", [figures.subgradient_steps, figures.class_scores])
def test_no_figure_reads_the_test_rows(figure):
    data = cu.breast_cancer()
    caption = figure(replace(data, y_test=1 - data.y_test)).update()
    assert caption == figure(data).update()
    assert "accuracy 0.950" in caption


def test_the_threshold_trades_one_mistake_for_the_other():
    update = figures.class_scores(cu.breast_cancer(), names=["malignant", "benign"]).update
    assert "20 of the 149 malignant rows, and on 0 of the 249 benign rows" in update(0.5)
    assert "4 of the 149 malignant rows, and on 13 of the 249 benign rows" in update(0.63)


def test_a_class_name_stays_text():
    assert live(figures.class_scores(cu.breast_cancer(), names=["_$x^$", "$_$"])).error is None


def test_the_steps_presets_show_what_the_lesson_says():
    scene = figures.subgradient_steps(cu.breast_cancer())
    said = {name: scene.update(**values) for name, values in scene.presets.items()}
    gap = {name: float(re.search(r"(\S+)% higher", text)[1]) for name, text in said.items()}
    assert gap["small steps"] < gap["the defaults"] < 1 < gap["rattling"] < gap["too slow"]
    assert re.search("zeros 27 of 30.*zeros 0", said["a strong lasso"])
    assert scene.update(**scene.presets["the defaults"]) == said["the defaults"]


@pytest.mark.parametrize(
    ("solver", "words"),
    [(lambda *a: ..., "no path yet"), (lambda *a: np.zeros(31), "shape (31,), but a path has")],
)
def test_an_unfinished_solver_is_explained(solver, words):
    assert words in live(figures.subgradient_steps(cu.breast_cancer(), solver)).caption


def test_a_solvers_result_in_place_of_the_solver_is_explained():
    with pytest.raises(TypeError, match="no brackets"):
        figures.subgradient_steps(cu.breast_cancer(), solver=np.zeros((11, 31)))
