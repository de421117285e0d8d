"""Runs in a notebook's kernel: draw a live figure's frames into files, for figures.js to play.

On the site, a slider's position is the number of its step. A file holds a *block* of frames, a few
steps long in every direction, so that a drag of any slider crosses few files.
"""

import hashlib
import json
import zlib
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Any

import ipywidgets as widgets
import numpy as np
from IPython import get_ipython

from course_utils.player import controls
from course_utils.player.frames import Frames
from course_utils.player.widget import Live

from . import grid

FIGURE = "application/vnd.course-utils.figure+json"
BLOCK = 64  # frames in a file, at most


def start(site: str, most_frames: int) -> None:
    """From now on, showing a live figure records it."""
    formatter = get_ipython().display_formatter.mimebundle_formatter
    formatter.for_type(Live, lambda live: {FIGURE: record(live.frames, Path(site), most_frames)})


def record(frames: Frames, site: Path, most_frames: int) -> dict[str, Any]:
    """Write a figure's files, and return the player's spec."""
    strips, default = grid.choose(frames, most_frames), frames.positions()
    sides = grid.shrink(list(map(len, strips)), [1] * len(strips), BLOCK)
    files = dict(blocks(frames, strips, sides))
    first = frames.at(default)
    with np.errstate(all="ignore"):
        files["still.png"] = frames.layers.still("", with_moving=first.error is None)
    files["background.png"] = frames.layers.background

    # Named by its contents, so that no browser mixes the files of two builds.
    folder = "figures/" + hashlib.sha256(b"".join(files.values())).hexdigest()[:12]
    (site / folder).mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (site / folder / name).write_bytes(content)
    return frames.spec() | {
        "folder": folder,
        "sliders": [
            slider(name, control, strip) | {"side": side}
            for (name, control), strip, side in zip(
                frames.controls.items(), strips, sides, strict=True
            )
        ],
        "presets": [
            [text, {i: grid.find(strips[i], place) for i, place in places.items()}]
            for text, places in frames.presets().items()
        ],
        "ahead": True,
        "background": f"{folder}/background.png",
        "start": list(map(grid.find, strips, default)),
    }


def blocks(
    frames: Frames, strips: list[list[Any]], sides: list[int]
) -> Iterator[tuple[str, bytes]]:
    """Yield each file's name, from its lowest corner, and its frames, by their positions."""
    cuts = [
        [range(len(strip))[low : low + side] for low in range(0, len(strip), side)]
        for strip, side in zip(strips, sides, strict=True)
    ]
    for block in product(*cuts):
        drawn = {}
        for steps in product(*block):
            places = [strip[k] for strip, k in zip(strips, steps, strict=True)]
            drawn[",".join(map(str, steps))] = frames.at(places).as_json()
        corner = "-".join(str(steps[0]) for steps in block)
        # Not .gz: some hosts would tell the browser to unpack that, and others would not.
        yield f"frames{corner}.bin", zlib.compress(json.dumps(drawn).encode())


def slider(name: str, control: Any, strip: list[Any]) -> dict[str, Any]:
    return {
        "name": name,
        "label": control.description,
        "checkbox": isinstance(control.value, bool) and controls.trait(control) == "value",
        "steps": list(range(len(strip))),
        "readouts": [readout(control, place) for place in strip],
    }


def readout(control: Any, place: Any) -> str:
    if controls.trait(control) == "index" and isinstance(place, int):
        return control._options_labels[place]
    value = controls.value_at(control, place)
    if isinstance(control, widgets.FloatLogSlider):
        value = float(f"{value:.3g}")
    return f"{value:zg}" if isinstance(value, float) else str(value)
