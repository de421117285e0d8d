"""The live widget: its arguments, its errors, its still picture and its memory."""

import base64
import gc
import io
import subprocess
import sys

import ipywidgets as widgets
import numpy as np
import pytest
from PIL import Image

from course_utils import Scene, diabetes_bmi, figures, live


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
    widget = live(level(), height=(0, 10))
    (button,) = widget.children[1].children
    button.click()
    assert (button.description, widget.caption) == ("low", "<b> at 1")


def test_a_preset_lands_on_one_of_the_sliders_steps():
    widget = live(level(), height=widgets.FloatLogSlider(10, min=0, max=3, step=0.5))
    widget.children[1].children[1].click()
    assert widget.sliders["height"].value == 100


@pytest.mark.parametrize("error", [ValueError("<img src=x>"), KeyboardInterrupt(), SystemExit()])
def test_an_error_shows_as_text_and_the_next_move_recovers(error):
    widget = live(level(error), height=(0, 10))
    widget.sliders["height"].value = 7
    assert "raise fail" in widget.frame.value
    assert "<img" not in widget.frame.value and "<path" not in widget.frame.value
    widget.sliders["height"].value = 8
    assert widget.error is None
    assert widget.frame.value.endswith("<p>&lt;b&gt; at 8</p>") and "<path" in widget.frame.value


def test_showing_a_figure_runs_a_students_solver_only_once():
    scene, calls = level(), []
    update, scene.update = scene.update, lambda height: calls.append(height) or update(height)
    widget = live(scene, height=widgets.FloatSlider(0.3))
    widget._repr_mimebundle_()
    widget.sliders["height"].value = 0.1 + 0.2  # as the browser sends it back
    assert calls == [0.3]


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


def test_five_thousand_moves_leave_memory_flat():
    slider = widgets.FloatSlider(0.1, max=1.2)
    widget, blocks = live(figures.descent(diabetes_bmi()), eta=slider), []
    for etas in np.linspace(0.01, 1.2, 500), np.linspace(0.011, 1.19, 5000):
        for eta in etas:
            slider.value = eta
        gc.collect()
        blocks.append(sys.getallocatedblocks())
    assert "η = 1.19" in widget.caption
    assert blocks[1] - blocks[0] < 1000  # one object kept for each move would be 5,000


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
for turn in range(50):
    run("c", "live(figures.threshold(), t=shared, z=FloatSlider(1))")
    if turn not in (0, 49):
        continue
    gc.collect()
    kinds = [type(thing).__name__ for thing in gc.get_objects()]
    counts = [kinds.count(name) for name in ["Figure", "FloatSlider", "HTML", "Button"]]
    counts.append(len(comm.get_comm_manager().comms))
    print("alive", *counts, len(shell.user_ns["shared"]._trait_notifiers["value"]["change"]))
run("d", "shared.value = 2; print('other', other.caption, shared.comm is not None)")
"""


def test_fifty_reruns_leave_no_old_figure_or_observer():
    lines = subprocess.check_output([sys.executable, "-X", "utf8", "-c", RERUNS]).decode()
    alive = [line.split()[1:] for line in lines.splitlines() if line.startswith("alive")]
    assert alive == [alive[0]] * 2
    assert (alive[0][0], alive[0][-1]) == ("2", "2")
    assert "other z = 1.50, t = 2.00" in lines and lines.strip().endswith("True")
