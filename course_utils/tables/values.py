"""Decide whether each column holds numbers or text, and which cells are missing."""

import re

import numpy as np
import pandas as pd

Columns = dict[str, np.ndarray]  # each column's name, and its cells as text

MISSING = {"", "?", "na", "n/a", "n.a.", "nan", "null", "<na>"}
MISSING |= {"#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?"}  # a spreadsheet's errors
UNITS = "$€£¥₹%"
SPACES = " '’\xa0\u202f"  # these group thousands, whatever the decimal mark
OTHER = {".": ",", ",": "."}


def _number_pattern(mark: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:(?:,\d\d)*[{OTHER[mark]}{SPACES}]\d{{3}})+"
    digits = rf"(?:(?:\d+|{grouped})(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][-+]?\d+)?"
    unit = rf"(?:[{SPACES}]?[{UNITS}][{SPACES}]?)?"
    return re.compile(rf"[-+−]?{digits}{unit}|[-+−]?{unit}[-−]?{digits}")


NUMBER = {mark: _number_pattern(mark) for mark in ".,"}  # by decimal mark


def is_number(cell: str) -> bool:
    return bool(NUMBER["."].fullmatch(cell) or NUMBER[","].fullmatch(cell))


def is_missing(cell: str) -> bool:
    return cell.lower() in MISSING


def convert(columns: Columns, lines: np.ndarray, point_is_decimal: bool) -> pd.DataFrame:
    """Return floats and text, with NaN for missing cells. `lines` numbers the rows in messages."""
    marks = {name: _decimal_marks(name, cells, lines) for name, cells in columns.items()}
    # A column of 1,234 and the like fits both marks. The file's other columns may settle it.
    certain = {mark for mark in marks.values() if len(mark) == 1}
    table = {}
    for name, cells in columns.items():
        mark = marks[name]
        if not mark:
            table[name] = _text(cells)
            continue
        if len(mark) == 2:
            mark = _settle(name, cells, lines, certain, point_is_decimal)
        table[name] = _numbers(name, cells, lines, mark)
    return pd.DataFrame(table)


def _decimal_marks(name: str, cells: np.ndarray, lines: np.ndarray) -> str:
    """Return the decimal marks with which every cell is a number: none for a column of text."""
    texts = cells.tolist()
    present = [cell for cell in texts if cell.lower() not in MISSING]
    marks = "".join(mark for mark in ".," if all(map(NUMBER[mark].fullmatch, present)))
    if marks:
        return marks
    distinct = set(present)
    words = {cell for cell in distinct if not is_number(cell)}
    if not words:
        a, b = (next(c for c in present if not NUMBER[mark].fullmatch(c)) for mark in ".,")
        raise ValueError(
            f"Column {name!r} mixes decimal marks: {a!r} in row {lines[texts.index(a)]} and "
            f"{b!r} in row {lines[texts.index(b)]}. Use one of them throughout."
        )
    strays = [cell for cell in present if cell in words]
    if len(words) < len(distinct) / 2 or len(strays) < len(present) / 2:
        raise ValueError(
            f"Column {name!r} holds numbers, but row {lines[texts.index(strays[0])]} has "
            f"{strays[0][:40]!r} ({len(strays)} such in all). Correct it, make it blank if it is "
            f"unknown, or pass drop=[{name!r}] to load_table."
        )
    return ""


def _settle(name: str, cells: np.ndarray, lines: np.ndarray, certain: set[str], point: bool) -> str:
    """Choose the decimal mark of a column that fits both, or refuse to guess."""
    commas, points = (np.strings.find(cells, mark) > 0 for mark in ",.")
    doubtful = [i for i in np.flatnonzero(commas | (points & (not point))) if is_number(cells[i])]
    if not doubtful:
        return "."
    if len(certain) == 1:
        return min(certain)
    raise ValueError(
        f"In column {name!r}, row {lines[doubtful[0]]}, the mark in {cells[doubtful[0]]!r} could "
        "set off decimals or thousands. Save the table as .xlsx, or without thousands separators "
        "and with another number of decimals than three."
    )


def _numbers(name: str, cells: np.ndarray, lines: np.ndarray, mark: str) -> pd.Series:
    text = "\n".join("nan" if cell.lower() in MISSING else cell for cell in cells.tolist())
    units = [unit for unit in UNITS if unit in text]
    plain = str.maketrans(mark + "−", ".-", OTHER[mark] + SPACES + UNITS)
    values = np.array(text.translate(plain).split("\n"), dtype=float)
    if len(units) > 1 or "%" in units:
        odd = (np.strings.find(cells, units[0]) < 0) & ~np.isnan(values)
        if odd.any():
            raise ValueError(
                f"Column {name!r} is in {units[0]}, but row {lines[odd][0]} has "
                f"{cells[odd][0]!r}. Use one unit throughout."
            )
    if (huge := np.abs(values) > 1e100).any():
        raise ValueError(
            f"In column {name!r}, row {lines[huge][0]}, {cells[huge][0][:40]} is too large to "
            "compute with. Correct it, or make it blank."
        )
    return pd.Series(values / 100 if "%" in units else values)  # as a workbook stores 12%


def _text(cells: np.ndarray) -> pd.Series:
    spelling = {cell: None if is_missing(cell) else cell for cell in set(cells.tolist())}
    spelling |= {cell: cell.upper() for cell in spelling if cell.lower() in ("true", "false")}
    return pd.Series([spelling[cell] for cell in cells.tolist()], dtype="str")
