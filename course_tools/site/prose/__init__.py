"""Draw Markdown and formulas as JupyterLab does, with its own libraries."""
