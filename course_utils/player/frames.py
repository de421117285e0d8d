"""Draw a scene's frame for any position of its sliders, without moving them."""

from dataclasses import dataclass
from typing import Any

import ipywidgets as widgets
import numpy as np

from ..errors import describe
from . import controls
from .scene import Layers, Scene


@dataclass(frozen=True)
class Frame:
    """The moving layer and its line of numbers, or else an error and its description."""

    svg: str
    caption: str
    error: BaseException | None = None

    @classmethod
    def of_error(cls, error: BaseException) -> "Frame":
        return cls("", describe(error), error)

    def as_json(self) -> dict[str, Any]:
        failed, stopped = self.error is not None, isinstance(self.error, KeyboardInterrupt)
        return {"svg": self.svg, "caption": self.caption, "failed": failed, "stopped": stopped}


class Frames:
    """A scene with its settings. `controls` holds those that are widgets, and not `fixed`."""

    def __init__(self, scene: Scene, settings: dict[str, Any]) -> None:
        self.scene, self._settings = scene, settings
        self.controls = {n: s for n, s in settings.items() if isinstance(s, widgets.Widget)}
        self._places = self.positions()
        first = self._update(self._places)  # before the layout, so that a moving title gets room
        self.layers = Layers(scene.figure)
        self._last = self._drawn(first)

    def positions(self) -> list[Any]:
        return [controls.position(control) for control in self.controls.values()]

    def at(self, places: list[Any]) -> Frame:
        """Return the frame for these positions. The figure's artists are left showing it."""
        if not all(map(controls.same, places, self._places)):
            self._places, self._last = places, self._drawn(self._update(places))
        return self._last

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

    def _update(self, places: list[Any]) -> Frame:
        values = {name: setting.value for name, setting in self._settings.items()}
        try:
            for (name, control), place in zip(self.controls.items(), places, strict=True):
                values[name] = controls.value_at(control, place)
            with np.errstate(all="ignore"):
                caption = self.scene.update(**values)
            return Frame("", "" if caption is None else str(caption))
        except BaseException as error:  # Jupyter would hide it, and an interrupt is one too
            return Frame.of_error(error)

    def _drawn(self, frame: Frame) -> Frame:
        if frame.error is not None:
            return frame
        try:
            with np.errstate(all="ignore"):
                return Frame(self.layers.svg(), frame.caption)
        except BaseException as error:
            return Frame.of_error(error)
