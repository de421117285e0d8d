"""From a file to a data set: choose the target and the features, split, and say what was done."""

import textwrap
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from ..data import Dataset
from ..inputs import Array
from .features import check_width, has_one_value, reason_to_leave_out
from .layout import Names, find_columns
from .reading import opened
from .splitting import check_rows, group_copies, split
from .values import listing


@dataclass(frozen=True, repr=False)
class Table(Dataset):
    """A user's data set. Its features still have gaps and text: pass them to `preparation()`."""

    classes: tuple[str, str] | None  # what 0 and 1 stand for, if the target has two values
    summary: str
    left_out: dict[str, str]  # each column that is no feature, and why

    def __repr__(self) -> str:
        return self.summary


def load_table(
    path: str | Path, target: str, drop: Names = (), keep: Names = (), **options: Any
) -> Table:
    """Read a file, and split it 70/30 to predict `target` from all usable columns but `drop`.

    `keep` brings back columns that would be left out. The options are those of `read_table`.
    """
    with opened(path, drop, **options) as (whole, source, rows_left_out):
        names = list(whole.columns)
        target, keep = find_columns(str(target), names)[0], find_columns(keep, names)
        left_out = dict.fromkeys(find_columns(drop, names), "dropped")
        if target in left_out:
            raise ValueError(f"{target!r} is the target. Take it out of drop.")
        table = whole.drop(columns=list(left_out))
        once = table[~pd.Series(group_copies(table)).duplicated()]
        for name in table.columns.drop([target, *keep], errors="ignore"):
            if reason := reason_to_leave_out(name, once[name], only_feature=table.shape[1] == 2):
                left_out[name] = reason
        table = table.drop(columns=list(left_out), errors="ignore").dropna(subset=target)
        y, classes = _target(table[target])
        features = table.drop(columns=target)
        ones = [name for name in features.columns if has_one_value(features[name])]
        indicators = [name for name in ones if 0 < features[name].count() < len(y)]  # ticked boxes
        features[indicators] = features[indicators].notna().astype(float)

        groups = group_copies(table)  # again, since identifiers may have hidden the copies
        train, folds = split(groups, y, classes)
        training = features[train]
        constant = [n for n in features.columns if n not in keep and has_one_value(training[n])]
        left_out |= dict.fromkeys(constant, "constant or empty")
        features = features.drop(columns=constant)
        if features.empty:
            why = listing("Left out", [f"{name} ({reason})" for name, reason in left_out.items()])
            raise ValueError(f"No feature is left. Add one, or bring one back with keep=. {why}")
        check_width(features)

    text = list(features.select_dtypes(exclude="number").columns)
    kind = f"classification, 0 = {classes[0][:20]}, 1 = {classes[1][:20]}" if classes else None
    summary = [
        f"{Path(path).name}: {len(whole):,} rows, {len(names)} columns ({source})",
        f"Rows: {train.sum():,} for training, {(~train).sum():,} for testing"
        + _count(len(whole) - len(table), "; left out, {} without a target"),
        *rows_left_out,
        _count(len(groups) - groups.max() - 1, "Repeated rows, kept beside their copies: {}. ")
        + _count(features.isna().to_numpy().sum(), "Missing cells, to be filled in: {}."),
        f"Target: {target[:30]} ({kind or 'regression'})",
        listing("Numeric features", [name for name in features.columns if name not in text]),
        listing("Of those, 1 if filled and 0 if blank", [n for n in indicators if n in features]),
        listing("Text features, one column for each category", text),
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


def _target(column: pd.Series) -> tuple[Array, tuple[str, str] | None]:
    """Return y, and for a two-valued target the labels that 0 and 1 stand for."""
    values = column.unique().tolist()
    if len(values) < 2:
        raise ValueError(
            f"The target {column.name!r} is {values[0] if values else 'empty'} in every row. If it "
            "holds formulas, they have no saved values: open and save the file. Or choose another."
        )
    check_rows(len(column), f"rows have a value for {column.name!r}")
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


def _count(count: int, phrase: str) -> str:
    return phrase.format(f"{count:,}") if count else ""
