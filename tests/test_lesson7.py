"""Lesson 7 on the flats and on a user's own file, and its figure."""

import re
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from lessons import cells, code, execute, run
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from scipy.optimize import nnls
from sklearn.linear_model import Ridge
from sklearn.model_selection import KFold, cross_val_score
from sklearn.pipeline import make_pipeline

import course_utils as cu
from course_utils import figures
from course_utils.figures import readable, readable_ticks


def lesson(file, target):
    """Run the lesson, with nothing changed but the file and the target."""
    sources = [s.replace("FILE = EXAMPLE_TABLE", f"FILE = {str(file)!r}") for s in code(7)]
    return execute([s.replace('TARGET = "rent"', f"TARGET = {target!r}") for s in sources])


@pytest.fixture(scope="module")
def houses(tmp_path_factory):
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"Âge <b>": rng.uniform(0, 90, 200), "area": rng.uniform(40, 200, 200)})
    table = table.round(1)
    table["garage"] = rng.choice(["no", "yes"], 200)
    table["town"] = rng.choice(["east", "north", "west"], 200)
    worth = 2500 * table.area + 18_000 * (table.garage == "yes") + 30_000 * (table.town == "west")
    table["$ price $_"] = (worth + rng.normal(0, 9000, 200)).round()
    table.loc[::17, "Âge <b>"] = np.nan
    folder = tmp_path_factory.mktemp("houses")
    table.to_csv(folder / "price.csv", index=False)
    price = table.pop("$ price $_")
    table.assign(dose=(price * 1e-8).round(7)).to_csv(folder / "dose.csv", index=False)
    table.assign(dear=np.where(price > 3e5, "yes", "no")).to_csv(folder / "dear.csv", index=False)
    return folder


def converged(features, y, alpha):
    """Solve the elastic net at a mix of 0.5 exactly, as least squares in w⁺ ≥ 0 and w⁻ ≥ 0."""
    columns = pd.get_dummies(features, prefix_sep=" = ", dtype=float)
    columns = columns.fillna(columns.mean())
    Z = ((columns - columns.mean()) / columns.std(ddof=0)).to_numpy()
    root, n = np.sqrt(alpha * len(y) / 2), Z.shape[1]
    A = np.vstack([np.hstack([Z, -Z]), root * np.eye(2 * n)])
    w = nnls(A, np.r_[(y - y.mean()) / y.std(), np.full(2 * n, -root)], maxiter=10_000)[0]
    return y.std() * (w[:n] - w[n:]) / columns.std(ddof=0)


@pytest.mark.parametrize(
    ("file", "target"), [("price", "$ price $_"), ("dose", "dose"), ("dear", "dear")]
)
def test_on_a_users_file_the_fit_has_converged_and_can_be_read(houses, file, target):
    result = lesson(houses / f"{file}.csv", target)
    names, (widget,) = result.names, result.figures
    alpha = names["model"][-1].alpha
    right = converged(names["features"], names["y"], alpha)
    ours = names["effects"]["per unit"]
    assert ours[right.index].to_numpy() == pytest.approx(right.to_numpy(), rel=1e-4, abs=1e-14)
    assert float(re.search(r"test R² (\S+)", result.printed)[1]) > 0.5
    assert ("accuracy" in result.printed) == (target == "dear")
    assert widget.error is None
    assert f"RMSE {readable(names['cv_error'])};" in widget.scene.update(alpha, 0.5)
    assert not re.search(r"\de[+-]\d", result.printed + widget.caption)


def test_the_table_in_the_prose_is_the_fit_to_the_flats():
    names = run(7).names
    assert "deposit" not in names["features"]
    fit = names["effects"]["per unit"]
    balcony = fit["balcony = yes"] - fit["balcony = no"]
    (prose,) = [cell.source for cell in cells(7) if "| The truth | Our fit |" in cell.source]
    claimed = re.findall(r"\| (-?\d[\d.]*) \|$", prose.replace("−", "-"), re.MULTILINE)
    values = [fit["area (m²)"], fit["km to centre"], balcony, fit["built"], fit["floor"]]
    for text, value in zip(claimed, values, strict=True):
        assert float(text) == round(value, len(text.partition(".")[2]))


def test_a_frame_depends_on_the_sliders_alone(houses):
    table = cu.load_table(houses / "price.csv", "$ price $_")

    def frame(scene, lam, mix):
        caption = scene.update(lam, mix)
        lines = [line for ax in scene.figure.axes for line in ax.lines if line.get_animated()]
        return caption, [line.get_xydata().tobytes() for line in lines]

    settings = [(0.001, 1), (0.001, 0.02), (0.02, 1), (3, 0.5), (1e-4, 0), (0.004, 1)]
    one, other = figures.your_table(table), figures.your_table(table)
    forwards = [frame(one, *setting) for setting in settings]
    assert forwards == [frame(other, *setting) for setting in settings[::-1]][::-1]


@pytest.mark.parametrize(("file", "target"), [("price", "$ price $_"), ("dose", "dose")])
def test_the_figures_numbers_do_not_overprint(houses, file, target):
    figure = figures.your_table(cu.load_table(houses / f"{file}.csv", target)).figure
    FigureCanvasAgg(figure).draw()
    for ax in figure.axes:
        boxes = [label.get_window_extent() for label in ax.get_xticklabels()]
        assert len(boxes) >= 2 and all(a.x1 < b.x0 for a, b in pairwise(boxes))
        assert not ax.xaxis.offsetText.get_text() and not ax.yaxis.offsetText.get_text()


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (29_634.2, "29,630"),
        (-250_000, "-250,000"),
        (0.00003, "0.00003"),
        (9_999.7, "10,000"),
        (-0.0, "0"),
        (3e-17, "3e-17"),
    ],
)
def test_readable(value, text):
    assert readable(value) == text


def test_ticks_say_where_they_are_at_any_scale():
    rng, axis = np.random.default_rng(0), Figure().subplots().xaxis
    for scale in 10.0 ** rng.integers(-7, 12, 100):
        low = scale * rng.choice([0, -1, rng.normal(), 1000])
        high = low + scale * rng.choice([1, 2, rng.uniform(1, 10)])
        axis.axes.set_xlim(low, high)
        readable_ticks(axis, room=22)
        texts = [label.get_text() for label in axis.get_ticklabels()]
        values = [float(text.replace(",", "").replace("−", "-")) for text in texts]
        assert len(values) >= 2 and values == pytest.approx(axis.get_ticklocs(), abs=1e-9 * scale)


def test_a_bundled_data_set_gets_the_folds_of_lesson_4():
    data = cu.diabetes()
    lam = 0.1 * len(data.y_train) * 4 / 5  # per row, for the rows that a round fits
    model = make_pipeline(cu.preparation(), Ridge(alpha=lam))
    folds = KFold(5, shuffle=True, random_state=0)
    scores = cross_val_score(
        model, data.features_train, data.y_train, cv=folds, scoring="neg_mean_squared_error"
    )
    caption = figures.your_table(data).update(lam=0.1, mix=0)
    assert f"RMSE {np.sqrt(-scores.mean()):.2f};" in caption
