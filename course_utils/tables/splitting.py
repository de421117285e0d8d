"""Split rows into training and test sets and folds, so that no row meets its copy."""

import numpy as np
import pandas as pd
from sklearn.model_selection import KFold, StratifiedKFold, train_test_split

from ..inputs import Array
from .files import MIN_ROWS

MIN_CLASS_ROWS = 8  # enough for a test set and five folds

Folds = list[tuple[np.ndarray, np.ndarray]]


def group_copies(table: pd.DataFrame) -> np.ndarray:
    """Number the rows. Equal rows share a number if they are true copies, not alike by chance."""
    separate = np.arange(len(table))
    some = pd.util.hash_pandas_object(table.iloc[:, :8], index=False)  # These mostly tell, quickly.
    if some.is_unique or table.shape[1] < 2 or not (repeats := table.duplicated().sum()):
        return separate
    # Shuffling each column breaks up copies, but not the repeats of columns with few values.
    rng = np.random.default_rng(42)
    shuffled = pd.DataFrame({name: rng.permutation(table[name]) for name in table.columns})
    # It also undoes correlation, which makes for repeats too. So count as well those to expect
    # among the different rows, if their left halves were dealt out to their right halves.
    different, half = table.drop_duplicates(), table.shape[1] // 2
    matches = _equal_pairs(different.iloc[:, :half]) * _equal_pairs(different.iloc[:, half:])
    share_by_chance = matches / (len(different) ** 3 / 2)
    if repeats > 1.5 * shuffled.duplicated().sum() and repeats / len(table) > 10 * share_by_chance:
        return table.groupby(list(table.columns), dropna=False, sort=False).ngroup().to_numpy()
    return separate


def split(
    groups: np.ndarray, y: Array, classes: tuple[str, str] | None
) -> tuple[np.ndarray, Folds]:
    """Return a mask of the training rows, and their folds. A group of copies moves as one."""
    ids, first = np.unique(groups, return_index=True)
    labels = y[first]
    check_rows(len(ids), "rows differ in their features or target")
    for code, label in enumerate(classes or ()):
        check_rows((labels == code).sum(), f"different rows are {label!r}", MIN_CLASS_ROWS)
    stratify = labels if classes else None
    chosen, _ = train_test_split(ids, test_size=0.3, random_state=42, stratify=stratify)
    train = np.isin(groups, chosen)
    splitter = (StratifiedKFold if classes else KFold)(5, shuffle=True, random_state=42)
    held = [np.isin(groups[train], chosen[i]) for _, i in splitter.split(chosen, labels[chosen])]
    return train, [(np.flatnonzero(~mask), np.flatnonzero(mask)) for mask in held]


def check_rows(count: int, which: str, least: int = MIN_ROWS) -> None:
    if count < least:
        raise ValueError(
            f"Too few rows: {count} {which}, and a test set and five folds need {least}. Add more."
        )


def _equal_pairs(table: pd.DataFrame) -> float:
    sizes = table.value_counts(dropna=False).to_numpy()
    return float(np.sum(sizes * (sizes - 1) / 2))
