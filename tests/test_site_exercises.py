"""The website's exercises: what the build decides, and a student at work in a real browser."""

import json
import os
import re
import zipfile
from contextlib import contextmanager

import lessons
import nbformat
import pytest
from axe_playwright_python.sync_playwright import Axe
from hosting import host
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output
from playwright.sync_api import expect
from sites import PHONE, read
from small_course import contents, put
from stored_site import build

from course_tools.site import downloads
from course_tools.site.practice import runtime

DESCENT = "02_batch_gradient_descent"
GRADIENT = "def mse_gradient(X, y, beta):\n    "
RIGHT = GRADIENT + "return 2 / len(y) * X.T @ (X @ beta - y)"
ANSWERS = """import numpy as np
from course_utils.exercises import exercise

@exercise(lambda rng, size: (rng.normal(size=3 + size),))
def midpoint(y):
    return (y.min() + y.max()) / 2

@exercise(lambda rng, size: (rng.normal(size=3 + size),))
def skew(y):
    from scipy import stats
    return stats.skew(y)

@exercise(lambda rng, size: (rng.normal(size=3 + size),))
def rmse(y):
    return np.sqrt(np.mean(y**2))
"""


def starter(name):
    source = f"def {name}(y):\n    return ...\n\n\ncheck({name})"
    return new_code_cell(source, metadata={"tags": ["exercise"]})


@pytest.fixture(scope="module")
def pyodide():
    try:
        for package in runtime.PYODIDE, runtime.NUMPY, runtime.LICENCES:
            downloads.fetch(package)
    except downloads.Unavailable as reason:
        (pytest.fail if os.environ.get("REQUIRE_PYODIDE") else pytest.skip)(str(reason))


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    folder = tmp_path_factory.mktemp("own")
    first = "%matplotlib inline\nfrom course_utils import check, figures\nimport mine\nTWO = 2"
    cells = [
        new_code_cell(first),
        new_code_cell("secret = open('marks.txt').read()\nhalf = lambda x: x / TWO"),
        new_markdown_cell("## </script><b>Middles"),
        *map(starter, ["midpoint", "skew", "rmse"]),
    ]
    put(folder, {"01_own.ipynb": cells, "mine.py": ANSWERS, "marks.txt": "private"})
    return folder


@pytest.fixture(scope="module")
def sites(pyodide, own, tmp_path_factory):
    """Three courses on one host."""
    folder = tmp_path_factory.mktemp("host")
    (folder / "said.txt").write_text(build(folder / "course"), "utf-8")
    build(folder / "other", "--lessons", "2")
    build(folder / "own", "--from", own, "--include", "mine.py")
    return folder


@pytest.fixture(scope="module")
def home(sites):
    with host(sites) as port:
        yield f"http://127.0.0.1:{port}/"


@pytest.fixture
def visit(browser, home):
    """Open pages of one browser on a phone. None may fail, or ask another host for anything."""
    faults = []
    with browser.new_context(**PHONE) as context:
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("request", lambda r: r.url.startswith((home, "blob:")) or faults.append(r.url))

        @contextmanager
        def visit(name):
            with context.new_page() as page:
                page.goto(f"{home}{name}.html")
                yield page

        visit.context = context
        yield visit
    assert faults == []


def editor(page, name):
    return page.get_by_label(f"Your code for {name}", exact=True)


def check(page, name, code=None):
    """Press Check, and return the verdict's element once it has come."""
    box = page.locator(".task", has=editor(page, name))
    if code is not None:
        editor(page, name).fill(code)
    box.get_by_role("button", name="Check", exact=True).tap()
    verdict = box.locator(".verdict")
    expect(verdict).not_to_have_attribute("data-state", "waiting", timeout=120_000)
    return verdict


# The build


def test_only_what_needs_scipy_is_left_to_the_notebook(sites):
    left = re.findall(r"(\w+) in .* left to the notebook: (.*)", (sites / "said.txt").read_text())
    assert left == [("prediction_interval", "it needs scipy")]
    licences = (sites / "course/python/licences.txt").read_text("utf-8")
    assert all(s in licences for s in ["Mozilla Public License Version 2.0", "NumPy Developers"])


def test_an_own_exercise_is_checked_only_once_its_file_is_named(own, tmp_path):
    said = build(tmp_path, "--from", own, "--no-solutions")
    assert said.count("its answer is in mine.py. To publish that: --include mine.py") == 3
    assert not (tmp_path / "python").exists()  # Nor does the course's rmse judge this one.
    assert "data-task" not in (tmp_path / "01_own.html").read_text("utf-8")


def exercises_on(page):
    return [json.loads(box["data-task"])["name"] for box in read(page).select("[data-task]")]


@pytest.mark.parametrize("loading", ["import mine", "%run mine.py"])
def test_the_course_does_not_judge_an_own_exercise_whose_file_cannot_load(
    pyodide, tmp_path, loading
):
    files = {
        "01_own.ipynb": [new_code_cell(loading), starter("rmse")],
        "02_ours.ipynb": [starter("rmse")],
        "mine.py": f"import pandas\n{ANSWERS}",
    }
    put(tmp_path / "own", files)
    said = build(tmp_path / "site", "--from", tmp_path / "own", "--include", "mine.py")
    assert "rmse in 01_own.ipynb is left to the notebook" in said
    assert exercises_on(tmp_path / "site/01_own.html") == []
    assert exercises_on(tmp_path / "site/02_ours.html") == ["rmse"]


def test_exercises_of_one_name_keep_their_answers_apart(pyodide, tmp_path):
    again = starter("rmse")
    again.source = f"# Now without a loop. check(rmse) is the same.\n{again.source}"
    put(tmp_path / "own", {"01_own.ipynb": [starter("rmse"), again]})
    build(tmp_path / "site", "--from", tmp_path / "own")
    assert exercises_on(tmp_path / "site/01_own.html") == ["rmse", "rmse (2)"]


def test_an_output_is_not_taken_for_an_exercise(pyodide, tmp_path):
    output = new_output("display_data", {"text/html": '<div class="task">Read this</div>'})
    cells = [new_code_cell("banner()", outputs=[output]), starter("rmse")]
    put(tmp_path / "own", {"01_own.ipynb": cells})
    build(tmp_path / "site", "--from", tmp_path / "own")
    assert exercises_on(tmp_path / "site/01_own.html") == ["rmse"]


def unpacked(site):
    files = contents(site)
    for path in [*site.rglob("course-*.zip"), *site.glob("*.whl")]:
        with zipfile.ZipFile(path) as packed:
            files |= {f"{path.name}/{name}": packed.read(name) for name in packed.namelist()}
    return files


def test_no_solutions_warns_of_the_checker_and_no_checking_leaves_it_out(pyodide, tmp_path):
    def holding(text):
        return {name.rpartition("/")[2] for name, b in unpacked(tmp_path).items() if text in b}

    assert "--no-checking" in build(tmp_path, "--lessons", "2", "--no-solutions")
    assert holding(b"<summary>Solution to") == set()
    assert holding(b"return 2 / _curvatures") == {"lesson2.py"}
    said = build(tmp_path, "--lessons", "2", "--no-solutions", "--no-checking")
    assert "digs" not in said and not (tmp_path / "python").exists()
    assert holding(b"return 2 / _curvatures") == set()


@pytest.mark.parametrize(
    ("program", "reason"),
    [
        ("import sys; sys.exit('no network')", "no network"),
        (f"open({runtime.PYODIDE.file!r}, 'w').write('other')", "pinned checksum"),
    ],
)
def test_a_failed_fetch_gives_a_site_without_checking(tmp_path, monkeypatch, program, reason):
    cache = tmp_path / "cache"
    put(cache, {runtime.PYODIDE.file: "cut off"})
    monkeypatch.setattr(downloads, "user_cache_path", lambda *_, **__: cache)
    broken = runtime.PYODIDE._replace(command=["-c", program])
    monkeypatch.setattr("course_tools.site.practice.runtime.PYODIDE", broken)
    said = build(tmp_path / "site", "--lessons", "2")
    assert "built without checking" in said and reason in said
    page = (tmp_path / f"site/{DESCENT}.html").read_text("utf-8")
    assert "practice.js" not in page and "This exercise is done in" in page


# In the browser


@pytest.mark.parametrize("number", lessons.NUMBERS[1:])
def test_each_starter_is_not_started_and_each_solution_passes(visit, number):
    blocks = [b for cell in lessons.tagged(number, "solution") for b in lessons.python_blocks(cell)]
    names = [re.search(r"check\((\w+)\)", cell)[1] for cell in lessons.tagged(number, "exercise")]
    with visit(f"course/{lessons.LESSONS[number].stem}") as page:
        for name in [name for name in names if name != "prediction_interval"]:
            expect(check(page, name)).to_have_attribute("data-state", "new")
            solution = next(block for block in blocks if f"def {name}(" in block)
            expect(check(page, name, solution)).to_contain_text(f"Correct: {name}")
        assert page.locator("p.exercise:visible").count() == ("prediction_interval" in names)


def test_a_wrong_gradient_is_explained_mended_and_found_solved_later(visit):
    with visit(f"course/{DESCENT}") as page:
        assert not page.workers  # A reader who touches no exercise fetches no Python.
        area = editor(page, "mse_gradient")
        area.tap()
        expect(page.locator("progress:visible")).to_have_count(1)
        wrong = GRADIENT + "print('<b>', len(y))\n    return X.T @ (X @ beta - y)"
        expect(check(page, "mse_gradient", wrong)).to_contain_text("2/m been lost")
        expect(page.locator(".printed:visible")).to_contain_text("<b> 3\n<b> 7")
        found = Axe().run(page, context=".task").response["violations"]
        assert [fault for fault in found if fault["impact"] in ("serious", "critical")] == []

        unread = check(page, "mse_gradient", GRADIENT + "g = 1\n    return ‘g’")
        expect(unread).to_contain_text("cannot read line 3")
        expect(check(page, "mse_gradient", "x = 1")).to_contain_text("no function called")
        area.fill(RIGHT)
        area.press("Shift+Enter")
        expect(page.locator(".verdict[data-state=solved]")).to_have_count(1)
        expect(area).to_have_value(RIGHT)

    with visit("course/00_start_here") as page:
        expect(page.locator(f".contents a[href^='{DESCENT}']")).to_contain_text("✓ 1 of")
    with visit(f"other/{DESCENT}") as page:
        expect(editor(page, "mse_gradient")).to_have_value(GRADIENT + "return ...")
        assert page.locator(".solved").count() == 0
    with visit(f"course/{DESCENT}") as page:
        expect(editor(page, "mse_gradient")).to_have_value(RIGHT)
        expect(page.locator("#site-sections .solved")).to_have_count(1)
        page.get_by_role("button", name="Starter").first.tap()  # and the question is dismissed
        expect(editor(page, "mse_gradient")).to_have_value(RIGHT)
        page.on("dialog", lambda dialog: dialog.accept())
        page.get_by_role("button", name="Starter").first.tap()
        expect(editor(page, "mse_gradient")).to_have_value(GRADIENT + "return ...")
        assert page.locator(".solved").count() == 0


def test_an_endless_answer_is_stopped_and_the_next_try_works(visit):
    with visit(f"course/{DESCENT}") as page:
        endless = check(page, "mse_gradient", GRADIENT + "while True: print('again')")
        expect(endless).to_contain_text("Stopped after")
        printed = page.locator(".printed:visible").text_content()
        assert printed.startswith("again\nagain") and printed.endswith("… and more")
        expect(check(page, "mse_gradient", RIGHT)).to_contain_text("Correct")


def test_python_that_could_not_be_fetched_is_tried_again(browser, home):
    with browser.new_context(**PHONE) as context:
        page = context.new_page()
        page.goto(f"{home}course/{DESCENT}.html")
        context.route("**/*.wasm", lambda route: route.fulfill(status=503))
        expect(check(page, "mse_gradient", RIGHT)).to_contain_text("could not be started")
        context.unroute_all()
        expect(check(page, "mse_gradient")).to_contain_text("Correct")


def test_a_fetch_that_stalls_is_given_up(browser, home):
    with browser.new_context(**PHONE) as context:
        context.route("**/worker.js", lambda way: way.fulfill(content_type="text/javascript"))
        page = context.new_page()
        page.clock.install()
        page.goto(f"{home}course/{DESCENT}.html")
        page.get_by_role("button", name="Check", exact=True).first.tap()
        page.clock.fast_forward("05:00")
        expect(page.locator(".verdict").first).to_contain_text("could not be started")


def test_code_that_was_changed_during_its_check_is_not_called_correct(visit):
    with visit(f"course/{DESCENT}") as page:
        area, verdict = editor(page, "mse_gradient"), page.locator(".verdict").first
        area.fill(RIGHT)
        area.evaluate("""area => {
            area.parentElement.querySelector(".check").click();
            area.value += " + 1";
            area.dispatchEvent(new Event("input"));
        }""")
        expect(verdict).not_to_have_attribute("data-state", "waiting", timeout=120_000)
        assert "Check again" in verdict.text_content()


def test_an_own_exercise_has_the_functions_and_answers_above_it_but_no_data(visit, sites):
    with visit("own/01_own") as page:
        middle = "def midpoint(y):\n    return half(min(y) + max(y))"
        expect(check(page, "midpoint", middle)).to_contain_text("Correct")
        root = "def rmse(y):\n    return (y @ y / len(y) * midpoint([0, 2])) ** 0.5"
        expect(check(page, "rmse", root)).to_contain_text("Correct")
        expect(check(page, "rmse", "def rmse(y): return secret")).to_contain_text("the notebook")
        assert editor(page, "skew").count() == 0
    assert not [name for name, b in unpacked(sites / "own").items() if b == b"private"]


def test_the_editor_indents_and_lets_tab_go(visit):
    with visit(f"course/{DESCENT}") as page:
        area = editor(page, "mse_gradient")
        area.fill("")
        area.press_sequentially("def f(x):\nif x:  # so\ny = {1:2}\n")
        area.press("Backspace")
        area.press_sequentially("z  # not here:\nw")
        text = "def f(x):\n    if x:  # so\n        y = {1:2}\n    z  # not here:\n"
        expect(area).to_have_value(text + "    w")
        page.get_by_role("button", name="Unindent").first.tap()
        expect(area).to_have_value(text + "w")
        area.press("Control+]")
        area.press("Control+]")
        expect(area).to_have_value(text + "        w")
        area.press("Control+z")
        expect(area).not_to_have_value(text + "        w")
        assert area.evaluate("area => area.scrollHeight <= area.offsetHeight")
        area.press("Tab")
        expect(page.get_by_role("button", name="Check").first).to_be_focused()


@pytest.mark.parametrize("button", ["left", "middle", "right"])
def test_answers_of_format_1_are_read_and_go_into_the_notebook(visit, sites, button):
    key = f'["regression-course","/course/","{DESCENT}.ipynb","mse_gradient"]'
    stored = json.dumps({"version": 1, "code": RIGHT, "passed": RIGHT})
    with visit(f"course/{DESCENT}") as page, visit("course/glossary") as other_tab:
        other_tab.evaluate("([key, value]) => localStorage.setItem(key, value)", [key, stored])
        expect(page.locator(".verdict[data-state=solved]")).to_have_count(1)
        with page.expect_download() as download:
            page.get_by_role("link", name="the notebook for download").first.click(button=button)
        assert download.value.suggested_filename == f"{DESCENT}.ipynb"
        mine = nbformat.read(download.value.path(), 4)
    nbformat.validate(mine)
    pairs = zip(mine.cells, nbformat.read(sites / f"course/{DESCENT}.ipynb", 4).cells, strict=True)
    (changed,) = [cell for cell, original in pairs if cell != original]
    assert (changed.source, changed.outputs) == (RIGHT + "\n\n\ncheck(mse_gradient)", [])


def test_an_answer_that_cannot_be_stored_is_kept_on_the_page_with_a_warning(visit):
    visit.context.add_init_script("Storage.prototype.setItem = () => { throw new Error('full') }")
    with visit(f"course/{DESCENT}") as page:
        editor(page, "mse_gradient").fill(RIGHT)
        expect(page.locator(".unsaved").first).to_contain_text("Download the notebook")
        page.evaluate("dispatchEvent(new Event('pageshow'))")
        expect(editor(page, "mse_gradient")).to_have_value(RIGHT)


def test_a_verdict_that_can_be_stored_does_not_hide_that_the_answer_was_not(visit):
    visit.context.add_init_script("""const { setItem } = Storage.prototype;
        Storage.prototype.setItem = function (key, value) {
            if (value.length > 50) throw new Error("full");
            setItem.call(this, key, value);
        }""")
    with visit(f"course/{DESCENT}") as page:
        check(page, "mse_gradient", GRADIENT + "return beta")
        page.evaluate("dispatchEvent(new Event('pageshow'))")
        assert editor(page, "mse_gradient").input_value() == GRADIENT + "return beta"
