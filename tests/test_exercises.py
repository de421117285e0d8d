"""The exercises as the notebooks give them, and what `check` says to right and wrong answers."""

import ast
import importlib
import linecache
import pkgutil
import re
from itertools import count
from unittest.mock import patch

import answers
import matplotlib
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from lessons import NUMBERS, cells, python_blocks, run, tagged
from sklearn.linear_model import Lasso, LinearRegression

import course_utils
from course_utils import check
from course_utils.exercises import EXERCISES, exercise

for module in pkgutil.iter_modules(answers.__path__):
    importlib.import_module(f"answers.{module.name}")

COURSE = [n for n, e in EXERCISES.items() if e.solution.__module__.startswith("course_utils.")]
CELL_NUMBERS = count()


def name_of(source):
    return re.search(r"def (\w+)", source)[1]


def define(source, names):
    """Run a cell and keep its source where `inspect` looks for it, as Jupyter does."""
    filename = f"<cell {next(CELL_NUMBERS)}>"
    linecache.cache[filename] = (len(source), None, source.splitlines(keepends=True), filename)
    exec(compile(source, filename, "exec"), names)
    return names[name_of(source)]


def verdict(source, **notebook):
    names = {name: getattr(course_utils, name) for name in course_utils.__all__}
    return check(define(source, names | {"np": np, "pd": pd} | notebook))


@pytest.fixture
def own_exercises():
    """Forget the exercises that a test registers."""
    before = dict(EXERCISES)
    yield
    EXERCISES.clear()
    EXERCISES.update(before)


# The lessons


def solutions(number):
    """Return the code of each solution. The answer to a pencil problem has none."""
    tags = [set(cell.metadata.get("tags", [])) for cell in cells(number)]
    return [
        python_blocks(cell.source)[0]
        for cell, its_tags in zip(cells(number), tags, strict=True)
        if "solution" in its_tags and "pencil" not in its_tags
    ]


@pytest.mark.parametrize("number", NUMBERS[1:])
def test_starters_are_not_started_and_solutions_pass(number):
    starters = tagged(number, "exercise")
    assert starters and len(tagged(number, "hint")) >= len(starters)
    assert list(map(name_of, solutions(number))) == list(map(name_of, starters))
    notebook = dict(run(number).names)  # a copy, since other tests share this run
    for starter, solution in zip(starters, solutions(number), strict=True):
        name = name_of(starter)
        assert name in COURSE and f"check({name})" in starter
        definition = next(n for n in ast.parse(starter).body if isinstance(n, ast.FunctionDef))
        untouched = check(define(ast.unparse(definition), notebook))
        assert untouched.message.startswith("Not started yet"), name
        with matplotlib.rc_context(), patch.object(plt, "show"):
            solved = check(define(solution, notebook))
        plt.close("all")
        assert solved, solved


# The answers in tests/answers


@pytest.mark.parametrize("name", COURSE)
def test_every_exercise_has_right_and_wrong_answers(name):
    verdicts = [answer.right for answer in answers.ANSWERS if answer.name == name]
    assert verdicts.count(True) >= 2 and verdicts.count(False) >= 3


@pytest.mark.filterwarnings("ignore::RuntimeWarning")  # such as the mean of an empty slice
@pytest.mark.parametrize("answer", answers.ANSWERS, ids=lambda answer: answer.name)
def test_answers(answer):
    feedback = verdict(answer.source)
    report = f"\n{answer.source}\n{feedback}"
    assert bool(feedback) is feedback.passed is answer.right, report
    if answer.says:
        assert answer.says in feedback.message, report
    elif not answer.right:
        assert "Expected:" in feedback.message, report


@pytest.mark.parametrize("name", COURSE)
def test_each_known_mistake_gets_its_own_message(name):
    assert check(EXERCISES[name].solution)
    for message, mistake in EXERCISES[name].mistakes.items():

        def attempt(*arguments, mistake=mistake):
            return EXERCISES[name].make(mistake, arguments)

        attempt.__name__ = name
        assert check(attempt).message == f"Not yet. {message}"


# What check says of any exercise

GRADIENT = "def mse_gradient(X, y, beta):\n    "


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("return X.T @ (X @ beta - y)", "2/m"),
        ("return 2 / len(y) * X.T @ (X @ beta - y[:, None])", "broadcasts"),
        ("g = 2 / len(y) * X.T @ (X @ beta - y)", "`return`"),
        ("g = 2 / len(y) * X.T @ (X @ beta - y)\n    return ...", "`return`"),
        ("y -= X @ beta\n    return -2 / len(y) * X.T @ y", "changes its input `y`"),
        ("return 2 / m * X.T @ (X @ beta - y)", "global `m`"),
        ("return [2 / m * x @ (X @ beta - y) for x in X.T]", "global `m`"),
        ("return 2 / len(y) * X_all.T @ (X @ beta - y)", "global `X_all`"),
        ("return helper(X, y, beta)\ndef helper(X, y, beta): return beta / m", "global `m`"),
        ("return beta", "beta = [2, -1]\nExpected: [-5.333333, -14]\nCame back: [2, -1]"),
        ("return [[1], [2, 3]]", "made of numbers"),
        ("return [None, None]", "made of numbers"),
        ("return (2 / len(y) * X.T @ (X @ beta - y)).astype(str)", "made of numbers"),
        ("return (b for b in beta)", "made of numbers"),
        ("return mse_gradient(X, y, beta)", "RecursionError"),
        ("return np.linalg.solve(X, y)", "line 2:  return np.linalg.solve(X, y)"),
        ("raise SystemExit", "did not finish"),
        ("raise KeyboardInterrupt", "Interrupted"),
        ("pass", "Not started"),
        ("...", "Not started"),
        ('"""A docstring."""\n    return ...', "Not started"),
    ],
)
def test_faults_that_any_answer_can_have(body, words):
    feedback = verdict(GRADIENT + body, X_all=np.ones((3, 2)), m=342)
    assert not feedback and words in feedback.message


def test_a_local_name_is_not_taken_for_the_global_that_it_hides():
    feedback = verdict(GRADIENT + "m = 7\n    return beta / m", m=342, beta=np.zeros(2))
    assert not feedback and "global" not in feedback.message


def test_a_mistake_is_named_only_if_it_explains_every_case():
    feedback = verdict(GRADIENT + "return 2 / max(len(y), 6) * X.T @ (X @ beta - y)")
    assert not feedback and "half" not in feedback.message  # it is half for three rows alone


def test_what_is_no_answer_is_refused():
    assert "The exercises: rmse" in verdict("def gradient(X, y, beta): ...").message
    assert "function itself" in check(3.0).message
    assert not check(3.0) and not check(np.sum)


def test_an_unknown_exercise_may_need_a_restart():
    message = verdict("def just_added(y): ...").message
    assert "restart the kernel" in message and "starter's name" in message


def test_the_line_quoted_is_the_students_wherever_libraries_are_installed(tmp_path, monkeypatch):
    (tmp_path / "far_library").mkdir()
    (tmp_path / "far_library" / "__init__.py").write_text("def solve(): raise ValueError('no')")
    (tmp_path / "my_helpers.py").write_text("def slip(): return 1 / 0")
    monkeypatch.syspath_prepend(tmp_path)
    message = verdict(GRADIENT + "import far_library; far_library.solve()").message
    assert "In mse_gradient, line 2" in message
    assert "In slip, line 1" in verdict(GRADIENT + "import my_helpers; my_helpers.slip()").message
    assert "In mse_gradient" in verdict(GRADIENT + "import random; random.choice([])").message


def test_a_function_without_source_is_judged_by_its_results():
    names = {}
    exec(GRADIENT + "return 2 / len(y) * X.T @ (X @ beta - y)", names)
    assert check(names["mse_gradient"])
    exec(GRADIENT + "return ...", names)
    assert check(names["mse_gradient"]).message.startswith("Not started")
    exec(GRADIENT + "g = beta", names)
    assert check(names["mse_gradient"]).message.startswith("Nothing came back")


def test_a_ready_solver_is_found_behind_an_alias_or_a_helper():
    answer = "def ridge_solution(X, y, lam): return fit(X, y, lam)\n"
    assert "`ridge`" in verdict(answer, fit=course_utils.ridge).message
    assert "`ridge`" in verdict(answer + "def fit(*a): return ridge(*a)").message


def test_a_ready_solver_is_found_in_a_model_that_the_notebook_made():
    answer = "def simple_line(x, y):\n    "
    refit = "model.fit(x[:, None], y); return model.intercept_, model.coef_[0]"
    assert "`LinearRegression`" in verdict(answer + refit, model=LinearRegression()).message
    own = "model = np.cov(x, y)[0, 1] / x.var(ddof=1); return np.mean(y - model * x), model"
    assert verdict(answer + own, model=LinearRegression())


def test_the_two_lassos_are_compared_only_where_ours_is_the_right_one(own_exercises):
    refit = "model.set_params(alpha=1).fit(X, y).coef_"
    answer = f"def validation_errors(X, y, lams, folds): return {refit}"
    assert "scikit-learn's lasso" in verdict(answer, model=Lasso()).message

    @exercise(lambda rng, size: (rng.normal(size=(9, 2)), rng.normal(size=9)))
    def sparse(X, y):
        return Lasso(0.1).fit(X, y).coef_

    message = verdict("def sparse(X, y): return Lasso(1).fit(X, y).coef_", Lasso=Lasso).message
    assert "Expected:" in message and "scikit-learn's lasso" not in message


def test_a_students_own_helper_may_have_a_ready_solvers_name():
    assert verdict(
        "def ridge_solution(X, y, lam): return ridge(X, y, lam * np.sign(np.arange(len(X.T))))\n"
        "def ridge(X, y, d): return np.linalg.solve(X.T @ X + np.diag(d), X.T @ y)"
    )


@pytest.mark.parametrize("line", ["return '<i>x</i>'", "raise ValueError('<i>x</i>')"])
def test_what_the_code_returns_or_raises_stays_text(line):
    assert "&lt;i&gt;x" in verdict(GRADIENT + line)._repr_html_()


# An instructor's own exercises

NUMBERS_IN = np.array([3.0, 1, 8])
TABLE_IN = pd.DataFrame(
    {
        "town": ["a", None, "b"],
        "x": [1, np.nan, 2],
        "day": pd.to_datetime(["2020-01-01", None, None]),
    }
)


@pytest.mark.parametrize(
    ("given", "right", "wrong"),
    [
        ("a few words", "len(a.split())", "len(a)"),
        ("a few words", "a.upper()", "a.title()"),
        ("a few words", "a.split()", "a.split()[:2]"),
        ("a few words", "set(a)", "list(a)"),
        ("12", "a", "12"),
        (NUMBERS_IN, "a - a.mean(), a.mean()", "a - a.mean(), a.max()"),
        (NUMBERS_IN, "a - a.mean(), a.mean()", "a - a.mean()"),
        (NUMBERS_IN, "np.outer(a, a), a", "a, np.outer(a, a)"),
        (NUMBERS_IN, "{'low': a.min(), 'all': a}", "{'low': a.max(), 'all': a}"),
        (NUMBERS_IN, "a.argmax(), 'largest'", "a.argmax(), 'least'"),
        (NUMBERS_IN, "a > 2", "a > 3"),
        (NUMBERS_IN, "a * 1j", "a * 2j"),
        ([[1], [2, 3]], "sum(a, [])", "a.pop() and [1, 2, 3]"),
        (TABLE_IN, "a.dropna()", "a"),
        (TABLE_IN, "a.x.sum()", "a.pop('x').sum()"),
        (np.square, "a(3)", "a(2)"),
        (np.random.default_rng(0), "a.normal()", "a.uniform()"),
    ],
)
def test_inputs_and_results_of_any_kind(own_exercises, given, right, wrong):
    source = "def mine(a): return "
    exercise(lambda rng, size: (given,))(define(source + right, {"np": np}))
    assert verdict(source + right)
    assert not verdict(source + wrong)
    assert "ZeroDivisionError" in verdict(source + "1 / 0").message


def test_mistakes_and_a_judge_for_an_array_and_a_number(own_exercises):
    @exercise(
        lambda rng, size: (rng.normal(size=3 + size),),
        {"Cannot run.": lambda a: a[99], "Swapped.": lambda a: centre(a)[::-1]},
        accepts=lambda answer, a: np.allclose(answer[0] + answer[1], a) and answer[0].ndim == 1,
    )
    def centre(a):
        return a - a.mean(), a.mean()

    assert verdict("def centre(a): return a - np.median(a), np.median(a)")
    assert verdict("def centre(a): return a.mean(), a - a.mean()").message == "Not yet. Swapped."
    assert "Expected: ([" in verdict("def centre(a): return 3").message


def test_ready_made_must_be_a_list():
    with pytest.raises(TypeError, match=r"\['median'\]"):
        exercise(lambda rng, size: (), ready_made="median")


def test_inputs_that_are_no_tuple_are_not_blamed_on_the_student(own_exercises):
    @exercise(lambda rng, size: rng.normal(size=3))
    def total(a):
        return a.sum()

    with pytest.raises(TypeError, match="must be a tuple"):
        check(total)


def test_an_array_of_words_is_shown_whole(own_exercises):
    words = ["north", "south", "east", "west", "north", "south", "east", "west"]

    @exercise(lambda rng, size: (np.array(words),))
    def kinds(column):
        return len(set(column))

    assert str(words) in verdict("def kinds(column): return 0").message


def test_a_mistake_may_be_the_solution_with_other_arguments(own_exercises):
    @exercise(
        lambda rng, size: (rng.normal(size=3 + size), 3.0 + size),
        {"Use ddof=1.": {"ddof": 0}, "The unit is ignored.": {"unit": 1}},
    )
    def spread(a, unit, ddof=1):
        return a.std(ddof=ddof) / unit

    answer = "def spread(a, unit): return "
    assert verdict(answer + "pd.Series(a).std() / unit")
    assert verdict(answer + "a.std() / unit").message == "Not yet. Use ddof=1."
    assert verdict(answer + "a.std(ddof=1)").message == "Not yet. The unit is ignored."
    assert "unit = 3\nExpected" in verdict(answer + "a.std()").message
