"""Run a notebook in a kernel that records each live figure as it is shown."""

import asyncio
import os
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import DeadKernelError
from nbconvert.filters import strip_ansi
from traitlets.config import Config

from .. import Refusal, cells

# Several kernels run side by side, and would fight for the cores.
ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")


def run(path: Path, site: Path, most_frames: int) -> nbformat.NotebookNode:
    """Return the notebook with fresh outputs. Its figures' frames are written into `site`."""
    if cells.read(path) is None:
        raise Refusal(f"{path.name} cannot be read as a notebook.")
    print(f"Running {path.name}", flush=True)
    notebook = nbformat.read(path, as_version=4)
    for cell in cells.code_cells(notebook):
        if "notebook-only" in cells.tags(cell) and not cell["source"].startswith("%%"):
            cell["source"] += "\npass"  # The cell still runs, but shows no figure to be recorded.
    start = f"__import__('{__package__}.recording').site.recording.start"
    notebook.cells.insert(0, nbformat.v4.new_code_cell(f"{start}({str(site)!r}, {most_frames})"))

    # A fault in drawing a figure is an output of its cell, but does not make the cell fail.
    def stop_at_error(cell: nbformat.NotebookNode, cell_index: int, **_: object) -> None:
        errors = [output for output in cell.outputs if output.output_type == "error"]
        if errors and "raises-exception" not in cells.tags(cell):
            trace = strip_ansi("\n".join(errors[0].traceback))
            raise Refusal(f"Cell {cell_index} of {path.name} failed:\n{trace}")

    client = NotebookClient(
        notebook,
        kernel_name="python3",
        config=Config(KernelManager={"transport_encryption": "auto"}),
        store_widget_state=False,
        coalesce_streams=True,  # or a printed table may arrive in pieces
        on_cell_executed=stop_at_error,
    )
    try:
        # Windows would choose a Proactor loop, which cannot watch pyzmq's sockets.
        with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
            runner.run(client.async_execute(cwd=path.parent, env=os.environ | ONE_THREAD))
    except DeadKernelError:
        raise Refusal(f"The kernel died while it ran {path.name}.") from None
    del notebook.cells[0]
    return notebook
