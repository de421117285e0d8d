"""The live widget: its arguments, its errors, its still picture and its memory."""

import base64
import gc
import io
import itertools
import json
import re
import signal
import subprocess
import sys
import zlib
from datetime import date
from functools import partial
from unittest.mock import patch
from xml.etree import ElementTree

import ipywidgets as widgets
import matplotlib.pyplot as plt
import numpy as np
import pytest
from matplotlib.backends.backend_svg import RendererSVG
from PIL import Image

from course_utils import Scene, diabetes_bmi, epochs_slider, figures, live


def level(fail=None):
    figure, (ax,) = figures.panels("A level line")
    ax.set(xlim=(0, 1), ylim=(0, 10))
    line = figures.mover(ax, "#ff0000")

    def update(height=5, label="<b>"):
        if height == 7:
            raise fail
        line.set_data([0, 1], [height, height])
        return f"{label} at {height}"

    return Scene(figure, update, 'A "red" line.', {"low": {"height": 1}, "high": {"height": 90}})


def test_it_is_called_like_interact():
    widget = live(level(), height=(0, 10), label=widgets.fixed("line"))
    assert isinstance(widget.sliders["height"], widgets.IntSlider)
    assert repr(widget) == 'A "red" line.\nline at 5'
    with pytest.raises(ValueError, match="no 'hieght'. It has: height, label"):
        live(level(), hieght=(0, 10))
    with pytest.raises(TypeError, match="brackets"):
        live(figures.descent)


def test_only_presets_within_the_sliders_range_are_offered():
    assert live(level(), height=(0, 10)).frames.presets() == {"low": {0: 1}}
    assert live(level(), height=(0, 10**6)).frames.presets() == {"low": {0: 1}, "high": {0: 90}}


def test_a_preset_lands_on_one_of_the_sliders_steps():
    widget = live(level(), height=widgets.FloatLogSlider(10, min=0, max=3, step=0.5))
    assert widget.frames.presets()["high"] == {0: 100}
    assert live(level(), height=[0, 50, 100]).frames.presets()["high"] == {0: 2}


def test_epochs_go_singly_and_then_ever_wider():
    options = epochs_slider(37, 10_000).options
    assert options[:31] == (*range(1, 31), 32) and 37 in options and options[-1] == 10_000
    assert len(options) < 150 and max(np.diff(options)[30:] / options[30:-1]) < 0.11


def ask(widget, *places, heard=None):
    """Ask for frames as the browser does, when it has `heard` of this round or of the newest."""
    heard = widget._round if heard is None else heard
    with patch.object(widget._line, "send") as send:
        widget._line._handle_custom_msg({"id": 1, "round": heard, "places": places}, [])
    return json.loads(zlib.decompress(send.call_args.args[1][0]))


def test_a_request_moves_no_slider_and_reads_each_kind_of_control():
    widget = live(level(), height=(0.0, 10.0), label={"one": "I", "two": "II"})
    assert ask(widget, [2, 1])[0]["caption"] == "II at 2.0"
    assert widget.caption == "I at 5.0"
    widget = live(level(), label=widgets.DatePicker(value=date(2020, 1, 31)))
    assert ask(widget, [{"year": 2021, "month": 0, "date": 2}])[0]["caption"] == "2021-01-02 at 5"


def test_a_request_stops_when_its_time_is_up_or_it_is_interrupted(monkeypatch):
    widget = live(level(KeyboardInterrupt()), height=(0, 10))
    monkeypatch.setattr("course_utils.player.widget.ANSWER_SECONDS", 600)
    assert [frame["stopped"] for frame in ask(widget, [6], [7], [8])] == [False, True]
    assert ask(widget, ["nonsense"])[0]["failed"]
    monkeypatch.setattr("course_utils.player.widget.ANSWER_SECONDS", -1)
    assert len(ask(widget, [1], [2], [3])) == 1


@pytest.mark.parametrize("first, slow", [(7, 600), (6, -1)], ids=["interrupted", "slow"])
def test_requests_waiting_behind_an_interrupted_or_slow_one_are_passed_over(
    monkeypatch, first, slow
):
    widget = live(level(KeyboardInterrupt()), height=(0, 10))
    monkeypatch.setattr("course_utils.player.widget.SLOW_SECONDS", 600)
    assert ask(widget, [1], heard=0) and ask(widget, [2], heard=0)
    monkeypatch.setattr("course_utils.player.widget.SLOW_SECONDS", slow)
    assert ask(widget, [first], heard=0)
    assert ask(widget, [8], heard=0) == ask(widget, [9], heard=0) == []
    assert ask(widget, [9], heard=1)[0]["caption"] == "<b> at 9"


def test_each_request_is_drawn_afresh():
    scene, count = level(), itertools.count()
    scene.update = lambda height: next(count)
    widget = live(scene, height=(0, 10))
    assert [ask(widget, [5])[0]["caption"] for _ in range(2)] == ["1", "2"]


def test_a_solvers_error_says_which_cells_to_run_once_it_is_mended():
    widget = live(figures.descent(diabetes_bmi(), solver=lambda X, y, eta, epochs: 1 / 0))
    assert re.search(r"ZeroDivisionError.*1 / 0.*this figure's cell again", widget.caption, re.S)


def test_an_interrupt_in_a_built_in_figure_blames_no_loop():
    widget = live(figures.threshold(), t=(0.0, 2.0))
    with patch("course_utils.player.scene._to_tenths", partial(signal.default_int_handler, 2)):
        assert ask(widget, [0.5])[0]["caption"] == "Interrupted."
    assert not ask(widget, [0.5])[0]["failed"]


def test_drawing_a_frame_undoes_no_setting_that_is_made_meanwhile():
    """Under some versions of Jupyter, a cell can run on one thread while another draws."""
    scene = level()
    scene.figure.text(0.5, 0.5, "words", animated=True)
    widget, write = live(scene, height=(0, 10)), RendererSVG._draw_text_as_text

    def write_and_set(*args, **kwargs):
        plt.rcParams["lines.linewidth"] = 9
        write(*args, **kwargs)

    with plt.rc_context(), patch.object(RendererSVG, "_draw_text_as_text", write_and_set):
        assert ">words</text>" in ask(widget, [2])[0]["svg"]
        assert plt.rcParams["lines.linewidth"] == 9


@pytest.mark.parametrize("error", [ValueError("wrong"), KeyboardInterrupt(), SystemExit()])
def test_an_error_is_kept_and_the_next_move_recovers(error):
    widget = live(level(error), height=(0, 10))
    widget.sliders["height"].value = 7
    assert widget.error is error and "raise fail" in widget.caption and not widget.frame.svg
    widget.sliders["height"].value = 8
    assert (widget.error, widget.caption) == (None, "<b> at 8") and "<path" in widget.frame.svg


def test_any_animated_artist_moves_and_pyplot_lets_go_of_the_figure():
    figure, ax = plt.subplots(layout="constrained")
    (line,) = ax.inset_axes([0.5, 0.5, 0.4, 0.4]).plot([0, 1], [0, 1], "#ff0000", animated=True)
    texts = figure.suptitle(""), figure.text(0.2, 0.2, ""), ax.set_xlabel(""), ax.set_title("")
    for text in texts:
        text.set(animated=True, color="#ff0000")

    def update(n=1):
        line.set_ydata([0, 1 / n])
        for place, text in enumerate(texts):
            text.set_text(f"<{place}> at {n}")

    widget = live(Scene(figure, update, "Words."), n=(1, 5))
    widget.sliders["n"].value = 2
    assert (widget.error, widget.caption, plt.get_fignums()) == (None, "", [])
    svg = ElementTree.fromstring(f"<g>{widget.frame.svg}</g>")
    heights = {
        text.text: float(text.get("y") or re.findall(r"[\d.]+", text.get("transform"))[-1])
        for text in svg.iter("text")
    }
    assert heights.keys() == {f"<{place}> at 2" for place in range(4)} and svg.findall("path")
    top, bottom = (1 - ax.get_position().intervaly[::-1]) * widget.frames.layers.size[1]
    assert 0 < heights["<0> at 2"] < heights["<3> at 2"] < top
    assert bottom + 15 < heights["<2> at 2"] < widget.frames.layers.size[1]
    background = np.array(Image.open(io.BytesIO(widget.frames.layers.background)).convert("RGB"))
    assert not (np.abs(background - np.array([255, 0, 0])) < 60).all(axis=2).any()


def test_showing_a_figure_runs_a_students_solver_only_once():
    scene, calls = level(), []
    update, scene.update = scene.update, lambda height: calls.append(height) or update(height)
    widget = live(scene, height=widgets.FloatSlider(0.3))
    widget._repr_mimebundle_()
    widget.sliders["height"].value = 0.1 + 0.2  # as the browser sends it back
    assert widget.error is None and calls == [0.3]


def test_the_still_picture_holds_the_moving_parts():
    widget, rows = live(level(), height=(0, 10)), []
    for height in 2, 8:
        widget.sliders["height"].value = height
        bundle, _ = widget._repr_mimebundle_()
        pixels = np.array(
            Image.open(io.BytesIO(base64.b64decode(bundle["image/png"]))).convert("RGB")
        )
        rows.append((np.abs(pixels - [255, 0, 0]) < 20).all(axis=2).nonzero()[0])
    assert rows[1].max() < rows[0].min()
    assert bundle["text/plain"] == 'A "red" line.\n<b> at 8'


def test_a_thousand_moves_leave_memory_flat():
    slider = widgets.FloatSlider(0.1, max=1.2)
    widget, blocks = live(figures.descent(diabetes_bmi()), eta=slider), []
    for etas in np.linspace(0.01, 0.9, 300), np.linspace(0.011, 0.89, 1000):
        for eta in etas:
            slider.value = eta
            assert widget.error is None
        gc.collect()
        blocks.append(sys.getallocatedblocks())
    assert "η = 0.89" in widget.caption
    assert blocks[1] - blocks[0] < 600  # one object kept for each move would be 1,000


RERUNS = """
import gc
import comm
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

shell = InteractiveShell.instance(config=Config({"HistoryManager": {"enabled": False}}))
def run(cell, source):
    shell.run_cell(source, store_history=True, cell_id=cell).raise_error()

run("a", "from course_utils import *; from ipywidgets import *; shared = FloatSlider(1)")
run("b", "other = live(figures.threshold(), t=shared)")
for turn in range(12):
    run("c", "live(figures.threshold(), t=shared, z=FloatSlider(1))")
    if turn not in (0, 11):
        continue
    gc.collect()
    kinds = [type(thing).__name__ for thing in gc.get_objects()]
    counts = [kinds.count(name) for name in ["Figure", "FloatSlider", "HTML", "_Player"]]
    counts.append(len(comm.get_comm_manager().comms))
    print("alive", *counts)
run("d", "shared.value = 2; print('other', other.caption, shared.comm is not None)")
"""


def test_reruns_leave_no_old_figure_or_widget():
    lines = subprocess.check_output([sys.executable, "-X", "utf8", "-c", RERUNS]).decode()
    alive = [line.split()[1:] for line in lines.splitlines() if line.startswith("alive")]
    assert alive == [alive[0]] * 2
    assert alive[0][0] == "2"
    assert "other z = 1.50, t = 2.00" in lines and lines.strip().endswith("True")


def test_a_lesson_that_reads_no_file_imports_no_file_reader():
    script = "import sys; from course_utils import check, figures, live; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"course_utils.tables", "python_calamine", "course_tools"} & set(modules)
