"""Each lesson is run, tried and presented in Chromium, as an instructor would."""

import io
import re

import nbformat
import numpy as np
import pytest
from lab import NOTEBOOK
from lessons import LESSONS, NUMBERS
from nbformat.v4 import new_code_cell, new_markdown_cell
from PIL import Image
from playwright.sync_api import expect
from target import opened, start

SHOWN = ".jp-Cell.jp-deck-mod-visible"
LOOK = """async selector => {
    await new Promise(done => requestAnimationFrame(() => setTimeout(done)));
    const cells = [...document.querySelectorAll(selector)];
    const boxes = cells.map(cell => cell.getBoundingClientRect());
    const parts = '.jp-RenderedHTMLCommon, .cm-scroller, .jp-OutputArea-output, pre, label';
    return {
        cells: cells.map(cell => [...document.querySelectorAll('.jp-Cell')].indexOf(cell)),
        top: Math.min(...boxes.map(box => box.top)),
        bottom: Math.max(...boxes.map(box => box.bottom)),
        wide: cells.flatMap(cell => [...cell.querySelectorAll(parts)])
            .some(part => part.scrollWidth > part.clientWidth + 2),
    };
}"""
FRAME = """player => player.querySelector('.course-caption').textContent
    + player.querySelector('.course-picture').shadowRoot.querySelector('svg > g').innerHTML"""


def start_show(page):
    page.evaluate(f"{NOTEBOOK}.content.activeCellIndex = 0")
    page.locator("[data-command='deck:toggle']").click()
    page.locator(f".jp-Deck {SHOWN} h1").wait_for()


def press(page, key):
    """Press a key, and return the numbers of the cells that are then on show."""
    page.keyboard.press(key)
    return page.evaluate(LOOK, SHOWN)["cells"]


def slides_of(cells):
    """List the numbers of each slide's cells."""
    slides = []
    for number, cell in enumerate(cells):
        kind = cell.metadata.get("slideshow", {}).get("slide_type")
        if kind == "slide":
            slides.append([])
        if kind != "skip":
            slides[-1].append(number)
    return slides


def move_each_slider(figure):
    """Move each slider by a step, and wait for a new frame: not every caption names the epoch."""
    expect(figure.locator(".course-caption")).not_to_be_empty()
    player = figure.locator(".course-player").element_handle()
    handles = figure.locator(".noUi-handle").all()
    assert handles
    for handle in handles:
        before = player.evaluate(FRAME)
        at_top = handle.get_attribute("aria-valuenow") == handle.get_attribute("aria-valuemax")
        handle.press("ArrowLeft" if at_top else "ArrowRight")
        changed = f"([player, before]) => ({FRAME})(player) != before"
        figure.page.wait_for_function(changed, arg=[player, before])
        assert figure.locator(".course-error").all_text_contents() == []


@pytest.mark.parametrize("number", NUMBERS, ids="lesson{}".format)
def test_a_lesson_runs_and_every_slide_fits(browser, stock_server, number):
    name = LESSONS[number].name
    cells = nbformat.read(stock_server.folder / name, as_version=4).cells
    live = {
        i for i, cell in enumerate(cells) if cell.cell_type == "code" and "live(" in cell.source
    }
    with stock_server.open(browser, name, 1280, 720) as notebook:
        page, overflowing = notebook.page, {}
        notebook.run_all()
        start_show(page)
        expect(page.locator(".course-player")).to_have_count(len(live))
        for slide in slides_of(cells):
            for fold in page.locator(f"{SHOWN} details").all():
                fold.evaluate("fold => fold.open = true")
            look = page.evaluate(LOOK, SHOWN)
            assert look["cells"] == slide
            if look["wide"] or not 0 <= look["top"] < look["bottom"] <= 720:
                overflowing[cells[slide[0]].source[:50]] = look
            for figure in range(len(live.intersection(slide))):
                move_each_slider(page.locator(f"{SHOWN} .course-live").nth(figure))
            page.keyboard.press("PageDown")
        errors = page.locator("[data-mime-type='application/vnd.jupyter.stderr'], .course-error")
        assert errors.all_text_contents() == []
        assert not overflowing


def write_talk(server, name="talk.ipynb", *more):
    """Write five slides: words, code, a figure, a table, and a second figure."""
    figure = "live(figures.descent(diabetes_bmi()), eta=(0.0, 1.0, 0.01), epochs=(1, 10_000))"
    cells = [
        (new_markdown_cell("# A talk\n\n" + "Words that fill several lines. " * 12), "slide"),
        (new_code_cell("from course_utils import diabetes_bmi, figures, live"), "skip"),
        (new_markdown_cell("## Code"), "slide"),
        (new_code_cell("print(6 * 7)"), None),
        (new_code_cell(figure), "slide"),
        (new_markdown_cell("For the speaker alone."), "notes"),
        (new_markdown_cell("| Step | Loss |\n| - | - |\n| 1 | 5893 |"), "slide"),
        (new_code_cell(figure), "slide"),
        *more,
    ]
    server.write(name)
    talk = nbformat.read(server.folder / name, as_version=4)
    for cell, kind in cells:
        cell.metadata.slideshow = {"slide_type": kind} if kind else {}
        talk.cells.append(cell)
    nbformat.write(talk, server.folder / name)
    return name


def pictures(page, width, height):
    """Show the first four slides on a screen of this size. Return them in grey, all one size."""
    page.set_viewport_size({"width": width, "height": height})
    taken = []
    for _ in range(4):
        page.wait_for_timeout(300)  # a slide fades in
        picture = Image.open(io.BytesIO(page.screenshot())).convert("L")
        taken.append(np.asarray(picture.reduce(width // 160), dtype=float))
        page.keyboard.press("PageDown")
    assert [press(page, "PageUp") for _ in range(5)] == [[6], [4], [2, 3], [0], [0]]
    return np.array(taken)


@pytest.mark.parametrize("which", ["server", "stock_server"])
def test_a_show_scales_and_obeys_the_clicker(browser, request, which):
    server = request.getfixturevalue(which)
    with server.open(browser, write_talk(server), 1280, 720) as notebook:
        page, figure = notebook.page, notebook.figures.first
        notebook.run_all()
        start_show(page)
        expect(page.locator(".course-player")).to_have_count(2)
        small, large = pictures(page, 1280, 720), pictures(page, 1920, 1080)
        assert np.ptp(small, axis=(1, 2)).min() > 60  # no slide is blank
        assert np.abs(small - large).max() < 40
        assert page.locator(".jp-Deck").evaluate("e => (e.scrollBy(50, 0), e.scrollLeft)") == 0

        assert press(page, "PageDown") == [2, 3]
        page.locator(f".jp-CodeCell{SHOWN} .cm-content").click()
        assert press(page, "PageDown") == [4]
        assert figure.locator(".course-picture").bounding_box()["width"] > 0.9 * 1920

        slider = figure.locator(".widget-slider").first
        eta = slider.locator(".widget-readout")
        notebook.drag(slider, 0.7, steps=3)
        expect(eta).to_have_text("0.70")
        assert [press(page, "PageDown"), press(page, "PageUp")] == [[6], [4]]
        slider.locator(".noUi-handle").focus()
        assert [press(page, "PageUp"), press(page, "PageDown")] == [[2, 3], [4]]
        expect(eta).to_have_text("0.70")

        figure.get_by_role("button", name="quick").click()
        assert press(page, "PageDown") == [6]
        assert page.locator(f"{SHOWN} td").first.bounding_box()["height"] > 1080 / 25
        assert [press(page, "PageDown"), press(page, "PageDown")] == [[7], [7]]

        page.keyboard.press("Escape")
        expect(page.locator(".jp-Deck")).to_have_count(0)
        value = eta.text_content()
        slider.locator(".noUi-handle").press("PageUp")  # with no show, the key is the slider's
        expect(eta).not_to_have_text(value)
        panel = page.locator(".jp-NotebookPanel").bounding_box()
        content = page.locator(".jp-Notebook").bounding_box()
        assert content["width"] > panel["width"] - 5 and content["y"] < panel["y"] + 40


# What clickers send, then JupyterLab's shortcuts that change a notebook, then stray words.
STRAY_KEYS = [
    *["b", ".", "F5", "Shift+F5", "w", "Shift+B", "Shift+A", "Shift+M", "Alt+Enter"],
    *["Control+Backspace", "Control+Shift+ArrowDown", "Control+z", *"axvddmry1z", *"RunAllCells"],
]


def test_no_stray_key_in_a_show_changes_the_lesson(browser, stock_server):
    with stock_server.open(browser, write_talk(stock_server), 1280, 720) as notebook:
        page, lesson = notebook.page, notebook.cells()
        notebook.run_all()
        start_show(page)
        expect(page.locator(".course-player")).to_have_count(2)
        page.locator(f"{SHOWN} h1").click()  # JupyterLab 4.1 leaves the focus on the deck's button
        for slide in [0], [2, 3], [4], [6], [7]:
            for key in STRAY_KEYS:
                assert (key, press(page, key), notebook.cells()) == (key, slide, lesson)
            page.keyboard.press("PageDown")
        page.keyboard.press("Shift+Enter")  # in the last cell, this would add another
        notebook.settle()
        assert notebook.cells() == lesson

        assert press(page, "PageUp") == [6]
        for key in "Enter", "b", "b":
            page.keyboard.press(key)
        assert notebook.cells() == lesson

        # A clicker's start button sends F5 and Escape in turn.
        with page.expect_response(re.compile("settings/jupyterlab-slideshow")):
            page.keyboard.press("Escape")
        notebook.settle()  # the slideshow stores that it has ended, and then ends again
        expect(page.locator(".jp-Deck")).to_have_count(0)
        page.keyboard.press("b")
        page.keyboard.press("F5")
        expect(page.locator(f".jp-Deck {SHOWN} td").first).to_be_visible()
        assert notebook.cells() == lesson

        # On purpose, code can be edited in a show, and the shortcuts are back after it.
        assert press(page, "PageUp") == [4]
        page.keyboard.press("Enter")
        expect(page.locator(".cm-content:focus")).to_have_count(1)
        page.keyboard.type("b.")
        assert notebook.cells()[4][1].replace("b.", "") == lesson[4][1] != notebook.cells()[4][1]
        assert press(page, "PageDown") == [6]
        page.keyboard.press("b")
        assert notebook.cells()[5:] == lesson[5:]
        page.keyboard.press("Escape")
        expect(page.locator(".jp-Deck")).to_have_count(0)
        page.locator(".jp-Cell td").first.click()
        page.keyboard.press("b")
        expect(page.locator(".jp-Cell")).to_have_count(len(lesson) + 1)


def test_under_the_command_b_adds_no_cell_even_before_a_figure_has_run(browser, server):
    with server.open(browser, write_talk(server), 1280, 720) as notebook:
        page, lesson = notebook.page, notebook.cells()
        start_show(page)
        page.locator(f"{SHOWN} h1").click()
        page.keyboard.press("b")
        page.keyboard.press("Escape")
        expect(page.locator(".jp-Deck")).to_have_count(0)
        assert notebook.cells() == lesson


def test_after_next_one_click_runs_the_lesson(browser, stock_server):
    link = new_markdown_cell(f"[Next]({write_talk(stock_server)})")
    first = write_talk(stock_server, "first.ipynb", (link, "slide"))
    with stock_server.open(browser, first, 1280, 720) as notebook:
        page, run = notebook.page, notebook.page.get_by_role("button", name="Run this lesson")
        notebook.run_all()
        start_show(page)
        expect(page.locator(".course-player")).to_have_count(2)
        expect(run).to_be_hidden()
        assert [press(page, "PageDown") for _ in range(5)][-1] == [8]
        page.get_by_role("link", name="Next").click()
        expect(run).to_be_visible()
        lesson = notebook.cells()
        expect(page.locator(".jp-Deck-Remote").get_by_text("first.ipynb")).to_be_hidden()
        run.click()
        expect(page.locator(".jp-Deck .course-player")).to_have_count(2)
        expect(page.locator(f".jp-Deck {SHOWN} h1")).to_be_visible()
        expect(run).to_be_hidden()
        for _ in range(2):
            page.keyboard.press("PageDown")
        move_each_slider(page.locator(f".jp-Deck {SHOWN} .course-live"))
        assert notebook.cells() == lesson


def test_in_a_show_the_keys_that_a_figure_names_stop_its_solver(browser, stock_server):
    with opened(stock_server, browser, "show(False)") as notebook:
        figure = start(notebook, stock_server)
        notebook.command("deck:start")
        notebook.page.locator(f".jp-Deck {SHOWN} .course-live").wait_for()
        figure.press("ArrowRight")
        expect(figure.notice).to_contain_text("press I twice")
        notebook.page.keyboard.type("ii")
        expect(figure.caption).to_contain_text("Interrupted")
