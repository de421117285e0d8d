"""Find what a figure shows as a reader would: by panel, axis label, colour and key."""

import re

import numpy as np
from matplotlib.colors import to_hex
from matplotlib.path import Path
from matplotlib.ticker import FixedLocator

from course_utils.figures import EXACT


def same(drawn, expected, within=1e-6):
    """Assert that two arrays have one shape, and agree to a share of the largest expected size."""
    expected = np.asarray(expected, dtype=float)
    assert np.shape(drawn) == expected.shape and expected.size
    np.testing.assert_allclose(drawn, expected, 0, within * (np.abs(expected).max() or 1))


def points(x, y):
    """Return rows of (x, y). A single number serves every row."""
    return np.column_stack(np.broadcast_arrays(np.atleast_1d(x), y)).astype(float)


def colour(value):
    return to_hex(value).upper()


def pieces(line):
    """Return the runs of points between a line's gaps."""
    xy = np.asarray(line.get_xydata())
    runs = np.split(xy, np.flatnonzero(np.isnan(xy).any(axis=1)))
    runs = [run[~np.isnan(run).any(axis=1)] for run in runs]
    return [run for run in runs if len(run)]


def _is_dots(line):
    """Dots are markers, or strokes of next to no length with round ends."""
    if line.get_linestyle() == "None":
        return True
    short = all(len(run) == 2 and np.allclose(*run, 1e-5, 1e-5) for run in pieces(line))
    return short and line.get_solid_capstyle() == "round"


def _assert_ticks_tell_their_place(axis):
    plain = str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789", ",≤≥ ")
    for label, place in zip(axis.get_ticklabels(), axis.get_ticklocs(), strict=True):
        words = re.sub("10(?=[⁻⁰¹²³⁴⁵⁶⁷⁸⁹])", "1e", label.get_text()).translate(plain)
        if re.fullmatch(r"-?[\d.]+(e-?\d+)?", words):
            same(float(words), place)


def one(found):
    assert len(found) == 1, f"{len(found)} artists fit this description, and one should."
    return found[0]


class Panel:
    """The panel whose title holds `title`. Its axes must have the labels `x` and `y`.

    The finders take a colour, and give points as rows of (x, y). They see only what is visible
    and in view, and only what moves with the sliders unless `moving=False`.
    """

    def __init__(self, scene, title, x="", y=""):
        self.ax = one([ax for ax in scene.figure.axes if title in ax.get_title()])
        assert (self.ax.get_xlabel(), self.ax.get_ylabel()) == (x, y)
        for axis in self.ax.xaxis, self.ax.yaxis:
            if isinstance(axis.get_major_locator(), FixedLocator):
                _assert_ticks_tell_their_place(axis)

    def _lines(self, color, moving):
        return [
            line
            for line in self.ax.lines
            if colour(line.get_color()) == color
            and line.get_animated() == moving
            and line.get_visible()
            and line.get_transform() == self.ax.transData
            and self._in_view(line.get_xydata())
        ]

    def _in_view(self, xy):
        low, high = np.sort([self.ax.get_xlim(), self.ax.get_ylim()]).T
        return (xy >= low).any(axis=0).all() and (xy <= high).any(axis=0).all()

    def curves(self, color, moving=True, style=None):
        """Return every unbroken stroke, or only those of one `style`, such as "--"."""
        lines = [line for line in self._lines(color, moving) if not _is_dots(line)]
        lines = [line for line in lines if style in (None, line.get_linestyle())]
        return [run for line in lines for run in pieces(line)]

    def curve(self, color, moving=True, style=None):
        return one(self.curves(color, moving, style))

    def dots(self, color, moving=True):
        """Return the dots and markers, in the order in which they were added."""
        found = []
        for line in filter(_is_dots, self._lines(color, moving)):
            markers = line.get_linestyle() == "None"
            found.extend(line.get_xydata() if markers else [run[0] for run in pieces(line)])
        return np.reshape(found, (-1, 2))

    def level(self, color):
        """Return the height of the rule that runs across the whole panel."""
        across = self.ax.get_yaxis_transform(which="grid")
        rules = [line for line in self.ax.lines if line.get_transform() == across]
        return one([rule.get_ydata()[0] for rule in rules if colour(rule.get_color()) == color])

    def shapes(self, color, moving=True):
        """Return the filled patches."""
        patches = [p for p in self.ax.patches if p.get_visible() and p.get_animated() == moving]
        return [patch for patch in patches if colour(patch.get_facecolor()) == color]

    def key(self, aspect="color"):
        """Map each name in the legend to its line's colour, or to its "linestyle"."""
        legend = self.ax.get_legend()
        looks = [getattr(line, f"get_{aspect}")() for line in legend.get_lines()]
        looks = map(colour, looks) if aspect == "color" else looks
        return dict(zip([text.get_text() for text in legend.get_texts()], looks, strict=True))

    def texts(self):
        """Map the words written in the panel to their artists."""
        return {t.get_text().strip(): t for t in self.ax.texts if t.get_visible() and t.get_text()}

    def ticks(self, axis):
        """Map each tick's label on the axis "x" or "y" to its place."""
        axis = getattr(self.ax, f"{axis}axis")
        labels = [label.get_text() for label in axis.get_ticklabels()]
        return dict(zip(labels, axis.get_ticklocs(), strict=True))


def strokes(x0, y0, x1, y1):
    """Return separate strokes from each (x0, y0) to its (x1, y1), as `curves` finds them."""
    x0, y0, x1, y1 = np.broadcast_arrays(x0, y0, x1, y1)
    return np.stack([points(x0, y0), points(x1, y1)], axis=1)


def crosses(curve, words):
    """Say whether a curve passes through a text or a key in its panel."""
    drawn = Path(words.axes.transData.transform(curve))
    return drawn.intersects_bbox(words.get_window_extent(), filled=False)


def follows(curve, function, within=1e-6):
    """Assert that a curve lies on y = function(x), wherever the figure chose to sample it."""
    assert np.ptp(curve[:, 0]) > 0
    same(curve[:, 1], [function(x) for x in curve[:, 0]], within)


def follows_epochs(curve, values, within=1e-6):
    """Assert that a curve on logarithmic axes shows `values[k]` from epoch 1 to the last."""
    assert (curve[0, 0], curve[-1, 0]) == (1, len(values) - 1)
    np.testing.assert_allclose(curve[:, 1], values[curve[:, 0].astype(int)], rtol=within)


def heights(rings, loss):
    """Assert that each ring is a closed contour of `loss(x, y)`, and return the loss on each."""
    for ring in rings:
        same(ring[0], ring[-1])
        same([loss(*point) for point in ring], np.full(len(ring), loss(*ring[0])))
    return [loss(*ring[0]) for ring in rings]


def assert_named_bars(panel, color, values):
    """Assert that each row's bar is `values[name]` long, with a ring at 0. Return the names."""
    rows = panel.ticks("y")
    lengths, places = np.array([values[name] for name in rows]), np.array([*rows.values()])
    same(panel.curves(color), strokes(0, places, lengths, places))
    assert panel.dots(EXACT).tolist() == [[0, place] for place in places[lengths == 0]]
    return list(rows)
