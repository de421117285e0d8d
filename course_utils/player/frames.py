"""Draw a scene's frame for any position of its sliders, without moving them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import ipywidgets as widgets
import numpy as np

from ..errors import describe
from . import controls
from .scene import Layers, Scene

_AFTER_MENDING = "\nOnce you have changed the code, run its cell and then this figure's cell again."


@dataclass(frozen=True)
class Frame:
    """The moving layer and its line of numbers, or else an error and its description."""

    svg: str
    caption: str
    error: BaseException | None = None

    def as_json(self) -> dict[str, Any]:
        failed, stopped = self.error is not None, isinstance(self.error, KeyboardInterrupt)
        return {"svg": self.svg, "caption": self.caption, "failed": failed, "stopped": stopped}


class Frames:
    """A scene with its settings. `controls` holds those that are widgets, and not `fixed`."""

    def __init__(self, scene: Scene, settings: dict[str, Any]) -> None:
        self.scene, self._settings = scene, settings
        self.controls = {n: s for n, s in settings.items() if isinstance(s, widgets.Widget)}
        self.draw(self.positions())

    @cached_property
    def layers(self) -> Layers:
        """Lay the figure out only after its first update, so that a moving title gets room."""
        return Layers(self.scene.figure)

    def positions(self) -> list[Any]:
        return [controls.position(control) for control in self.controls.values()]

    def at(self, places: list[Any]) -> Frame:
        """Return the frame for these positions. It is drawn unless it was the last to be."""
        return self._last if all(map(controls.same, places, self._places)) else self.draw(places)

    def draw(self, places: list[Any]) -> Frame:
        """Draw the frame for these positions. The figure's artists are left showing it."""
        values = {name: setting.value for name, setting in self._settings.items()}
        try:
            for (name, control), place in zip(self.controls.items(), places, strict=True):
                values[name] = controls.value_at(control, place)
            with np.errstate(all="ignore"):
                caption = self.scene.update(**values)
                frame = Frame(self.layers.svg(), "" if caption is None else str(caption))
        except BaseException as error:  # Jupyter would hide it, and an interrupt is one too
            frame = Frame("", describe(error) + ("" if self.scene.ahead else _AFTER_MENDING), error)
        self._places, self._last = places, frame
        return frame

    def presets(self) -> dict[str, dict[int, Any]]:
        """Map each preset that the controls can reach to their positions, by control number."""
        names, reachable = list(self.controls), {}
        for label, wanted in self.scene.presets.items():
            if wanted.keys() <= self.controls.keys():
                places = {
                    names.index(name): controls.nearest(self.controls[name], value)
                    for name, value in wanted.items()
                }
                if None not in places.values():
                    reachable[label] = places
        return reachable

    def spec(self) -> dict[str, Any]:
        """Return the part of the player's spec that is the same in Jupyter and on the website."""
        return {
            "description": self.scene.description,
            "size": self.layers.size,
            "panels": self.layers.panels,
            "first": self.at(self.positions()).as_json(),
        }
