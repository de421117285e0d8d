"""Find the rows that are statistics of the others. Where the signs leave a doubt, ask."""

import re
from collections.abc import Callable
from itertools import pairwise

import numpy as np
import pandas as pd

from ..inputs import Array

END, REPORT = 12, 5000  # the most rows of statistics at one end, and of a table with subtotals
CLOSE = 0.002  # the share of itself by which a subtotal may miss its group's sum
SUM, MEAN = "(sub)?total[es]?|sum|summe|gesamt|somme|suma", "means?|averages?|avg|mittelwert"
STATISTICS: dict[str, Callable] = {  # by the names that people give them
    SUM: np.sum,
    MEAN: np.mean,
    "sd|std|st ?dev|deviation": lambda column: [column.std(), column.std(ddof=1)],
    "median": np.median,
    "min|minimum": np.min,
    "max|maximum": np.max,
    "count": len,
}
NAME = re.compile(rf"\b({'|'.join(STATISTICS)})\b", re.IGNORECASE)


def summary_rows(table: pd.DataFrame, values: Array, empty: list[int]) -> list[int]:
    """Return the file's numbers of the rows to leave out. `values` holds the table's numbers."""
    rows, used = table.index.to_numpy(), np.isfinite(values).any(axis=1)
    text = table.select_dtypes(exclude="number").astype(object).to_numpy(na_value="")
    found = _subtotals(rows, np.nan_to_num(values), text, empty) if len(rows) <= REPORT else []
    if not found:
        _ask_about_groups(rows, values, text)
    for step in (1, -1):  # The top of the table is the end of the table turned upside down.
        rest = used & ~np.isin(rows, found)
        i = slice(None, None, step) if rest.all() else np.flatnonzero(rest)[::step]  # saves a copy
        found += _at_the_end(rows[i], values[i], text[i], np.isin(rows[i] - step, empty))
    return sorted(found)


class _Look:
    """How a row differs from the cases, to the eye. `usual` has their text, column by column."""

    def __init__(self, cells: np.ndarray, usual: list[set[str]], gap: bool) -> None:
        new = [cell for cell, seen in zip(cells, usual, strict=True) if cell not in seen]
        self.words, self.blank, self.gap = " ".join(new), "" in new, gap
        self.labels = sum(cell not in ("", *new) for cell in cells)  # such as the cases have
        self.named = bool(NAME.search(self.words))
        self.apart = self.named or self.blank or gap


def _at_the_end(rows: np.ndarray, values: Array, text: np.ndarray, gap: np.ndarray) -> list[int]:
    """Try each of the last rows as the first of a block of statistics, and return that block."""
    ends = range(max(len(rows) - END, len(rows) // 2 + 1), len(rows))
    usual = [set(column) for column in text[: ends.start].T]
    looks = {i: _Look(text[i], usual, gap[i]) for i in ends}
    largest = np.fmax.reduce(values[: ends.start], initial=0)
    for i, look in looks.items():
        row, above, is_last = values[i], values[:i], i == ends[-1]
        towers = row > 2 * largest
        if not (look.apart or towers.any() or is_last):
            continue
        kinds = {j: _statistics(values[j], above) for j in range(i, len(rows))}
        block = rows[i : 1 + max(j for j in kinds if j == i or looks[j].apart or kinds[j])]

        # Signs. A case may well hold the median, or the mean of few values: those need their name.
        unseen = np.isfinite(row) & (row != above).all(axis=0)
        needs_no_name = unseen.any() and not look.labels and (SUM in kinds[i] or MEAN in kinds[i])
        agrees = look.apart and (needs_no_name or _names_one(look.words, kinds[i]))
        if agrees and all(kinds.values()) and (unseen.any() or len(block) > 1):
            return block.tolist()
        two_signs = look.named and (look.blank or towers.any())
        if agrees or two_signs or (look.gap and any(looks[j].named for j in kinds)):
            raise _doubt(block, "look like statistics, but could be cases")

        # Numbers alone. A grand total has more towering sums than ordinary cells.
        sums = _sums(row, above)
        is_total = np.sum(sums & towers) > np.sum(np.isfinite(row) & ~towers) + look.labels
        if is_total and is_last:
            return block.tolist()
        if is_total or (sums.any() and is_last):
            raise _doubt(block, "hold the sum of a column, but may be cases")
        if MEAN in kinds[i] and i > 5 and any(pd.DataFrame(above[:, unseen]).nunique() == 2):
            raise _doubt(block, "hold the means, which give a column of two values a third")
    return []


def _subtotals(rows: np.ndarray, values: Array, text: np.ndarray, empty: list[int]) -> list[int]:
    """Return the rows that share a sign, and each sum up the group above it."""
    gaps = map(np.flatnonzero, [*(text == "").T, np.isin(rows - 1, empty)])
    for marked in [*map(_named, text.T), *gaps]:
        found = _chain(values, marked, columns=1)
        share = _share_summed(values, found) if len(found) > max(1, len(marked) / 2) else 0
        if share >= 0.5:
            return rows[found].tolist()
        if share:
            raise _doubt(rows[found], "sum up the rows above like subtotals, but in few columns")
    found = _chain(values, np.arange(len(rows)), columns=max(2, values.shape[1] // 2 + 1))
    if len(found) > 1:
        raise _doubt(rows[found], "have no label, but sum up the rows above like subtotals")
    return []


def _ask_about_groups(rows: np.ndarray, values: Array, text: np.ndarray) -> None:
    """Ask about a column's named rows, if the first few are what they say of the rows between."""
    for column in text.T:
        marked = _named(column[:REPORT])
        groups = [(top + 1, i) for top, i in pairwise([-1, *marked]) if i - top > 2][:END]
        agree = [
            np.isfinite(values[i]).any()
            and _names_one(column[i], _statistics(values[i], values[top:i]))
            for top, i in groups
        ]
        if sum(agree) > max(1, 0.7 * len(groups)):
            raise _doubt(rows[_named(column)], "look like statistics of the groups above them")


def _named(column: np.ndarray) -> np.ndarray:
    names = set(filter(NAME.search, set(column)))
    return np.flatnonzero([cell in names for cell in column])


def _names_one(words: str, kinds: list[str]) -> bool:
    return any(re.search(rf"(?i)\b({kind})\b", words) for kind in kinds)


def _chain(values: Array, candidates: np.ndarray, columns: int) -> list[int]:
    """Return the rows that each sum up all since the last one, if that holds to the end."""
    before, found, start = values.cumsum(axis=0) - values, {}, 0
    for i in candidates:
        sums = abs(before[i] - before[start] - values[i]) < CLOSE * values[i]
        if sums.any() and i - start > 1:  # 0 + 0 + 50 is no sum,
            sums &= values[i] > values[start:i].max(axis=0)
        if sums.sum() >= columns:
            found[i], start = values[i, sums].sum(), i + 1
    varied = len(set(found.values())) > len(found) / 3  # nor is 10 + 20 = 30, time after time.
    to_the_end = len(values) - start <= min(END, len(values) / 5)
    return list(found) if varied and to_the_end and len(found) < len(values) / 2.5 else []


def _share_summed(values: Array, found: list[int]) -> float:
    """What share of their columns do all these rows sum up? In a wide table, any row sums some."""
    totals = values[found]
    groups = np.array([values[top + 1 : i].sum(axis=0) for top, i in pairwise([-1, *found])])
    return np.isclose(groups, totals, rtol=CLOSE, atol=0).all(axis=0)[totals.any(axis=0)].mean()


def _statistics(row: Array, above: Array) -> list[str]:
    """Return the statistics that a row could be. Beside a sum may stand counts or ratios."""
    kinds = list(STATISTICS)
    for j in np.flatnonzero(np.isfinite(row)):
        column = above[np.isfinite(above[:, j]), j] if kinds else []
        errors = {k: abs(row[j] - STATISTICS[k](column)) for k in kinds if len(column) > 1}
        kinds = [k for k in errors if np.min(errors[k]) < _rounding(row[j])]
    return [SUM] if _sums(row, above).any() else kinds


def _sums(row: Array, above: Array) -> np.ndarray:
    """Which cells are the sum of a column with no negatives, and five or more other values?"""
    sums = row > np.fmax.reduce(above)
    for j in np.flatnonzero(sums):
        # The cells above may be rounded too. But 1 + 2 + 4 + ... is just as close to a doubling.
        spread = 2 * len(above) ** 0.5 if row[j] > 2 * np.nanmax(above[:, j]) else 1
        close = abs(np.nansum(above[:, j]) - row[j]) < min(spread * _rounding(row[j]), row[j] / 100)
        sums[j] = close and np.nanmin(above[:, j]) >= 0 and np.sum(above[:, j] > 0) >= 5
    return sums


def _rounding(cell: float) -> float:
    return 0.51 * 0.1 ** len(np.format_float_positional(float(f"{cell:.9g}")).partition(".")[2])


def _doubt(rows: np.ndarray, cause: str) -> ValueError:
    which = ", ".join(map(str, sorted(rows)))
    advice = f"Pass skip=[{which}] to leave them out, or all_rows=True to keep every row."
    return ValueError(f"Row(s) {which} {cause}. {advice}")
