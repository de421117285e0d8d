"""Choose the steps of a figure's sliders for which frames are drawn."""

import math
from typing import Any

import ipywidgets as widgets
import numpy as np

from course_utils.player import controls
from course_utils.player.frames import Frames

FIRST_EPOCHS = 30  # kept one by one where there is room, since a zigzag shows only in neighbours


def choose(frames: Frames, most: int) -> list[list[Any]]:
    """List each slider's positions: at most `most` combinations, unless the presets need more."""
    presets = frames.presets().values()
    strips, needed = [], []
    for i, control in enumerate(frames.controls.values()):
        wanted = [controls.position(control), *(preset[i] for preset in presets if i in preset)]
        strip = with_places(all_steps(control), wanted)
        strips.append(strip)
        needed.append({0, len(strip) - 1, *(find(strip, place) for place in wanted)})
    counts = shrink(list(map(len, strips)), list(map(len, needed)), most)
    chosen = []
    for name, strip, keep, count in zip(frames.controls, strips, needed, counts, strict=True):
        first = min(FIRST_EPOCHS, count // 3) if name == "epochs" else 0
        chosen.append([strip[k] for k in thin(len(strip), count, keep, first)])
    return chosen


def all_steps(control: Any) -> list[Any]:
    """List a control's positions. A slider that has too many to list gets a thousand."""
    if steps := controls.steps(control):
        return steps
    if isinstance(control, widgets.FloatLogSlider):
        return np.logspace(control.min, control.max, 1001, base=control.base).tolist()
    if isinstance(control, widgets.IntSlider | widgets.FloatSlider):
        return np.linspace(control.min, control.max, 1001).astype(type(control.value)).tolist()
    return []


def find(strip: list[Any], place: Any) -> int:
    return next(k for k, step in enumerate(strip) if controls.same(step, place))


def with_places(steps: list[Any], places: list[Any]) -> list[Any]:
    """Add those of `places` that lie between the steps, as a default may."""
    for place in places:
        if not any(controls.same(step, place) for step in steps):
            steps = [place, *steps] if place is None else sorted([*steps, place])
    return steps


def shrink(counts: list[int], least: list[int], most: int) -> list[int]:
    """Lower the largest of `counts` until their product is within `most`, or none can go lower."""
    counts = list(counts)
    while math.prod(counts) > most:
        spare = [i for i, count in enumerate(counts) if count > least[i]]
        if not spare:
            break
        counts[max(spare, key=lambda i: counts[i])] -= 1
    return counts


def thin(length: int, count: int, keep: set[int], first: int) -> list[int]:
    """Pick `count` of range(length): the `first` few, an even spread, and all those in `keep`."""
    spread = np.linspace(first, length - 1, count - first).round().astype(int).tolist()
    others = {*range(first), *spread} - keep
    for k in sorted(keep - {*range(first), *spread}):
        others.remove(min(others, key=lambda other: abs(other - k)))
    return sorted(keep | others)
