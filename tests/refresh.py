"""Run the notebooks and store their outputs: python tests/refresh.py [NOTEBOOK ...]

What is stored depends on neither the clock nor the kernel's version, so a second run changes
nothing. A notebook that raises or writes to stderr is reported and left as it was.

drawn_with.txt names the matplotlib that drew the stored pictures. Under another one, either all
of the notebooks are stored and that file is rewritten, or nothing changes.
"""

import sys
from pathlib import Path

import matplotlib
import nbformat
from matplotlib import ft2font
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError

from course_tools.server import WIDGET_VIEW, outputs

ROOT = Path(__file__).resolve().parents[1]
PIN = ROOT / "tests/drawn_with.txt"
# A line for `pip install -r`. Builds of one version can differ in FreeType, which draws the text.
INSTALLED = f"matplotlib=={matplotlib.__version__}  # FreeType {ft2font.__freetype_version__}"
KERNEL = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}
EDITOR_STATE = ["collapsed", "execution", "lines_to_next_cell", "scrolled", "trusted"]


def drawn_with() -> str:
    return PIN.read_text(encoding="utf-8").strip()


def normalise(notebook: nbformat.NotebookNode) -> None:
    for output in outputs(notebook):
        output.get("data", {}).pop(WIDGET_VIEW, None)  # Of any widget: no widget state is stored.
    for key in ["jupytext", "widgets"]:
        notebook.metadata.pop(key, None)
    notebook.metadata.update(kernelspec=KERNEL, language_info={"name": "python"})
    for cell in notebook.cells:
        for key in EDITOR_STATE:
            cell.metadata.pop(key, None)
        if cell.cell_type == "code":
            cell.outputs = merge_streams(cell.outputs)


def merge_streams(pieces: list[nbformat.NotebookNode]) -> list[nbformat.NotebookNode]:
    """Join neighbouring pieces of printed text, which the kernel splits by the clock."""
    merged: list[nbformat.NotebookNode] = []
    for output in pieces:
        if merged and output.output_type == "stream" and merged[-1].get("name") == output.name:
            merged[-1].text += output.text
        else:
            merged.append(output)
    return merged


def executed(path: Path) -> str:
    """Run one notebook in its own folder, and return the text to store."""
    notebook = nbformat.reads(path.read_text(encoding="utf-8"), as_version=4)
    NotebookClient(
        notebook,
        kernel_name=KERNEL["name"],
        timeout=300,
        resources={"metadata": {"path": path.parent}},
    ).execute()
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            if output.output_type == "error" or output.get("name") == "stderr":
                complaint = output.get("text") or f"{output.ename}: {output.evalue}"
                raise ValueError(f"This cell:\n{cell.source}\ncomplained:\n{complaint}")
    normalise(notebook)
    return nbformat.writes(notebook) + "\n"


def store(path: Path, text: str) -> bool:
    """Write a file, and return whether that changed it."""
    changed = text != path.read_text(encoding="utf-8")
    if changed:
        path.write_text(text, encoding="utf-8", newline="\n")
    print(f"{path.name}: {'updated' if changed else 'unchanged'}", flush=True)
    return changed


def refresh(path: Path) -> bool:
    return store(path, executed(path))


def main(names: list[str]) -> int:
    course = sorted(ROOT.glob("notebooks/*.ipynb"))
    paths = [Path(name).resolve() for name in names] or course
    repin = drawn_with() != INSTALLED and not set(paths).isdisjoint(course)
    if repin and not set(paths).issuperset(course):
        print(
            f"The stored pictures are from '{drawn_with()}', and this is '{INSTALLED}'. Refresh "
            f"all of the notebooks, or first run: {sys.executable} -m pip install -r {PIN}",
            file=sys.stderr,
        )
        return 1
    status, waiting = 0, {}
    for path in paths:
        try:
            if repin:
                waiting[path] = executed(path)
            else:
                refresh(path)
        except (CellExecutionError, CellTimeoutError, DeadKernelError, OSError, ValueError) as e:
            print(f"{path.name}: FAILED, and left as it was\n{e}", file=sys.stderr)
            status = 1
    if repin and status:
        print("Nothing is stored, so that one matplotlib drew every picture.", file=sys.stderr)
    elif repin:
        for path, text in {**waiting, PIN: INSTALLED + "\n"}.items():
            store(path, text)
    return status


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
