"""Find the table among a file's lines: its separator, its header and its rows."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from itertools import chain, islice, pairwise, takewhile
from statistics import median, mode

from .files import check_size
from .values import is_missing, is_number, is_word, tidy

SAMPLE = 100  # the first rows, from which the layout is judged
QUOTED = re.compile(r'(?<![^\s;|,])("[^"]*")+')  # a cell, which may run over several lines

Rows = dict[int, str]  # each row's number, as an editor or a spreadsheet counts, and its text
Names = str | Sequence[str]  # of one column, or of several
Grid = dict[int, list[str]]  # the same, split into cells


def split(text: str, separator: str) -> list[str]:
    cells = next(csv.reader([text], delimiter=separator, skipinitialspace=True))
    return [cell.strip() for cell in cells]


def first_rows(rows: Rows, separator: str) -> Grid:
    return {number: split(rows[number], separator) for number in islice(rows, SAMPLE)}


def find_separator(lines: list[str]) -> str:
    """Return the mark that most often splits a line into as many cells as the next line."""
    unquoted = QUOTED.sub("text", "".join(lines[:SAMPLE]))
    sample = [line.strip(" ") for line in unquoted.split("\n") if line.strip()]
    scores: dict[str, float] = {}
    for mark in "\t;|, ":  # In a tie the first wins, since commas also stand inside numbers,
        lengths = [len(split(line, mark)) for line in sample]
        scores[mark] = sum(a == b > 1 for a, b in pairwise(lengths))
    scores[" "] /= 2  # and spaces inside almost anything.
    return max(scores, key=lambda mark: scores[mark]) if any(scores.values()) else ","


def find_table(
    filled: Rows, empty: list[int], separator: str, header: bool | None, row_names: bool | None
) -> tuple[list[str], Rows, list[int]]:
    """Return the header's cells, the rows under it, and the numbers of the other rows."""
    if len(filled) < 2:
        raise ValueError("There are no rows of data. It needs a header, then a row for each case.")
    top, end = _top(first_rows(filled, separator)), _end(filled, separator, empty)
    names = [tidy(cell) for cell in split(filled[top], separator)]
    if header is False:
        names = [f"column {i + 1}" for i in range(len(names))]
    heading = None if header is False else filled[top]  # Joined files repeat it further down.
    rows = {n: text for n, text in filled.items() if top <= n < end and text != heading}
    if not rows:
        raise ValueError("There are no rows of data under the header. Add one for each case.")
    check_size(len(rows), len(names))
    grid = first_rows(rows, separator)
    if row_names or (row_names is None and _has_row_names(names, rows, separator)):
        names = ["", *names]
    check_lengths(names, rows, separator, grid)
    if header is None:
        _check_header(names, grid, top)
    name, times = Counter(filter(None, names)).most_common(1)[0]
    if times > 1:
        raise ValueError(f"Row {top} names {times} columns {name!r}. Rename them, or skip=[{top}].")
    return names, rows, sorted(filled.keys() - rows.keys() - {top})


def find_columns(typed: Names, names: list[str]) -> list[str]:
    """Return the names of one or more columns as the file spells them."""
    found = []
    for name in [tidy(typed)] if isinstance(typed, str) else [tidy(str(n)) for n in typed]:
        same = [name] if name in names else [n for n in names if n.casefold() == name.casefold()]
        if len(same) != 1:
            folded = {n.casefold(): n for n in names}
            near = same or [folded[n] for n in get_close_matches(name.casefold(), folded, 5, 0)]
            raise ValueError(f"No column is named {name!r}. The nearest: {str(near)[1:-1]}.")
        found += same
    return found


def check_lengths(names: list[str], rows: Rows, separator: str, which: Iterable[int]) -> None:
    """Refuse any of these rows whose cells could stand under the wrong names."""
    least = max(i for i, name in enumerate(names, start=1) if name)
    most = max(len(names), mode(map(len, first_rows(rows, separator).values())))
    for number in which:
        cells = next(csv.reader([rows[number]], delimiter=separator, skipinitialspace=True))
        if not least <= len(cells) <= most or any(cells[len(names) :]):
            raise ValueError(
                f"Row {number} has {len(cells)} cell(s) between {separator!r} marks, but the "
                f"header has {len(names)}. Correct it, pass skip=[{number}], or name a separator=."
            )


def _has_row_names(names: list[str], rows: Rows, separator: str) -> bool:
    """R writes no header over its row names. A comma or a space might also be part of a cell."""
    grid = first_rows(rows, separator).values()
    surely = separator in "\t;" or rows[min(rows)].startswith(('"', "1 "))
    if not surely or {len(cells) for cells in grid} != {len(names) + 1}:
        return False
    if not any(cells[-1] for cells in grid) and len({cells[0] for cells in grid}) == len(grid):
        raise ValueError(
            f"From row {min(rows)} on, there is one cell more than in the header. Pass "
            f"row_names=True if the first names the row, or row_names=False if it is {names[0]!r}."
        )
    return any(cells[-1] for cells in grid)


def find_rows(lines: list[str], separator: str, skip: set[int]) -> tuple[Rows, list[int]]:
    """Return the filled rows and the empty ones. In quotes, a row may run over several lines."""
    rows, empty, numbered = {}, [], enumerate(lines, start=1)
    for number, text in numbered:
        if '"' in text and text.count('"') % 2:
            onward = chain([text], (line for _, line in numbered))
            reader = csv.reader(onward, delimiter=separator, skipinitialspace=True, strict=True)
            try:
                next(reader)
            except csv.Error as error:
                raise ValueError(f"Row {number} is broken ({error}). Check its quotes.") from None
            text = "".join(lines[number - 1 : number - 1 + reader.line_num])
        if not text.lstrip(f'{separator}" \t\n\xa0'):
            empty.append(number)
        elif number not in skip:  # Columns between spaces may be padded to line up.
            rows[number] = text.strip() + "\n" if separator == " " else text
    return rows, empty


def _top(grid: Grid) -> int:
    """The table starts at the first well-filled row, unless a better row of words follows it."""
    filled = {number: [cell for cell in cells if cell] for number, cells in grid.items()}
    usual = median(map(len, filled.values()))
    top = next((n for n, cells in filled.items() if len(cells) > max(1, usual / 2)), None)
    if top is None:
        raise ValueError("It has one column only. Name the mark between cells with separator=.")
    for number, below in pairwise([n for n in filled if n > top][:20]):
        cells = filled[number]
        set_apart = number - 1 not in grid and any(map(is_number, filled[below]))
        better = len(cells) > len(filled[top]) or (len(cells) == len(filled[top]) and set_apart)
        if better and all(map(is_word, cells)):
            top = number
        elif len(cells) >= usual:
            break
    return top


def _end(rows: Rows, separator: str, empty: list[int]) -> int:
    """Notes under the table are a few words, and cut short or set apart by an empty row."""
    numbers = list(rows)
    end, width = numbers[-1] + 1, len(split(rows[numbers[len(rows) // 2]], separator))
    for i in range(len(rows) - 1, 1, -1):
        cells = split(rows[numbers[i]], separator)
        if sum(map(bool, cells)) > max(1, width / 2) or any(map(is_number, cells)):
            break
        if len(cells) == 1 or (numbers[i] - 1 in empty and numbers[i - 1] - 1 not in empty):
            end = numbers[i]
    return end


def _check_header(names: list[str], grid: Grid, top: int) -> None:
    """Refuse a header that looks like data, and rows of data that look like more header."""
    columns = list(zip(*grid.values(), strict=False))[: len(names)]
    numeric = [i for i, cells in enumerate(columns) if sum(map(is_number, cells)) > len(cells) / 2]
    above = [names[i] for i in numeric if not is_missing(names[i])]
    years = all(name.isdecimal() and 1900 <= int(name) <= 2100 for name in above)
    recurring = [name for name, c in zip(names, columns, strict=False) if name and name in c]
    if len(recurring) > len(names) / 2 or (all(map(is_number, above)) and not years):
        raise ValueError(
            f"Row {top} holds values such as {(recurring or above)[0]!r}, where the header should "
            "be. Pass header=False to have the columns numbered, or header=True if these are names."
        )
    words = takewhile(lambda n: sum(is_word(grid[n][i]) for i in numeric) > len(numeric) / 2, grid)
    if extra := list(words):
        raise ValueError(
            f"Row(s) {str(extra)[1:-1]} look like more header rows. Pass skip={extra}, or skip="
            f"{[top, *extra[:-1]]} if row {extra[-1]} has the names, or header=True if it is data."
        )
