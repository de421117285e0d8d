"""Keys pressed in a live figure work the figure, and never change the lesson around it."""

import pytest
from playwright.sync_api import expect
from target import opened

SLIDERS = """
def echo(eta, epochs, rows, slope, lam, span, word, flag):
    return f"eta={eta} epochs={epochs} rows={rows} slope={slope:g} lam={lam:g} span={span} "

live(
    Scene(figures.panels("a")[0], echo, "Words.", {"preset": {"rows": 7}}),
    eta=figures.eta_slider(0.1),
    epochs=epochs_slider(5, 2000),
    rows=IntSlider(5, max=5000),
    slope=FloatSlider(0.125, min=-2000, max=2000, step=0.125),
    lam=FloatLogSlider(1, min=-9, max=2),
    span=IntRangeSlider(value=(2, 4), max=10),
    word=["one", "two"],
    flag=False,
)"""
NAMES = ["eta", "epochs", "rows", "slope", "lam", "span"]


@pytest.fixture(scope="module")
def notebook(browser, stock_server):
    with opened(stock_server, browser, SLIDERS, "'the last cell'") as notebook:
        notebook.run_all()
        notebook.page.locator(".course-caption").wait_for()
        yield notebook


def type_over(notebook, name, text, *keys):
    notebook.figures.locator(".widget-readout").nth(NAMES.index(name)).click()
    notebook.page.keyboard.press("ControlOrMeta+a")
    notebook.page.keyboard.type(text)
    for key in keys:
        notebook.page.keyboard.press(key)


def shows(notebook, text):
    notebook.settle()
    expect(notebook.figures.locator(".course-caption")).to_contain_text(f"{text} ")


def test_a_long_label_is_shown_whole(notebook):
    label = notebook.figures.locator(".widget-label").first
    label.evaluate("label => label.textContent = 'size of the first step'")
    assert label.evaluate("label => label.scrollWidth <= label.clientWidth")


def test_passing_through_a_readout_does_not_round_its_value(notebook):
    notebook.figures.locator(".widget-readout").nth(NAMES.index("slope")).press("Tab")
    shows(notebook, "slope=0.125")


@pytest.mark.parametrize(
    "name, text, value",
    [
        ("epochs", "1,000", 1000),
        ("epochs", "5,000", 2000),
        ("epochs", "1.200", 1200),
        ("epochs", "1 500", 1500),
        ("eta", "0,5", 0.5),
        ("eta", "0,005", 0.005),
        ("eta", "1,005", 1.005),
        ("eta", "1.000", 1.0),
        ("rows", "2,500", 2500),
        ("rows", "1e3", 1000),
        ("slope", "1,500", 1500),
        ("slope", "-1,250.5", -1250.5),
        ("slope", "1.250,5", 1250.5),
        ("slope", "−2,5", -2.5),
        ("slope", "1.500", 1.5),
        ("lam", "0,01", 0.01),
        ("lam", "1e-7", 1e-7),
        ("span", "1-9", (1, 9)),
    ],
)
def test_a_number_is_read_as_people_write_it(notebook, name, text, value):
    type_over(notebook, name, text, "Enter")
    shows(notebook, f"{name}={value}")


@pytest.mark.parametrize("name", ["epochs", "rows"])
def test_escape_and_what_is_no_number_leave_a_slider_alone(notebook, name):
    type_over(notebook, name, "12", "Tab")
    for text, key in [("20", "Escape"), ("3 or 4", "Enter"), ("1,2,3", "Enter"), (" ", "Tab")]:
        type_over(notebook, name, text, key)
        shows(notebook, f"{name}=12")
        expect(notebook.figures.locator(".widget-readout").nth(NAMES.index(name))).to_have_text(
            "12"
        )


@pytest.mark.parametrize("end", ["Enter", "Escape", "Tab"])
def test_the_keys_after_typing_do_not_reach_the_lesson(notebook, end):
    lesson = notebook.cells()
    for name in NAMES:
        type_over(notebook, name, "1", end, "Enter", "x", "b", "Control+z")
        expect(notebook.figures.locator(":focus")).to_have_count(1)
        assert (name, notebook.cells()) == (name, lesson)


@pytest.mark.parametrize("control", [".noUi-handle", "button", "select", "[type=checkbox]"])
def test_keys_on_a_control_do_not_reach_the_lesson(notebook, control):
    lesson, control = notebook.cells(), notebook.figures.locator(control).first
    control.focus()
    for key in ["End", "ArrowDown", "End", "ArrowRight", *"abxddmrvz", "Shift+M", "Alt+Enter"]:
        notebook.page.keyboard.press(key)
        assert (key, notebook.cells()) == (key, lesson)
        expect(control).to_be_focused()


def test_shift_enter_still_runs_the_cell_and_the_shortcuts_work_outside(notebook):
    type_over(notebook, "rows", "77", "Enter", "Shift+Enter")
    shows(notebook, "rows=5")
    notebook.page.keyboard.press("b")
    expect(notebook.page.locator(".jp-Cell")).to_have_count(4)
