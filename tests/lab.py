"""Start a real JupyterLab, and drive it in Chromium. The tests and the benchmarks share this."""

import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager, suppress
from pathlib import Path

import nbformat
import psutil

NOTEBOOK = "jupyterapp.shell.currentWidget"
ACTIVE = f"{NOTEBOOK}.content.activeCellIndex"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-gpu"]


def find_chromium(playwright):
    """Return the path of the system's Chromium or Chrome, or of Playwright's own, or None."""
    names = ["chromium", "chromium-browser", "google-chrome", playwright.chromium.executable_path]
    return next(filter(None, map(shutil.which, names)), None)


class Server:
    """JupyterLab on `folder`/course: under the regression-course command, or a stock server."""

    def __init__(self, folder, stock=False):
        self.folder, self.token = Path(folder) / "course", secrets.token_hex(16)
        self.settings = Path(folder) / "JUPYTER_CONFIG_DIR" / "lab" / "user-settings"
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port = probe.getsockname()[1]
        launcher = [sys.executable, "-c", "from course_tools.launch import main; main()"]
        if stock:
            subprocess.run([*launcher, self.folder, "--copy-only"], check=True, capture_output=True)
            launcher = [sys.executable, "-m", "jupyterlab", "--allow-root"]
        options = [
            f"--port={self.port}",
            "--ip=127.0.0.1",
            "--no-browser",
            "--expose-app-in-browser",
        ]
        private = ["JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR"]
        environment = os.environ | {name: str(Path(folder) / name) for name in private}
        log = Path(folder) / "server.log"
        with log.open("w") as output:
            self.process = psutil.Popen(
                [*launcher, self.folder, *options],
                env=environment | {"JUPYTER_TOKEN": self.token},
                stdout=output,
                stderr=output,
            )
        for _ in range(600):
            with suppress(OSError), socket.create_connection(("127.0.0.1", self.port)):
                return
            time.sleep(0.1)
        self.stop()
        raise RuntimeError(f"JupyterLab did not start:\n{log.read_text()}")

    def url(self, path, port=None):
        return f"http://127.0.0.1:{port or self.port}/{path}?token={self.token}"

    def api(self, path, method="GET"):
        request = urllib.request.Request(self.url(f"api/{path}"), method=method)
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as answer:
            return answer.read()

    def write(self, name, *sources):
        cells = [nbformat.v4.new_code_cell(source) for source in sources]
        kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), self.folder / name)
        return name

    def stop(self):
        self.process.terminate()
        self.process.wait(30)

    @contextmanager
    def open(self, browser, name, width=1366, height=768, port=None, routes=None):
        """Open a notebook in a new browser profile, and shut all kernels down afterwards."""
        shutil.rmtree(self.settings, ignore_errors=True)  # a theme, or a deck left running
        page = browser.new_page(viewport={"width": width, "height": height})
        page.set_default_timeout(60_000)
        for address, answer in (routes or {}).items():
            page.route(address, answer)
        try:
            page.goto(self.url(f"lab/workspaces/{secrets.token_hex(4)}/tree/{name}", port))
            page.wait_for_function(
                f"window.{NOTEBOOK.replace('.', '?.')}?.sessionContext?.session?.kernel?.status"
                " == 'idle'"
            )
            page.locator("#jupyterlab-splash").wait_for(state="detached")
            yield Notebook(page)
        finally:
            page.close()
        for session in json.loads(self.api("sessions")):
            self.api(f"sessions/{session['id']}", "DELETE")


class Notebook:
    def __init__(self, page):
        self.page, self.figures = page, page.locator(".course-live")

    def command(self, name, wait=True, **arguments):
        call = f"jupyterapp.commands.execute('{name}', a)"
        self.page.evaluate(f"async a => {{ {'await' * wait} {call} }}", arguments)

    def run_all(self):
        self.command("notebook:run-all-cells")

    def run_cell(self, index, wait=True):
        self.page.evaluate(f"{ACTIVE} = {index}")
        self.command("notebook:run-cell", wait)

    def cells(self):
        """Return each cell's kind and source, as they would be saved."""
        cells = self.page.evaluate(f"{NOTEBOOK}.model.toJSON().cells")
        return [(cell["cell_type"], cell["source"]) for cell in cells]

    def settle(self):
        """Wait until the kernel has answered all that the widgets have sent or held back."""
        self.page.evaluate(
            f"""async () => {{
                for (let i = 0; i < 3; i++) {{
                    const kernel = {NOTEBOOK}.sessionContext.session.kernel;
                    await kernel.requestExecute({{code: '', silent: true}}).done;
                    await new Promise(done => setTimeout(done, 50));
                }}
            }}"""
        )

    def show(self, element):
        """Scroll to an element. Cells off the screen have no true size yet, so repeat."""
        for _ in range(3):
            element.evaluate("e => e.scrollIntoView({block: 'center'})")
            self.page.wait_for_timeout(100)

    def drag(self, slider, *shares, steps=1):
        """Drag a slider's handle through positions from 0, the left end, to 1."""
        track = slider.locator(".noUi-base").bounding_box()
        slider.locator(".noUi-handle").hover()
        self.page.mouse.down()
        for share in shares:
            x = track["x"] + share * track["width"]
            self.page.mouse.move(x, track["y"] + track["height"] / 2, steps=steps)
        self.page.mouse.up()
