"""Decide which columns can be features, and turn those into scaled numbers."""

import re

import numpy as np
import pandas as pd
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

MAX_WIDTH, MAX_ENCODED_CELLS = 500, 50_000_000
DATES, IDENTIFIERS = "dates or times", "identifiers or free text"

MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|(?:sept?|nov|dec)(?:ember)?|oct(?:ober)?)\.?"
)
DAY, YEAR = r"(?:[0-2]?\d|3[01])", r"(?:1[89]|20)\d\d"
DATE = re.compile(
    rf"(?:[a-z]+,? )?(?:{YEAR}[-/.] ?{DAY}[-/.] ?{DAY}\.?"  # 2024-01-31
    rf"|{DAY}[-/.] ?{DAY}[-/.] ?(?:{YEAR}|\d\d)"  # Wed 31/01/24
    rf"|{DAY}(?:st|nd|rd|th|\.)?[- ]?(?:{MONTH}(?:[-, ]*\d{{2,4}})?|[^\W\d]+ {YEAR})"  # 31 Jan 2024
    rf"|{MONTH}[- ]\d\w*|(?:19|20)\d\d(?:0[1-9]|1[0-2])(?:[0-2]\d|3[01])"  # Jan 31, and 20240131
    rf"|{YEAR}[-/](?:0\d|1[0-2])|\d\d?/{YEAR}"  # 2024-01 and 1/2024
    r"|\d\d?:\d\d[\d:. apm]*)(?:[ T,].*)?",  # a time of day, alone or after a date
    re.IGNORECASE,
)
# Whole numbers look alike whatever they mean, so two rules read the column's name.
ID_NAME = re.compile(r"\b(id|zip|zipcode|post(al)? ?code)\b")
RANK_NAME = re.compile(r"\b(rank(ing)?|place|position)\b")


def preparation() -> Pipeline:
    """Return an unfitted transformer: fill gaps with the mean, encode text, then scale it all."""
    one_hot = OneHotEncoder(
        handle_unknown="ignore", sparse_output=False, feature_name_combiner=_category_name
    )
    columns = make_column_transformer(
        (SimpleImputer(keep_empty_features=True), make_column_selector(dtype_include="number")),
        (one_hot, make_column_selector(dtype_exclude="number")),
        verbose_feature_names_out=False,
    )
    return Pipeline([("encode", columns), ("scale", StandardScaler())])


def reason_to_leave_out(name: str, column: pd.Series, only_feature: bool) -> str | None:
    """Say why a column is no feature, if it is none. Pass each copied row once."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|[_.\s-]+", " ", name).lower()
    if words in ("rownames", "row names"):
        return IDENTIFIERS
    if has_one_value(column):
        return None  # It is a ticked box, or will be found constant in the training rows.
    parts = column.to_numpy()[:100], column.to_numpy()  # The first rows mostly tell, quickly.
    if column.dtype == float and any((abs(part - part.round()) > 0).any() for part in parts):
        return None
    distinct = column.dropna().unique()
    cells = [str(cell).removesuffix(".0") for cell in distinct[:200]]
    if sum(bool(DATE.fullmatch(cell)) for cell in cells) > len(cells) / 2:
        return DATES
    if column.dtype != float:
        return IDENTIFIERS if len(distinct) > max(5, column.count() / 2) else None
    if ID_NAME.search(words) and len(distinct) > 2:
        return IDENTIFIERS
    # A counter starts at 0, 1, 101, 1001 or so, and has hardly a gap. R's and pandas' have no name.
    first, span = distinct.min(), np.ptp(distinct) / len(column)
    rank = first == 1 and (RANK_NAME.search(words) or np.median(abs(np.diff(distinct))) > 1)
    counts = re.fullmatch("0|1|10+1", f"{first:.0f}") and 0.8 < span < 1.1 and not rank
    if (counts or words in ("unnamed 1", "unnamed: 0")) and len(distinct) > 0.9 * len(column):
        return None if only_feature else IDENTIFIERS
    return None


def has_one_value(column: pd.Series) -> bool:
    """Does the column hold one value at most? Its first rows mostly tell, which saves time."""
    return column.iloc[:100].nunique() < 2 and column.nunique() < 2


def check_width(features: pd.DataFrame) -> None:
    """Refuse features that would be too large once each category has a column of its own."""
    text = features.select_dtypes(exclude="number").nunique(dropna=False)
    widths = text.reindex(features.columns, fill_value=1).astype(int)
    limit = min(MAX_WIDTH, MAX_ENCODED_CELLS // len(features))
    if widths.sum() > limit:
        raise ValueError(
            f"Encoded, the features make {widths.sum():,} columns, and the limit here is {limit}. "
            f"Name some in drop=[...]. The widest make these: {widths.nlargest(3).to_dict()}."
        )


def _category_name(column: str, category: object) -> str:
    return f"{column} = {category if isinstance(category, str) else '(missing)'}"
