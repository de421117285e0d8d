"""Join a figure to ipywidgets sliders. The browser chooses the frames, and this side draws them."""

import inspect
import json
import re
import time
import zlib
from base64 import b64encode
from html import escape
from pathlib import Path
from typing import Any

import anywidget
import ipywidgets as widgets
import numpy as np
import traitlets

from . import controls
from .cells import close_on_rerun
from .frames import Frame, Frames
from .scene import Scene

ANSWER_SECONDS = 0.02  # a request stops drawing after this long, so that no cell waits for it
SLOW_SECONDS = 0.1  # after a frame that took longer, only the newest position is worth drawing
_STILL = "This is a still picture. For the sliders, run the cells above and then this one."


def _read(pattern: str) -> str:
    return "".join(file.read_text("utf-8") for file in sorted(Path(__file__).parent.glob(pattern)))


def live(figure: Scene, /, **sliders: Any) -> "Live":
    """Return a widget with `sliders` above `figure`. Call it like `ipywidgets.interact`.

    Each keyword names a setting of the figure. Its value is a widget, one of interact's
    abbreviations such as `(0.0, 1.0)`, or `fixed(value)`. Other settings keep their defaults.
    """
    if not isinstance(figure, Scene):
        raise TypeError("live needs a figure such as figures.descent(data), with the brackets.")
    settings = inspect.signature(figure.update).parameters
    made = {}
    for name, given in sliders.items():
        if name not in settings:
            raise ValueError(f"This figure has no {name!r}. It has: {', '.join(settings)}.")
        control = widgets.interactive.widget_from_abbrev(given, settings[name].default)
        if control is None:
            raise ValueError(f"{name} needs a slider or a range such as (0, 10), not {given!r}.")
        control.description = control.description or name
        made[name] = control
    return Live(figure, made)


class _Player(anywidget.AnyWidget):
    # anywidget takes a single module, so the scripts are joined and their imports left out.
    _esm = re.sub(r"(?m)^import .*", "", _read("*.js"))
    _css = _read("deck.css")
    spec = traitlets.Dict().tag(sync=True)


class Live(widgets.VBox):
    """Sliders, preset buttons, the picture and a line of numbers.

    `sliders` maps names to widgets. `caption` is the line for their present values, and `error`
    is what drawing it raised, or None.
    """

    def __init__(self, scene: Scene, sliders: dict[str, Any]) -> None:
        self.scene, self.sliders, self.frames = scene, sliders, Frames(scene, sliders)
        # Requests use a plain widget: an anywidget that was slow to load hears no message at all.
        self._line = widgets.Widget()
        self._line.on_msg(self._answer)
        self._round = 0
        self._still: tuple[Frame, str] | None = None
        still = _read("still.html").format(
            style=_read("player.css"), words=escape(repr(self)), picture=self._still_picture()
        )
        super().__init__(
            [
                widgets.Box(list(self.frames.controls.values())).add_class("course-sliders"),
                widgets.HTML(still).add_class("course-still"),
                _Player(spec=self._spec()),
            ]
        )
        self.add_class("course-live")
        close_on_rerun(self)

    @property
    def frame(self) -> Frame:
        return self.frames.at(self.frames.positions())

    @property
    def caption(self) -> str:
        return self.frame.caption

    @property
    def error(self) -> BaseException | None:
        return self.frame.error

    def _spec(self) -> dict[str, Any]:
        """Return all that the browser needs before it asks for a frame."""
        background = b64encode(self.frames.layers.background).decode()
        return self.frames.spec() | {
            "line": self._line.model_id,
            "sliders": [
                {
                    "name": name,
                    "model": control.model_id,
                    "trait": controls.trait(control),
                    "steps": controls.steps(control),
                }
                for name, control in self.frames.controls.items()
            ],
            "presets": list(self.frames.presets().items()),
            "ahead": self.scene.ahead,
            "background": f"data:image/png;base64,{background}",
            "start": self.frames.positions(),
        }

    def _answer(self, line: widgets.Widget, request: dict[str, Any], buffers: object) -> None:
        """Send the frames that the browser asks for, or the first of them if time runs out.

        An interrupt or a slow solver ends the *round*. The requests that the browser made before
        it heard of that are waiting behind this one, and they get no frames.
        """
        start, frames, seconds = time.perf_counter(), [], 0.0
        for places in request["places"] if request["round"] == self._round else []:
            frames.append(self.frames.draw(places).as_json())
            seconds = time.perf_counter() - start
            if frames[-1]["stopped"] or seconds > ANSWER_SECONDS:
                break
        if frames and (frames[-1]["stopped"] or (seconds > SLOW_SECONDS and not self.scene.ahead)):
            self._round += 1
        packed = zlib.compress(json.dumps(frames).encode())
        line.send({"id": request["id"], "round": self._round, "ms": 1000 * seconds}, [packed])

    def _still_picture(self) -> str:
        """Return the present frame as a PNG in base 64."""
        frame = self.frame
        if self._still is None or self._still[0] is not frame:
            with np.errstate(all="ignore"):
                png = self.frames.layers.still(f"{frame.caption}\n{_STILL}", frame.error is None)
            self._still = frame, b64encode(png).decode()
        return self._still[1]

    def __repr__(self) -> str:
        if not hasattr(self, "frames"):
            return "A figure that is closed, because its cell has run again."
        return f"{self.scene.description}\n{self.caption}"

    def _repr_mimebundle_(self, **kwargs: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        """Offer a still picture and words too, for wherever there is no kernel."""
        bundle = super()._repr_mimebundle_(**kwargs)
        bundle |= {"text/plain": repr(self), "image/png": self._still_picture()}
        # The mark tells the server's save hook to keep the picture, and not the widget.
        mark = {"course_utils": {"live": True}}
        return bundle, {"image/png": {"width": 1040, "alt": repr(self)}, **mark}

    def close(self) -> None:
        """Let go of the sliders and the figure: IPython's `Out` keeps this object for ever."""
        if self.comm is not None:
            super().close()
            self._line.close()
            self.children = ()
            del self.scene, self.sliders, self.frames, self._line, self._still
