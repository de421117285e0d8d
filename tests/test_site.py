"""The whole course as a website: built with coarse steps, served from a sub-path, and read."""

import re
from urllib.parse import unquote, urlsplit

import ipywidgets as widgets
import lessons
import nbformat
import pytest
from axe_playwright_python.sync_playwright import Axe
from hosting import host
from playwright.sync_api import expect
from sites import PHONE, UNMARKED, read, refuse, visit

from course_tools.site import pages
from course_tools.site.__main__ import main
from course_utils.player.controls import nearest, value_at

NAMES = [path.stem for path in sorted(lessons.ROOT.glob("notebooks/*.ipynb"))]


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("host") / "some" / "path"
    main(["--to", str(folder), "--frames", "120", "--repository", "https://github.com/a/b.git"])
    return folder


@pytest.fixture(scope="module")
def home(site):
    with host(site.parents[1]) as port:
        yield f"http://127.0.0.1:{port}/some/path/"


# Sends each slider to both ends, and presses each preset. Returns the captions, for each figure.
TOUR = """async () => {
  const tours = [];
  for (const figure of document.querySelectorAll(".course-live")) {
    const seen = [];
    async function look() {
      do await new Promise(setTimeout); while (figure.querySelector(".course-waiting"));
      seen.push(figure.querySelector(".course-caption:not(.course-error)").textContent);
    }
    for (const input of figure.querySelectorAll("input")) {
      for (const end of input.max ? [0, input.max, input.value] : [1, 0]) {
        if (input.max) input.value = end;
        else input.checked = !input.checked;
        input.dispatchEvent(new Event("input"));
        await look();
      }
    }
    for (const button of figure.querySelectorAll("button")) {
      if (!button.textContent.includes("▶")) button.click();
      await look();
    }
    tours.push(seen);
  }
  return tours;
}"""


@pytest.mark.parametrize("name", NAMES)
def test_on_a_phone_every_slider_works_and_axe_finds_nothing_serious(browser, home, name):
    scheme = ["light", "dark"][NAMES.index(name) % 2]
    with visit(browser, home, name, color_scheme=scheme, **PHONE) as page:
        tours = page.evaluate(TOUR)
        cells = nbformat.read(lessons.ROOT / f"notebooks/{name}.ipynb", 4).cells
        code = "\n".join(c.source for c in cells if c.cell_type == "code" and pages.is_shown(c))
        assert len(tours) == len(re.findall(r"^live\(", code, re.MULTILINE))
        assert all(all(captions) and len(set(captions)) > 1 for captions in tours)

        assert page.locator("details[open]").count() == 0
        page.evaluate("document.querySelectorAll('details').forEach((fold) => (fold.open = true))")
        assert page.evaluate("document.documentElement.scrollWidth") == 390
        page.wait_for_function(f"!({UNMARKED}).length")
        found = Axe().run(page).response["violations"]
        assert [fault for fault in found if fault["impact"] in ("serious", "critical")] == []


def test_no_link_is_dead(site):
    built = {path.name: read(path) for path in site.glob("*.html")}
    assert built.keys() == {f"{name}.html" for name in [*NAMES, "index", "run-in-jupyter"]}
    for name, page in built.items():
        for tag in page.select("[href], [src]"):
            address = urlsplit(tag.get("href") or tag["src"])
            target = unquote(address.path) or name
            assert address.scheme or (site / target).is_file(), (name, tag)
            if address.fragment and not address.scheme:
                assert built[target].find(id=unquote(address.fragment)), (name, tag)
    for name in NAMES:  # A link that had led nowhere would have become plain text.
        cells = nbformat.read(site / f"{name}.ipynb", 4).cells
        prose = [c.source for c in cells if c.cell_type == "markdown" and pages.is_shown(c)]
        assert len(built[f"{name}.html"].select(".prose a")) >= "".join(prose).count("](")


def test_a_page_leads_to_its_neighbours_its_notebook_and_binder(browser, home):
    with visit(browser, home, "index") as page:
        page.get_by_role("link", name="Next").click()
        assert page.get_by_role("link", name="Previous").get_attribute("href") == f"{NAMES[0]}.html"
        binder = f"https://mybinder.org/v2/gh/a/b/HEAD?urlpath=lab/tree/notebooks/{NAMES[1]}.ipynb"
        expect(page.get_by_role("link", name="Binder")).to_have_attribute("href", binder)
        with page.expect_download() as download:
            page.get_by_role("link", name="Download the notebook").click()
        assert download.value.path().read_bytes() == lessons.LESSONS[1].read_bytes()


IS_DRAWN = """(picture, svg) => {
  const layer = picture.shadowRoot.querySelector("svg > g"), expected = layer.cloneNode();
  expected.innerHTML = svg;
  return layer.innerHTML === expected.innerHTML;
}"""


@pytest.mark.parametrize("number", [2, 3])
def test_frames_are_those_that_the_notebook_draws_for_the_values_shown(browser, home, number):
    with visit(browser, home, NAMES[number]) as page:
        figures = page.locator(".course-live").all()
        for figure, widget in zip(figures, lessons.run(number).figures, strict=True):
            places = widget.frames.positions()
            for i, (control, label) in enumerate(
                zip(widget.frames.controls.values(), figure.locator("label").all(), strict=True)
            ):
                if isinstance(control, widgets.Checkbox):
                    label.locator("input").press("Space")
                    places[i] = not control.value
                else:
                    label.locator("input").press("End")
                    label.locator("input").press("ArrowLeft")
                    places[i] = position_of(control, float(label.locator(".readout").inner_text()))
                frame = widget.frames.at(list(places))
                expect(figure.locator(".course-waiting")).to_have_count(0)
                assert figure.locator(".course-caption").text_content() == frame.caption
                assert figure.locator(".course-picture").evaluate(IS_DRAWN, frame.svg)


def position_of(control, shown):
    place = nearest(control, shown)
    assert value_at(control, place) == pytest.approx(shown, rel=0.005)
    return place


def test_on_a_phone_a_finger_drags_eta_past_one_and_descent_diverges(browser, home):
    with visit(browser, home, NAMES[2], **PHONE) as page:
        figure = page.locator(".course-live").first
        figure.evaluate("figure => figure.scrollIntoView()")
        expect(figure.locator(".course-picture > svg")).to_have_count(3)  # one above another
        track = figure.get_by_role("slider", name="η").bounding_box()
        start = figure.get_by_role("slider", name="η").evaluate("s => s.value / s.max")
        touch = page.context.new_cdp_session(page)
        for kind, share in [("touchStart", start), ("touchMove", 0.7), ("touchMove", 1)]:
            point = {"x": track["x"] + 8 + share * (track["width"] - 16), "y": track["y"] + 18}
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
        expect(figure.locator(".course-caption")).to_contain_text("diverges")
        assert float(figure.locator(".readout").first.inner_text()) > 1


def test_play_runs_through_the_epochs(browser, home):
    with visit(browser, home, NAMES[2]) as page:
        figure = page.locator(".course-live").first
        figure.get_by_role("button", name="play").click()
        expect(figure.locator(".course-caption")).to_contain_text("epoch 10000")
        expect(figure.get_by_role("button", name="play")).to_be_visible()


def test_a_failed_fetch_is_told_and_is_tried_again_only_at_the_next_move(browser, home):
    with browser.new_page() as page:
        refused = []
        page.route("**/frames*", lambda route: refuse(route, refused))
        page.goto(f"{home}{NAMES[2]}.html")
        figure = page.locator(".course-live").first
        figure.get_by_role("slider", name="η").press("End")
        expect(figure.get_by_role("status")).to_contain_text("could not be fetched")
        expect(figure.locator(".course-caption")).to_be_empty()  # and not the last η's numbers
        page.wait_for_timeout(300)
        count = len(refused)
        page.wait_for_timeout(500)
        assert len(refused) == count
        page.unroute("**/frames*")
        figure.get_by_role("slider", name="η").press("Home")
        expect(figure.locator(".course-caption")).to_contain_text("epoch")
        expect(figure.get_by_role("status")).to_be_empty()


@pytest.mark.parametrize("medium", ["print", "screen"])
def test_the_stills_remain_in_print_and_without_javascript(browser, home, medium):
    with visit(browser, home, NAMES[2], java_script_enabled=medium == "print") as page:
        page.emulate_media(media=medium)
        stills = page.locator(".course-still:visible")
        captions = [widget.caption for widget in lessons.run(2).figures]
        expect(stills.locator("figcaption")).to_have_text(captions)
        assert all(image.bounding_box()["height"] > 100 for image in stills.locator("img").all())
        assert page.locator(".course-live :is(input, button):visible").count() == 0
