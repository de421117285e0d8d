"""Which notebooks and files of an instructor's folder go out, in a handout and on the site."""

import asyncio
import os
import unicodedata
import zipfile
from pathlib import Path

import pytest
from nbformat.v4 import new_markdown_cell as prose
from small_course import (  # noqa: F401
    ALL,
    SECRET,
    append,
    code,
    contents,
    edit,
    leaks,
    lesson,
    notebooks,
    own_fixture,
    put,
    run_fixture,
)  # fmt: skip

from course_tools.site.__main__ import main as build

# Each holds SECRET, as an answer or as something private.
CLUTTER = [
    "grades.csv", "exports/01_a.html", "01_a.html", "01_a.slides.html", "01_a.pdf", "01_a.py",
    "01_a.zip", "old.ipynb.bak", "data/notes.txt", "marking.py", ".env", "résumé 1.docx",
]  # fmt: skip
STRAYS = [
    "exam_answers",
    "Untitled",
    "12-05 exam",
    "2026 exam",
    "submissions/01_a",
    "submissions/ann/02_b",
]
LINKED = ["exam_answers.ipynb", "03_c.ipynb", ".env", "../outside.csv", *CLUTTER[1:8]]
EXERCISES = f"exercise = lambda _: id\n@exercise(None)\ndef twice(η):\n    {SECRET}"


def extras():
    return contents("handout").keys() - {".handout", *ALL}


@pytest.fixture
def term(own):
    """The instructor's folder after a term. Checks afterwards that it is unchanged."""
    put("my-course", dict.fromkeys([*CLUTTER, "../outside.csv"], SECRET))
    put("my-course", {f"{name}.ipynb": [prose(SECRET), prose("[](grades.csv)")] for name in STRAYS})
    put(
        "my-course", {"data/flats.csv": "1", "pläne 1.png": "", "helper.py": "", "my.py": EXERCISES}
    )
    edit("my-course/01_a.ipynb", 0, source="import helper\nη, check = 1, id")
    edit("my-course/01_a.ipynb", 1, source=f"def double(η):\n    {SECRET}\n    ...")
    append(
        "my-course/01_a.ipynb",
        code("open('data/flats.csv').close()\nopen('grades.csv', 'a').write('changed');"),
        prose("![](<pläne 1.png>) " + " ".join(f"[it]({name})" for name in LINKED)),
        prose("[notes](data/notes.txt)", metadata={"tags": ["solution"]}),
    )
    before = contents("my-course")
    yield
    assert contents("my-course") == before


def test_after_a_term_a_handout_holds_what_its_lessons_need_and_names_the_rest(term, own):
    printed = own("--lessons 0-2")
    assert not leaks("handout") and "03_c.ipynb" not in notebooks("handout")
    assert extras() == {"data/flats.csv", "pläne 1.png", "helper.py"}
    left = printed.partition("Left behind: ")[2].replace(os.sep, "/")
    names = {
        *CLUTTER,
        *(f"{name}.ipynb" for name in STRAYS[:4]),
        "my.py",
        "exports/",
        "submissions/",
    }
    assert set(left.splitlines()[0].split(", ")) == names - {".env", "exports/01_a.html"}
    assert "--include NAME" in left


def test_a_handout_with_solutions_holds_nothing_private_either(term, run):
    run("handout --from my-course")
    assert leaks("handout") == [*ALL[1:4], "data/notes.txt"]  # A solution links to it.


def test_after_a_term_a_site_holds_what_its_pages_show(term, capsys, monkeypatch):
    monkeypatch.setattr(
        asyncio.events, "new_event_loop", None
    )  # Windows's own does not suit pyzmq.
    build(["--from", "my-course", "--to", "site", "--lessons", "1", "--no-solutions"])
    published = {name for name in contents("site") if not name.startswith("static/")}
    pages = {"index.html", "01_a.html", "01_a.ipynb", "glossary.html", "glossary.ipynb"}
    (wheel,) = Path("site").glob("*.whl")
    assert published == {".course-site", "pläne 1.png", "run-in-jupyter.html", wheel.name, *pages}
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall("wheel", [name for name in archive.namelist() if "notebooks/" in name])
    assert "course_tools/notebooks/01_a.ipynb" in contents("wheel")
    assert not leaks("site") and not leaks("wheel")
    assert "helper.py" in capsys.readouterr().out.partition("Left behind: ")[2]


@pytest.mark.parametrize("named", [[], ["my.py", "data", "extra.ipynb", "more/b.ipynb"]])
def test_a_site_publishes_a_file_of_exercises_or_another_notebook_only_if_named(run, named):
    put("own", {"my.py": EXERCISES, "data/a.csv": "", "more/b.ipynb": lesson().cells})
    put(
        "own", {"1.ipynb": [prose("[](my.py) [](extra.ipynb) [](more/b.ipynb)")], "extra.ipynb": []}
    )
    build(["--from", "own", "--to", "site", "--no-solutions", *(f"--include={n}" for n in named)])
    asked = {"my.py", "data/a.csv", "extra.ipynb", "extra.html", "more/b.ipynb"}
    assert contents("site").keys() & asked == (asked if named else set())
    assert leaks("site") == named[:1]


@pytest.mark.parametrize(
    ("cell", "needed"),
    [
        (prose('[a](./a.csv#top "The data")'), ["a.csv"]),
        (prose("[a](my%20data%20(1).csv)"), ["my data (1).csv"]),
        (prose("[a][1]\n\n[1]: data/b.csv"), ["data/b.csv"]),
        (prose("<img src='a.csv'> <a href=\"data/b.csv\">"), ["a.csv", "data/b.csv"]),
        (prose("a.csv, `[a](a.csv)` <!-- [a](a.csv) --> [a](https://example.org/a.csv)"), []),
        (code("pd.read_csv('a.csv').to_numpy()"), ["a.csv"]),
        (code("%%time\nprint(load_table(path='data\\\\b.csv'))"), ["data/b.csv"]),
        (code("%matplotlib inline\nread(Path('data') / 'b.csv', '\\lambda')"), ["data/b.csv"]),
        (code("DATA = 'data'\nread(f'{DATA}/b.csv')"), ["data/b.csv"]),
        (code("read('data/twin.csv')"), ["data/twin.csv"]),
        (code("read(Path('data') / 'twin.csv')"), []),
        (code(f"read('{unicodedata.normalize('NFD', 'é.csv')}')"), ["é.csv"]),
        (code("%run tool.py"), ["a.csv", "tool.py"]),
        (code("from tool import f"), ["a.csv", "tool.py"]),
        (code("import kit"), ["kit/__init__.py", "kit/part.py"]),
        (code("# read('a.csv')\nprint('a.csv')\ntable['notes'], 'see a.csv', 'data'"), []),
        (code("table.to_csv('a.csv')\nplt.savefig(fname='a.csv')\nopen('a.csv', mode='w')"), []),
        (code("table.to_csv(Path('data') / 'b.csv')\nPath('a.csv').write_text(key)"), []),
        (code("out = Path('a.csv')\ntable.to_csv(out)"), []),
        (code("D = Path('data')\nread(D / 'b.csv').to_csv(D / 'new.csv')"), ["data/b.csv"]),
        (code("t = read('a.csv')\nnp.save('t', t)\npd.to_numeric(t)"), ["a.csv"]),
        (code("from scipy import tool"), []),
        (code("read('a.csv')", "solution"), []),
    ],
)
def test_a_file_goes_out_if_a_cell_links_to_it_imports_it_or_reads_it(own, cell, needed):
    names = [
        "a.csv",
        "my data (1).csv",
        "é.csv",
        "notes",
        "twin.csv",
        "data/twin.csv",
        "data/b.csv",
    ]
    put("my-course", dict.fromkeys([*names, "kit/part.py", "kit/marks.py"], ""))
    put("my-course", {"tool.py": "read('a.csv')", "kit/__init__.py": "from . import part"})
    append("my-course/01_a.ipynb", cell)
    own()
    assert sorted(extras()) == needed


def test_an_export_or_a_zip_of_a_notebook_is_known_under_any_name(own):
    put("my-course", {"week1.html": f"<body class='jp-Notebook'>{SECRET}", "plot.html": "<svg/>"})
    for name, member in {"week1.zip": "01_a.ipynb", "flats.zip": "flats.csv"}.items():
        with zipfile.ZipFile(f"my-course/{name}", "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(member, SECRET)
    append(
        "my-course/01_a.ipynb", prose("[](week1.html) [](week1.zip) [](plot.html) [](flats.zip)")
    )
    assert "Left behind: week1.html, week1.zip" in own()
    assert extras() == {"plot.html", "flats.zip"}


def test_a_file_whose_name_is_computed_is_listed_and_can_be_named(own):
    put("my-course", {"data/2025.csv": ""})
    append("my-course/01_a.ipynb", code("read(f'data/{year}.csv')"))
    assert "Left behind: data" in own()
    own("--include data")
    assert extras() == {"data/2025.csv"}


def test_two_notebooks_with_one_number_are_asked_about(own, run):
    put("my-course", {"01_a-Copy1.ipynb": [prose(SECRET)]})
    with pytest.raises(SystemExit, match="Which is lesson 1: 01_a-Copy1.ipynb or 01_a.ipynb"):
        own()
    assert "Left behind: 01_a-Copy1.ipynb" in own("--include 01_a.ipynb")
    run("other --from my-course --no-solutions --lessons 2")
    assert notebooks("handout") == ALL and notebooks("other") == ["02_b.ipynb", "glossary.ipynb"]


def test_a_folder_with_no_numbered_notebook_is_asked_about(run):
    put("own", {"week one.ipynb": [], "exam.ipynb": [], "glossary.ipynb": []})
    with pytest.raises(SystemExit, match="--include NAME.ipynb"):
        run("handout --from own --no-solutions")
    run("handout --from own --no-solutions --include 'own/week one.ipynb'")
    assert notebooks("handout") == ["glossary.ipynb", "week one.ipynb"]


@pytest.mark.parametrize("name", ["nothing.csv", ".env", "../shipped/01_a.ipynb", "''", "..", "/"])
def test_only_what_is_in_the_folder_can_be_named(own, name):
    put("my-course", {".env": ""})
    with pytest.raises(SystemExit, match="has no such file"):
        own(f"--include {name}")
    assert not Path("handout").exists()
