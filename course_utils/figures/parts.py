"""The pieces that the figures share.

Whatever moves is a line: one line with gaps draws many bars or dots far faster than many artists.
"""

from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import Any

import numpy as np
from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.text import Text
from numpy.typing import ArrayLike, NDArray

from ..data import Dataset
from ..inputs import Array
from .colours import DATA, ERROR, EXACT, FIT

# A name from a user's table may hold $ signs, so no text is read as mathematics.
styled = style.context(["default", "course_utils.course", {"text.parse_math": False}])


def panels(*titles: str, widths: Sequence[float] | None = None) -> tuple[Figure, list[Axes]]:
    """Return a figure with one panel for each title, in a row."""
    # Two panels get a smaller sheet, and so larger lettering: stacked on a phone, they shrink most.
    size = (8.6, 2.9) if len(titles) == 2 else (10.4, 3.4)
    figure = Figure(figsize=size, layout="constrained")
    axes = list(figure.subplots(1, len(titles), width_ratios=widths, squeeze=False)[0])
    for ax, title in zip(axes, titles, strict=True):
        ax.set_title(title, parse_math=False)
    return figure, axes


def mover(ax: Axes, color: str, fmt: str = "-", **look: Any) -> Line2D:
    """Add a line that moves. Give it its points with `set_data`."""
    return ax.plot([], [], fmt, color=color, animated=True, **look)[0]


def dot(ax: Axes, color: str, size: float = 9) -> Line2D:
    """Add a moving dot, as a line with round ends. Place it, or many, with `set_dots`."""
    return mover(ax, color, lw=size, solid_capstyle="round", snap=False, zorder=3)


def bars(ax: Axes, color: str, width: float) -> Line2D:
    """Add moving bars. Place them with `set_segments`."""
    return mover(ax, color, lw=width, solid_capstyle="butt", snap=False)


def trail(ax: Axes, color: str, width: float = 2, size: float = 9) -> Callable[..., None]:
    """Add a moving line with a dot at its end. Return the function that takes its x and y."""
    line, head = mover(ax, color, lw=width), dot(ax, color, size)

    def show(x: NDArray, y: NDArray) -> None:
        line.set_data(x, y)
        set_dots(head, x[-1:], y[-1:])

    return show


def until_gone(ax: Axes, path: Array) -> Array:
    """End a path two steps after it has left a panel for good. Its swings would paint over it."""
    inside = (ax.viewLim.min <= path) & (path <= ax.viewLim.max)
    last = np.flatnonzero(inside.all(axis=1)).max(initial=0)
    return path[: last + 3]


def set_segments(line: Line2D, x0: ArrayLike, y0: ArrayLike, x1: ArrayLike, y1: ArrayLike) -> None:
    """Make `line` into separate strokes, from each (x0, y0) to its (x1, y1)."""
    points = np.full((2, np.broadcast(x0, y0, x1, y1).size, 3), np.nan)
    points[0, :, 0], points[1, :, 0], points[0, :, 1], points[1, :, 1] = x0, y0, x1, y1
    line.set_data(points[0].ravel()[:-1], points[1].ravel()[:-1])
    line.get_path().should_simplify = False  # or the tiny strokes that make dots would go


def set_dots(line: Line2D, x: ArrayLike, y: ArrayLike) -> None:
    set_segments(line, x, y, np.multiply(x, 1 + 1e-6) + 1e-6 * np.equal(x, 0), y)


def flag(ax: Axes, x: float, y: float) -> Text:
    """Add a moving word of warning at (x, y), in shares of the panel."""
    look: dict[str, Any] = {"color": ERROR, "size": 15, "weight": "bold", "animated": True}
    return ax.text(x, y, "", transform=ax.transAxes, zorder=9, **look)


def key(ax: Axes, labels: dict[str, str], loc: Any = "lower left") -> None:
    """Name moving lines, each in its own colour."""
    handles = [Line2D([], [], color=color) for color in labels.values()]
    ax.legend(handles, labels, loc=loc, labelcolor="linecolor", handlelength=1, borderaxespad=0)


def log_axis(
    ax: Axes, name: str, low: float, high: float, label: str, capped: bool = False
) -> None:
    """Make the axis `name`, "x" or "y", logarithmic. If `capped`, its ends stand for all beyond."""
    powers = np.arange(np.ceil(np.log10(low)), np.log10(high) + 1e-9).astype(int)
    powers = powers[:: 1 + (len(powers) - 1) // (6 if name == "y" else 5)]
    raised = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
    texts = [f"{10.0**p:g}" if -4 < p < 4 else "10" + str(p).translate(raised) for p in powers]
    if capped:
        texts[0], texts[-1] = f"≤ {texts[0]}", f"≥ {texts[-1]}"
    margin = (high / low) ** 0.025
    ax.set(**{f"{name}scale": "log", f"{name}label": label})
    ax.set(**{f"{name}ticks": 10.0**powers, f"{name}ticklabels": texts})
    ax.set(**{f"{name}lim": (low / margin, high * margin)})
    ax.minorticks_off()


def named_bars(ax: Axes, names: Sequence[str], reach: float) -> Callable[[Array], None]:
    """Set up a bar for each name, and return the function that gives them their lengths."""
    rows = np.arange(len(names))
    ax.set_yticks(rows, [short_name(name, 24) for name in names])
    ax.set(xlim=(-1.05 * reach, 1.05 * reach), ylim=(len(names) - 0.4, -0.6))
    ax.axvline(0, color=DATA, lw=1)
    lengths, zeros = bars(ax, FIT, 10), mover(ax, EXACT, "o", mfc="white", ms=7)

    def show(values: Array) -> None:
        set_segments(lengths, 0, rows, values, rows)
        zeros.set_data(values[values == 0], rows[values == 0])

    return show


def some_epochs(epochs: int, count: int = 60) -> NDArray:
    """Pick the epochs to draw: the early ones, then ever fewer, in pairs to keep any zigzag."""
    if epochs <= 2 * count:
        return np.arange(epochs + 1)
    even = 2 * ((epochs // 2) ** (np.arange(count) / count)).astype(int)
    return np.unique(np.concatenate([[0, 1, epochs], even, even + 1]))


def in_random_order(data: Dataset) -> Dataset:
    """Shuffle the training rows of a user's table. Its file may be sorted, by date for one."""
    if data.folds is None:  # a bundled data set
        return data
    order = np.random.default_rng(0).permutation(len(data.y_train))
    features, y = data.features_train.iloc[order], data.y_train[order]
    return Dataset(features, data.features_test, y, data.y_test, data.target)


def readable(value: float, digits: int = 4) -> str:
    """Write a number to `digits` significant figures as people do: 253,300 or 0.00312."""
    rounded = f"{value:z.{digits}g}"
    return f"{Decimal(rounded):,f}" if 1e-9 <= abs(value) < 1e15 else rounded


def short_name(name: str, most: int = 16) -> str:
    return name if len(name) <= most else f"{name[: most // 2]}…{name[1 - most // 2 :]}"
