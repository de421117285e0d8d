"""A small page, under a finger."""

import pytest
from hosting import host
from nbformat.v4 import new_code_cell, new_markdown_cell
from playwright.sync_api import expect
from sites import PHONE, UNMARKED, visit, write

from course_tools.site.__main__ import main

FIGURE = """from matplotlib.figure import Figure
from course_utils import Scene, epochs_slider, live

def update(epochs):
    return f"epoch {epochs}."

live(Scene(Figure((2, 1)), update, "Nothing"), epochs=epochs_slider(5, 10_000))"""
WORDS = 'print("the intercept is penalised and so is 36.3, and the test MSE is 17865")'
TABLE = 'for _ in range(2):\n    print(*(f"{number:6}" for number in range(12)), flush=True)'
PICTURE = "# Three panels\nimport matplotlib.pyplot as plt\nplt.subplots(1, 3, figsize=(12, 3));"
FILLER = "Words.\n\n" * 40


@pytest.fixture(scope="module")
def home(browser, tmp_path_factory):
    own, site = tmp_path_factory.mktemp("own"), tmp_path_factory.mktemp("site")
    write(
        own / "2_a.ipynb",
        new_markdown_cell("# A"),
        *map(new_code_cell, [FIGURE, WORDS, TABLE, PICTURE]),
        new_markdown_cell(f"{FILLER}## Middle\n{FILLER}## End"),
    )
    for name in ["10_b", "glossary"]:
        write(own / f"{name}.ipynb", new_markdown_cell(f"# {name}"))
    names = [path.name for path in own.iterdir()]
    main(["--from", str(own), "--to", str(site), "--include", *names])
    with host(site) as port:
        yield f"http://127.0.0.1:{port}/"


@pytest.fixture
def page(browser, home):
    with visit(browser, home, "2_a", **PHONE) as page:
        page.locator(".course-caption").wait_for()
        yield page


def stroke(page, share, *moves):
    """Touch the slider at a share of its length, move to these offsets, and let go."""
    track, touch = page.get_by_role("slider").bounding_box(), page.context.new_cdp_session(page)
    x, y = track["x"] + share * track["width"], track["y"] + track["height"] / 2
    for k, (across, down) in enumerate([(0, 0), *moves]):
        kind, points = "touchMove" if k else "touchStart", [{"x": x + across, "y": y + down}]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def epochs(page):
    """Return the number shown, once the handle and the figure are seen to agree with it."""
    shown = page.locator(".readout").inner_text()
    expect(page.locator(".course-caption")).to_have_text(f"epoch {shown}.")
    step = int(page.get_by_role("slider").input_value())
    assert step + 1 == int(shown) or (step >= 30 and int(shown) > 30)
    return int(shown)


def test_a_swipe_from_the_track_scrolls_and_changes_nothing(page):
    stroke(page, 0.8, (2, -20), (5, -60), (30, -120))
    page.wait_for_function("scrollY > 50")
    assert epochs(page) == 5


def test_a_tap_on_the_track_and_a_drag_along_it_move_the_handle(page):
    stroke(page, 0.8)
    expect(page.locator(".readout")).not_to_have_text("5")
    assert epochs(page) > 500
    stroke(page, 0.8, (-20, 2), (-60, 4), (-200, 30))
    assert epochs(page) == 1


def test_a_finger_reaches_single_epochs_and_stops_at_the_end(page):
    for word, expected in [("Raise", 6), *(("Lower", n) for n in [5, 4, 3, 2, 1, 1]), ("Raise", 2)]:
        page.get_by_role("button", name=f"{word} epochs").tap()
        assert epochs(page) == expected


def test_after_back_the_handle_the_number_and_the_figure_agree(page, home):
    page.get_by_role("slider").press("End")
    assert epochs(page) == 10_000
    page.goto(f"{home}glossary.html")
    page.go_back()
    page.wait_for_timeout(300)  # A browser restores a form after the page has loaded.
    assert epochs(page) in (5, 10_000)


def test_words_wrap_and_a_printed_table_has_an_arrow_at_each_edge_that_hides_some(page):
    page.wait_for_function(f"!({UNMARKED}).length")
    frame = page.locator(".outputs .wide:has(pre)")
    expect(frame).to_have_class(["wide", "wide more-right"])
    frame.last.locator("pre").evaluate("table => table.scrollTo(9999, 0)")
    expect(frame.last).to_have_class("wide more-left")


def test_a_picture_is_shown_whole_until_it_is_enlarged(page):
    picture = page.get_by_alt_text("Three panels")
    assert picture.bounding_box()["width"] < 390
    page.get_by_text("Enlarge").tap()
    assert picture.bounding_box()["width"] > 780
    expect(page.locator(".more-right .picture")).to_be_visible()


def test_the_contents_and_the_glossary_are_at_hand_at_the_end_of_a_page(page):
    page.get_by_role("heading", name="End").scroll_into_view_if_needed()
    for name in ["Contents", "Glossary"]:
        expect(page.get_by_text(name, exact=True)).to_be_in_viewport()
    page.get_by_text("Contents").tap()
    page.get_by_role("link", name="Middle").tap()
    expect(page.get_by_role("link", name="Middle")).to_be_hidden()
    bar, heading = page.locator(".contents").bounding_box(), page.locator("#Middle").bounding_box()
    assert bar["y"] == 0 and bar["height"] <= heading["y"] < 100


def test_lesson_2_comes_before_lesson_10(page):
    assert page.get_by_role("link", name="Next").get_attribute("href") == "10_b.html"
