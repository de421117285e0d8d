"""Every live figure of every lesson, at the corners of its sliders and at its presets."""

import ast
import inspect
import itertools
import re
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from lessons import NUMBERS, ROOT, run
from matplotlib.text import Text

from course_utils import Scene, diabetes, diabetes_bmi, figures, load_table
from course_utils.player import controls
from course_utils.player.scene import Layers


def assert_sound(frame):
    assert frame.error is None, frame.caption
    assert len(frame.svg.encode()) < 29_000
    assert not re.search(r"\b(nan|inf)\b|<style", frame.svg + frame.caption)
    svg = ElementTree.fromstring(f"<g>{frame.svg}</g>".replace("xlink:", ""))
    assert any(path.get("d") for path in svg.iter("path"))


def corners(frames):
    steps = map(controls.steps, frames.controls.values())
    return [list(corner) for corner in itertools.product(*((s[0], s[-1]) for s in steps))]


@pytest.mark.parametrize("number", NUMBERS)
def test_a_frame_is_sound_and_depends_on_the_sliders_alone(number):
    assert run(number).figures
    for frames in (widget.frames for widget in run(number).figures):
        places = [frames.positions(), *corners(frames)]
        drawn = [frames.at(place) for place in places]
        for frame in drawn:
            assert_sound(frame)
        assert [frames.at(place) for place in places[-2::-1]] == drawn[-2::-1]


@pytest.mark.parametrize("number", NUMBERS)
def test_every_preset_has_a_button_and_a_frame_of_its_own(number):
    for frames in (widget.frames for widget in run(number).figures):
        assert frames.presets().keys() == frames.scene.presets.keys()
        captions = set()
        for preset in frames.presets().values():
            frame = frames.at([preset.get(i, place) for i, place in enumerate(frames.positions())])
            assert_sound(frame)
            captions.add(frame.caption)
        assert len(captions) == len(frames.presets()) >= 2


@pytest.mark.parametrize("number", NUMBERS)
def test_figures_are_fetched_ahead_and_can_be_stacked(number):
    for widget in run(number).figures:
        assert widget.scene.ahead == ("Yours" not in widget.caption), repr(widget)
        layers = widget.frames.layers
        assert max(width for _, width in layers.panels) < 0.6 * layers.size[0], repr(widget)


def test_every_figure_has_a_test_of_what_it_draws():
    tests = {
        node.name: ast.unparse(node)
        for file in ROOT.glob("tests/test_pictures*.py")
        for node in ast.parse(file.read_text("utf-8")).body
        if isinstance(node, ast.FunctionDef)
    }
    names = [
        name
        for name, function in inspect.getmembers(figures, inspect.isfunction)
        if inspect.signature(function).return_annotation in (Scene, "Scene")
    ]
    assert "descent" in names
    for name in names:
        source = tests.get(f"test_{name}", "")
        assert f"figures.{name}(" in source and ".update(" in source, (
            f"Write test_{name} in its lesson's tests/test_picturesN.py: make the figure, call "
            "update, and compare what it draws with numbers found without its code."
        )


def test_the_first_rows_of_a_sorted_file_are_a_fair_sample(tmp_path):
    rng = np.random.default_rng(0)
    x = rng.normal(size=600)
    table = pd.DataFrame({"x": x, "y": x + rng.normal(size=600)}).sort_values("y")
    table.to_csv(tmp_path / "sorted.csv", index=False)
    data = load_table(tmp_path / "sorted.csv", "y")
    held = re.search(r"holds (\d+) of the 180", figures.two_bands(data).update(m=48))
    assert int(held[1]) > 160
    test_mse = re.search(r"test MSE (\d+\.\d+)", figures.training_size(data).update(m=40))
    assert float(test_mse[1]) < 1.4


@pytest.mark.parametrize(
    ("name", "load", "settings"),
    [
        ("fit_by_hand", diabetes_bmi, []),
        ("training_size", diabetes_bmi, []),
        ("descent", diabetes_bmi, []),
        ("stochastic", diabetes_bmi, []),
        ("minibatches", diabetes_bmi, []),
        ("two_bands", diabetes_bmi, []),
        ("penalty_path", diabetes, ["lasso"]),
        ("circle_and_diamond", diabetes, []),
        ("early_stopping", diabetes, []),
        ("look_alikes", diabetes, []),
        ("your_table", diabetes, []),
    ],
)
def test_dollar_signs_in_a_name_are_not_read_as_mathematics(name, load, settings):
    data = load()
    train, test = (table.add_suffix(" $_$") for table in (data.features_train, data.features_test))
    data = replace(data, features_train=train, features_test=test, target="$^$")
    scene = getattr(figures, name)(data, *settings)
    layers = Layers(scene.figure)  # neither name is valid mathematics, so drawing it would raise
    for values in scene.presets.values():
        caption = scene.update(**values)
        assert layers.svg()
    layers.still(caption, with_moving=True)
    assert any("$_$" in text.get_text() for text in scene.figure.findobj(Text))
