"""The solvers against known values, scikit-learn, the lessons' loops and their own definitions."""

import inspect

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from loops import coordinate_descent, from_lesson, minibatch_sgd
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import ElasticNet, Lasso, LinearRegression, Ridge

import course_utils as cu
from course_utils import add_bias
from course_utils.data import Dataset
from course_utils.exact import Problem

seeded = settings(derandomize=True, deadline=None, max_examples=60, database=None)
penalties = st.sampled_from([0, 1e-6, 0.01, 1, 30])


@st.composite
def tables(draw):
    """Tall and wide tables, some with copied, constant, dependent or badly scaled columns."""
    rng = np.random.default_rng(draw(st.integers(0, 10**6)))
    m, n = draw(st.integers(1, 30)), draw(st.integers(1, 14))
    F = rng.normal(size=(m, n))
    kind = draw(st.sampled_from(["plain", "copy", "constant", "one-hot", "scales", "zeros"]))
    if kind == "one-hot":
        F = np.eye(n)[rng.integers(n, size=m)]
    elif kind == "scales":
        F *= 10 ** rng.uniform(-2, 2, n)
    elif kind != "plain":
        F[:, -1] = {"copy": F[:, 0], "constant": 0.1, "zeros": 0}[kind]
    return add_bias(F), rng.normal(3, 2, m)


def arrays(data):
    return add_bias(data.features_train), data.y_train, add_bias(data.features_test), data.y_test


def mse(X, y, beta):
    return np.mean((X @ beta - y) ** 2)


def loss(X, y, beta, lam1, lam2):
    w = beta[1:]
    return np.sum((y - X @ beta) ** 2) / 2 + lam1 * np.abs(w).sum() + lam2 / 2 * w @ w


def differences(function, beta):
    nudges = 1e-5 * np.eye(len(beta))
    return np.array([function(beta + h) - function(beta - h) for h in nudges]) / 2e-5


def coefficients(model, X, y):
    model.fit(X[:, 1:], y)
    return np.r_[model.intercept_, model.coef_]


@pytest.fixture(scope="module")
def tumours():
    data = cu.breast_cancer()
    X, X_test = cu.standardise(data)
    return X, data.y_train, X_test, data.y_test


def test_bmi_values():
    X, y, X_test, y_test = arrays(cu.diabetes_bmi())
    beta = cu.normal_equation(X, y)
    assert_allclose(beta, [152.27671846, 953.3606272], atol=1e-7)
    assert_allclose([mse(X, y, beta), mse(X_test, y_test, beta)], [3930.79, 3752.77], atol=0.005)
    assert_allclose(cu.batch_gd(X, y, 0.25, 10_000)[-1], [152.276713, 953.34115], atol=1e-5)
    assert_allclose(cu.batch_gd(X, y, 1, 1001)[-2:, 0], [0, 304.3], atol=0.5)
    ends = np.array([cu.sgd(X, y, 0.3, 500, seed=seed)[-1] for seed in range(40)])
    assert_allclose(ends.mean(axis=0), [152.27, 931.63], atol=1.5)
    assert_allclose(ends.std(axis=0), [2.3, 3.4], rtol=0.3)


def test_diabetes_values():
    X, y, X_test, y_test = arrays(cu.diabetes())
    betas = cu.ridge(X, y, 0), cu.lasso(X, y, 0), cu.ridge(X, y, 0.1), cu.lasso(X, y, 27.81)
    errors = [mse(X_test, y_test, beta) for beta in betas]
    assert_allclose(errors, [2821.75, 2821.75, 2805.40, 2773.50], atol=0.005)
    assert (betas[-1] == 0).sum() == 3
    assert cu.ridge(X, y, 1000)[0] == pytest.approx(153.9, abs=0.05)
    assert [np.count_nonzero(cu.lasso(X, y, lam)[1:]) for lam in (703.02, 703.04)] == [1, 0]


def test_tumour_values(tumours):
    X, y, X_test, y_test = tumours
    exact = cu.elastic_net(X, y, 5, 1)
    assert loss(X, y, exact, 5, 1) == pytest.approx(15.5461, abs=5e-5)
    assert (exact == 0).sum() == 19
    assert np.mean((X_test @ exact > 0.5) == y_test) == pytest.approx(0.953, abs=5e-4)
    path = cu.subgradient(X, y, 5, 1, 0.01, 1000)
    assert 15.5461 < min(loss(X, y, beta, 5, 1) for beta in path) < 15.5461 * 1.01
    assert path[1:].all()
    assert_array_equal(cu.coordinate_descent(X, y, 5, 1, 200)[-1] == 0, exact == 0)
    assert_array_equal(cu.proximal_gradient(X, y, 5, 1, 2000)[-1] == 0, exact == 0)


def test_scikit_learn_agrees(tumours):
    X, y, m, tight = *tumours[:2], 398, {"tol": 1e-13, "max_iter": 10**6}
    net = ElasticNet(alpha=6 / m, l1_ratio=5 / 6, **tight)
    for ours, model in [
        (cu.normal_equation(X, y), LinearRegression()),
        (cu.ridge(X, y, 3), Ridge(alpha=3)),
        (cu.lasso(X, y, 0.01), Lasso(alpha=0.01 / m, **tight)),
        (cu.elastic_net(X, y, 5, 1), net),
        (cu.proximal_gradient(X, y, 5, 1, 8000)[-1], net),
        (cu.coordinate_descent(X, y, 5, 1, 600)[-1], net),
    ]:
        theirs = coefficients(model, X, y)
        assert_allclose(ours, theirs, atol=1e-8)
        assert_array_equal(ours == 0, theirs == 0)


def test_the_lessons_own_loops_take_the_same_steps(tumours):
    X, y, *_ = arrays(cu.diabetes_bmi())
    for eta in (0.005, 0.5, 1, 1.05):
        loop = from_lesson(2, "gradient_descent")(X, y, eta, 300)
        assert_allclose(cu.batch_gd(X, y, eta, 300), loop, rtol=1e-8, atol=1e-8)
    for decay in (500, None):
        loop = from_lesson(3, "sgd_updates")(X, y, 0.3, 120, decay or np.inf, seed=4)[::342]
        assert_allclose(cu.sgd(X, y, 0.3, 120, decay=decay, seed=4), loop, rtol=1e-9)
    for b in (1, 7, 125, 126, 342, 500):
        loop = minibatch_sgd(X, y, 0.3, 5, b)
        assert_allclose(cu.sgd(X, y, 0.3, 5, batch_size=b), loop, rtol=1e-9)
    X, y, *_ = tumours
    loop = from_lesson(5, "subgradient_method")(X, y, 5, 1, 0.01, 1000)
    assert_allclose(cu.subgradient(X, y, 5, 1, 0.01, 1000), loop, atol=1e-9)


@seeded
@given(tables(), st.integers(1, 40), penalties, penalties)
def test_fast_forms_match_the_loops_on_any_table(table, b, lam1, lam2):
    X, y = table
    eta = 0.2 / (X**2).sum(axis=1).max()
    proximal, some = from_lesson(6, "proximal_gradient"), lam2 + 0.1
    for fast, slow in [
        (cu.batch_gd(X, y, eta, 9), from_lesson(2, "gradient_descent")(X, y, eta, 9)),
        (cu.sgd(X, y, eta, 4, b, 7), minibatch_sgd(X, y, eta, 4, b, 7)),
        (cu.proximal_gradient(X, y, lam1, lam2, 9), proximal(X, y, lam1, lam2, 9)),
        (cu.coordinate_descent(X, y, lam1, some, 9), coordinate_descent(X, y, lam1, some, 9)),
    ]:
        assert_allclose(fast, slow, rtol=1e-7, atol=1e-9)


@seeded
@given(tables(), penalties, penalties)
def test_steps_follow_finite_differences(table, lam1, lam2):
    X, y = table
    start = np.linspace(0.5, 2, X.shape[1]) * (-1) ** np.arange(X.shape[1])
    gradient = differences(lambda beta: mse(X, y, beta), start)
    step = start - cu.batch_gd(X, y, 1, 1, start=start)[1]
    assert_allclose(step, gradient, atol=1e-6 * np.abs(gradient).max())
    g = differences(lambda beta: loss(X, y, beta, lam1, lam2), start)
    step = start - cu.subgradient(X, y, lam1, lam2, 1, 1, start=start)[1]
    assert_allclose(step, g / np.linalg.norm(g), atol=1e-6)


@settings(seeded, max_examples=300)
@given(tables(), penalties, penalties)
def test_exact_solutions_meet_the_optimality_conditions(table, lam1, lam2):
    X, y = table
    problem = Problem(X, y)
    guess = np.random.default_rng(0).normal(size=X.shape[1])
    for beta in cu.elastic_net(X, y, lam1, lam2), problem.solve(lam1, lam2, guess):
        r, w = y - X @ beta, beta[1:]
        pull = X[:, 1:].T @ r - lam2 * w
        misses = np.where(w == 0, np.abs(pull) - lam1, np.abs(pull - lam1 * np.sign(w)))
        assert max(abs(r.sum()), misses.max()) < 1e-8
        assert problem.loss(beta, lam1, lam2) == pytest.approx(
            loss(X, y, beta, lam1, lam2), abs=1e-9
        )


@seeded
@given(tables())
def test_residuals_are_orthogonal_to_the_columns(table):
    X, y = table
    for columns in X, X[:, 1:]:
        assert_allclose(columns.T @ (y - columns @ cu.normal_equation(columns, y)), 0, atol=1e-8)


@seeded
@given(tables(), penalties, penalties)
def test_the_exact_zero_methods_never_raise_the_loss(table, lam1, lam2):
    for solver in cu.proximal_gradient, cu.coordinate_descent:
        losses = [loss(*table, beta, lam1, lam2) for beta in solver(*table, lam1, lam2, 20)]
        assert np.diff(losses).max() < 1e-9


@pytest.mark.parametrize("columns", [2, 6])
def test_a_long_sgd_run_carries_on_from_one_set_of_draws_to_the_next(columns):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(30_000, columns)), rng.normal(size=30_000)
    assert_allclose(cu.sgd(X, y, 0.1, 20, 7000, 9), minibatch_sgd(X, y, 0.1, 20, 7000, 9))


def test_subgradient_step_lengths_and_rest():
    X, y = add_bias([0, 1, 3]), np.array([1, 3, 7])
    steps = np.linalg.norm(np.diff(cu.subgradient(X, y, 1, 1, 0.1, 5, decay=2), axis=0), axis=1)
    assert_allclose(steps, 0.1 / (1 + np.arange(5) / 2))
    assert_array_equal(cu.subgradient(X, y, 0, 0, 0.1, 3, start=[1, 2]), [[1, 2]] * 4)


def test_divergence_is_silent():
    X, y, *_ = arrays(cu.diabetes_bmi())
    for path in cu.batch_gd(X, y, 2, 2000), cu.sgd(X, y, 2, 20, decay=None):
        assert not np.isfinite(path[-1]).any()


SOLVERS = {
    cu.normal_equation: {},
    cu.batch_gd: {"eta": 0.1, "epochs": 3},
    cu.sgd: {"eta": 0.1, "epochs": 3, "batch_size": 2, "decay": 5},
    cu.ridge: {"lam": 1},
    cu.lasso: {"lam": 1},
    cu.elastic_net: {"lam1": 1, "lam2": 1},
    cu.subgradient: {"lam1": 1, "lam2": 1, "eta": 0.1, "epochs": 3, "decay": 5},
    cu.proximal_gradient: {"lam1": 1, "lam2": 1, "epochs": 3},
    cu.coordinate_descent: {"lam1": 1, "lam2": 1, "epochs": 3},
}


@pytest.mark.parametrize("solver", SOLVERS)
def test_inputs(solver):
    X, y, given = add_bias([0, 1, 3]), np.array([1.0, 4, 5]), SOLVERS[solver]
    X.flags.writeable = y.flags.writeable = False
    clean = solver(X, y, **given)
    for form in [
        (X.tolist(), [1, 4, 5]),
        (X, y[:, None]),
        (pd.DataFrame(X), pd.Series(y)),
        (pd.DataFrame(X), pd.Series(y, index=[7, 9, 8])),
    ]:
        assert_allclose(solver(*form, **given), clean)
    for bad, cause in [
        ((X, [1, np.nan, 5]), "y has NaN or inf in row 1"),
        ((X, y[:2]), "X has 3 rows and y has 2"),
        ((X[:, 1], y), "add_bias"),
        ((X, X), "one number a row"),
        ((X[:0], y[:0]), "empty"),
        (([[1, "a"]] * 3, y), "real numbers"),
        (([[1, 2], [1], [1, 2]], y), "rows of one length"),
        ((X, y + 1j), "complex"),
        ((pd.DataFrame(X), pd.Series(y)[::-1]), "same row labels in different orders"),
        ((pd.DataFrame(X)[::-1], pd.DataFrame(y)), "same row labels in different orders"),
    ]:
        with pytest.raises(ValueError, match=cause):
            solver(*bad, **given)
    for name in given:
        for value in -1, np.nan:
            with pytest.raises(ValueError, match=f"^{name} must"):
                solver(X, y, **given | {name: value})
    if given.keys() & {"lam", "lam1"}:
        with pytest.raises(ValueError, match="column of ones"):
            solver(X[:, 1:], y, **given)
    if "epochs" in given:
        assert_array_equal(solver(X, y, **given | {"epochs": 0}, start=[1, 2]), [[1, 2]])
        with pytest.raises(ValueError, match="start has 3 values"):
            solver(X, y, **given, start=[1, 2, 3])


DAYS = pd.to_datetime(pd.Series(["2024-01-01", None, "2024-03-01"]))


@pytest.mark.parametrize(
    "times",
    [
        DAYS,
        DAYS.dropna(),
        DAYS.to_numpy(),
        DAYS.to_frame(),
        DAYS - DAYS[0],
        DAYS.dt.tz_localize("UTC"),
        DAYS.astype("category"),
        pd.DataFrame({"size": [1.0, 2, 3], "day": DAYS}),
        [1.0, np.datetime64("NaT", "s")],
        [1.0, pd.NaT],
    ],
)
def test_dates_and_durations_are_not_numbers(times):
    with pytest.raises(ValueError, match="dates or durations"):
        add_bias(times)


def standardised(rows, **columns):
    features = pd.DataFrame(columns)
    y = np.zeros(len(features))
    return cu.standardise(Dataset(features[:rows], features[rows:], y[:rows], y[rows:], "y"))


@pytest.mark.parametrize("rows", [3, 7, 398])
def test_a_column_that_is_constant_in_training_becomes_zeros(rows):
    for X in standardised(rows, dose=[0.1] * rows + [0.1, 0.2], empty=[np.nan] * rows + [1, 2]):
        assert_array_equal(X, [[1, 0, 0]] * len(X))


def test_standardise_fills_gaps_and_gives_each_category_a_column():
    X, X_test = standardised(3, town=["b", "a", "b", "a", "new"], size=[1, None, 3, 4, None])
    size, low, high = 0.5**0.5, 3**-0.5, 2 * 3**-0.5
    assert_allclose(X, [[1, -size, -low, low], [1, 0, high, -high], [1, size, -low, low]])
    assert_allclose(X_test, [[1, 2 * size, high, -high], [1, 0, -low, -high]])


@pytest.mark.parametrize("solver", [cu.batch_gd, cu.sgd])
def test_the_loop_in_a_docstring_takes_the_solvers_steps(solver):
    data = cu.diabetes_bmi()
    X, y = cu.add_bias(data.features_train), data.y_train
    names = {"X": X, "y": y, "m": len(y), "eta": 0.2, "epochs": 3, "decay": 500}
    names |= {"beta": np.zeros(2), "rng": np.random.default_rng(0)}
    loop = [line[4:] for line in inspect.getdoc(solver).splitlines() if line.startswith("    ")]
    exec("\n".join(loop), names)
    assert names["beta"] == pytest.approx(solver(X, y, 0.2, 3)[-1])


def test_the_names_that_load_late_are_listed_too():
    assert {"load_table", "read_table", "preparation", "ridge"} <= set(dir(cu))
