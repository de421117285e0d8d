"""Read the rows of a text file or a workbook, and refuse one that is too large."""

import csv
import re
import warnings
import zipfile
from collections.abc import Iterator
from pathlib import Path

import chardet
import clevercsv
from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

MAX_ROWS, MAX_COLUMNS, MAX_CELLS = 500_000, 1_000, 20_000_000
MAX_TEXT_BYTES, MAX_WORKBOOK_BYTES = 300_000_000, 800_000_000
ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]

Rows = Iterator[tuple[int, list[str]]]  # the number of each row in the file, and its cells


def open_rows(path: Path) -> tuple[Rows, str, bool]:
    """Return the rows, a few words on how they are read, and whether 1.234 is surely a decimal."""
    if not path.is_file():
        raise FileNotFoundError(
            f"There is no file at {path.absolute()}. Check the name and its ending, "
            "and put the file beside the notebook or give its full path."
        )
    if path.suffix.lower() in (".xlsx", ".xlsm", ".xls", ".ods"):
        return _open_workbook(path)
    _check_bytes(path.stat().st_size, MAX_TEXT_BYTES)
    data = path.read_bytes()
    found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=ENCODINGS)
    encoding = found["encoding"]
    sample = data[:20_000].decode(encoding or "ascii", errors="ignore")
    if not encoding or "\0" in sample:
        raise ValueError("It holds binary data, not text. Save it as CSV UTF-8 or .xlsx.")
    dialect = clevercsv.Sniffer().sniff(sample, delimiters=list(",;\t|")) if sample else None
    delimiter = dialect.delimiter if dialect and dialect.delimiter else ","
    return _text_rows(path, encoding, delimiter), f"{encoding} text", delimiter == ","


def check_size(rows: int, columns: int) -> None:
    """Refuse a table past the limits."""
    if rows > MAX_ROWS or columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        raise ValueError(
            f"The table reaches row {rows:,} and column {columns:,}. The limits are {MAX_ROWS:,} "
            f"rows, {MAX_COLUMNS:,} columns and {MAX_CELLS:,} cells. Save a part in a new file."
        )


def _check_bytes(size: int, limit: int) -> None:
    if size > limit:
        raise ValueError(
            f"It holds {size / 1e6:,.0f} MB, and the limit is {limit / 1e6:,.0f} MB. "
            "Save a part in a new file."
        )


def _text_rows(path: Path, encoding: str, delimiter: str) -> Rows:
    with path.open(encoding=encoding) as file:
        reader = csv.reader(file, delimiter=delimiter, skipinitialspace=True, strict=True)
        line = 1
        try:
            for cells in reader:
                yield line, list(map(str.strip, cells))
                line = reader.line_num + 1
        except csv.Error as error:
            raise ValueError(f"Row {line} is broken ({error}). Check its quotes.") from None
        except UnicodeError:
            raise ValueError(f"Not all of it is {encoding} text. Save it as CSV UTF-8.") from None


def _open_workbook(path: Path) -> tuple[Rows, str, bool]:
    try:
        if zipfile.is_zipfile(path):
            _check_workbook_size(path)
        with CalamineWorkbook.from_path(path) as book:
            shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
            for name in shown:
                # The warning is about merged cells, which are not used here.
                with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
                    sheet = book.get_sheet_by_name(name)
                if sheet.height > 1 and sheet.width > 1:
                    rows = (list(map(_as_text, row)) for row in sheet.iter_rows())
                    return enumerate(rows, start=1), f"sheet {name!r} of {len(shown)}", True
    except (CalamineError, zipfile.BadZipFile) as error:
        raise ValueError(f"The workbook cannot be read ({error}). Save it again.") from None
    raise ValueError("No sheet holds a table. It needs a header, rows and two or more columns.")


def _check_workbook_size(path: Path) -> None:
    """A sheet is loaded whole, gaps included, so look first at the size that it declares."""
    with zipfile.ZipFile(path) as archive:
        _check_bytes(sum(part.file_size for part in archive.infolist()), MAX_WORKBOOK_BYTES)
        for name in archive.namelist():
            with archive.open(name) as part:
                corner = re.search(rb'<dimension ref="\w+:([A-Z]+)(\d+)"', part.read(4096))
            if corner:
                letters = enumerate(reversed(corner[1]))
                rows, columns = int(corner[2]), sum((c - 64) * 26**i for i, c in letters)
                if rows * columns > MAX_CELLS:  # formatted empty cells count here, so be lenient
                    check_size(rows, columns)


def _as_text(cell: object) -> str:
    """Spell a workbook's cell as a CSV file would."""
    return repr(cell).removesuffix(".0") if isinstance(cell, float) else str(cell).strip()
