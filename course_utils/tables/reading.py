"""From a file to a DataFrame, or to one message that says what is wrong with the file."""

import csv
import io
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import zip_longest
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from . import layout
from .files import WORKBOOKS, sheet_lines, text_lines
from .layout import Names, Rows, check_lengths, find_columns, first_rows
from .totals import summary_rows
from .values import MISSING, convert, is_word, listing, numbers_among, proven_mark

OPTIONS = "sheet, encoding, separator, decimal, header, row_names, skip, all_rows and missing"


class TableError(ValueError):
    def _render_traceback_(self) -> list[str]:
        """Jupyter shows this in place of a traceback."""
        return [str(self)]


class TableNotFoundError(TableError, FileNotFoundError):
    """There is no such file."""


def read_table(path: str | Path, **options: Any) -> pd.DataFrame:
    """Read a CSV, TSV or Excel file: numbers as floats, the rest as text, missing cells as NaN.

    The options are in docs/tables.md. A warning names any row that is left out.
    """
    with opened(path, (), **options) as (table, _, rows_left_out):
        if rows_left_out:
            warnings.warn(f"{Path(path).name}: {'. '.join(rows_left_out)}", stacklevel=2)
        return table


@contextmanager
def opened(
    path: str | Path,
    unconverted: Names,
    sheet: str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    header: bool | None = None,
    row_names: bool | None = None,
    skip: int | Sequence[int] = (),
    all_rows: bool = False,
    missing: Any = (),
    **unknown: Any,
) -> Iterator[tuple[pd.DataFrame, str, list[str]]]:
    """Give a file's table, how it was read and which rows went. Name the file in any complaint."""
    file, which_sheet = Path(path).expanduser(), ""
    if not file.is_file():
        raise TableNotFoundError(f"There is no file at {file.absolute()}. Check the name and path.")
    try:
        if unknown:
            raise ValueError(f"There is no option {min(unknown)}=. The options are {OPTIONS}.")
        if decimal not in (None, ".", ","):
            raise ValueError(f"decimal is '.' or ',', not {decimal!r}.")
        if separator is not None and len(separator) != 1:
            raise ValueError(f"separator is one character, such as ';', not {separator!r}.")
        if header is not None and not isinstance(header, bool):
            raise ValueError("header is True or False. Leave out rows above it with skip=[1, 2].")
        if file.suffix.lower() in WORKBOOKS:
            lines, source = sheet_lines(file, sheet)
            separator, which_sheet = ",", f" (Read from {source}.)"
        else:
            lines, source = text_lines(file, encoding)
            separator = separator or layout.find_separator(lines)
        rows, empty = layout.find_rows(lines, separator, set(map(int, np.ravel(skip))))
        gaps = [] if all_rows else empty  # With all_rows, a gap makes no note of the row below it.
        names, rows, notes = layout.find_table(rows, gaps, separator, header, row_names)
        table, decimal = _parse(names, rows, separator, decimal, missing)
        del lines, rows  # They take more memory than the table.
        with np.errstate(all="ignore"):  # Numbers that are too large are refused later.
            totals = [] if all_rows else summary_rows(table, numbers_among(table, decimal), gaps)
        columns = dict((table.drop(index=totals) if totals else table).items())
        for name in table.columns.drop(find_columns(unconverted, list(table.columns))):
            columns[name] = convert(columns[name], decimal, separator == ",")
        table = pd.DataFrame(columns, copy=False).reset_index(drop=True)
        gone = {"titles, notes or repeats of the header": notes, "totals or statistics": totals}
        remarks = [listing(f"Rows left out, {why}", which) for why, which in gone.items() if which]
        yield table, source, remarks and [*remarks, "all_rows=True keeps every row of the table."]
    except (ValueError, OSError, csv.Error) as error:
        skipped = "".join(f"{row}, " for row in np.ravel(skip))  # Advice adds to what was given.
        message = str(error).replace("skip=[", f"skip=[{skipped}")
        raise TableError(f"{file.name}: {message}{which_sheet}") from None


def _parse(
    names: list[str], rows: Rows, separator: str, decimal: str | None, missing: Any
) -> tuple[pd.DataFrame, str | None]:
    """Let pandas parse the rows. Return them, and the file's decimal mark if it is known."""
    sample = list(zip_longest(names, *first_rows(rows, separator).values(), fillvalue=""))
    marks = {proven_mark(cells) for _, *cells in sample} - {None}
    if decimal is None and len(marks) == 1:
        decimal = marks.pop()
    dotted = [cells for _, *cells in sample if any(cells) and all("." in c for c in cells if c)]
    if separator == "," and len(dotted) >= 10:  # These are decimals, and slow to read as text.
        decimal = decimal or "."
    text = {i for i, (_, *cells) in enumerate(sample) if any(map(is_word, cells))}
    given = missing if isinstance(missing, dict) else dict.fromkeys(names, missing)
    given = dict(zip(find_columns(list(given), names), given.values(), strict=True))
    unknown = [[str(cell) for cell in np.ravel(given.get(name, ()))] for name, *_ in sample]
    gaps: dict = {i: [""] if i in text else [*MISSING, *unknown[i]] for i in range(len(sample))}
    try:
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            table = pd.read_csv(
                io.BytesIO("".join(rows.values()).encode()),
                sep=separator,
                names=range(len(sample)),
                skipinitialspace=True,
                decimal=decimal or "\x01",  # This never occurs, so a doubtful 1.234 stays text.
                dtype=dict.fromkeys(text, "category"),
                keep_default_na=False,
                na_values=gaps,
            )
    except pd.errors.ParserError:
        check_lengths(names, rows, separator, rows)
        raise
    table.index = pd.Index(np.array(list(rows)))
    # Pandas fills up a short row with gaps, so look again at the rows that end in one.
    last = max(i for i, name in enumerate(names) if name)
    doubtful = table[last].isna() | table.iloc[:, len(names) :].notna().any(axis=1)
    check_lengths(names, rows, separator, table.index[doubtful])

    columns: dict[str, pd.Series] = {}
    for name, (_, column), cells in zip(names, table.items(), unknown, strict=False):
        plain = column.dtype.kind in "iuf"
        column = column.astype(float) if plain else _as_text(column, cells, decimal or ".")
        if name or column.notna().any():
            name = name or f"unnamed {len(columns) + 1}"
            columns[name + " (2)" if name in columns else name] = column
    return pd.DataFrame(columns, copy=False), decimal


def _as_text(column: pd.Series, missing: list[str], mark: str) -> pd.Series:
    """Return bare text and NaN. Pandas reads in chunks, and may have made floats of some."""
    gaps = ["", *(cell + end for cell in missing for end in ("", ".0", ",0", ".00", ",00"))]
    texts = {cell: str(cell).strip() for cell in column.dropna().unique()}
    texts |= {cell: f"{cell:.15g}".replace(".", mark) for cell in texts if isinstance(cell, float)}
    return column.map({cell: text for cell, text in texts.items() if text not in gaps})
