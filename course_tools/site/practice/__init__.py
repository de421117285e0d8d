"""Exercises on the page: an editor for each, and `check` itself, run in the reader's browser."""
