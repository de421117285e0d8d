"""A build of the site replaces and deletes only what an earlier build wrote."""

import hashlib
import os
import shutil
from pathlib import Path

import pytest
from small_course import contents, put

from course_tools import Refusal
from course_tools.site.__main__ import main as build
from course_tools.site.publishing import publish, require_room

FRAMES = "figures/0123456789ab/frames0-8.bin"
FIRST = {"index.html": "1", "leçon 1.html": "1", "data/a.csv": "1", FRAMES: "1"}
SECOND = {"index.html": "2", "static/site.css": "2"}
HOST = {".git/HEAD": "main", "CNAME": "example.org", ".nojekyll": "", "README.md": "Mine"}
needs_links = pytest.mark.skipif(os.name == "nt", reason="a link needs a privilege on Windows")


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def release(files):
    shutil.rmtree("built", ignore_errors=True)
    put("built", files)
    require_room(Path("site"))
    return publish(Path("built"), Path("site"))


def site():
    return {
        name: text.decode() for name, text in contents("site").items() if name != ".course-site"
    }


def refused(files, culprits):
    before = contents("site")
    with pytest.raises(Refusal, match=f" {culprits}\\. "):
        release(files)
    return contents("site") == before


def test_a_rebuild_removes_its_own_old_files_and_no_others():
    put("site", HOST)
    assert release(FIRST) == []
    put("site", {"data/mine.csv": "mine"})
    assert "data/mine.csv" in release(SECOND)[0]
    assert site() == HOST | SECOND | {"data/mine.csv": "mine"}
    assert not os.path.exists("site/figures")


@pytest.mark.parametrize("name", ["index.html", "leçon 1.html", "static/site.css", "static"])
def test_a_file_that_was_changed_or_is_in_the_way_stops_the_build(name):
    release(FIRST)
    put("site", {name: "mine"})
    assert refused(SECOND, name)


def test_a_folder_that_is_no_site_is_refused():
    put("site", {"thesis.tex": ""})
    assert refused(FIRST, "thesis.tex")


def test_a_site_from_2_0_is_replaced_once_what_would_be_left_over_is_moved_away():
    put("site", HOST | FIRST | {".course-site": ""})
    assert refused(SECOND, "data/a.csv, leçon 1.html")
    os.remove("site/data/a.csv")
    os.remove("site/leçon 1.html")
    release(SECOND)
    assert site() == HOST | SECOND


def test_a_list_that_names_files_outside_the_site_deletes_none():
    release(FIRST)
    put(".", {"thesis.tex": "", "site/.git/HEAD": ""})
    names = ["../thesis.tex", Path("thesis.tex").absolute(), ".git/HEAD", ".", ""]
    with open("site/.course-site", "a", encoding="utf-8") as listed:
        listed.writelines(f"{hashlib.sha256().hexdigest()}  {name}\n" for name in names)
    release(SECOND)
    assert os.path.exists("thesis.tex") and site() == SECOND | {".git/HEAD": ""}


@needs_links
@pytest.mark.parametrize("files", [FIRST, SECOND])
def test_nothing_is_written_or_deleted_through_a_link(files):
    release(FIRST)
    shutil.move("site/data", "mine")
    os.symlink("../mine", "site/data")
    if files is FIRST:
        assert refused(FIRST | {"data/a.csv": "2"}, "data")
    else:
        release(SECOND)
    assert contents("mine") == {"a.csv": b"1"}


@pytest.mark.parametrize("to", ["site", "site/src", "site/src/out"])
def test_the_site_and_the_notebooks_folder_must_be_apart(to):
    put("site", {".course-site": "", "src/01_a.ipynb": []})
    before = contents("site")
    with pytest.raises(SystemExit, match="apart from"):
        build(["--from", "site/src", "--to", to])
    assert contents("site") == before
