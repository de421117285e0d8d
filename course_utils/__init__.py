"""What the lessons import. Data flows one way: data → solver → figure → live widget."""

from . import figures
from .data import EXAMPLE_TABLE, add_bias, breast_cancer, diabetes, diabetes_bmi, standardise
from .exercises import check
from .live import live
from .scene import Scene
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
from .tables import load_table, preparation, read_table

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
