"""From a file to a data set: choose the target and the features, split, and say what was done."""

import textwrap
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import pandas as pd

from ..data import Dataset
from ..inputs import Array
from .features import CONSTANT, check_width, has_one_value, is_indicator, reason_to_leave_out
from .reading import opened
from .splitting import check_rows, group_copies, split
from .values import tidy


@dataclass(frozen=True, repr=False)
class Table(Dataset):
    """A user's data set. Its features still have gaps and text: pass them to `preparation()`."""

    classes: tuple[str, str] | None  # what 0 and 1 stand for, if the target has two values
    summary: str
    left_out: dict[str, str]  # each column that is no feature, and why

    def __repr__(self) -> str:
        return self.summary


def load_table(
    path: str | Path,
    target: str,
    drop: str | Iterable[str] = (),
    keep: str | Iterable[str] = (),
    **options: Any,
) -> Table:
    """Read a file, and split it 70/30 to predict `target` from all usable columns but `drop`.

    `keep` brings back columns that would be left out. The options are those of `read_table`.
    """
    with opened(path, **options) as cells:
        names = list(cells.table.columns)
        target = _find(str(target), names)[0]
        keep, left_out = _find(keep, names), dict.fromkeys(_find(drop, names), "dropped")
        if target in left_out:
            raise ValueError(f"{target!r} is the target. Take it out of drop.")
        table = cells.converted([name for name in names if name not in left_out])
        _check_any(table.drop(columns=target), left_out)
        once = table[~pd.Series(group_copies(table)).duplicated()]
        for name in table.columns.drop([target, *keep], errors="ignore"):
            if reason := reason_to_leave_out(name, once[name], only_feature=table.shape[1] == 2):
                left_out[name] = reason
        table = table.drop(columns=list(left_out), errors="ignore").dropna(subset=target)
        check_rows(len(table), f"rows have a value for {target!r}")
        y, classes = _target(table[target])
        features = table.drop(columns=target)
        _check_any(features, left_out)
        check_width(features)
        indicators = [name for name in features.columns if is_indicator(features[name])]
        features[indicators] = features[indicators].notna().astype(float)

        groups = group_copies(table)  # again, since identifiers may have hidden the copies
        train, folds = split(groups, y, classes)
        training = features[train]
        constant = [n for n in features.columns if n not in keep and has_one_value(training[n])]
        left_out |= dict.fromkeys(constant, CONSTANT)
        features = features.drop(columns=constant)
        _check_any(features, left_out)

    text = list(features.select_dtypes(exclude="number").columns)
    kind = f"classification, 0 = {classes[0][:20]}, 1 = {classes[1][:20]}" if classes else None
    summary = [
        f"{Path(path).name}: {len(cells.table):,} rows, {len(names)} columns ({cells.source})",
        f"Rows: {train.sum():,} for training, {(~train).sum():,} for testing"
        + _count(len(cells.table) - len(table), "; left out, {} without a target")
        + _count(cells.notes, "; {} of titles or notes"),
        _listing("Rows left out, sums or means", [f"row {row}" for row in cells.totals]),
        _count(len(groups) - groups.max() - 1, "Repeated rows, kept beside their copies: {}. ")
        + _count(features.isna().to_numpy().sum(), "Missing cells, to be filled in: {}."),
        f"Target: {target[:30]} ({kind or 'regression'})",
        _listing("Numeric features", [name for name in features.columns if name not in text]),
        _listing("Of those, 1 if filled and 0 if blank", [n for n in indicators if n in features]),
        _listing("Text features, one column for each category", text),
    ]
    for reason in sorted(set(left_out.values())):
        named = [name for name in left_out if left_out[name] == reason]
        summary.append(f"Left out, {reason} ({len(named)}): {', '.join(named)}")
    if set(left_out.values()) - {"dropped"}:
        summary.append("To use a column that was left out, name it in keep=[...].")
    wrapper = textwrap.TextWrapper(100, subsequent_indent="  ", break_on_hyphens=False)
    report = "\n".join(wrapper.fill(line) for line in summary if line)
    return Table(
        training.drop(columns=constant), features[~train], y[train], y[~train], target,
        classes, report, left_out, folds=folds,
    )  # fmt: skip


def _find(typed: str | Iterable[str], names: list[str]) -> list[str]:
    """Return the names of one or more columns as the file spells them."""
    found = []
    for name in [tidy(typed)] if isinstance(typed, str) else [tidy(str(n)) for n in typed]:
        same = [name] if name in names else [n for n in names if n.casefold() == name.casefold()]
        if len(same) != 1:
            folded = {n.casefold(): n for n in names}
            near = same or [folded[n] for n in get_close_matches(name.casefold(), folded, 5, 0)]
            raise ValueError(
                f"No column is named {name!r}. The nearest: {', '.join(map(repr, near))}."
            )
        found += same
    return found


def _target(column: pd.Series) -> tuple[Array, tuple[str, str] | None]:
    """Return y, and for a two-valued target the labels that 0 and 1 stand for."""
    values = column.unique().tolist()
    if len(values) == 1:
        raise ValueError(f"The target {column.name!r} is {values[0]} in every row. Choose another.")
    if len(values) == 2:
        values.sort(key=lambda v: (v.casefold(), v) if isinstance(v, str) else v)
        zero, one = (v if isinstance(v, str) else f"{v:.15g}" for v in values)
        return (column == values[1]).to_numpy(float), (zero, one)
    if column.dtype != float:
        raise ValueError(
            f"The target {column.name!r} is text with {len(values):,} values, such as "
            f"{', '.join(repr(v[:30]) for v in values[:4])}. Choose numbers, or two classes, "
            "each spelled in one way."
        )
    return column.to_numpy(float), None


def _check_any(features: pd.DataFrame, left_out: dict[str, str]) -> None:
    if features.empty:
        reasons = _listing("Left out", [f"{name} ({why})" for name, why in left_out.items()])
        raise ValueError(f"No feature is left. Add one, or bring one back with keep=. {reasons}")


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
