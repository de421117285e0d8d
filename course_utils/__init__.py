"""What the lessons import. Data flows one way: data → solver → figure → live widget.

The solvers and `check` also run on the website, which has only numpy. So their modules import any
other library where it is used, and the names in `_LATE` are loaded when a lesson asks for them.
"""

from importlib import import_module
from typing import Any

from .data import EXAMPLE_TABLE, add_bias, breast_cancer, diabetes, diabetes_bmi, standardise
from .exercises import check
from .solvers import (
    batch_gd,
    coordinate_descent,
    elastic_net,
    lasso,
    normal_equation,
    proximal_gradient,
    ridge,
    sgd,
    subgradient,
)

_LATE = dict.fromkeys(["Scene", "epochs_slider", "live"], ".player")
_LATE |= dict.fromkeys(["load_table", "preparation", "read_table"], ".tables")

__all__ = [
    "EXAMPLE_TABLE",
    "Scene",
    "add_bias",
    "batch_gd",
    "breast_cancer",
    "check",
    "coordinate_descent",
    "diabetes",
    "diabetes_bmi",
    "elastic_net",
    "epochs_slider",
    "figures",
    "lasso",
    "live",
    "load_table",
    "normal_equation",
    "preparation",
    "proximal_gradient",
    "read_table",
    "ridge",
    "sgd",
    "standardise",
    "subgradient",
]


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})


def __getattr__(name: str) -> Any:
    if name == "figures":
        return import_module(".figures", __name__)
    if name in _LATE:
        return getattr(import_module(_LATE[name], __name__), name)
    raise AttributeError(f"module 'course_utils' has no attribute {name!r}")
