"""A user's file → cells (files) → a named grid (layout) → numbers (values) → a data set."""

from .dataset import Table, load_table, read_table
from .features import preparation

__all__ = ["Table", "load_table", "preparation", "read_table"]
