"""What the command copies: a student's folder, a handout, and an instructor's own version."""

import errno
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_markdown_cell, new_notebook, new_output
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
    printed_in,
    put,
    run_fixture,
)  # fmt: skip

from course_tools import folders

# A student's folder


def test_missing_lessons_are_copied_and_edited_ones_kept(run):
    run()
    edit("my-course/01_a.ipynb", 0, source="η = 2")
    before = contents("my-course")
    os.remove("my-course/02_b.ipynb")
    printed = run()
    assert contents("my-course") == before and list(before) == ALL
    assert "01_a.ipynb differs" in printed and "fresh copy" in printed and "02_b" not in printed


def test_running_a_lesson_is_not_a_difference(run):
    run()
    edit("my-course/01_a.ipynb", 0, outputs=[], metadata={"scrolled": True})
    assert ".ipynb" not in run()


@pytest.mark.parametrize("options", ["", "--no-solutions"])
@pytest.mark.parametrize(
    "content",
    [b"", b'{"cells": [', b"\xff\xfe\x00", b"[]", b"{}", b'{"cells": [1]}', b'{"cells": [{}]}'],
)
def test_a_corrupt_lesson_is_named_and_kept(run, content, options):
    run(options)
    Path("my-course/01_a.ipynb").write_bytes(content)
    assert "01_a.ipynb cannot be read" in run()
    assert Path("my-course/01_a.ipynb").read_bytes() == content


def test_a_folder_of_other_notebooks_gets_the_whole_course(run):
    os.mkdir("work")
    nbformat.write(new_notebook(cells=[code("1")]), "work/Untitled.ipynb")
    run("work")
    assert contents("shipped").items() < contents("work").items()


# A handout


def test_a_handout_has_all_but_the_solutions(run):
    assert "--from" in run("handout --no-solutions")
    assert notebooks("handout") == ALL and not leaks("handout")
    nbformat.validate(nbformat.read("handout/01_a.ipynb", 4))
    assert printed_in("handout/01_a.ipynb") == ["1", "Not yet", "2"]
    assert run("handout").startswith("The lessons are in")


@pytest.mark.parametrize("marker", ["kept", "lost"])
@pytest.mark.parametrize("left", [1, 3])
def test_a_handout_grows_only_when_asked_and_never_by_a_solution(run, marker, left):
    run("handout --no-solutions")
    if marker == "lost":
        os.remove("handout/.handout")
    for name in ALL[left:]:
        os.remove(f"handout/{name}")
    before = contents("handout")
    assert "--lessons N" in run("handout")
    assert contents("handout") == before
    run("handout --lessons 3")
    assert notebooks("handout") == ALL[:left] + ALL[3:] and not leaks("handout")


def test_a_handout_whose_only_lesson_is_moved_away_gets_no_solution(run):
    run("handout --no-solutions --lessons 2")
    os.remove("handout/02_b.ipynb")
    run("handout")
    run("handout --lessons 2")
    assert notebooks("handout") == ["02_b.ipynb", "glossary.ipynb"] and not leaks("handout")


def test_one_lesson_with_solutions_does_not_bring_the_others(run):
    run("handout --no-solutions")
    shutil.copy("shipped/01_a.ipynb", "handout")
    os.remove("handout/.handout")
    os.remove("handout/02_b.ipynb")
    run("handout --lessons 2")
    assert "02_b.ipynb" in notebooks("handout") and leaks("handout") == ["01_a.ipynb"]


def test_chosen_lessons_with_solutions_stay_as_chosen(run):
    run("handout --lessons 0-1")
    run("handout")
    assert notebooks("handout") == ["00_start.ipynb", "01_a.ipynb", "glossary.ipynb"]
    run("handout --lessons 2")
    assert leaks("handout") == ["01_a.ipynb", "02_b.ipynb"]


@pytest.mark.parametrize(
    ("lines", "with_solutions"),
    [
        (["--lessons 0", "--lessons 1"], ["01_a.ipynb"]),
        (["--lessons 0 --no-solutions", "--lessons 1"], []),
        (["--lessons 0", "--lessons 0 --no-solutions", "--lessons 1"], []),
        (["--lessons 0", "--lessons 2 --no-solutions", "--lessons 1"], []),
    ],
)
def test_solutions_are_withheld_if_and_only_if_that_was_asked(run, lines, with_solutions):
    for line in lines:
        run(f"handout {line}")
    assert "01_a.ipynb" in notebooks("handout") and leaks("handout") == with_solutions


def test_a_marker_from_2_0_does_not_say_and_so_withholds(run):
    run("handout --lessons 0")
    Path("handout/.handout").write_bytes(folders.MARKER_TEXT)
    assert "without solutions" in run("handout --lessons 1")
    assert not leaks("handout")


@pytest.mark.parametrize("where", ["handout", "handout/data", "unmarked"])
def test_the_command_run_inside_a_handout_opens_that_handout(run, monkeypatch, where):
    run("handout --no-solutions")
    shutil.copytree("handout", "unmarked", ignore=shutil.ignore_patterns(".handout"))
    os.mkdir("handout/data")
    folder = Path(where.partition("/")[0]).absolute()
    before = contents(folder)
    monkeypatch.chdir(where)
    assert run().endswith(f"The lessons are in {folder}\n")
    assert contents(folder) == before


def test_a_lesson_downloaded_to_a_folder_above_makes_no_handout(run, monkeypatch):
    run("home --no-solutions --lessons 1")
    os.remove("home/.handout")
    os.mkdir("home/checkout")
    monkeypatch.chdir("home/checkout")
    run()
    assert notebooks("my-course") == ALL


def test_a_stray_notebook_among_the_shipped_ones_does_not_stop_a_student(run):
    shutil.copy("shipped/01_a.ipynb", "shipped/01_a-Copy1.ipynb")
    run()
    assert contents("my-course") == contents("shipped")


def test_a_lesson_that_does_not_exist_is_refused(run):
    with pytest.raises(SystemExit, match="no lesson 4"):
        run("handout --lessons 2-4")
    assert not os.path.exists("handout")


@pytest.mark.parametrize("name", ["01_a.ipynb", ".ipynb_checkpoints/01_a-checkpoint.ipynb"])
def test_a_folder_that_holds_solutions_is_not_made_a_handout(run, name):
    os.makedirs("handout/.ipynb_checkpoints")
    shutil.copy("shipped/01_a.ipynb", f"handout/{name}")
    with pytest.raises(SystemExit, match=f"already holds solutions, in .*{Path(name).name}"):
        run("handout --no-solutions")
    assert list(contents("handout")) == [name]


def test_the_real_lessons_lose_their_solutions_and_nothing_else(tmp_path):
    assert len(folders.fill(tmp_path, None, None, no_solutions=True)) == 1
    assert notebooks(tmp_path) == notebooks(folders.LESSONS)
    for path in folders.LESSONS.glob("*.ipynb"):
        cells = json.loads(path.read_bytes())["cells"]
        wanted = [cell for cell in cells if "solution" not in cell["metadata"].get("tags", [])]
        assert json.loads((tmp_path / path.name).read_bytes())["cells"] == wanted


# An instructor's own version


def test_their_edits_notebooks_data_and_helpers_go_out_and_their_folder_is_unchanged(run, own):
    source = "import mine\nprint('mine', open('mine.csv'), open('data/größe.csv'))"
    edit("my-course/01_a.ipynb", 3, source=source)
    os.remove("my-course/03_c.ipynb")
    for folder in ["data", "week 2", ".ipynb_checkpoints", "__pycache__", "env"]:
        os.mkdir(f"my-course/{folder}")
    for name in ["mine.ipynb", "week 2/more.IPYNB", ".ipynb_checkpoints/mine-checkpoint.ipynb"]:
        nbformat.write(lesson(), f"my-course/{name}")
    extras = {"data/größe.csv": b"a\r\n\xff", "mine.py": b"x = 1", "mine.csv": b"b"}
    for name, content in {**extras, "__pycache__/mine.pyc": b"", "env/pyvenv.cfg": b""}.items():
        Path("my-course", name).write_bytes(content)
    before = contents("my-course")

    assert "mine.csv" in own("--include mine.ipynb 'week 2'")
    run("handout")
    handout = contents("handout")
    assert contents("my-course") == before
    assert not leaks("handout") and b"print('mine'" in handout["01_a.ipynb"]
    assert extras.items() < handout.items()
    others = {".handout", "mine.ipynb", "week 2/more.IPYNB", *ALL} - {"03_c.ipynb"}
    assert handout.keys() - extras.keys() == others


def test_no_output_of_theirs_goes_out_and_shipped_ones_only_while_true(own):
    shown = [new_output("stream", text=SECRET)]
    edit("my-course/01_a.ipynb", 3, outputs=shown)
    edit("my-course/02_b.ipynb", 0, source="η = 5\nprint(η)")
    edit("my-course/03_c.ipynb", 3, source="double??", outputs=shown)
    notebook = lesson()
    notebook.cells[2] = code(SECRET, "Solutions", printed=SECRET)
    notebook.metadata.widgets = {"state": SECRET}
    nbformat.write(notebook, "my-course/mine.ipynb")
    own("--include mine.ipynb")
    assert not leaks("handout")
    assert printed_in("handout/01_a.ipynb") == ["1", "Not yet", "2"]
    assert printed_in("handout/02_b.ipynb") == printed_in("handout/mine.ipynb") == ["", "", ""]
    assert printed_in("handout/03_c.ipynb") == ["1", "Not yet", ""]


def test_an_unreadable_notebook_stops_the_handout(own):
    Path("my-course/04_mine.ipynb").write_text(f"<<<<<<< {SECRET}", "utf-8")
    with pytest.raises(SystemExit, match="mine.ipynb cannot be read"):
        own()


def test_the_file_that_check_needs_goes_out_and_is_named(own):
    Path("my-course/mine.py").write_text(f"@exercise(inputs)\ndef twice(η):\n    {SECRET}", "utf-8")
    append("my-course/01_a.ipynb", code("import mine"))
    assert "mine.py holds the answers" in own()
    assert leaks("handout") == ["mine.py"]


def test_handing_out_again_names_what_is_stale(own):
    Path("my-course/data.csv").write_text("1")
    append("my-course/01_a.ipynb", new_markdown_cell("[data](data.csv)"))
    own()
    edit("my-course/02_b.ipynb", 0, source="η = 5")
    Path("my-course/data.csv").write_text("2")
    stale = [line.split()[0] for line in own().splitlines() if "differs" in line]
    assert stale == ["02_b.ipynb", "data.csv"]


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("--from my-course", "apart from"),
        ("my-course/handout --from my-course", "apart from"),
        (". --from my-course", "apart from"),
        ("handout --from nowhere", "needs a folder"),
        ("handout --from my-course/01_a.ipynb", "needs a folder"),
        ("handout --from empty", "no notebook"),
    ],
)
def test_a_wrong_pair_of_folders_is_refused(run, own, line, complaint):
    os.mkdir("empty")
    before = contents(".")
    with pytest.raises(SystemExit, match=complaint):
        run(f"{line} --no-solutions")
    assert contents(".") == before


@pytest.mark.skipif(os.name == "nt", reason="making a link needs a privilege on Windows")
def test_a_link_is_followed_unless_it_leads_round_or_nowhere(own):
    put("common", {"flats.csv": "1", "grades.csv": "2"})
    for name, target in {"round": ".", "up": "..", "dead": "gone", "data": "../common"}.items():
        os.symlink(target, f"my-course/{name}")
    append("my-course/01_a.ipynb", code("open('data/flats.csv')"))
    own()
    assert contents("handout").keys() == {".handout", "data/flats.csv", *ALL}
    assert not os.path.islink("handout/data")


# Bad luck


@pytest.mark.parametrize("folder", ["notes.txt", "notes.txt/course"])
def test_a_file_is_not_a_folder(run, folder):
    Path("notes.txt").write_text("mine")
    with pytest.raises(SystemExit, match="Cannot put the lessons in .*notes.txt"):
        run(folder)
    assert Path("notes.txt").read_text() == "mine"


def test_a_read_only_folder_is_refused_at_the_first_try(run, monkeypatch):
    run()
    tries = []

    def refuse(path, *_):  # chmod does not stop root
        tries.append(path)
        raise PermissionError(errno.EACCES, "Permission denied")

    with monkeypatch.context() as patch, pytest.raises(SystemExit, match="course. Permission"):
        patch.setattr(os, "open", refuse)
        run()
    assert len(tries) == 1


@pytest.mark.skipif(os.name == "nt", reason="Windows has no limit on a file's size")
@pytest.mark.parametrize("options", ["", "--no-solutions"])
def test_a_full_disk_leaves_no_lesson_cut_off(run, options):
    import resource

    edit("shipped/02_b.ipynb", 0, source="#" * 5_000_000)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (4_000_000, limits[1]))
    try:
        with pytest.raises(SystemExit, match="Cannot put the lessons in"):
            run(options)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert contents("my-course") == {}
    run(options)
    assert notebooks("my-course") == ALL


def test_a_name_outside_the_consoles_code_page_is_printed(tmp_path):
    command = [sys.executable, "-c", "from course_tools.launch import main; main()"]
    printed = subprocess.check_output(
        [*command, tmp_path / "курс", "--copy-only"],
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
    )
    assert rb"\u043a" in printed and notebooks(tmp_path / "курс")


def test_a_lesson_added_from_a_sites_wheel_comes_with_its_data(run, tmp_path):
    run("week --no-solutions --lessons 1")
    put(tmp_path / "shipped", {"04_d.ipynb": [code("open('rents.csv')")], "rents.csv": "1"})
    run("week --lessons 4")
    assert (tmp_path / "week/rents.csv").read_text() == "1"
