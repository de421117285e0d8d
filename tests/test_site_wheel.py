"""From the site's address to a lesson in Jupyter."""

import os
import re
import subprocess
import sys
import sysconfig
import venv
import zipfile

import lessons
import pytest
from bs4 import BeautifulSoup
from hosting import host
from nbformat.v4 import new_markdown_cell
from small_course import contents, put
from stored_site import build

LESSON = lessons.LESSONS[2]
ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    own, site = tmp_path_factory.mktemp("own"), tmp_path_factory.mktemp("site")
    files = {lesson.name: lesson.read_text("utf-8") for lesson in lessons.LESSONS[1:3]}
    files |= {"quiz.ipynb": [new_markdown_cell("[Its data](data/é,.csv)")], "data/é,.csv": "x"}
    put(own, files | {"exam.ipynb": [new_markdown_cell("Secret")], "grades.csv": "x"})
    build(site, "--from", own, "--lessons", "2", "--no-solutions", "--include", "quiz.ipynb")
    return site


def test_the_way_to_jupyter_stands_beside_every_download(site):
    page = BeautifulSoup((site / f"{LESSON.stem}.html").read_text("utf-8"), "html.parser")
    downloads = page.find_all("a", download=True)
    assert len(downloads) > 2
    assert {link.find_next("a")["href"] for link in downloads} == {"run-in-jupyter.html"}


def test_the_wheel_installs_in_a_new_environment_and_gives_what_the_site_offers(site, tmp_path):
    (wheel,) = site.glob("*.whl")
    assert not [name for name in zipfile.ZipFile(wheel).namelist() if "releases" in name]
    new = tmp_path / "new"
    venv.create(new)
    paths = sysconfig.get_paths("venv", {"base": new})
    with host(site) as port:
        address = f"http://127.0.0.1:{port}/{wheel.name}"
        pip = [sys.executable, "-m", "pip", "--python", new, "install", "--no-deps", "--no-index"]
        subprocess.run([*pip, address], check=True, cwd=tmp_path, env=ENVIRONMENT)
    put(paths["purelib"], {"libraries.pth": sysconfig.get_path("purelib")})  # to save the download

    def run(program, *arguments):
        command = [f"{paths['scripts']}/{program}", *arguments]
        return subprocess.check_output(command, cwd=tmp_path, env=ENVIRONMENT)

    run("regression-course", "--copy-only")
    offered = [LESSON.name, "quiz.ipynb", "data/é,.csv"]
    assert contents(tmp_path / "my-course") == {
        name: (site / name).read_bytes() for name in offered
    }
    figure = "import course_utils as c; print(c.live(c.figures.projection()).error, c.__file__)"
    assert run("python", "-c", figure).decode().startswith(f"None {new}")
    assert (new / "etc/jupyter/jupyter_server_config.d/regression-course.json").is_file()


def test_other_lessons_make_another_version_so_that_pip_takes_them(site, tmp_path):
    build(tmp_path, "--lessons", "0", "--no-checking")
    (first,), (second,) = site.glob("*.whl"), tmp_path.glob("*.whl")
    assert first.name != second.name


def test_the_commands_hold_the_whole_address(browser, site):
    with host(site) as port, browser.new_page() as page:
        page.goto(f"http://127.0.0.1:{port}/run-in-jupyter.html")
        addresses = re.findall(r'pip install "(.*)"', page.inner_text("main"))
    assert addresses == [f"http://127.0.0.1:{port}/{next(site.glob('*.whl')).name}"] * 2
