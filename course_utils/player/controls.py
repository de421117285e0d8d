"""The sliders: one for epochs, the steps that any can take, and how the browser names a value.

The browser holds a choice among options as its index, and any other value as it is. That is the
control's *position*.
"""

import math
from numbers import Real
from typing import Any

import ipywidgets as widgets
import numpy as np

MOST_STEPS = 10_001  # a finer slider counts as having no steps, and is not fetched ahead
_RANGED = widgets.IntSlider | widgets.FloatSlider | widgets.FloatLogSlider


def epochs_slider(value: int, most: int) -> widgets.SelectionSlider:
    """Return a slider from 1 to `most` epochs: single steps up to 30, and then ever wider ones."""
    epochs = {value, most, *range(1, 31)}
    round_numbers = [*range(10, 20), *range(20, 50, 2), *range(50, 100, 5)]
    for power in range(len(str(most))):
        epochs.update(number * 10**power for number in round_numbers)
    options = sorted(count for count in epochs if count <= most)
    return widgets.SelectionSlider(options=options, value=value, description="epochs")


def trait(control: Any) -> str:
    """Name the trait that holds a control's position."""
    return "index" if control.has_trait("index") else "value"


def position(control: Any) -> Any:
    to_json = control.trait_metadata(trait(control), "to_json")
    place = getattr(control, trait(control))
    return to_json(place, control) if to_json else place


def same(a: Any, b: Any) -> bool:
    """Compare two positions. The browser sends a float back with other last digits."""
    if isinstance(a, int | float) and isinstance(b, int | float):
        return math.isclose(a, b)
    return a == b


def value_at(control: Any, place: Any) -> Any:
    """Return the value that a control would have at a position, without moving it."""
    if trait(control) == "value":
        from_json = control.trait_metadata("value", "from_json")
        if from_json:
            return from_json(place, control)
        return control.traits()["value"].validate(control, place)  # JSON writes 2.0 as 2
    if isinstance(place, list | tuple):
        return tuple(control._options_values[index] for index in place)
    return None if place is None else control._options_values[place]


def steps(control: Any) -> list[Any]:
    """List the positions that a control can take, in order, or none if they cannot be listed."""
    if trait(control) == "index":
        return [] if isinstance(control.index, tuple) else list(range(len(control._options_values)))
    if isinstance(control.value, bool):
        return [False, True]
    if not (isinstance(control, _RANGED) and control.step):
        return []
    count = math.ceil((control.max - control.min) / control.step - 1e-9)
    if count >= MOST_STEPS:
        return []
    grid = np.append(control.min + control.step * np.arange(count), control.max).round(12)
    if isinstance(control, widgets.FloatLogSlider):
        grid = control.base**grid
    return grid.tolist()


def nearest(control: Any, value: Any) -> Any:
    """Return the position nearest to a preset's value, or None if the control cannot go there."""
    places = steps(control)
    if not places:
        return _without_steps(control, value)
    values = [value_at(control, place) for place in places]
    if not all(isinstance(number, Real) for number in [value, *values]):
        return places[values.index(value)] if value in values else None
    misses = np.abs(np.array(values, dtype=float) - value)
    if min(values) <= value <= max(values) or misses.min() <= 1e-9 * abs(value):
        return places[misses.argmin()]
    return None


def _without_steps(control: Any, value: Any) -> Any:
    if trait(control) == "index" or not isinstance(value, Real | str):
        return None
    if isinstance(control, widgets.FloatLogSlider):
        return value if control.base**control.min <= value <= control.base**control.max else None
    if hasattr(control, "min"):
        return value if control.min <= value <= control.max else None
    return value
