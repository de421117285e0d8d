"""The player in real JupyterLab: plain `jupyter lab` unless a test says otherwise."""

import io
import json
import re
from contextlib import closing

import numpy as np
import pytest
from lab import NOTEBOOK, Server
from lessons import ROOT
from PIL import Image
from playwright.sync_api import expect
from relay import Relay
from target import Figure, opened, start


@pytest.fixture
def far(stock_server):
    with closing(Relay(stock_server.port)) as relay:
        yield relay


def test_frames_are_fetched_ahead_and_play_while_a_cell_runs(browser, stock_server):
    with opened(stock_server, browser, "show(True)", "time.sleep(600)") as notebook:
        page, figure = notebook.page, start(notebook, stock_server)
        page.wait_for_timeout(1000)
        assert figure.drawn() == [(15, 5)], "nobody is at the figure yet"
        figure.height.locator(".noUi-handle").focus()
        figure.wait_until_drawn([(80, 200), (15, 1000), *((height, 5) for height in range(101))])
        assert figure.drawn()[1:3] == [(14, 5), (16, 5)]
        notebook.run_cell(2, wait=False)
        page.context.set_offline(True)
        figure.press("End")
        expect(figure.caption).to_have_text("<b> 100 at 5.")
        figure.press("ArrowLeft")
        expect(figure.root.locator(".course-error")).to_contain_text("ZeroDivisionError")
        figure.press("ArrowLeft")
        expect(figure.caption).to_have_text("<b> 98 at 5.")
        expect(figure.root.locator(".course-error, b, i")).to_have_count(0)
        page.context.set_offline(False)


@pytest.mark.parametrize("ahead", [True, False])
def test_every_kind_of_move_ends_on_its_frame_over_a_slow_link(browser, stock_server, far, ahead):
    cells = f"(w := show({ahead}, 0.02))", "w.sliders['height'].value = 33"
    with opened(stock_server, browser, *cells, port=far.port) as notebook:
        figure = start(notebook, stock_server)
        figure.type(figure.height, "20")
        expect(figure.caption).to_have_text("<b> 20 at 5.")
        figure.caption.evaluate(
            """p => { window.seen = []; new MutationObserver(() =>
                seen.push(Number(p.textContent.split(' ')[1]))).observe(p, {childList: true}) }"""
        )
        notebook.drag(figure.height, 0.9, steps=40)
        assert 85 < figure.matches_its_sliders()[0] < 95
        seen = notebook.page.evaluate("seen")
        assert seen == sorted(seen), "a late frame replaced a newer one"
        figure.type(figure.epochs, "123")
        assert figure.matches_its_sliders()[1] == 120
        figure.type(figure.epochs, "many")
        assert figure.matches_its_sliders()[1] == 120
        before = len(figure.drawn())
        figure.root.get_by_role("button", name="<i>far").click()
        assert figure.matches_its_sliders() == (80, 200)
        notebook.run_cell(2)
        assert figure.matches_its_sliders() == (33, 200)
        assert ahead or figure.drawn()[before:] == [(80, 200), (33, 200)]


def test_two_views_play_and_a_dropdown(browser, stock_server):
    with opened(stock_server, browser, "show(False, word=['<b>', '<u>'])") as notebook:
        first = start(notebook, stock_server)
        notebook.command("notebook:create-output-view")
        second = Figure(notebook, stock_server, 1)
        second.root.get_by_role("button", name="play").click()
        expect(first.caption).to_have_text(re.compile(r"at [2-9]\d\."))
        second.root.get_by_role("button", name="pause").click()
        first.root.get_by_role("button", name="other word").click()
        expect(second.caption).to_contain_text("<u> 15")
        assert first.caption.inner_text() == second.caption.inner_text()
        assert first.drawn()[:21] == [(15, 5), *((15, epochs) for epochs in range(1, 21))]


@pytest.mark.parametrize("which", ["server", "stock_server"])
def test_one_press_stops_an_endless_solver(browser, request, which):
    server = request.getfixturevalue(which)
    endless = "def rmse(X, y, beta):\n    print('looping', flush=True)\n    while True: pass"
    with opened(server, browser, "show(False)", f"{endless}\ncheck(rmse)") as notebook:
        figure, output = start(notebook, server), notebook.page.locator(".jp-OutputArea").last
        figure.press("ArrowRight")
        figure.wait_until_drawn([(16, 5)], settle=False)
        figure.count_requests()
        for asked in 1, 2, 3:  # each as endless, and on its way
            figure.epochs.locator(".noUi-handle").press("ArrowRight")
            notebook.page.wait_for_function(f"requests == {asked}")
        expect(figure.notice).to_contain_text("■")
        indicator = notebook.page.locator(".jp-Notebook-ExecutionIndicator")
        expect(indicator).to_have_attribute("data-status", "busy")
        expect(figure.caption).to_have_css("opacity", "0.4")
        notebook.command("notebook:interrupt-kernel")
        expect(figure.caption).to_contain_text(re.compile("never ends.*In update", re.DOTALL))
        notebook.settle()
        expect(figure.notice).to_be_empty()
        expect(indicator).to_have_attribute("data-status", "idle")
        expect(figure.caption).to_have_css("opacity", "1")
        assert figure.drawn() == [(15, 5), (16, 5)]
        figure.press("ArrowRight")
        expect(figure.caption).to_have_text("<b> 17 at 8.")
        notebook.run_cell(2, wait=False)
        expect(output).to_contain_text("looping")
        notebook.command("notebook:interrupt-kernel")
        expect(output).to_contain_text("Interrupted")


def test_a_solver_that_turns_slow_draws_none_of_the_requests_behind_it(browser, stock_server, far):
    with opened(stock_server, browser, "show(False)", port=far.port) as notebook:
        figure = start(notebook, stock_server)
        figure.count_requests()
        for asked in range(1, 6):
            figure.press("ArrowRight")
            notebook.page.wait_for_function(f"requests == {asked}")
        expect(figure.notice).to_contain_text("still running")
        (stock_server.folder / "go on").touch()
        assert figure.matches_its_sliders() == (20, 5)
        assert figure.drawn() == [(15, 5), (16, 5), (20, 5)]


def test_a_lost_connection_and_a_restart_are_told_in_one_line(browser, stock_server, far):
    with opened(stock_server, browser, "show(False)", port=far.port) as notebook:
        figure = start(notebook, stock_server)

        def move(key):  # with no need of the focus, which JupyterLab's own warning may take
            figure.height.locator(".noUi-handle").dispatch_event("keydown", {"key": key})

        far.cut()
        expect(figure.notice).to_contain_text("The connection is lost")
        move("ArrowLeft")
        expect(figure.caption).to_be_empty()
        move("ArrowRight")  # back where it was, but its picture has gone
        far.mend()
        expect(figure.caption).to_have_text("<b> 15 at 5.", timeout=90_000)
        expect(figure.notice).to_be_empty()
        notebook.page.evaluate(f"{NOTEBOOK}.sessionContext.restartKernel()")
        expect(figure.notice).to_contain_text("The kernel has stopped")
        move("ArrowLeft")
        expect(figure.caption).to_be_empty()
        icons = """root => [root, ...root.querySelectorAll('.jupyter-widgets-disconnected')]
            .map(part => getComputedStyle(part, '::before').display)"""
        assert set(figure.root.evaluate(icons)) == {"none"}


def test_a_figure_whose_kernel_is_shut_down_does_not_promise_to_go_on(browser, stock_server):
    with opened(stock_server, browser, "show(False)") as notebook:
        figure = start(notebook, stock_server)
        notebook.page.evaluate(f"{NOTEBOOK}.sessionContext.shutdown()")
        expect(figure.notice).to_contain_text("The kernel has stopped")


def test_moving_parts_sit_on_their_axes_and_narrow_panels_stack(browser, stock_server):
    with opened(stock_server, browser, "show(True)") as notebook:
        page, figure = notebook.page, start(notebook, stock_server)
        notebook.command("apputils:change-theme", theme="JupyterLab Dark")
        expect(page.locator("body")).to_have_attribute("data-jp-theme-light", "false")
        page.locator("#jupyterlab-splash").wait_for(state="detached")
        notebook.command("application:toggle-left-area")
        picture = figure.root.locator(".course-picture")
        for width, panels in (400, 2), (1000, 1), (1920, 1):
            page.set_viewport_size({"width": width, "height": 1000})
            expect(picture.locator("svg")).to_have_count(panels)
            notebook.show(figure.root)
            pixels = np.array(Image.open(io.BytesIO(picture.screenshot())).convert("RGB"), int)
            still, moving = (
                np.argwhere(np.abs(pixels - color).sum(axis=2) < 200).mean(axis=0)
                for color in ([255, 0, 0], [0, 0, 255])
            )
            assert moving == pytest.approx(still, abs=1)
            assert figure.root.evaluate("e => e.scrollWidth <= e.clientWidth + 1")
        ink = figure.caption.evaluate("p => getComputedStyle(p).color")
        assert ink.startswith(("rgb(255", "rgba(255"))


def test_the_keyboard_alone_works_a_figure_and_a_rerun_frees_it(browser, stock_server):
    count = "import gc; gc.collect(); sum(type(o).__name__ == 'Figure' for o in gc.get_objects())"
    with opened(stock_server, browser, "show(True)", count) as notebook:
        figure, keys = start(notebook, stock_server), notebook.page.keyboard
        notebook.page.locator(".jp-Cell.jp-mod-active").focus()
        for _ in range(20):
            if not notebook.page.locator(".noUi-handle:focus").count():
                keys.press("Tab")
        keys.press("ArrowRight")
        expect(figure.caption).to_have_text("<b> 16 at 5.")
        for key in "Tab", "Tab", "Tab", "Tab", "Tab", "Enter":
            keys.press(key)
        expect(figure.caption).to_have_text("<b> 80 at 200.")
        for index in 1, 1, 1, 2:
            notebook.run_cell(index)
        expect(notebook.page.locator(".jp-OutputArea-output").last).to_have_text("1")
        expect(notebook.figures).to_have_count(1)


def test_a_server_without_anywidget_shows_the_still_and_what_to_install(browser, tmp_path):
    config = tmp_path / "JUPYTER_CONFIG_DIR" / "labconfig"
    config.mkdir(parents=True)
    (config / "page_config.json").write_text(
        json.dumps({"disabledExtensions": {"anywidget": True}})
    )
    server = Server(tmp_path, stock=True)
    try:
        with opened(server, browser, "show(True)") as notebook:
            notebook.run_all()
            expect(notebook.figures.get_by_text("pip install anywidget")).to_be_visible()
            expect(notebook.figures.get_by_alt_text("A target.")).to_be_visible()
            expect(notebook.figures.locator(".widget-slider").first).to_be_hidden()
    finally:
        server.stop()


def test_an_anywidget_with_no_widget_manager_leaves_the_still_and_says_why(browser, stock_server):
    def narrowed(route):
        code = route.fetch().text()
        code = re.sub(r"widget_manager: ?\w+\.widget_manager", "", code)
        route.fulfill(body=code, content_type="text/javascript")

    routes = {"**/anywidget/static/*.js*": narrowed}
    with opened(stock_server, browser, "show(True)", routes=routes) as notebook:
        notebook.run_all()
        expect(notebook.figures.get_by_text("This version of anywidget")).to_be_visible()
        expect(notebook.figures.get_by_alt_text("A target.")).to_be_visible()
        expect(notebook.figures.locator(".widget-slider").first).to_be_hidden()


def test_under_the_command_a_drag_does_not_refetch_the_tabs_icon(browser, server):
    with opened(server, browser, "show(True)") as notebook:
        figure = start(notebook, server)
        notebook.page.locator("link[rel='icon']").evaluate(
            "icon => { window.swaps = 0; new MutationObserver(() => swaps++)"
            ".observe(icon, {attributes: true}) }"
        )
        notebook.drag(figure.height, 0.3, 0.8, steps=10)
        figure.matches_its_sliders()
        assert notebook.page.evaluate("swaps") == 0


def test_a_move_holds_the_kernels_status_at_busy(browser, stock_server):
    with opened(stock_server, browser, "show(False)") as notebook:
        page, figure = notebook.page, start(notebook, stock_server)
        notebook.settle()
        page.evaluate(
            f"""() => {{
                window.kernel = {NOTEBOOK}.sessionContext.session.kernel;
                window.told = [];
                kernel.statusChanged.connect((_, status) => told.push(status));
                const wait = setTimeout; // let no hold end, however slow the machine
                window.setTimeout = (then, ms, ...more) => ms == 300 || wait(then, ms, ...more);
            }}"""
        )
        for height in 14, 13, 12:
            figure.press("ArrowLeft")
            assert figure.matches_its_sliders() == (height, 5)
        assert page.evaluate("told") == ["busy"]


VISIT = """async ([source, steps, places]) => {
  const address = URL.createObjectURL(new Blob([source], {type: 'text/javascript'}));
  const { createPlayer } = await import(address);
  const spec = {sliders: [{steps}], start: [0], first: {}, presets: [], ahead: true};
  const draw = async (batch) => ({frames: batch.map(([caption]) => ({caption})), ms: 1});
  let place;
  const player = createPlayer(spec, [{get: () => place}], draw);
  for (place of places) {
    player.refresh();
    await null;
    await null;
  }
  return [player.frame.caption, player.cache.size];
}"""


def visit(browser, steps, places):
    """Move a bare player's slider. Return the position drawn last, and the frames kept."""
    source = (ROOT / "course_utils/player/player.js").read_text("utf-8")
    with browser.new_page() as page:
        return page.evaluate(VISIT, [source, steps, places])


def test_the_cache_is_bounded(browser):
    assert visit(browser, [], list(range(4000))) == [3999, 1500]


def test_rounding_does_not_hide_a_step_at_either_end_of_a_wide_slider(browser):
    assert visit(browser, [1e-9, 1e-8, 1000], [1000 + 1e-11])[0] == 1000
    assert visit(browser, [-0.1, 0, 0.1], [0.1, 3e-17])[0] is None  # the first frame, at 0
    assert visit(browser, [1e-9, 1e-8, 1000], [1.5e-9])[0] == 1.5e-9
