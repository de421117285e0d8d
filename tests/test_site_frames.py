"""Which frames of a live figure the website records, and how it stores them."""

import json
from itertools import product

import ipywidgets as widgets
from matplotlib.figure import Figure
from sites import files

from course_tools.site import grid, recording
from course_utils import Scene, epochs_slider, live


def echo(presets=None, **sliders):
    """Return the frames of a figure whose caption is its sliders' values."""

    def update(a=0, b=0, c=0, epochs=0):
        return json.dumps([a, b, c, epochs])

    return live(Scene(Figure((1, 1)), update, "", presets or {}), **sliders).frames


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
