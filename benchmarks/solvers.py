"""Time each public solver beside scikit-learn and the lesson's own plain loop."""

import ast
import time
import tracemalloc
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from sklearn.linear_model import ElasticNet, Lasso, LinearRegression, Ridge, SGDRegressor

import course_utils as cu
from tests.lessons import code


def plain(lesson: int, name: str) -> Callable[..., Any]:
    """Return a function as the lesson defines it."""
    names: dict[str, Any] = {"np": np}
    for node in ast.parse("\n".join(code(lesson))).body:
        if isinstance(node, ast.FunctionDef):
            exec(ast.unparse(node), names)
    return names[name]


def milliseconds(call: Callable[[], Any]) -> str:
    """Return the median of as many as nine calls, within about a second."""
    times: list[float] = []
    while len(times) < 9 and sum(times) < 1:
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return f"{1000 * np.median(times):.1f}"


def main(chosen: list[str]) -> None:
    warnings.simplefilter("ignore")  # scikit-learn's notice that it ran out of epochs
    print("\n## Solvers: ms for the course / scikit-learn / the plain loop, and peak MB\n")
    print("| Solver | The lesson's size | 10× the rows | 100× the rows | 100×, 100 columns |")
    print("| --- | --- | --- | --- | --- |")
    sgd = SGDRegressor(penalty=None, max_iter=20, tol=None)

    def net(m: int, **options: Any) -> ElasticNet:
        return ElasticNet(
            alpha=6 / m, l1_ratio=5 / 6, **{"tol": 1e-10, "max_iter": 10**5} | options
        )

    jobs: list[tuple[Any, int, tuple[Any, ...], Any, Any]] = [
        (cu.normal_equation, 1, (), lambda m: LinearRegression(), None),
        (cu.batch_gd, 1, (0.01, 1000), None, plain(2, "gradient_descent")),
        (cu.sgd, 1, (0.001, 20), lambda m: sgd, plain(3, "sgd_updates")),
        (cu.ridge, 10, (1,), lambda m: Ridge(), None),
        (cu.lasso, 10, (5,), lambda m: Lasso(alpha=5 / m, tol=1e-10, max_iter=10**5), None),
        (cu.elastic_net, 30, (5, 1), net, None),
        (cu.subgradient, 30, (5, 1, 0.01, 1000), None, plain(5, "subgradient_method")),
        (cu.proximal_gradient, 30, (5, 1, 1000), None, plain(6, "proximal_gradient")),
        (
            cu.coordinate_descent,
            30,
            (5, 1, 100),
            partial(net, tol=0, max_iter=100),
            plain(6, "coordinate_descent"),
        ),
    ]
    for solver, features, settings, model, loop in jobs:
        cells = []
        for m, n in [(350, features), (3500, features), (35_000, features), (35_000, 100)]:
            rng = np.random.default_rng(m + n)
            X = cu.add_bias(rng.normal(size=(m, n)) + rng.normal(size=(m, 1)))
            y = X @ (rng.normal(size=n + 1) * (rng.random(n + 1) < 0.5)) + rng.normal(size=m)
            calls = [
                partial(solver, X, y, *settings),
                model and partial(model(m).fit, X[:, 1:], y),
                loop and partial(loop, X, y, *settings),
            ]
            times = " / ".join(milliseconds(call) if call else "–" for call in calls)
            tracemalloc.start()
            solver(X, y, *settings)
            cells.append(f"{times}, {tracemalloc.get_traced_memory()[1] / 1e6:.0f} MB")
            tracemalloc.stop()
        print(f"| `{solver.__name__}` | {' | '.join(cells)} |", flush=True)
