"""read_table: every way of saving a table gives the same one, or a message that says why not."""

import csv
import datetime
import inspect
import io
import re
import tracemalloc
from contextlib import nullcontext

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from course_utils.tables import files, load_table, read_table
from course_utils.tables.reading import opened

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
        "district": ["São Paulo", "north, east", np.nan, "L'Île"],
        "price €": [1200, 980.5, 1500, 700],
    }
)


def as_text(rows, delimiter=",", mark=".", end="\n"):
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter, lineterminator=end).writerows(
        [str(c).replace(".", mark) if isinstance(c, float) else c for c in row] for row in rows
    )
    return out.getvalue()


def assert_clean(table):
    pd.testing.assert_frame_equal(table, CLEAN)


def save_workbook(path, rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(path)
    return path


@pytest.fixture
def read(tmp_path):
    def read(text, saved_as="utf-8", **options):
        path = tmp_path / "table.csv"
        path.write_bytes(text.encode(saved_as))
        try:
            return read_table(path, **options)
        finally:
            assert path.read_bytes() == text.encode(saved_as)

    return read


@pytest.mark.parametrize("delimiter", ",;\t")
def test_the_lines_of_a_long_cell_do_not_choose_the_separator(read, delimiter):
    remark = 'It has:\n- a "new" roof\n- a big garden\n- a dry cellar\n- a red door'
    rows = [["area", "remark", "rent"], *([40 + i, remark, 500 + i] for i in range(30))]
    table = read(as_text(rows, delimiter))
    assert list(table.columns) == rows[0] and table["rent"].tolist() == list(range(500, 530))


@pytest.mark.parametrize("delimiter", ";\t")
def test_inch_marks_open_no_long_cell(read, delimiter):
    table = read(
        'nail;price;bolt\n5" steel, zinc;1,5;a\nbrass, plain;2,5;2"'.replace(";", delimiter)
    )
    assert table["price"].tolist() == [1.5, 2.5]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("delimiter", ",;\t| ")
@pytest.mark.parametrize(("mark", "end"), [(".", "\n"), (",", "\r\n"), (",", "\r")])
def test_dialects_and_encodings(read, encoding, delimiter, mark, end):
    rows = [["NA" if cell == "" and delimiter == " " else cell for cell in row] for row in ROWS]
    assert_clean(read(as_text(rows, delimiter, mark, end), encoding))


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
    with pytest.warns(UserWarning, match=r"titles, notes .*\(3\): 2, 3, 12"):
        if form == "xlsx":
            table = read_table(save_workbook(tmp_path / "table.xlsx", rows))
        else:
            table = read(as_text(rows, form))
    assert_clean(table)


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
        (["$253,300", "$950"], [253300, 950]),
        (["123 m²", "59,5 m²"], [123, 59.5]),
        (["10mg", "20 mg"], [10, 20]),
        (["-3 °C", "12 °C"], [-3, 12]),
        (["1,200.5 sq ft", "900 sq ft"], [1200.5, 900]),
        (["(1,200.50)", "3"], [-1200.5, 3]),
    ],
)
def test_number_formats(read, cells, values):
    assert read("a;b\n" + "".join(f"{cell};1\n" for cell in cells))["a"].tolist() == values


def test_other_columns_settle_a_doubtful_mark(read):
    assert read("a;b\n1.234;0,5\n2.500;1\n")["a"].tolist() == [1234, 2500]
    assert read("a;b\n1.234;0.5\n2.500;1\n")["a"].tolist() == [1.234, 2.5]


def test_a_title_may_be_as_wide_as_the_table(read):
    with pytest.warns(UserWarning, match="titles"):
        assert read("Flats, 2024\n\na,b\n1,2\n").to_dict("list") == {"a": [1], "b": [2]}
    assert read("a,b\n\nx,NA\ny,2\n")["a"].tolist() == ["x", "y"]


def test_a_decimal_comma_elsewhere_makes_thousands_of_a_point(read):
    assert read('area,y\n"103,5",2.106\n"37,5",932\n')["y"].tolist() == [2106, 932]


def test_a_column_is_read_as_a_whole_though_pandas_reads_in_chunks(read):
    header, rest = ";".join(f"x{i}" for i in range(600)), ";1" * 599 + "\n"
    table = read(f"{header}\n" + f"1,125{rest}" * 1100 + f"1.200,5{rest}", decimal=",")
    assert table["x0"].tolist() == [1.125] * 1100 + [1200.5]


def test_chunks_of_plain_numbers_join_a_later_one_with_a_currency(read):
    header, rest = ",".join(f"x{i}" for i in range(600)), ",1" * 599 + "\n"
    table = read(f"{header}\n" + f"0.125{rest}{rest}" * 550 + f"$7{rest}")
    assert table["x0"].fillna(-1).tolist() == [0.125, -1] * 550 + [7]


def test_a_semicolon_wins_over_commas_that_are_as_regular(read):
    table = read("a, m;b, m\n40,08;12,12\n61,87;91,06\n")
    assert table.to_dict("list") == {"a, m": [40.08, 61.87], "b, m": [12.12, 91.06]}


@pytest.mark.parametrize(
    "text",
    [
        '"a"\t"b"\n"1"\t7\t"x, y"\n"2"\t8\t"z, y"\n',
        '"a" "b"\n"1" 7 "x, y"\n"2" 8 "z, y"\n',
        '"","a","b"\n"1",7,"x, y"\n"2",8,"z, y"\n',
        '   a       b\n1  7  "x, y" \n2  8  "z, y"',
    ],
)
def test_row_names_from_r_get_a_column_of_their_own(read, text):
    assert read(text).to_dict("list") == {"unnamed 1": [1, 2], "a": [7, 8], "b": ["x, y", "z, y"]}


def test_row_names_before_an_empty_last_column_are_asked_about(read):
    text = "a\tnote\n1\t7\t\n2\t8\t\n"
    with pytest.raises(ValueError, match="row 2 on.*row_names=True"):
        read(text)
    assert read(text, row_names=True)["a"].tolist() == [7, 8]
    assert read("a\tb\n1\t7\t\n1\t8\t\n")["b"].tolist() == [7, 8]  # Row names never repeat.


def test_quotes_line_breaks_and_a_repeated_header(read):
    with pytest.warns(UserWarning, match=r"header \(1\): 5"):
        table = read('a,b\n1,"two\nlines"\n2,5" nail\na,b\n3,"say ""hi"""')
    assert table.to_dict("list") == {"a": [1, 2, 3], "b": ["two lines", '5" nail', 'say "hi"']}


@pytest.mark.parametrize("gap", [".", "#NULL!", "NA", "n/A", " "])
def test_marks_for_a_missing_number(read, gap):
    assert read(f"a,b\n{gap},1\n2.5,2\n")["a"].fillna(-1).tolist() == [-1, 2.5]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["NA", "EU"], ["NA", "EU"]),
        (["NA", "yes", "no"], ["gap", "yes", "no"]),
        (["0", "1", "2", "3+"], ["0", "1", "2", "3+"]),
        (["3G", "4G", "5G"], ["3G", "4G", "5G"]),
        (["1st", "2nd", "3rd", "4th"], ["1st", "2nd", "3rd", "4th"]),
        (["2 years", "6 months"], ["2 years", "6 months"]),
        (["1", "2", "3", "more"], ["1", "2", "3", "more"]),
        (["Côte d'Or", "Co\u0302te\xa0d'Or "], ["Côte d'Or"] * 2),
    ],
)
def test_categories(read, cells, values):
    table = read("a,b\n" + "".join(f"{cell},1\n" for cell in cells) * 2)
    assert table["a"].fillna("gap").tolist() == values * 2


def test_other_code_pages(read):
    text = "town,y\nPiešťany,1.5\nŁódź,2\n"
    assert read(text, "cp1250").to_dict("list") == {"town": ["Piešťany", "Łódź"], "y": [1.5, 2]}
    assert read("a,y\n£5,1\n£6,2\n", "latin-1")["a"].tolist() == [5, 6]
    for encoding in ["cp1251", "shift-jis"]:
        text = "town,y\nМосква,1.5\nТула,2\n"
        assert read(text, encoding)["y"].tolist() == [1.5, 2]
        assert read(text, encoding, encoding=encoding)["town"].tolist() == ["Москва", "Тула"]


@pytest.mark.parametrize(
    ("text", "options", "first_column"),
    [
        ("a\tb\n3.468\t1\n1.246\t2\n", {"decimal": "."}, [3.468, 1.246]),
        ("a\tb\n3.468\t1\n1.246\t2\n", {"decimal": ","}, [3468, 1246]),
        ("1,2\n3,4\n", {"header": False}, [1, 3]),
        ("400,410\n3,4\n", {"header": True}, [3]),
        ('a,b\n"Your\nage?",Rent?\n1,2\n3,4\n', {"skip": [2]}, [1, 3]),
        ("a,b\n1,2\n-,3\n4,5\n", {"missing": ["-"]}, [1, -1, 4]),
        ("a,b\n1,2\n-,3\n-,4\n4,5\n", {"missing": ["-"]}, [1, -1, -1, 4]),
        ("a\tb\n1\t7\t\n2\t8\t\n", {"row_names": False}, [1, 2]),
        ("a:b\n1:2\n3:4\n", {"separator": ":"}, [1, 3]),
        ("a,b\n1,2\n".encode("utf-16-le").decode(), {"encoding": "utf-16-le"}, [1]),
    ],
)
def test_the_argument_that_a_message_names_settles_the_doubt(read, text, options, first_column):
    [(name, value)] = options.items()
    advice = "separator=" if name == "separator" else f"{name}={value!r}"
    with pytest.raises(ValueError, match=re.escape(advice)):
        read(text)
    assert read(text, **options).iloc[:, 0].fillna(-1).tolist() == first_column


@pytest.fixture
def rents():
    rng = np.random.default_rng(0)
    numbers = rng.integers([30, 1, 400], [120, 6, 1200], (30, 3)).astype(float)
    return pd.DataFrame(numbers, columns=["area", "rooms", "rent"])


def test_a_cell_merged_down_a_group_fills_its_rows(tmp_path):
    rows = [["district", "a", "b"], ["north", 1, 2], [None, 3, None], ["south", 5, 6], [None, 7, 8]]
    book = openpyxl.load_workbook(save_workbook(tmp_path / "table.xlsx", rows))
    for cells in ["A2:A3", "B3:C3", "H2:H40"]:
        book.active.merge_cells(cells)
    book.save(tmp_path / "table.xlsx")
    table = read_table(tmp_path / "table.xlsx").fillna({"district": "", "b": -1}).to_dict("list")
    assert table == {
        "district": ["north", "north", "south", ""],
        "a": [1, 3, 5, 7],
        "b": [2, -1, 6, 8],
    }


@pytest.mark.parametrize("cells", [["684"] * 150 + ["1.202"], ["1.202"] * 150 + ["684"]])
def test_a_point_in_only_some_cells_is_asked_about_wherever_they_stand(read, cells):
    text = "a,b" + "," * 12 + "\n" + "".join(f"{cell},1{',' * 12}\n" for cell in cells)
    with pytest.raises(ValueError, match="'1.202'.*decimals or thousands"):
        read(text, all_rows=True)
    assert set(read(text, decimal=",")["a"]) == {684, 1202}
    assert set(read(text, decimal=".")["a"]) == {684, 1.202}


@pytest.mark.parametrize("cells", [["3.468", "1.246", "0"], ["1.202", "684", "2.5"]])
def test_plain_decimals_between_commas_are_not_asked_about(read, cells):
    table = read("a,b\n" + "".join(f"{cell},1\n" for cell in cells))
    assert table["a"].tolist() == list(map(float, cells))


def test_missing_can_be_limited_to_some_columns(read):
    text = "Births,Insulin,BMI\n0,0,0.0\n2,94,-\n1,0.0,28.1\n3,168,30.5\n"
    table = read(text, missing={"insulin": 0, "BMI": [0, "-"]}).fillna(-1).to_dict("list")
    assert table == {
        "Births": [0, 2, 1, 3],
        "Insulin": [-1, 94, -1, 168],
        "BMI": [-1, -1, 28.1, 30.5],
    }
    with pytest.raises(ValueError, match="No column is named 'BMX'.*'BMI'"):
        read(text, missing={"BMX": 0})


def test_a_wrong_option_is_named_with_the_right_ones(read):
    with pytest.raises(ValueError, match="no option sep=.*separator") as caught:
        read("a;b\n1;2\n", sep=";")
    for name in list(inspect.signature(opened).parameters)[2:-1]:
        assert name in str(caught.value)


@pytest.mark.parametrize("name", ["table.csv.gz", "table.zip"])
def test_a_compressed_file_is_named_as_such(tmp_path, name):
    CLEAN.to_csv(tmp_path / name)
    with pytest.raises(ValueError, match="compressed. Unpack"):
        read_table(tmp_path / name)


def test_a_target_of_formulas_without_saved_values(tmp_path):
    rows = [["a", "b", "y"], *([i % 7, i % 5, f"=A{i}+B{i}"] for i in range(2, 40))]
    with pytest.raises(ValueError, match="'y' is empty.*formulas.*no saved values"):
        load_table(save_workbook(tmp_path / "table.xlsx", rows), "y")


@pytest.mark.parametrize("end", [b"\n", b"\r"])
def test_too_many_lines_are_refused_before_they_are_kept(tmp_path, monkeypatch, end):
    monkeypatch.setattr(files, "MAX_LINES", 1000)
    (tmp_path / "table.csv").write_bytes((b"1,2" + end) * 1_000_000)
    tracemalloc.start()
    with pytest.raises(ValueError, match="limit of 1,000 lines"):
        read_table(tmp_path / "table.csv")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1_000_000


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
        ("a,red,x\nb,red,y\na,blue,x\n", "Row 1 holds values such as 'a'.*header=False"),
        ("Q1,Q2\nAge?,Rent?\nQID1,QID2\n" + "1,2\n" * 5, r"2, 3 .*header rows.*skip=\[2, 3\]"),
        ("name,price\nAnn,1,200\nBob,3,400\n", "Row 2 has 3 cell"),
        ("a,b\n" + "1,2\n" * 150 + "3\n4,5\n", "Row 152 has 1 cell"),
        ("a,b\n" + "1,2\n" * 150 + "3,4,5\n", "Row 152 has 3 cell"),
        ("a,b\n" + "1,2,\n" * 150 + "3,4,5\n", "Row 152 has 3 cell"),
        ("a,b\n" + "1,2\n1,3\n" * 75 + "3,x\n", "row 152 has 'x'"),
        ("a;b\n" + "900;2\n" * 150 + "1.200;2\n", "row 152.*decimals or thousands"),
        ("a,b,a\n1,2,3\n", "names 2 columns 'a'"),
        ("a,b,c\n1,2,3\n4,5\n6,7,8\n", "Row 3 has 2 cell"),
        ("a,b\n1,2\n\n4,5,6\n7,8\n", "Row 4 has 3 cell"),
        ("a,b\n1,2\n4,5,\n7,8\n", "Row 3 has 3 cell"),
        ('a,b\n1,2\n3,"x\n5,y\n', "Row 3 is broken"),
        ("a,b\n1,2\n3,many\n5,6\n", "'b' holds numbers, but row 3 has 'many'"),
        ("a,b\n1,2\n3,inf\n5,6\n", "row 3 has 'inf'"),
        ("a,b\n1,2\n3,1e999\n", r"'b' is too large in row 3.*skip=\[3\]"),
        ("a;b\n1,5;2\n2.5;3\n", "row 2 has '1,5' and row 3 has '2.5'"),
        ("a;b\n1.234;2\n950;3\n", "row 2.*decimals or thousands"),
        ('a,b\n"1,234",2\n950,3\n', "row 2.*decimals or thousands"),
        ("a,b\n5 kg,2\n6 kg,1\n300 g,3\n", "numbers in kg, but row 4 has '300 g'"),
        ("a,b\n5%,2\n0.1,3\n", "in %, but row 3"),
        ("a,b\n$5,2\n€6,3\n", r"in \$, but row 3"),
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


def test_formatting_far_away_and_a_large_hidden_sheet_do_no_harm(tmp_path, monkeypatch):
    book = openpyxl.load_workbook(save_workbook(tmp_path / "table.xlsx", ROWS))
    book.active["XFD1000000"].number_format = "0.00"
    hidden = book.create_sheet("Lookup", 0)
    hidden.sheet_state, book.active = "hidden", 1
    for row in [*[[1] * 10] * 100, {"XFD": 1}]:
        hidden.append(row)
    book.save(tmp_path / "table.xlsx")
    monkeypatch.setattr(files, "MAX_SHEET_BYTES", 10_000)
    assert_clean(read_table(tmp_path / "table.xlsx"))


def test_a_cover_sheet_is_passed_over_unless_it_is_asked_for(tmp_path, rents):
    path = tmp_path / "table.xlsx"
    with pd.ExcelWriter(path, engine="openpyxl") as book:
        pd.DataFrame({"field": ["area"], "unit": ["m²"]}).to_excel(book, sheet_name="About")
        rents.to_excel(book, sheet_name="Data", index=False)
        book.book.create_chartsheet("Chart", 0).add_chart(openpyxl.chart.BarChart())
    pd.testing.assert_frame_equal(read_table(path), rents)
    assert read_table(path, sheet="About")["unit"].tolist() == ["m²"]
    with pytest.raises(ValueError, match="No sheet is named 'Dta'.*'Data'"):
        read_table(path, sheet="Dta")
    with pytest.raises(
        ValueError, match="No column is named 'unit'.*sheet= picks another: 'About'"
    ):
        load_table(path, "unit")


def test_a_workbook_s_own_numbers_are_never_in_doubt(tmp_path):
    path = save_workbook(tmp_path / "table.xlsx", [["a", "b"], [1.234, "0,5"], [5.678, "1,5"]])
    assert read_table(path).to_dict("list") == {"a": [1.234, 5.678], "b": [0.5, 1.5]}


@pytest.mark.parametrize("name", ["empty.csv", "absent.csv"])
def test_jupyter_is_given_the_message_in_place_of_a_traceback(tmp_path, name):
    (tmp_path / "empty.csv").touch()
    with pytest.raises((ValueError, FileNotFoundError), match=name) as caught:
        read_table(tmp_path / name)
    assert caught.value._render_traceback_() == [str(caught.value)]


@settings(max_examples=40, derandomize=True, deadline=None, database=None)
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
    with pytest.warns(UserWarning, match="titles") if title else nullcontext():
        table = read_table(path)
    assert table["kind"].tolist() == [kind for _, kind in rows]
    assert table["x"].tolist() == pytest.approx([x for x, _ in rows], rel=1e-12, abs=1e-300)
