"""read_table: every way of saving a table gives the same one, or a message that says why not."""

import csv
import datetime
import io

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from course_utils.tables import files, read_table

ROWS = [
    ["Größe (m²)", "t °C", "district", "price €"],
    [45.5, -3, "São Paulo", 1200],
    [60.25, "NA", "north, east", 980.5],
    ["?", 12, "", 1500],
    [33, 7, "L'Île", 700],
]
CLEAN = pd.DataFrame(
    {
        "Größe (m²)": [45.5, 60.25, np.nan, 33],
        "t °C": [-3, np.nan, 12, 7],
        "district": ["São Paulo", "north, east", None, "L'Île"],
        "price €": [1200, 980.5, 1500, 700],
    }
)


def as_text(rows, delimiter=",", mark=".", end="\n"):
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter, lineterminator=end).writerows(
        [str(c).replace(".", mark) if isinstance(c, float) else c for c in row] for row in rows
    )
    return out.getvalue()


def save_workbook(path, rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(path)
    return path


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        path = tmp_path / "table.csv"
        path.write_bytes(text.encode(encoding))
        try:
            return read_table(path)
        finally:
            assert path.read_bytes() == text.encode(encoding)

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize(("mark", "end"), [(".", "\n"), (",", "\r\n"), (",", "\r")])
def test_dialects_and_encodings(read, encoding, delimiter, mark, end):
    pd.testing.assert_frame_equal(read(as_text(ROWS, delimiter, mark, end), encoding), CLEAN)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("word", ["café", "°C", "€", "£", "año", "Tromsø", "µg/m³"])
def test_one_accent_in_a_short_file_or_late_in_a_long_one(read, word, encoding):
    assert read(f"{word},y\n1,2\n", encoding).columns[0] == word
    assert read("a,y\n" + f"{'x' * 200},2\n" * 1500 + f"{word},3\n", encoding).iloc[-1, 0] == word


@pytest.mark.parametrize("form", [",", ";", "\t", "xlsx"])
def test_what_surrounds_the_table_is_ignored(read, tmp_path, form):
    header = [f" {name} " for name in ROWS[0]]
    body = [["", *row[:2], "", *row[2:], ""] for row in [header, *ROWS[1:]]]
    rows = [[], ["Flats, 2024"], ["By", "Ana"], [], *body[:3], [""] * 7, *body[3:], [], ["A note"]]
    if form == "xlsx":
        table = read_table(save_workbook(tmp_path / "table.xlsx", rows))
    else:
        table = read(as_text(rows, form))
    pd.testing.assert_frame_equal(table, CLEAN)


def test_workbook_cells_are_spelled_as_in_a_text_file(tmp_path):
    day = datetime.date(2024, 1, 31)
    rows = [["a", 2020, "b", "c"], [1.234, 1, True, day], [5.678, "#DIV/0!", False, day]]
    table = read_table(save_workbook(tmp_path / "table.xlsx", rows))
    assert table.iloc[0].to_dict() == {"a": 1.234, "2020": 1, "b": "TRUE", "c": "2024-01-31"}
    assert np.isnan(table["2020"][1])


def test_a_workbook_is_cited_by_its_own_row_numbers(tmp_path):
    rows = [[], [], ["a", "b"], [1, 2], [3, 4], [5, "six"], [7, 8]]
    with pytest.raises(ValueError, match="row 6 has 'six'"):
        read_table(save_workbook(tmp_path / "table.xlsx", rows))


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,234.5", "1,000"], [1234.5, 1000]),
        (["1.234,5", "1.000"], [1234.5, 1000]),
        (["1 234,5", "−2"], [1234.5, -2]),
        (["0,125", "1,250"], [0.125, 1.25]),
        (["$1,200.50", "-$3"], [1200.5, -3]),
        (["12,5 %", "50%"], [0.125, 0.5]),
        (["1e-3", ".5"], [0.001, 0.5]),
    ],
)
def test_number_formats(read, cells, values):
    assert read("a;b\n" + "".join(f"{cell};1\n" for cell in cells))["a"].tolist() == values


def test_other_columns_settle_a_doubtful_mark(read):
    assert read("a;b\n1.234;0,5\n2.500;1\n")["a"].tolist() == [1234, 2500]
    assert read("a;b\n1.234;0.5\n2.500;1\n")["a"].tolist() == [1.234, 2.5]


def test_a_title_may_be_as_wide_as_the_table(read):
    assert read("Flats, 2024\n\na,b\n1,2\n").to_dict("list") == {"a": [1], "b": [2]}
    assert read("a,b\n\nx,NA\ny,2\n")["a"].tolist() == ["x", "y"]


def test_none_is_a_category(read):
    assert read("pool,y\nNone,1\nsmall,2\n")["pool"].tolist() == ["None", "small"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no rows of data"),
        ("a,b\n", "no rows of data"),
        ("a\n1\n2\n", "one column only"),
        ("a,b\n1,\0\n", "binary data"),
        ("1.5,2,north\n3,4,south\n", "where the header should be"),
        ("Flats\na, m;b, m\n40,08;12,12\n61,87;91,06\n61,25;29,12\n", "could separate"),
        ("a,b,a\n1,2,3\n", "names 2 columns 'a'"),
        ("a,b,c\n1,2,3\n4,5\n6,7,8\n", "Row 3 has 2 cell"),
        ("a,b\n1,2\n\n4,5,6\n7,8\n", "Row 4 has 3 cell"),
        ("a,b\n1,2\n4,5,\n7,8\n", "Row 3 has 3 cell"),
        ('a,b\n1,2\n3,"x\n5,y\n', "Row 3 is broken"),
        ("a,b\n1,2\n3,many\n5,6\n", "'b' holds numbers, but row 3 has 'many'"),
        ("a,b\n1,2\n3,inf\n5,6\n", "row 3 has 'inf'"),
        ("a,b\n1,2\n3,1e999\n", "row 3, 1e999 is too large"),
        ("a;b\n1,5;2\n2.5;3\n", "'1,5' in row 2 and '2.5' in row 3"),
        ("a;b\n1.234;2\n950;3\n", "row 2.*decimals or thousands"),
        ('a,b\n"1,234",2\n950,3\n', "row 2.*decimals or thousands"),
        ("a,b\n5%,2\n0.1,3\n", "in %, but row 3"),
        ("a,b\n$5,2\n€6,3\n", r"in \$, but row 3"),
        ("a,b\nx,1\ny,2\nTotal,3\n", "Row 4.*sums up"),
    ],
)
def test_a_broken_file_gets_its_cause_and_place(read, text, message):
    with pytest.raises(ValueError, match=f"^table.csv: .*{message}"):
        read(text)


def test_missing_file_and_false_workbook(tmp_path):
    path = tmp_path / "table.xlsx"
    with pytest.raises(FileNotFoundError, match="table.xlsx"):
        read_table(path)
    path.write_text("a,b\n1,2\n")
    with pytest.raises(ValueError, match="workbook cannot be read"):
        read_table(path)


@pytest.mark.parametrize("limit", ["MAX_ROWS", "MAX_COLUMNS", "MAX_CELLS", "MAX_TEXT_BYTES"])
def test_limits(read, monkeypatch, limit):
    monkeypatch.setattr(files, limit, 3)
    with pytest.raises(ValueError, match="limit"):
        read(as_text(ROWS))


def test_a_far_off_cell_is_refused_before_the_sheet_is_loaded(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["Z1000000"] = 1
    book.save(tmp_path / "table.xlsx")
    with pytest.raises(ValueError, match="row 1,000,000 and column 26"):
        read_table(tmp_path / "table.xlsx")


@settings(derandomize=True, deadline=None, database=None)
@given(
    rows=st.lists(
        st.tuples(st.floats(-1e9, 1e9), st.sampled_from(["a b", "c,d", "e;f", 'g"h', "it's"])),
        max_size=12,
    ),
    delimiter=st.sampled_from(",;\t"),
    mark=st.sampled_from(".,"),
    title=st.sampled_from([[], [["Sales, by region"]]]),
)
def test_values_survive_a_round_trip(tmp_path_factory, rows, delimiter, mark, title):
    rows = [(0.5, "first"), (1.25, "second"), *rows]
    path = tmp_path_factory.getbasetemp() / "round_trip.csv"
    path.write_text(as_text([*title, ("x", "kind"), *rows], delimiter, mark))
    assert list(read_table(path).itertuples(index=False, name=None)) == rows
