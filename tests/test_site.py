"""The website: built with coarse steps, served from a sub-path, and read in a browser."""

import json
import re
import zlib
from contextlib import contextmanager
from itertools import product
from urllib.parse import unquote, urlsplit

import ipywidgets as widgets
import lessons
import nbformat
import pytest
from axe_playwright_python.sync_playwright import Axe
from bs4 import BeautifulSoup
from hosting import host
from matplotlib.figure import Figure
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from playwright.sync_api import expect

from course_tools import Refusal
from course_tools.site import grid, pages, recording
from course_tools.site.__main__ import main
from course_utils import Scene, epochs_slider, live
from course_utils.player.controls import nearest, value_at

NAMES = [path.stem for path in sorted(lessons.ROOT.glob("notebooks/*.ipynb"))]
PHONE = {"viewport": {"width": 390, "height": 844}, "is_mobile": True, "has_touch": True}


def echo(presets=None, **sliders):
    """Return the frames of a figure whose caption is its sliders' values."""

    def update(a=0, b=0, c=0, epochs=0):
        return json.dumps([a, b, c, epochs])

    return live(Scene(Figure((1, 1)), update, "", presets or {}), **sliders).frames


def read(path):
    return BeautifulSoup(path.read_text("utf-8"), "html.parser")


def specs(page):
    return [json.loads(script.text) for script in page.select(".course-live script")]


def files(site, spec):
    paths = (site / spec["folder"]).glob("frames*")
    return [json.loads(zlib.decompress(path.read_bytes())) for path in paths]


# Steps and frames


def test_four_sliders_get_ten_steps_each_with_the_ends_the_default_and_the_presets():
    sliders = {name: widgets.IntSlider(37, max=200) for name in ["a", "b", "c", "epochs"]}
    presets = {"one": {"a": 38, "b": 199}, "two": {"a": 39, "epochs": 5}}
    a, b, c, epochs = grid.choose(echo(presets, **sliders), 10_000)
    assert [len(strip) for strip in (a, b, c, epochs)] == [10, 10, 10, 10]
    assert {0, 37, 38, 39, 200} <= set(a) and {37, 199} <= set(b) and {5, 37} <= set(epochs)
    assert c == sorted(c) and max(high - low for low, high in zip(c, c[1:], strict=False)) < 45


def test_presets_outweigh_the_limit_and_a_short_slider_keeps_its_steps():
    presets = {str(a): {"a": a} for a in [11, 12, 13]}
    assert grid.choose(echo(presets, a=widgets.IntSlider(50)), 2) == [[0, 11, 12, 13, 50, 100]]
    a, b = grid.choose(echo(a=(0, 4), b=(0, 1000)), 100)
    assert (a, len(b)) == ([0, 1, 2, 3, 4], 20)


def test_a_thinned_epochs_slider_keeps_its_first_thirty():
    _, epochs = grid.choose(echo(a=(0, 200), epochs=epochs_slider(50, 10_000)), 10_000)
    assert len(epochs) == 100 and epochs[:30] == list(range(30))


def test_a_default_between_steps_and_controls_without_steps_are_kept():
    frames = echo(
        a=widgets.FloatSlider(0.25, max=1, step=0.5),
        b=widgets.IntSlider(7, max=10**6),
        c=widgets.Text("word"),
    )
    a, b, c = grid.choose(frames, 400)
    assert (a, c) == ([0, 0.25, 0.5, 1], ["word"])
    assert len(b) == 100 and b[:2] == [0, 7] and b[-1] == 10**6


def test_each_frame_is_the_one_for_its_readouts_and_any_drag_crosses_few_files(tmp_path):
    b = widgets.SelectionSlider(options=range(0, 700, 7), value=21)
    spec = recording.record(echo(a=widgets.FloatSlider(0.3, max=5, step=0.05), b=b), tmp_path, 900)
    a, b = (slider["readouts"] for slider in spec["sliders"])
    blocks = files(tmp_path, spec)
    captions = {key: frame["caption"] for block in blocks for key, frame in block.items()}
    assert len(captions) == 900
    for i, j in product(range(30), repeat=2):
        assert json.loads(captions[f"{i},{j}"])[:2] == [float(a[i]), float(b[j])]
    assert [a[spec["start"][0]], b[spec["start"][1]]] == ["0.3", "21"]
    for drag in [{f"{k},4" for k in range(30)}, {f"4,{k}" for k in range(30)}]:
        assert sum(bool(drag & block.keys()) for block in blocks) == 4


# Pages


def render(*cells):
    entry = pages.Entry("a.ipynb", "a.html", "A")
    return pages.render(new_notebook(cells=list(cells)), entry, [entry], None)


def test_every_formula_of_the_course_becomes_mathml():
    for number in lessons.NUMBERS:
        prose = [cell for cell in lessons.cells(number) if cell.cell_type == "markdown"]
        page = render(*prose)
        assert page.select("math")
        for code in page.select("pre, code"):
            code.decompose()
        assert not re.findall(r".*[$\\].*", page.text)


def test_a_formula_that_cannot_be_drawn_is_named():
    with pytest.raises(Refusal, match=r"(?s)a\.ipynb.*\\nosuch"):
        render(new_markdown_cell(r"So $\nosuch x$."))


OWN_FIGURE = """from matplotlib.figure import Figure
from course_utils import Scene, live

figure, power = Figure((2, 1)), 2
(line,) = figure.subplots().plot([0, 1], [0, 1], animated=True)

def update(n=1):
    line.set_ydata([0, 1 / n])
    return f"<b>{n**power}</script>"

live(Scene(figure, update, "A line"), n=(0, 3))"""
HIDDEN_FIGURE = 'power = 3\nlive(Scene(Figure((1, 1)), update, "Another"), n=(1, 2))'


def write(path, *cells):
    path.parent.mkdir(exist_ok=True)
    nbformat.write(new_notebook(cells=list(cells)), path)


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    """An instructor's folder, built without its solutions."""
    folder, site = tmp_path_factory.mktemp("own"), tmp_path_factory.mktemp("site")
    (folder / "linked.csv").write_text("x\n1\n")
    (folder / "marks.csv").write_text("private")
    write(
        folder / "week #1.ipynb",
        new_markdown_cell("# Week one\n[data](linked.csv), [later](week2.ipynb)"),
        new_markdown_cell("Press Shift and Enter.", metadata={"tags": ["notebook-only"]}),
        new_code_cell(OWN_FIGURE),
        new_code_cell(HIDDEN_FIGURE, metadata={"tags": ["notebook-only"]}),
        new_code_cell("print('<i>', power)"),
        new_code_cell("# Investigate here."),
        new_code_cell(
            "def f():\n    return ...\n\nprint(6 * 7)", metadata={"tags": ["exercise", "hand-out"]}
        ),
        new_code_cell("print('the secret')", metadata={"tags": ["solution"]}),
    )
    options = ["--no-solutions", "--repository", "a/b", "--include", "week #1.ipynb"]
    main(["--from", str(folder), "--to", str(site), *options])
    return site


def test_an_instructors_figure_is_recorded_as_it_is_when_shown(own):
    (spec,) = specs(read(own / "week #1.html"))
    (frames,) = files(own, spec)
    assert frames["3"]["caption"] == "<b>9</script>"
    assert frames["0"]["failed"] and "ZeroDivisionError" in frames["0"]["caption"]


def test_a_page_leaves_out_what_needs_the_notebook_and_keeps_text_as_text(own):
    page = read(own / "week #1.html")
    assert not re.search("Shift|Investigate|42", page.select_one("main").text)
    assert "done in the notebook" in page.select_one(".exercise").text
    assert page.select_one(".outputs pre").text == "<i> 3\n"
    assert len(list((own / "figures").iterdir())) == 1
    assert page.figcaption.text == "<b>1</script>"


def test_no_solution_and_no_unlinked_file_is_published(own):
    published = {path.name: path.read_bytes() for path in own.iterdir() if path.is_file()}
    names = {".course-site", "index.html", "week #1.html", "week #1.ipynb", "linked.csv"}
    assert published.keys() == names
    assert not any(re.search(b"secret|mybinder", content) for content in published.values())
    assert [link.text for link in read(own / "week #1.html").select(".prose a")] == ["data"]


def test_a_failed_build_names_the_cell_and_keeps_the_last_site(own, tmp_path):
    write(tmp_path / "1_bad.ipynb", new_markdown_cell("# Bad"), new_code_cell("1 / 0"))
    with pytest.raises(SystemExit, match=r"(?s)Cell 2 of 1_bad\.ipynb.*ZeroDivisionError"):
        main(["--from", str(tmp_path), "--to", str(own)])
    assert (own / "week #1.html").exists()


# The whole course, in a browser


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("host") / "some" / "path"
    main(["--to", str(folder), "--frames", "120", "--repository", "https://github.com/a/b.git"])
    return folder


@pytest.fixture(scope="module")
def home(site):
    with host(site.parents[1]) as port:
        yield f"http://127.0.0.1:{port}/some/path/"


@contextmanager
def visit(browser, home, name, **device):
    """Open a page. Fail on a console error, a missing file or a request to anywhere else."""
    faults = []
    with browser.new_page(**device) as page:
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: line.type == "error" and faults.append(line.text))
        page.on("response", lambda reply: reply.status >= 400 and faults.append(reply.url))
        page.route(lambda url: not url.startswith(home), lambda way: refuse(way, faults))
        page.goto(f"{home}{name}.html")
        yield page
    assert faults == []


def refuse(route, faults):
    faults.append(route.request.url)
    route.abort()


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
