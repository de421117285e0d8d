"""Decide which columns can be features, and turn those into scaled numbers."""

import re

import pandas as pd
from sklearn.compose import ColumnTransformer, make_column_selector
from sklearn.impute import SimpleImputer
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

MAX_WIDTH, MAX_ENCODED_CELLS = 500, 50_000_000

IDENTIFIERS = "identifiers or free text"

MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
DATE = re.compile(
    r"(?:[a-z]+,? )?(?:\d{1,4}[-/.] ?\d\d?[-/.] ?\d{1,4}"  # 2024-01-31, Wed 31/01/24
    rf"|\d\d?(?:st|nd|rd|th|\.)?[- ]?(?:{MONTH}|\w+(?= \d{{4}}))[-, ]*\d{{2,4}}"  # 31 Jan 2024
    rf"|{MONTH}[- ]\d.*|\d\d?-{MONTH}"  # Jan 31, 2024 and 31-Jan
    r"|(?:19|20)\d\d[-/](?:0\d|1[0-2])|\d\d?/(?:19|20)\d\d"  # 2024-01 and 1/2024
    r"|\d\d?:\d\d[\d:. apm]*)(?:[ T,].*)?",  # a time of day, alone or after a date
    re.IGNORECASE,
)
# Whole numbers look alike whatever they mean, so these read the column's name.
ALWAYS_ID = re.compile(r"^id\b|\b(id|uuid|zip|zip ?code|post(al)? ?code|phone)$")
OFTEN_ID = re.compile(r"id$|^(unnamed.*|index|row|#)$|\b(no|nr|num|number|code|key|serial)$")
DATE_NAME = re.compile(r"\b(date|timestamp)$")
TIME_NAME = re.compile(r"^t$|\b(year|month|week|day|hour|minute|second|time|age)s?\b")


def preparation() -> Pipeline:
    """Return an unfitted transformer: fill gaps with the mean, encode text, then scale it all."""
    impute = SimpleImputer(keep_empty_features=True)
    one_hot = OneHotEncoder(
        handle_unknown="ignore", sparse_output=False, feature_name_combiner=_category_name
    )
    columns = ColumnTransformer(
        [
            ("numbers", impute, make_column_selector(dtype_include="number")),
            ("text", one_hot, make_column_selector(dtype_exclude="number")),
        ],
        verbose_feature_names_out=False,
    )
    return Pipeline([("encode", columns), ("scale", StandardScaler())])


def reason_to_leave_out(name: str, column: pd.Series, only_feature: bool) -> str | None:
    """Say why a column is no feature, if it is none. Pass each repeated row once."""
    column = column.dropna()
    distinct = pd.Series(column.unique())
    if len(distinct) < 2:
        return "constant or empty"
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|[_.\s-]+", " ", name).lower().strip()
    if column.dtype != float:
        if distinct.str.fullmatch(DATE).mean() > 0.5:
            return "dates or times"
        mostly_distinct = len(distinct) > max(len(column) / 2, 5)
        return IDENTIFIERS if mostly_distinct or words.split()[-1:] == ["id"] else None
    if (distinct % 1 != 0).any():
        return None
    first, last = distinct.min(), distinct.max()
    if DATE_NAME.search(words) and first > 10_000:
        return "dates or times"
    unique = len(distinct) > 0.9 * len(column)
    counts_rows = (
        re.fullmatch(r"0|10*1?", f"{first:.0f}")  # from 0, 1, 1000, 1001 and so on,
        and last - first < 1.1 * len(distinct)  # with hardly a gap
        and not (only_feature or TIME_NAME.search(words))
    )
    if ALWAYS_ID.search(words) and len(distinct) > 2:
        return IDENTIFIERS
    by_name = OFTEN_ID.search(words) and not re.search(r"\b(paid|bid|aid|acid|liquid)$", words)
    return IDENTIFIERS if unique and (by_name or counts_rows) else None


def check_width(features: pd.DataFrame) -> None:
    """Refuse features that would be too large once each category has a column of its own."""
    text = features.select_dtypes(exclude="number")
    categories = text.nunique(dropna=False).astype(int)
    width = features.shape[1] - text.shape[1] + int(categories.sum())
    limit = min(MAX_WIDTH, MAX_ENCODED_CELLS // len(features))
    if width > limit:
        widest = [f"{name!r} ({n:,} categories)" for name, n in categories.nlargest(3).items()]
        raise ValueError(
            f"Encoded, the features make {width:,} columns, and the limit for {len(features):,} "
            f"rows is {limit}. Leave some out with drop=[...]"
            + (f", such as {', '.join(widest)}." if widest else ".")
        )


def _category_name(column: str, category: object) -> str:
    return f"{column} = {category if isinstance(category, str) else '(missing)'}"
