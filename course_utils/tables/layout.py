"""Find the table among a file's rows: its header, its body and what only surrounds them."""

import re
import unicodedata
from collections import Counter
from itertools import islice

import numpy as np

from .files import Rows, check_size
from .values import Columns, is_missing, is_number

TEXT = np.dtypes.StringDType()  # a quarter of the memory of Python's strings
TOTAL = re.compile(r"(grand )?totals?:?|sum:?|mean:?|average:?", re.IGNORECASE)


def find_table(rows: Rows) -> tuple[Columns, np.ndarray, int]:
    """Return the named columns, each row's number in the file, and a count of titles and notes."""
    grid, lines, lengths = _grid(rows)
    filled = grid != ""
    counts = filled.sum(axis=1)
    top, end = _header_position(grid, counts, lines), len(grid)
    # Notes under the table fill one cell a row, and an empty row sets them apart.
    for row in range(len(grid) - 1, top + 1, -1):
        if counts[row] > 1 or is_number(grid[row][filled[row]][0]):
            break
        if lines[row] > lines[row - 1] + 1 and lines[row - 1] == lines[row - 2] + 1:
            end = row

    for mark in ";\t":
        if (np.strings.find(grid[top:end][:20], mark) >= 0).any(axis=1).all():
            raise ValueError(
                f"From row {lines[top]} on, either {mark!r} or another mark could separate the "
                "cells. Save the table as .xlsx, or take commas and semicolons out of its header."
            )
    named = np.flatnonzero(filled[top])[-1] + 1
    ragged = (lengths < named) | filled[:, lengths[top] :].any(axis=1)
    ragged |= (lengths > lengths[top]) & (np.median(lengths[top + 1 : end]) == lengths[top])
    if ragged[top:end].any():
        row = top + int(ragged[top:end].argmax())
        raise ValueError(
            f"Row {lines[row]} has {lengths[row]} cell(s), but the header in row {lines[top]} has "
            f"{lengths[top]}. Look for a separator too many or too few, or delete the row."
        )
    first = filled[end - 1].argmax()
    label = grid[end - 1, first]
    if TOTAL.fullmatch(label) and label not in grid[top + 1 : end - 1, first]:
        raise ValueError(f"Row {lines[end - 1]} ({label!r}) sums up the others. Delete it.")

    used = np.flatnonzero(filled[top:end].any(axis=0))
    names = [tidy(grid[top, i]) or f"unnamed {n}" for n, i in enumerate(used, start=1)]
    name, times = Counter(names).most_common(1)[0]
    if times > 1:
        raise ValueError(f"Row {lines[top]} names {times} columns {name!r}. Rename all but one.")
    columns = {name: grid[top + 1 : end, i] for name, i in zip(names, used, strict=True)}
    return columns, lines[top + 1 : end], top + len(grid) - end


def tidy(name: str) -> str:
    """Return a name with single spaces, and its accents as a keyboard types them."""
    return unicodedata.normalize("NFC", " ".join(name.split()))


def _grid(rows: Rows) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the rows that are not empty, padded to one width, with their numbers and lengths."""
    rows = (row for row in rows if any(row[1]))
    blocks, lines, lengths = [], [], []
    width = 0
    while batch := list(islice(rows, 200)):
        lines += [line for line, _ in batch]
        lengths += [len(cells) for _, cells in batch]
        width = max(width, *lengths[-len(batch) :])
        check_size(len(lines) - 1, width)
        blocks.append(np.array([cells + [""] * (width - len(cells)) for _, cells in batch], TEXT))
    if len(lines) < 2:
        raise ValueError(
            "There are no rows of data. It needs a header, then one row for each case."
        )
    grid = np.zeros((len(lines), width), TEXT)
    for start in range(0, len(lines), 200):
        block = blocks.pop(0)
        grid[start : start + 200, : block.shape[1]] = block
    return grid, np.array(lines), np.array(lengths)


def _header_position(grid: np.ndarray, counts: np.ndarray, lines: np.ndarray) -> int:
    """The header is the first well-filled row, unless a better row of words follows it."""
    wide = (counts > 1) & (counts > np.median(counts) / 2)
    if not wide.any():
        raise ValueError("It has one column only. Separate cells by commas, semicolons or tabs.")
    top = int(wide.argmax())
    for row in range(top + 1, min(top + 20, len(grid) - 1)):
        set_apart = lines[row] > lines[row - 1] + 1 and any(map(is_number, grid[row + 1]))
        better = counts[row] > counts[top] or (counts[row] == counts[top] and set_apart)
        if better and not any(is_number(c) or (c and is_missing(c)) for c in grid[row]):
            top = row
        elif counts[row] >= np.median(counts):
            break
    if top == len(grid) - 1:
        raise ValueError("There are no rows of data under the header. Add one for each case.")
    above = [a for a, b in zip(*grid[top : top + 2], strict=True) if is_number(b)]
    above = [name for name in above if not is_missing(name)]
    if all(map(is_number, above)) and not all(re.fullmatch(r"(19|20)\d\d", a) for a in above):
        raise ValueError(
            f"The first row holds numbers such as {above[0]}, where the header should be. "
            "Add a row above it that names the columns."
        )
    return top
