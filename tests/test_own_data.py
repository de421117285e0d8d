"""The guide's recipe for an instructor's table: lessons 2 and 4 agree with their figures."""

import re

import numpy as np
import pandas as pd
import pytest
from lessons import ROOT, code, execute, python_blocks
from test_lesson4 import after

from course_utils import figures

GUIDE = (ROOT / "docs/teaching.md").read_text("utf-8")
SECTION = GUIDE.split("## Your own data in lessons 2 and 4\n")[1].split("\n## ")[0]


@pytest.fixture(params=[(70, 1e-4, 0), (1500, 1e3, 9)], ids=["small", "large"])
def flats(request, tmp_path, monkeypatch):
    """Write the guide's file, sorted by its target, with text, gaps and wild units."""
    rows, unit, extra = request.param
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(5, 0.01, (rows, extra))).add_prefix("noise ")
    table["km"] = rng.uniform(0, 9, rows)
    table["area"] = rng.normal(80, 20, rows) / unit
    table["town"] = rng.choice(["north", "south", "west"], rows)
    rent = 400 + 9 * unit * table.area - 30 * table.km + 90 * (table.town == "west")
    table["rent"] = unit * (rent + rng.normal(0, 120, rows))
    table["deposit"] = 3 * table.rent
    table.loc[::9, "area"] = table.loc[::2, "km"] = np.nan
    table.sort_values("rent").to_csv(tmp_path / "flats.csv", index=False)
    monkeypatch.chdir(tmp_path)


def follow_the_guide(number):
    """Run a lesson with the guide's line. Return its names, and its figures' scenes."""
    (line,) = re.findall(rf"\| {number} \| `(.+)` \|", SECTION)
    sources = [re.sub(r"(?m)^data = .*", line, source) for source in code(number)]
    assert sum(line in source for source in sources) == 1
    result = execute([*python_blocks(SECTION), *sources])
    said = result.printed + "".join(map(repr, result.figures))
    assert not re.search(r"\b(nan|inf|bmi|s3)\b|the slider ×|is standardised|its mean", said)
    for widget in result.figures:
        assert widget.error is None
    return result.names, [widget.scene for widget in result.figures]


def preset(scene, name):
    return scene.update(**scene.presets[name])


def test_lesson_2(flats):
    names, (descent, _, scale, _) = follow_the_guide(2)
    X, y = names["X"], names["y"]
    assert names["paths"][0.5][-1] == pytest.approx(np.linalg.lstsq(X, y)[0])
    assert "has arrived" in descent.update(0.5, 10_000)
    for name, words in [
        ("too slow", "on its way"),
        ("plateau", "on its way"),
        ("overshooting", "on its way"),
        ("on the edge", "On the edge"),
        ("diverging", "diverges"),
    ]:
        caption = preset(descent, name)
        assert words in caption
        beta = names["gradient_descent"](X, y, **descent.presets[name])[-1]
        assert after(", MSE", caption) == pytest.approx(np.mean((X @ beta - y) ** 2), rel=0.01)
    assert after("κ =", preset(scale, "valley")) == round(names["steep"] / names["flat"]) == 400
    assert after("κ =", preset(scale, "bowl")) < 1.1


def test_lesson_4(flats):
    names, (_, ridge, lasso, diamond, folds, few, early) = follow_the_guide(4)
    X, y, mse = names["X"], names["y"], names["mse"]
    assert names["names"][names["j"]] == "area"
    for scene, solver, lam in (ridge, names["ridge"], 0.1), (lasso, names["lasso"], 40):
        error = mse(X, y, solver(X, y, lam))
        assert after("Training MSE", scene.update(lam)) == pytest.approx(error, rel=1e-3)
        weak, strong = (preset(scene, f"{size} penalty") for size in ("hardly any", "a huge"))
        least = mse(X, y, names["least_squares"])
        assert after("Training MSE", weak) == pytest.approx(least, rel=0.01)
        assert after("Training MSE", strong) == pytest.approx(y.var(), rel=0.01)
    assert preset(diamond, "on the corner").count("exactly 0") == 1

    scores = []
    for held in names["folds"]:
        beta = names["lasso"](np.delete(X, held, axis=0), np.delete(y, held), 7)
        scores.append(mse(X[held], y[held], beta))
    assert after("MSE, is", folds.update(7)) == pytest.approx(np.mean(scores), rel=1e-3)

    plain = after("median test MSE", few.update(20))
    assert plain != after("median test MSE", figures.few_rows([20, 40]).update(20))
    assert after(", test MSE", preset(early, "a million steps")) == pytest.approx(plain, rel=0.01)
    assert after(", test MSE", preset(early, "the dip")) <= plain
    assert after("η =", early.update(1)) == pytest.approx(names["eta"], rel=0.01)
