"""From a file to a data set: choose the target and the features, split, and say what was done."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.model_selection import KFold, StratifiedKFold, train_test_split

from ..data import Dataset
from ..inputs import Array
from .features import check_width, reason_to_leave_out
from .files import open_rows
from .layout import find_table, tidy
from .values import convert

MIN_ROWS, MIN_CLASS_ROWS = 20, 8  # enough for a test set and five folds

Folds = list[tuple[np.ndarray, np.ndarray]]


@dataclass(frozen=True, repr=False)
class Table(Dataset):
    """A user's data set. Its features still have gaps and text: pass them to `preparation()`."""

    classes: tuple[str, str] | None  # what 0 and 1 stand for, if the target has two values
    folds: Folds  # positions in the training rows, for scikit-learn's cv=
    summary: str
    left_out: dict[str, str]  # each column that is no feature, and why

    def __repr__(self) -> str:
        return self.summary


def read_table(path: str | Path) -> pd.DataFrame:
    """Read a CSV, TSV or Excel file: numbers as floats, the rest as text, missing cells as NaN."""
    with _reading(path) as file:
        rows, _, point_is_decimal = open_rows(file)
        columns, lines, _ = find_table(rows)
        return convert(columns, lines, point_is_decimal)


def load_table(path: str | Path, target: str, drop: str | Iterable[str] = ()) -> Table:
    """Read a file, and split it 70/30 to predict `target` from all usable columns but `drop`."""
    with _reading(path) as file:
        rows, source, point_is_decimal = open_rows(file)
        columns, lines, notes = find_table(rows)
        names = list(columns)
        target = _find(target, names, source)
        drop = [drop] if isinstance(drop, str) else drop
        left_out = {_find(name, names, source): "dropped" for name in drop}
        if target in left_out:
            raise ValueError(f"{target!r} is the target. Take it out of drop.")
        table = convert(
            {n: columns[n] for n in names if n not in left_out}, lines, point_is_decimal
        )
        del columns

        once = table[~pd.util.hash_pandas_object(table, index=False).duplicated()]
        for name in table.columns.drop(target):
            if reason := reason_to_leave_out(name, once[name], only_feature=table.shape[1] == 2):
                left_out[name] = reason
        table = table.loc[table[target].notna(), [n for n in names if n not in left_out]]
        _check_rows(len(table), f"rows have a value for {target!r}", MIN_ROWS)
        y, classes = _target(table[target])
        features = table.drop(columns=target)
        _check_any(features, left_out)
        check_width(features)

        groups = pd.factorize(pd.util.hash_pandas_object(table, index=False))[0]
        train, folds = _split(groups, y, classes)
        constant = features.columns[features[train].nunique() < 2]
        left_out |= dict.fromkeys(constant, "constant or empty")
        features = features.drop(columns=constant)
        _check_any(features, left_out)

    text = list(features.select_dtypes(exclude="number").columns)
    kind = f"classification, 0 = {classes[0][:20]}, 1 = {classes[1][:20]}" if classes else None
    summary = [
        f"{file.name[:60]}: {len(lines):,} rows, {len(names)} columns ({source})",
        f"Rows: {train.sum():,} for training, {(~train).sum():,} for testing"
        + _count(len(lines) - len(table), "; left out, {} without a target")
        + _count(notes, "; {} of titles or notes"),
        _count(len(groups) - groups.max() - 1, "Repeated rows, kept beside their copies: {}. ")
        + _count(features.isna().to_numpy().sum(), "Missing cells, imputed in training: {}."),
        f"Target: {target[:30]} ({kind or 'regression'})",
        _listing("Numeric features", [name for name in features.columns if name not in text]),
        _listing("Text features, one column for each category", text),
        *(
            _listing(f"Left out, {reason}", [name for name in left_out if left_out[name] == reason])
            for reason in sorted(set(left_out.values()))
        ),
    ]
    report = "\n".join(line.strip()[:100] for line in summary if line)
    return Table(
        features[train], features[~train], y[train], y[~train], target,
        classes, folds, report, left_out,
    )  # fmt: skip


@contextmanager
def _reading(path: str | Path) -> Iterator[Path]:
    """Put the file's name in front of any complaint about it."""
    file = Path(path).expanduser()
    try:
        yield file
    except ValueError as error:
        raise ValueError(f"{file.name}: {error}") from None


def _find(typed: str, names: list[str], source: str) -> str:
    """Return a column's name as the file spells it."""
    typed = tidy(str(typed))
    same = [name for name in names if name.casefold() == typed.casefold()]
    if typed in names or len(same) == 1:
        return typed if typed in names else same[0]
    folded = {name.casefold(): name for name in names}
    near = same or [folded[n] for n in get_close_matches(typed.casefold(), folded, 5, cutoff=0)]
    raise ValueError(
        f"No column is named {typed!r} ({source}). The nearest: {', '.join(map(repr, near))}."
    )


def _target(column: pd.Series) -> tuple[Array, tuple[str, str] | None]:
    """Return y, and for a two-valued target the labels that 0 and 1 stand for."""
    values = sorted(column.unique(), key=lambda v: (v.casefold(), v) if isinstance(v, str) else v)
    if len(values) == 1:
        raise ValueError(f"The target {column.name!r} is {values[0]} in every row. Choose another.")
    if len(values) == 2:
        zero, one = (v if isinstance(v, str) else f"{v:.15g}" for v in values)
        return (column == values[1]).to_numpy(float), (zero, one)
    if column.dtype != float:
        raise ValueError(
            f"The target {column.name!r} is text with {len(values):,} values, such as "
            f"{', '.join(repr(v[:30]) for v in values[:4])}. Choose numbers, or two classes, "
            "each spelled in one way."
        )
    return column.to_numpy(float), None


def _split(
    groups: np.ndarray, y: Array, classes: tuple[str, str] | None
) -> tuple[np.ndarray, Folds]:
    """Return a mask of the training rows, and their folds. A group of equal rows moves as one."""
    ids, first = np.unique(groups, return_index=True)
    labels = y[first]
    _check_rows(len(ids), "rows differ in their features or target", MIN_ROWS)
    for code, label in enumerate(classes or ()):
        _check_rows((labels == code).sum(), f"different rows are {label!r}", MIN_CLASS_ROWS)
    stratify = labels if classes else None
    chosen, _ = train_test_split(ids, test_size=0.3, random_state=42, stratify=stratify)
    train = np.isin(groups, chosen)
    splitter = (StratifiedKFold if classes else KFold)(5, shuffle=True, random_state=42)
    held = [np.isin(groups[train], chosen[i]) for _, i in splitter.split(chosen, labels[chosen])]
    return train, [(np.flatnonzero(~mask), np.flatnonzero(mask)) for mask in held]


def _check_rows(count: int, which: str, least: int) -> None:
    if count < least:
        raise ValueError(
            f"Too few rows: {count} {which}, and a test set and five folds need {least}. Add more."
        )


def _check_any(features: pd.DataFrame, left_out: dict[str, str]) -> None:
    if features.empty:
        reasons = _listing("Left out", [f"{name} ({why})" for name, why in left_out.items()])
        raise ValueError(f"No feature is left. Add a column to predict from. {reasons}")


def _count(count: int, phrase: str) -> str:
    return phrase.format(f"{count:,}") if count else ""


def _listing(title: str, names: list[str]) -> str:
    """Return as many names as fit on one line, and a count of the rest."""
    for shown in range(min(len(names), 30), 0, -1):
        line = f"{title} ({len(names)}): {', '.join(name[:35] for name in names[:shown])}"
        line += _count(len(names) - shown, " and {} more")
        if len(line) <= 100:
            return line
    return ""
