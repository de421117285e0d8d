"""What the lessons import. Data flows one way: data → solver → figure → live widget."""

from typing import Any

from . import figures
from .data import EXAMPLE_TABLE, add_bias, breast_cancer, diabetes, diabetes_bmi, standardise
from .exercises import check
from .player import Scene, epochs_slider, live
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
    """Import the file readers only when a lesson asks for one."""
    if name in ("load_table", "preparation", "read_table"):
        from . import tables

        return getattr(tables, name)
    raise AttributeError(f"module 'course_utils' has no attribute {name!r}")
