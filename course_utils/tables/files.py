"""Turn a text file, or a sheet of a workbook, into lines of text."""

import io
import re
import zipfile
from itertools import islice
from pathlib import Path
from xml.etree import ElementTree

import charset_normalizer
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

MIN_ROWS = 20  # enough for a test set and five folds
MAX_ROWS, MAX_COLUMNS, MAX_CELLS = 500_000, 1_000, 20_000_000
MAX_TEXT_BYTES, MAX_SHEET_BYTES, MAX_LINES = 300_000_000, 800_000_000, 1_100_000
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
ENCODINGS = ["utf_8", "utf_16", "cp1252", "cp1250", "latin_1"]  # the likeliest first


def text_lines(path: Path, encoding: str | None) -> tuple[list[str], str]:
    """Return a text file's lines, and a few words on how it was read."""
    if path.suffix.lower() in (".zip", ".gz", ".bz2", ".xz", ".zst", ".7z"):
        raise ValueError("It is compressed. Unpack it, and name the table inside.")
    _check_limit(path.stat().st_size, MAX_TEXT_BYTES, "bytes")
    with path.open(encoding="latin-1") as file:  # Kept in a list, short lines take much memory.
        _check_limit(sum(map(bool, islice(file, MAX_LINES + 1))), MAX_LINES, "lines")
    data = path.read_bytes()
    if encoding is None:
        # The library ranks by likeness to prose, which a table is not: it would read £5 as Ł5.
        fits = charset_normalizer.from_bytes(data, cp_isolation=ENCODINGS, threshold=100)
        encoding = min((n for fit in fits for n in fit.could_be_from_charset), key=ENCODINGS.index)
    encoding = encoding.replace("_", "-")
    try:
        lines = io.TextIOWrapper(io.BytesIO(data), encoding).readlines() or [""]
    except (UnicodeError, LookupError):
        raise ValueError(f"It is not {encoding} text. Name its own with encoding=.") from None
    if "\0" in "".join(lines[:100]):
        raise ValueError("It holds binary data. Is it an .xlsx, or in encoding='utf-16-le'?")
    lines[-1] = lines[-1].removesuffix("\n") + "\n"
    lines[0] = lines[0].removeprefix("\ufeff")  # the mark that Excel puts before UTF-8
    return lines, f"{encoding} text"


def sheet_lines(path: Path, sheet: str | None) -> tuple[list[str], str]:
    """Return a sheet as the lines of a CSV file, and a few words on which sheet it is."""
    merges = path.suffix.lower() != ".ods"  # Calamine cannot tell them there.
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(path.read_bytes()))
        if sheet is not None and sheet not in book.sheet_names:
            raise ValueError(f"No sheet is named {sheet!r}. It has {book.sheet_names}.")
        grids = [s for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        shown = [s.name for s in grids if s.visible == SheetVisibleEnum.Visible]
        sheets = {}
        for name in shown if sheet is None else [sheet]:
            _check_sheet(path, name)
            sheets[name] = book.get_sheet_by_name(name, load_merged_cells=merges)
            if sheets[name].height > MIN_ROWS and sheets[name].width > 1:
                break
        else:  # All are too short to learn from: take the fullest.
            name = max(sheets, key=lambda n: sheets[n].height * sheets[n].width)
    except (CalamineError, zipfile.BadZipFile, ElementTree.ParseError, KeyError) as error:
        raise ValueError(f"The workbook cannot be read ({error}). Save it again.") from None
    rows = sheets[name].to_python(skip_empty_area=False)
    for (top, left), (bottom, _) in sheets[name].merged_cell_ranges if merges else ():
        for row in rows[top + 1 : bottom + 1] if left < len(rows[0]) else ():
            row[left] = rows[top][left]  # A cell merged down a group belongs to each of its rows.
    others = ", ".join(repr(other) for other in shown if other != name)
    source = f"sheet {name!r}" + (f"; sheet= picks another: {others}" if others else "")
    return [",".join(map(_as_text, row)) + "\n" for row in rows], source


def check_size(rows: int, columns: int) -> None:
    where = f"(it reaches row {rows:,} and column {columns:,})"
    _check_limit(rows, MAX_ROWS, f"rows {where}")
    _check_limit(columns, MAX_COLUMNS, f"columns {where}")
    _check_limit(rows * columns, MAX_CELLS, f"cells {where}")


def _check_limit(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise ValueError(f"It is past the limit of {limit:,} {what}. Save a part in a new file.")


def _check_sheet(path: Path, name: str) -> None:
    """An xlsx sheet is loaded whole, gaps included, so look first at how far its values reach."""
    if path.suffix.lower() not in (".xlsx", ".xlsm"):
        return
    with zipfile.ZipFile(path) as archive:
        book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
        links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
        entry = next(s for s in book.iterfind(".//{*}sheet") if s.get("name") == name)
        link_id = next(value for key, value in entry.items() if key.endswith("}id"))
        target = next(link.attrib["Target"] for link in links if link.get("Id") == link_id)
        part = target[1:] if target.startswith("/") else f"xl/{target}"
        needed = [p for p in archive.infolist() if p.filename in (part, "xl/sharedStrings.xml")]
        _check_limit(sum(p.file_size for p in needed), MAX_SHEET_BYTES, "unpacked bytes")
        rows = columns = 0
        with archive.open(part) as xml:
            while chunk := xml.read(1_000_000):
                cells = re.findall(rb'<c r="([A-Z]+)(\d+)"[^>]*><(?:v|f|is)\b', chunk)
                for letters, row in dict(cells).items():  # A is 1, Z is 26, AA is 27
                    column = sum((c - 64) * 26**i for i, c in enumerate(reversed(letters)))
                    rows, columns = max(rows, int(row)), max(columns, column)
    check_size(rows, columns)


def _as_text(cell: object) -> str:
    """Spell a workbook's cell as a CSV file would."""
    if isinstance(cell, float):
        text = repr(cell).removesuffix(".0")
        return text + "0" if text[-4:-3] == "." else text  # 1.2340 cannot be taken for 1,234
    text = str(cell)
    return '"' + text.replace('"', '""') + '"' if re.search(r'[",\n\r]', text) else text
