"""load_table and preparation: which rows and columns are used, and that nothing leaks."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import train_test_split

from course_utils.tables import features, load_table, preparation

N = 120


@pytest.fixture
def flats():
    rng = np.random.default_rng(0)
    area, district = rng.uniform(30, 120, N).round(2), rng.choice(["north", "south"], N)
    price = 10 + 3 * area + 50 * (district == "north")
    return pd.DataFrame({"area": area, "district": district, "Price": price})


@pytest.fixture
def load(tmp_path):
    def load(frame, target="price", **options):
        frame.to_csv(tmp_path / "flats.csv", index=False)
        return load_table(tmp_path / "flats.csv", target, **options)

    return load


def test_the_example_in_the_docs_runs_as_written(capsys):
    page = (Path(__file__).parents[1] / "docs" / "tables.md").read_text(encoding="utf-8")
    names = {}
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], names)
    assert names["table"].summary in capsys.readouterr().out
    assert len(names["scores"]) == 5 and names["scores"].min() > 0.7


def test_coefficients_come_back_in_their_own_units(load, flats):
    table = load(flats, " PRICE ")
    assert (table.target, table.classes) == ("Price", None)
    assert (len(table.y_train), len(table.y_test)) == (84, 36)
    prepare = preparation()
    model = LinearRegression().fit(prepare.fit_transform(table.features_train), table.y_train)
    assert list(prepare.get_feature_names_out()) == ["area", "district = north", "district = south"]
    assert model.coef_ / prepare.named_steps["scale"].scale_ == pytest.approx([3, 25, -25])
    assert model.predict(prepare.transform(table.features_test)) == pytest.approx(table.y_test)


@pytest.mark.parametrize(
    ("name", "cells", "reason"),
    [
        ("", range(N), "identifiers"),
        ("flat", range(1, N + 1), "identifiers"),
        ("customer", range(1001, 1001 + N), "identifiers"),
        ("PassengerId", np.arange(N) * 37 % 1009, "identifiers"),
        ("", np.arange(N) * 37 % 1009, "identifiers"),
        ("rownames", np.arange(N) * 2 + 5, "identifiers"),
        ("rownames", np.arange(N) + 0.1, "identifiers"),
        ("customer", 1001 + np.arange(N) * 7 % N, "identifiers"),
        ("wealth", 1 + np.arange(N) * 7 % N, None),
        ("Wealth rank", range(1, N + 1), None),
        ("Zip code", 10_000 + np.arange(N) % 7, "identifiers"),
        ("ticket", [f"K/2 {i}" if i % 5 == 0 else 7 * i for i in range(N)], "identifiers"),
        ("store_id", np.arange(N) % 7, "identifiers"),
        ("owner", [f"Person {i}" for i in range(N)], "identifiers"),
        ("sold", ["2024-01-31", "2024-02-01 10:30:00"] * 60, "dates"),
        ("sold", ["31/01/2024", "1.2.24"] * 60, "dates"),
        ("sold", ["Jan 31, 2024", "1 February 2024"] * 60, "dates"),
        ("sale date", [20240131, 20240201] * 60, "dates"),
        ("country", ["NL"] * N, "constant"),
        ("remarks", [None] * N, "constant"),
        ("year", range(1900, 1900 + N), None),
        ("hour", np.arange(N) % 24, None),
        ("temperature", range(10, 10 + N), None),
        ("lipid", np.arange(N) * 37 % 1009, None),
        ("Reynolds number", np.arange(N) * 37 % 1009, None),
        ("hours on phone", np.arange(N) % 7, None),
        ("store", ["Market 1", "Decor 2", "Junction 3"] * 40, None),
        ("region", ["NA", "EU"] * 60, None),
        ("size", range(30, 30 + N), None),
        ("amount paid", np.arange(N) * 37 % 1009, None),
        ("number of rooms", np.arange(N) % 7, None),
        ("month", ["jan", "may"] * 60, None),
        ("age", ["18-25", "26-40"] * 60, None),
    ],
)
def test_which_columns_are_features(load, flats, name, cells, reason):
    flats.insert(0, name, cells)
    table, name = load(flats), name or "unnamed 1"
    assert list(table.features_train) == [name] * (not reason) + ["area", "district"]
    assert name in table.summary
    assert not reason or table.left_out[name].startswith(reason)


def test_keep_brings_a_column_back(load, flats):
    table = load(flats.assign(hour=range(N), id=range(N)), keep="Hour")
    assert list(table.features_train) == ["area", "district", "hour"]
    assert list(table.left_out) == ["id"] and "keep=" in table.summary


def test_a_counter_is_seen_even_if_many_rows_have_no_target(load, flats):
    flats.loc[::2, "Price"] = np.nan
    assert list(load(flats.assign(flat=range(N))).left_out) == ["flat"]


def test_the_summary_names_every_column_left_out(load, flats):
    names = [f"unused_sensor_{i:02}" for i in range(40)]
    summary = load(flats.assign(**dict.fromkeys(names, 0))).summary
    assert [name for name in names if name in summary] == names


@pytest.mark.parametrize("tick", ["x", 1])
def test_one_value_and_blanks_is_an_indicator(load, flats, tick):
    ticked = np.arange(N) % 3 == 0
    flats["garage"] = [tick if yes else None for yes in ticked]
    table = load(flats.assign(Price=3 * flats.area + 300 * ticked), drop="district")
    model = LinearRegression().fit(table.features_train, table.y_train)
    assert model.coef_ == pytest.approx([3, 300])


@pytest.mark.parametrize(("questions", "noise"), [(2, 1), (3, 0.5), (8, 0.4)])
def test_rows_alike_by_chance_get_an_ordinary_split(load, questions, noise):
    rng = np.random.default_rng(0)
    answers = rng.normal(3, 1, (1000, 1)) + rng.normal(0, noise, (1000, questions))
    survey = pd.DataFrame(answers.round().clip(1, 5)).add_prefix("q")
    assert survey.duplicated().sum() > 300
    table = load(survey, "q0")
    ordinary, _ = train_test_split(range(1000), test_size=0.3, random_state=42)
    assert list(table.features_train.index) == sorted(ordinary)


def test_copies_stay_together_if_only_one_column_has_many_values(load, flats):
    table = load(pd.concat([flats.assign(Price=["low", "high"] * 60)] * 2))
    assert not set(table.features_train.area) & set(table.features_test.area)


def test_a_lone_counting_feature_is_kept(load):
    assert list(load(pd.DataFrame({"x": range(30), "price": range(30)})).features_train) == ["x"]


def test_a_column_that_varies_only_in_test_rows_is_left_out(load, flats):
    flats["pool"] = (flats.index == load(flats).features_test.index[0]).astype(int)
    assert load(flats).left_out == {"pool": "constant or empty"}


@pytest.mark.parametrize("drop", ["ROOMS", ["rooms"]])
def test_a_dropped_column_may_be_broken(load, flats, drop):
    flats["Rooms"] = [*range(N - 1), "many"]
    assert load(flats, drop=drop).left_out == {"Rooms": "dropped"}


@pytest.mark.parametrize("labels", [("no", "Yes"), (0, 1), (2, 10)])
def test_two_values_are_stratified_classes(load, flats, labels):
    flats["Price"] = [labels[1]] * 20 + [labels[0]] * 100
    table = load(flats)
    assert table.classes == tuple(map(str, labels))
    assert table.y_train.tolist() == [1] * 14 + [0] * 70
    assert all(table.y_train[held].sum() in (2, 3) for _, held in table.folds)


def test_repeated_rows_stay_together_even_under_new_row_numbers(load, flats):
    flats.loc[:9, "area"] = np.nan
    table = load(pd.concat([flats] * 3).assign(id=range(3 * N)))
    assert not set(table.y_train) & set(table.y_test)
    for fit, held in table.folds:
        assert not set(table.y_train[fit]) & set(table.y_train[held])
    assert sorted(np.concatenate([held for _, held in table.folds])) == list(range(252))
    assert f"copies: {2 * N + flats.duplicated().sum()}." in table.summary


def test_preparation_learns_from_its_rows_alone_and_is_silent_on_gaps():
    train = pd.DataFrame({"a": [1, 3, np.nan], "b": np.nan, "c": ["x", "y", None], "d": None})
    train = train.astype({"d": object})
    test = pd.DataFrame({"a": [np.nan, 100], "b": 1.0, "c": ["new", None], "d": "z"})
    prepare = preparation().fit(train)
    assert prepare.get_feature_names_out()[4] == "c = (missing)"
    own_units = prepare.named_steps["scale"].inverse_transform(prepare.transform(test))
    assert own_units == pytest.approx(np.array([[2, 1, 0, 0, 0, 0], [100, 1, 0, 0, 1, 0]]))


@pytest.mark.parametrize("drop", ["area", "district"])
def test_preparation_of_one_kind_of_column(load, flats, drop):
    flats.loc[::3, ["area", "district"]] = None
    table = load(flats, drop=drop)
    for fit, held in table.folds:
        prepare = preparation().fit(table.features_train.iloc[fit])
        assert np.isfinite(prepare.transform(table.features_train.iloc[held])).all()


def test_the_summary_is_short_and_complete(load, flats, tmp_path):
    wide = pd.DataFrame(np.random.default_rng(1).normal(size=(N, 100))).add_prefix("measure <$é ")
    frame = pd.concat([flats, wide], axis=1).assign(id=range(N), same=1)
    frame.loc[:4, "Price"] = frame.loc[10:12, "area"] = np.nan
    table = load(frame)
    assert repr(table) == table.summary and tmp_path.name not in table.summary
    lines = table.summary.splitlines()
    assert len(lines) <= 11 and max(map(len, lines)) <= 100
    for fact in ["120 rows, 105 columns", "5 without a target", "filled in: 3", "(101): area"]:
        assert fact in table.summary


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        (lambda t: t, {"target": "prize"}, "named 'prize'.*nearest: 'Price'"),
        (lambda t: t, {"drop": "aera"}, "named 'aera'.*nearest: 'area'"),
        (lambda t: t, {"drop": "price"}, "is the target"),
        (lambda t: t, {"drop": ["area", "district"]}, "No feature is left"),
        (lambda t: t[:19], {}, "Too few rows: 19"),
        (lambda t: pd.concat([t[:10]] * 5), {}, "Too few rows: 10"),
        (lambda t: t.assign(Price=np.nan), {}, "is empty in every row"),
        (lambda t: t.assign(Price=1), {}, "in every row"),
        (lambda t: t.assign(Price=list("abc") * 40), {}, "text with 3 values"),
        (lambda t: t.assign(Price=["a"] * 7 + ["b"] * 113), {}, "7 different rows are 'a'"),
    ],
)
def test_refusals(load, flats, change, options, message):
    with pytest.raises(ValueError, match=message):
        load(change(flats), **options)


@pytest.mark.parametrize(("limit", "value"), [("MAX_WIDTH", 2), ("MAX_ENCODED_CELLS", 2 * N)])
def test_encoded_size_is_limited(load, flats, monkeypatch, limit, value):
    monkeypatch.setattr(features, limit, value)
    with pytest.raises(ValueError, match="make 3 columns.*'district': 2"):
        load(flats)
