"""The regression-course command: fill a folder with the lessons, and open it in JupyterLab."""

import io
import os
import signal
import subprocess
import sys
from pathlib import Path
from urllib.parse import quote

from . import PACKAGE, Refusal
from .folders import fill
from .options import parse


def start_lab(folder: Path, lab_options: list[str]) -> None:
    """Become JupyterLab, so that this process's memory is given back."""
    config = [os.environ.get("JUPYTER_CONFIG_PATH"), str(PACKAGE / "jupyter")]
    environment = os.environ | {
        "JUPYTER_CONFIG_PATH": os.pathsep.join(filter(None, config)),
        "JUPYTER_PREFER_ENV_PATH": "1",  # This Python's kernel, not another one named python3.
    }
    command = [sys.executable, "-P", "-m", "jupyterlab", str(folder), "--allow-root", *lab_options]
    notebooks = sorted(path.name for path in folder.glob("[!.]*.ipynb"))
    if notebooks and not any("default_url" in option for option in lab_options):
        command.append(f"--LabApp.default_url=/lab/tree/{quote(notebooks[0])}")
    if sys.platform == "win32":  # Windows cannot replace a process.
        lab = subprocess.Popen(command, env=environment)
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is JupyterLab's to answer.
        sys.exit(lab.wait())
    os.execve(sys.executable, command, environment)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # The console may lack a letter of a file's name.
        sys.stdout.reconfigure(errors="backslashreplace")
    options = parse(sys.argv[1:])
    folder = options.folder
    try:
        notes = fill(folder, options.own, options.lessons, options.no_solutions, options.include)
    except Refusal as refusal:
        sys.exit(f"Nothing was copied. {refusal}")
    except OSError as error:
        reason = "A file is in the way" if isinstance(error, FileExistsError) else error.strerror
        culprit = Path(error.filename or folder)
        if options.own and culprit.is_relative_to(options.own) and not error.filename2:
            sys.exit(f"Nothing was copied. Cannot read {culprit}. {reason}.")
        sys.exit(f"Cannot put the lessons in {folder}. {reason or error}. Choose another FOLDER.")
    print(*notes, f"The lessons are in {folder}", sep="\n", flush=True)
    if not options.copy_only:
        start_lab(folder, options.lab_options)
