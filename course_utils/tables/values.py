"""Decide whether each column holds numbers or text, and which cells are missing."""

import re
import textwrap
import unicodedata
from collections.abc import Iterable, Sequence
from statistics import mode

import numpy as np
import pandas as pd

MISSING = {"", "?", ".", "..", "NA", "N/A", "n/a", "n.a.", "NaN", "nan", "NULL", "null", "<NA>"}
MISSING |= {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"}  # from spreadsheets
_MISSING_IN_ANY_CASE = {cell.lower() for cell in MISSING}
UNITS = "$€£¥₹%"
SPACES = " '’\xa0\u2009\u202f"  # these group thousands, whatever the decimal mark
WRITTEN_UNIT = re.compile(r"(?<=\d)(?:\s[^\W\d]|\s?°|[a-zµ])\D*[23]?$|$")  # 5 V and 5mg, not 5G
OTHER = {".": ",", ",": "."}


def _number_pattern(mark: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:(?:,\d\d)*[{OTHER[mark]}{SPACES}]\d{{3}})+"
    digits = rf"(?:(?:\d+|{grouped})(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][-+]?\d+)?"
    unit = rf"(?:[{SPACES}]?[{UNITS}][{SPACES}]?)?"
    in_brackets = rf"{unit}\({unit}{digits}{unit}\)"  # an accountant's minus
    return re.compile(rf"[-+−]?{digits}{unit}|[-+−]?{unit}[-−]?{digits}|{in_brackets}")


NUMBER = {mark: _number_pattern(mark) for mark in ".,"}  # by decimal mark


def tidy(text: str) -> str:
    """Return text with single spaces, and its accents as a keyboard types them."""
    return unicodedata.normalize("NFC", " ".join(text.split()))


def listing(title: str, items: Sequence[object]) -> str:
    """Return a count of the items, and as many of them as fit on one line."""
    line = f"{title} ({len(items)}): {', '.join(str(item)[:35] for item in items[:50])}"
    return textwrap.shorten(line, 100, placeholder=" ...") if items else ""


def is_number(cell: str) -> bool:
    return bool(NUMBER["."].fullmatch(cell) or NUMBER[","].fullmatch(cell))


def is_missing(cell: str) -> bool:
    return cell.lower() in _MISSING_IN_ANY_CASE


def is_word(cell: str) -> bool:
    return not (is_number(cell) or is_missing(cell))


def proven_mark(cells: Iterable[str]) -> str | None:
    """Return the one decimal mark that makes a number of every cell: 1.5 has one, 1.500 two."""
    present = [cell for cell in cells if not is_missing(cell)]
    marks = [mark for mark in ".," if all(map(NUMBER[mark].fullmatch, present))]
    return marks[0] if len(marks) == 1 else None


def as_float(cell: str, mark: str) -> float:
    plain = cell.replace(OTHER[mark], "").replace(",", ".").replace("−", "-").replace("(", "-")
    number = float(re.sub(f"[{SPACES}{UNITS})]", "", plain))
    return number / 100 if "%" in cell else number  # as a workbook stores 12%


def numbers_among(table: pd.DataFrame, decimal: str | None) -> np.ndarray:
    """Return the columns that start with numbers, with NaN for whatever else they hold."""
    columns = [column for _, column in table.items() if column.dtype == float]
    for _, column in table.items():
        if column.dtype != float and any(map(is_number, column.iloc[:20].dropna())):
            cells = [cell for cell in column.dropna().unique() if is_number(cell)]
            columns.append(_floats(column, cells, proven_mark(cells) or decimal or "."))
    return np.reshape(columns, (-1, len(table))).T


def convert(column: pd.Series, decimal: str | None, commas_separate: bool) -> pd.Series:
    """Return floats or text, with NaN for missing cells. The index numbers the rows in messages."""
    if column.dtype != float:
        cells = [cell for cell in column.dropna().unique() if not is_missing(cell)]
        unit = mode(WRITTEN_UNIT.findall(c)[0] * is_word(c) for c in cells[:100] or [""]).strip()
        if not _holds_numbers(column, cells, unit):
            return _text(column, cells)
        if unit:
            bare = column.map({cell: cell.removesuffix(unit).strip() for cell in cells})
            return convert(bare, decimal, commas_separate)
        _check_units(column, cells)
        mark = proven_mark(cells) or _settle(column, cells, decimal, commas_separate)
        column = _floats(column, cells, mark)
    if huge := column.index[np.abs(column.to_numpy()) > 1e100].tolist():
        raise ValueError(f"{column.name!r} is too large in row {huge[0]}. Pass skip={huge[:9]}.")
    return column


def _holds_numbers(column: pd.Series, cells: list[str], unit: str) -> bool:
    """Tell numbers from text, and refuse a few stray words among many numbers."""
    words = [c for c in cells if not (c.endswith(unit) and is_number(c.removesuffix(unit).strip()))]
    if not words:
        return True
    numbers = len(cells) - len(words)
    if len(words) >= min(numbers, max(5, numbers / 10)):  # codes: 82713, K/2 70370
        return False
    strays = column.isin(words).sum()
    if numbers <= 12 and strays > len(words) and re.search(r"\w", "".join(words)):
        return False  # categories: 0, 1, 2, 3+, though a dash is none
    raise ValueError(
        f"Column {column.name!r} holds numbers{unit and ' in '}{unit}, but "
        f"{_place(column, words[0])} ({strays} such in all). Correct it, pass missing={words[:5]} "
        f"if that means unknown, or name the column in load_table's drop=[{column.name!r}]."
    )


def _settle(column: pd.Series, cells: list[str], decimal: str | None, commas_separate: bool) -> str:
    """Choose the decimal mark of a column whose own cells prove none, or refuse to guess."""
    only = {mark: [c for c in cells if not NUMBER[OTHER[mark]].fullmatch(c)] for mark in ".,"}
    if only[","]:
        raise ValueError(
            f"Column {column.name!r} mixes decimal marks: {_place(column, only[','][0])} and "
            f"{_place(column, only['.'][0])}. Use one of them throughout."
        )
    # Between commas, points set off decimals, unless only some cells have one: 1.202 beside 684.
    points = commas_separate and all("." in cell or cell == "0" for cell in cells)
    doubtful = [cell for cell in cells if "," in cell or ("." in cell and not points)]
    if decimal or all(re.match(r"[-−(]?[$£¥₹].*,", cell) for cell in doubtful):  # $253,300
        return decimal or "."
    cell = doubtful[0]
    raise ValueError(
        f"In column {column.name!r}, {_place(column, cell)}, whose mark could set off decimals or "
        f"thousands. Pass decimal='.' if it is {as_float(cell, '.'):g}, "
        f"or decimal=',' if it is {as_float(cell, ','):g}."
    )


def _check_units(column: pd.Series, cells: list[str]) -> None:
    units = [unit for unit in UNITS if unit in "".join(cells)]
    if (len(units) > 1 or "%" in units) and (other := [c for c in cells if units[0] not in c]):
        place = _place(column, other[0])
        raise ValueError(f"Column {column.name!r} is in {units[0]}, but {place}. Use one unit.")


def _floats(column: pd.Series, cells: list[str], mark: str) -> pd.Series:
    numbers = {cell: as_float(cell, mark) for cell in cells if NUMBER[mark].fullmatch(cell)}
    return column.map(numbers).astype(float)


def _text(column: pd.Series, cells: list[str]) -> pd.Series:
    spelling = {c: c.upper() if c.lower() in ("true", "false") else tidy(c) for c in cells}
    if all(re.fullmatch("[A-Z]{2}", cell) for cell in cells):
        spelling["NA"] = "NA"  # beside EU or ZA, it is North America or Namibia
    return column.map(spelling).astype(object).infer_objects()


def _place(column: pd.Series, cell: str) -> str:
    return f"row {column.index[column == cell][0]} has {cell[:40]!r}"
