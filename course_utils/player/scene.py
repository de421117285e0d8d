"""A matplotlib figure in two layers: a background drawn once, and the parts that move."""

import io
import re
import textwrap
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backends.backend_agg import FigureCanvasAgg, RendererAgg
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.figure import Figure
from PIL import Image

DPI = 200  # twice the pixels that the picture takes up, so that it is sharp on any screen
POINTS = 72  # to the inch; SVG measures in these
_NO_METADATA = dict.fromkeys(["Creator", "Date", "Format", "Type"])


@dataclass
class Scene:
    """A figure for `live`. The artists that move are those made with `animated=True`.

    `update` takes the sliders' values by name, sets the moving artists and returns a line of text.
    `description` says in words what is drawn. `presets` maps a button's label to slider values.
    `ahead=True` lets frames be drawn before the sliders get there, and be kept. It promises that
    `update` is quick, and that its frame depends on its arguments alone.
    """

    figure: Figure
    update: Callable[..., str | None]
    description: str
    presets: dict[str, Any] = field(default_factory=dict)
    ahead: bool = False


class Layers:
    """Draws a figure's background as a PNG, and its moving artists as SVG to lay over that."""

    def __init__(self, figure: Figure) -> None:
        if figure.canvas.manager:  # pyplot made it, and would show it a second time
            import matplotlib.pyplot as plt

            plt.close(figure)
        self.figure = figure
        self.size = (POINTS * figure.get_size_inches()).round(1).tolist()
        self.moving = sorted(figure.findobj(Artist.get_animated), key=Artist.get_zorder)
        figure.set_dpi(DPI)
        canvas = FigureCanvasAgg(figure)
        self._painted = canvas.get_renderer()
        _fix_layout(figure)
        self.panels = self._find_panels()
        _paint_background(canvas)
        self.background = _png(self._painted)
        figure.set_dpi(POINTS)

    def _find_panels(self) -> list[list[float]]:
        """Return the left end and the width of each strip that can be cut out of the picture."""
        parts = [*self.figure.axes, *self.figure.texts, *self.figure.legends]
        boxes = [part.get_tightbbox(self._painted) for part in parts]
        spans = sorted(tuple(box.intervalx * POINTS / DPI) for box in boxes if box and box.width)
        cuts, reach = [0.0], None
        for left, right in spans:
            if reach is not None and left > reach:
                cuts.append((left + reach) / 2)
            reach = max(right, reach or right)
        widths = np.diff([*cuts, self.size[0]])
        return np.column_stack([cuts, widths]).round(1).tolist()

    def svg(self) -> str:
        """Return the moving artists as they are now, as the contents of an <svg>."""
        text = io.StringIO()
        renderer = _Renderer(*self.figure.bbox.size, text, metadata=_NO_METADATA)
        for artist in self.moving:
            artist.draw(renderer)
        renderer.finalize()
        _header, _, body = text.getvalue().partition("</defs>")
        body = body.removesuffix("</svg>\n")
        # A tenth of a point is finer than any screen, and makes a frame far smaller to send.
        return re.sub(r'(<path d=")([^"]*)', _to_tenths, body)

    def still(self, caption: str, with_moving: bool) -> bytes:
        """Return one PNG of both layers, with a caption below."""
        inches = self.figure.get_figwidth()
        lines = [
            part for line in caption.splitlines() for part in textwrap.wrap(line, int(13 * inches))
        ]
        strip = Figure((inches, 0.1 + 0.18 * len(lines)), DPI, facecolor="w")
        strip.text(0.01, 0.5, "\n".join(lines), va="center", size=9, color="k", parse_math=False)
        below = FigureCanvasAgg(strip)
        below.draw()
        self.figure.set_dpi(DPI)
        clean = self._painted.copy_from_bbox(self.figure.bbox)
        for artist in self.moving if with_moving else []:
            artist.draw(self._painted)
        png = _png(self._painted, below.get_renderer())
        self._painted.restore_region(clean)
        self.figure.set_dpi(POINTS)
        return png


def _fix_layout(figure: Figure) -> None:
    """Lay the figure out once, with room for titles and labels. Nothing shifts afterwards."""
    for ax in figure.findobj(Axes):
        for artist in [*ax.lines, *ax.texts, *ax.patches, *ax.collections]:
            if artist.get_animated():
                artist.set_in_layout(False)
    if engine := figure.get_layout_engine():
        engine.execute(figure)
    figure.set_layout_engine("none")


def _paint_background(canvas: FigureCanvasAgg) -> None:
    """Paint all that is not animated. matplotlib sees to that, except for the axis labels."""
    moving = [axis for axis in canvas.figure.findobj(Axis) if axis.label.get_animated()]
    for axis in moving:
        axis.label.set_visible(False)
    canvas.draw()
    for ax in canvas.figure.findobj(Axes):
        ax.set_autoscale_on(False)
    for axis in moving:
        axis.label.set_visible(True)
        # It was placed in pixels, which SVG does not have, so tie it to its axes.
        pixels = axis.label.get_transform().transform(axis.label.get_position())
        axis.set_label_coords(*axis.axes.transAxes.inverted().transform(pixels))


def _to_tenths(path: re.Match) -> str:
    return path[1] + re.sub(r"(?<=\.\d)\d+|\n", "", path[2])


class _Renderer(RendererSVG):
    """Writes text as text, leaves out named groups, and gives equal frames equal ids."""

    _ids = 0

    def _make_id(self, kind: str, content: Any) -> str:
        self._ids += 1
        return f"{kind}{self._ids}"

    def _draw_text_as_path(self, *args: Any, **kwargs: Any) -> None:
        # Not by rc_context: leaving it would undo what another thread has set meanwhile.
        draw = "_draw_text_as_path" if kwargs.get("ismath") == "TeX" else "_draw_text_as_text"
        getattr(super(), draw)(*args, **kwargs)

    def open_group(self, s: str, gid: str | None = None) -> None:
        pass

    close_group = open_group


def _png(*parts: RendererAgg) -> bytes:
    """Stack pictures into one PNG. With 256 colours it is a third of the size, and quicker made."""
    image = Image.fromarray(np.vstack([part.buffer_rgba() for part in parts])).convert("RGB")
    file = io.BytesIO()
    image.quantize(method=Image.Quantize.FASTOCTREE).save(file, "png")
    return file.getvalue()
