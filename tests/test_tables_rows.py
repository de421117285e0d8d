"""Which rows go, which stay, and which are asked about. No row goes without a word."""

import ast
import csv
import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from course_utils.tables import load_table, read_table

rng = np.random.default_rng(0)
RENTS = pd.DataFrame(rng.integers([30, 1, 400], [120, 6, 1200], (30, 3)))
RENTS.columns = ["area", "rooms", "rent"]
BARE = RENTS.to_numpy().tolist()
CASES = [[["north", "south"][i % 2], *row] for i, row in enumerate(BARE)]
SUM, MEAN, MAX = RENTS.sum().tolist(), RENTS.mean().round(1).tolist(), RENTS.max().tolist()
SD, MEDIAN = RENTS.std().round(1).tolist(), RENTS.median().tolist()


def grouped(label, sizes=(10, 10, 10), statistics=("sum",)):
    """Return the cases with a subtotal under each group, and no labels if `label` is None."""
    rows, start = [], 0
    for size in sizes:
        totals = RENTS[start : start + size].agg(list(statistics)).round(1)
        rows += CASES[start : start + size]
        rows += [[label and label.format(name), *row] for name, *row in totals.itertuples()]
        start += size
    return [row[1:] for row in rows] if label is None else rows


@pytest.fixture
def save(tmp_path):
    def save(rows):
        with open(tmp_path / "rents.csv", "w", newline="") as file:
            header = ["district", *RENTS.columns][-max(map(len, rows)) :]
            csv.writer(file).writerows([header, *rows])
        return tmp_path / "rents.csv"

    return save


GO = {
    "a bare total": ([*BARE, SUM], [32]),
    "a bare total on top": ([SUM, *BARE], [2]),
    "a total of rounded cells": ([*BARE, [SUM[0] + 1, 2.5, SUM[2] - 2]], [32]),
    "a total under any name": ([*CASES, ["Yhteensä", *SUM]], [32]),
    "a total in a column of numbers": ([*BARE, ["Summe", "", SUM[2]]], [32]),
    "counts beside a total": ([*CASES, ["Total", 30, 29, SUM[2]]], [32]),
    "means without a label": ([*CASES, ["", *MEAN]], [32]),
    "means on top": ([["Average", *MEAN], *CASES], [2]),
    "the sample's SD": ([*CASES, ["SD", *SD]], [32]),
    "the population's SD": ([*CASES, ["SD", *RENTS.std(ddof=0).round(1)]], [32]),
    "a block": ([*CASES, [], ["Median", *MEDIAN], ["SD", *SD], ["Max", *MAX]], [33, 34, 35]),
    "a block in French": ([*CASES, [], ["Moyenne", *MEAN], ["Écart type", *SD]], [33, 34]),
    "named subtotals": ([*grouped("Subtotal"), ["Total", *SUM]], [12, 23, 34, 35]),
    "blank subtotals": (grouped("", (1, 2, 27)), [3, 6, 34]),
    "a note": ([*CASES, [], ["Source: a survey", "", "", ""]], [33]),
    "a repeated header": ([*CASES[:5], ["district", *RENTS.columns], *CASES[5:]], [7]),
}


@pytest.mark.parametrize("name", GO)
def test_a_row_that_goes_is_named(save, name):
    rows, gone = GO[name]
    path, said = save(rows), re.escape(f"({len(gone)}): {str(gone)[1:-1]}") + r"\W+all_rows=True"
    with pytest.warns(UserWarning, match=said):
        assert read_table(path)[RENTS.columns].to_numpy().tolist() == BARE
    assert re.search(said, load_table(path, "rent").summary)


@pytest.mark.parametrize("name", ["a bare total", "a block", "named subtotals", "a note"])
def test_one_option_keeps_every_row(save, name):
    rows, gone = GO[name]
    assert len(read_table(save(rows), all_rows=True)) == 30 + len(gone)


@pytest.mark.parametrize("neighbour", [["Max", 50, 2, 700], ["", 50, 2, 700]])
def test_a_total_does_not_take_the_row_above_it_along(save, neighbour):
    total = (np.array(SUM) + neighbour[1:]).tolist()
    with pytest.warns(UserWarning, match=r"\(1\): 33"):
        assert len(read_table(save([*CASES, neighbour, ["Total", *total]]))) == 31


STAY = {
    "a case at the means": [*CASES, ["north", *MEAN]],
    "a case at the means, near the end": [*BARE[:26], MEAN, *BARE[26:]],
    "a person called Max": [*CASES, ["Max", *MEDIAN]],
    "a firm called Total": [*CASES, ["Total", 119, 5, 1100]],
    "a lost label beside the largest values": [*CASES, ["", *MAX]],
    "more cases under an empty row": [*CASES, [], ["north", *MEDIAN], ["south", 50, 2, 700]],
    "a category called average": [["average", *BARE[0]], *CASES, ["average", *MEAN]],
    "average cases, in between": [
        [["poor", "good", "average"][i % 3], [1, 3, 2][i % 3], *row[1:]]
        for i, row in enumerate(BARE)
    ],
    "headings without numbers": [*CASES[:9], ["Total wrecks", *[""] * 3]] * 3 + CASES,
    "a lost label beside usual answers": [
        *[["a", i % 5, 4 - i % 5, 1] for i in range(30)],
        ["", 2, 2, 1],
    ],
    "a lost label beside tiny numbers": [
        *[["a", i * 1e-9, 2e-9, 0] for i in range(30)],
        ["", 3.5e-9, 2e-9, 0],
    ],
    "a lost label beside a usual one": [
        *[["a", "b", 2 * i, 1] for i in range(30)],
        ["", "b", 29, 1],
    ],
    "a name that holds a statistic's": [
        *[["a", "b", 1, i] for i in range(30)],
        ["Jasmine", "", 1, 0],
    ],
    "a sum with a negative value": [[-1, 1], *[[2, 2]] * 20, [39, 1]],
    "a sum of four values": [[0, 1], [0, 2]] * 10 + [[1, 1]] * 4 + [[4, 2]],
    "doubling": [[day, 2**day] for day in range(25)],
    "two arms": [[50 * (i % 4 > 1), 25 * (i % 4 > 1), 100 + i] for i in range(40)],
    "three doses": [[["low", "mid", "max"][i % 3], i % 3 + 1, i % 3 + 1, i] for i in range(30)],
    "an indicator of the blanks": [[["a", "b", ""][i % 3], i % 3 // 2, 7, i] for i in range(30)],
}


@pytest.mark.parametrize("name", STAY)
def test_a_case_that_only_resembles_a_statistic_stays(save, name):
    assert len(read_table(save(STAY[name]))) == sum(map(bool, STAY[name]))


ILL = [[area, int(rooms > 3)] for area, rooms, _ in BARE]
ASK = {
    "a sum among ordinary cells": ([*CASES, ["north", SUM[0], 5, 1100]], [32]),
    "the same on top": ([["north", SUM[0], 5, 1100], *CASES], [2]),
    "bare subtotals": (grouped(None), [12, 23, 34]),
    "each group's means": (grouped("north Average", statistics=["mean"]), [12, 23, 34]),
    "each group's range": (grouped("{}", (15, 15), ["min", "max"]), [17, 18, 34, 35]),
    "sums and means": (grouped("{}", (15, 15), ["sum", "mean"]), [17, 18, 34, 35]),
    "a person called Max who ties for the top": ([*CASES, ["Max", *MAX]], [32]),
    "a bare block": ([*BARE, SUM, MEAN, SD], [32, 33, 34]),
    "a third class": ([*ILL, np.mean(ILL, axis=0).round(2).tolist()], [32]),
    "an outdated total": ([*CASES, ["Total", 1500, 70, 15000]], [32]),
    "an unknown statistic": ([*CASES, ["Mean", *MEAN], ["", 4.2, 0.3, 41]], [32, 33]),
    "the same under a gap": ([*CASES, [], ["Q1", 50, 2, 600], ["Median", *MEDIAN]], [33, 34]),
}


@pytest.mark.parametrize("name", ASK)
def test_a_doubt_is_asked_about_and_either_answer_settles_it(save, name):
    rows, doubtful = ASK[name]
    path, advice = save(rows), re.escape(f"skip={doubtful}") + ".*all_rows=True"
    with pytest.raises(ValueError, match=advice):
        load_table(path, "rent")
    assert len(read_table(path, skip=doubtful)) == 30
    assert len(read_table(path, all_rows=True)) == 30 + len(doubtful)


def test_subtotals_in_a_long_table_are_asked_about(save):
    path = save([*CASES, ["Subtotal", *SUM]] * 200)
    subtotals = list(range(32, 6202, 31))
    with pytest.raises(ValueError, match=re.escape(f"skip={subtotals}")):
        read_table(path)


def test_subtotals_of_few_of_their_columns_are_asked_about(save):
    rows = [[*row[:2], 3, 800] if row[0] == "" else row for row in grouped("")]
    with pytest.raises(ValueError, match=re.escape("skip=[12, 23, 34]")):
        read_table(save(rows))


def test_subtotals_go_though_each_column_is_zero_in_one_group(save):
    rows = grouped("")
    for i, row in enumerate(rows):
        rows[i] = [0 if j == 1 + i // 11 else cell for j, cell in enumerate(row)]
    with pytest.warns(UserWarning, match="12, 23, 34"):
        assert len(read_table(save(rows))) == 30


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("m", "columns"), [(40, 600), (300, 200), (1000, 50)])
def test_a_wide_survey_with_many_blanks_keeps_every_row(tmp_path, seed, m, columns):
    """Among so many answers, some one of each row is the sum of those just above it."""
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(rng.poisson(rng.uniform(0.1, 3, columns), (m, columns))).add_prefix("q")
    for share in 0.2, 0.4, 0.6:
        table[f"remark {share}"] = np.where(rng.random(m) < share, "", "seen")
    table.to_csv(tmp_path / "survey.csv", index=False)
    assert len(read_table(tmp_path / "survey.csv")) == m


def test_cases_under_a_total_are_not_offered_for_skipping(save):
    path = save([*CASES, ["Total", *SUM], *CASES[:3]])
    with pytest.raises(ValueError, match=r"skip=\[32\]"):
        read_table(path)
    assert len(read_table(path, skip=[32])) == 33


def test_advice_to_skip_includes_the_rows_already_skipped(save):
    path = save([["text", "m²", "count", "€"], *CASES, ["north", SUM[0], 5, 1100]])
    with pytest.raises(ValueError) as caught:
        read_table(path, skip=[2])
    skip = ast.literal_eval(re.search(r"skip=(\[.*?\])", str(caught.value))[1])
    assert len(read_table(path, skip=skip)) == 30


def test_a_skipped_row_sets_no_other_row_apart(save):
    assert len(read_table(save([*BARE, [1, 1, 1], MEAN]), skip=[32])) == 31


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(
    seed=st.integers(0, 10_000),
    n=st.integers(30, 200),
    doses=st.sampled_from([(0, 50), (10, 20, 30), (0, 10, 20, 40, 80), (0, 0.5, 1)]),
    names=st.lists(st.sampled_from(["dose", "per kg", "count", "midterm", "total"]), min_size=1),
    order=st.sampled_from(["as made", "shuffled", "by dose", "by mark", "by falling mark"]),
    labelled=st.booleans(),
)
def test_a_clean_table_keeps_every_row_and_column(
    tmp_path_factory, seed, n, doses, names, order, labelled
):
    rng = np.random.default_rng(seed)
    marks = (rng.normal(60, 10, (n, 1)) + rng.normal(0, 4, (n, 2))).round()
    table = pd.DataFrame(marks, columns=["midterm", "final"]).assign(total=marks.sum(axis=1))
    table["dose"] = np.resize(np.repeat(doses, rng.integers(1, 5)), n)
    table["per kg"], table["count"] = table["dose"] / 50, rng.poisson(2, n)
    table["grade"] = rng.choice(["poor", "average", "good"], n)
    keys = {"shuffled": rng.random(n), "by dose": table["dose"], "as made": np.arange(n)}
    keys |= {"by mark": table["final"], "by falling mark": -table["final"]}
    table = table.iloc[np.argsort(np.array(keys[order]), kind="stable")]
    table = table[["grade"] * labelled + [*dict.fromkeys(names), "final"]].reset_index(drop=True)
    path = tmp_path_factory.getbasetemp() / "clean.csv"
    table.to_csv(path, index=False)

    pd.testing.assert_frame_equal(read_table(path), table, check_dtype=False)
    if len(table.drop_duplicates()) >= 20:
        loaded = load_table(path, "final")
        assert len(loaded.y_train) + len(loaded.y_test) == n and not loaded.left_out
