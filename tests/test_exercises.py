"""The exercises as the notebooks give them, and what `check` says to right and wrong answers."""

import re

import numpy as np
import pytest
from lessons import NUMBERS, code, execute, python_blocks, run, tagged

from course_utils import check
from course_utils.exercises import EXERCISES


def name_of(source):
    return re.search(r"def (\w+)", source)[1]


def verdict(source):
    names = {"np": np, "X_all": np.ones((3, 2)), "m": 342}
    exec(source, names)
    return check(names[name_of(source)])


def test_the_lessons_set_every_exercise():
    starters = [name_of(source) for n in NUMBERS for source in tagged(n, "exercise")]
    assert sorted(starters) == sorted(set(EXERCISES) - {"midpoint"})  # the guide's example


@pytest.mark.parametrize("number", NUMBERS[1:])
def test_solutions_pass_and_starters_do_not(number):
    names = [name_of(source) for source in tagged(number, "exercise")]
    solutions = [python_blocks(source)[0] for source in tagged(number, "solution")]
    assert list(map(name_of, solutions)) == names
    assert 3 <= len(names) == len(tagged(number, "hint")) <= 4
    solved = execute([*code(number), *solutions]).names
    for name in names:
        assert check(solved[name]).passed, check(solved[name])
        starter = check(run(number).names[name])
        assert not starter.passed and starter.message.startswith("Not started yet")


@pytest.mark.parametrize("name", list(EXERCISES))
def test_each_known_mistake_gets_its_own_message(name):
    assert check(EXERCISES[name].solution).passed
    for message, mistake in EXERCISES[name].mistakes.items():

        def attempt(*arguments, mistake=mistake):
            return mistake(*arguments)

        attempt.__name__ = name
        assert (check(attempt).passed, check(attempt).message) == (False, f"Not yet. {message}")


GRADIENT = "def mse_gradient(X, y, beta):\n    "
RIDGE = "def ridge_solution(X, y, lam):\n    D = np.diag([0] + [1] * (X.shape[1] - 1))\n    "
NET = "def elastic_net_subgradient(X, y, beta, lam1, lam2):\n    g = X.T @ (X @ beta - y)\n    "


@pytest.mark.parametrize(
    ("source", "words"),
    [
        (GRADIENT + "return X.T @ (X @ beta - y) / len(y)", "factor of 2"),
        (GRADIENT + "return 2 * X.T @ (X @ beta - y)", "1/m"),
        (GRADIENT + "return X.T @ (X @ beta - y)", "2/m"),
        (GRADIENT + "return 2 / len(y) * X.T @ (y - X @ beta)", "sign is flipped"),
        (GRADIENT + "return 2 / len(y) * X.T @ (X @ beta - y[:, None])", "broadcasts"),
        (GRADIENT + "g = 2 / len(y) * X.T @ (X @ beta - y)", "`return`"),
        (GRADIENT + "y -= X @ beta\n    return -2 / len(y) * X.T @ y", "changes its input `y`"),
        (GRADIENT + "return 2 / m * X.T @ (X @ beta - y)", "global `m`"),
        (GRADIENT + "return 2 / len(y) * X_all.T @ (X @ beta - y)", "global `X_all`"),
        (GRADIENT + "return beta", "beta = [2, -1]\nExpected: [-5.33333, -14]\nCame back: [2, -1]"),
        (GRADIENT + "return [[1], [2, 3]]", "made of numbers"),
        (GRADIENT + "raise SystemExit", "did not finish"),
        (GRADIENT + "raise KeyboardInterrupt", "Interrupted"),
        (GRADIENT + "pass", "Not started"),
        (RIDGE + "return np.linalg.solve(X.T @ X + lam * np.eye(len(D)), X.T @ y)", "intercept"),
        (RIDGE + "return np.linalg.solve(X.T @ X / len(y) + lam * D, y @ X / len(y))", "scikit"),
        (NET + "return g + lam1 * np.where(beta < 0, -1, 1) + lam2 * beta", "intercept"),
        (NET + "beta[0] = 0\n    return g + lam1 * np.sign(beta) + lam2 * beta", "input `beta`"),
        (
            NET + "w = beta[1:]\n    g[1:] += lam1 * (np.sign(w) + 1.1 * (w == 0)) + lam2 * w\n"
            "    return g",
            "Expected",
        ),
        ("def gradient(X, y, beta): ...", "They are: " + ", ".join(EXERCISES)),
    ],
)
def test_wrong_answers(source, words):
    feedback = verdict(source)
    assert not feedback.passed and words in feedback.message


@pytest.mark.parametrize(
    "source",
    [
        GRADIENT + "return [2 * np.mean(column * (X @ beta - y)) for column in X.T]",
        RIDGE + "return tuple(np.linalg.inv(X.T @ X + lam * D) @ X.T @ y)",
        *(
            NET + f"w = beta[1:]\n    g[1:] += lam1 * np.where(w, np.sign(w), {s}) + lam2 * w\n"
            "    return g"
            for s in (-1, 0.3, 1)
        ),
        "def abs_subgradient(w): return np.where(w > 0, 1, -1)",
    ],
)
def test_right_answers_in_other_forms(source):
    assert verdict(source).passed


def test_an_exception_shows_the_students_own_line():
    def mse_gradient(X, y, beta):
        return np.linalg.solve(X, y)

    assert "return np.linalg.solve(X, y)" in check(mse_gradient).message


@pytest.mark.parametrize("line", ["return '<i>x</i>'", "raise ValueError('<i>x</i>')"])
def test_what_the_code_returns_or_raises_stays_text(line):
    assert "&lt;i&gt;x" in verdict(GRADIENT + line)._repr_html_()
