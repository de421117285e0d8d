"""Run a command that starts a Jupyter server on the loopback, and call its API with no browser."""

import json
import os
import re
import socket
import subprocess
import time
from contextlib import contextmanager
from urllib.request import ProxyHandler, Request, build_opener

import psutil

PRIVATE = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR"]


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Running:
    def __init__(self, process, log, port):
        self.process, self.log = process, log
        for _ in range(1200):
            printed = log.read_text("utf-8", "replace")
            found = re.search(r"(http://127\.0\.0\.1\S*?)/lab\S*token=(\w+)\s", printed)
            if (found and listens(port)) or process.poll() is not None:  # It prints, then listens.
                break
            time.sleep(0.1)
        assert found, printed
        self.address, self.root, self.token = found[0].strip(), found[1], found[2]

    def api(self, path, model=None, token=None):
        request = Request(
            f"{self.root}/api/{path}?token={token or self.token}",
            data=model and json.dumps(model).encode(),
            method="PUT" if model else "GET",
        )
        with build_opener(ProxyHandler({})).open(request, timeout=60) as response:
            return json.load(response)


@contextmanager
def serve(command, home, settings):
    """Start `command` in `home`, which also takes the place of the user's Jupyter folders."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = str(free.getsockname()[1])
    log = home / "log"
    with log.open("w") as output:
        process = subprocess.Popen(
            [*command, "--port", port, "--ip", "127.0.0.1", "--no-browser"],
            cwd=home,
            env=os.environ | {name: str(home / name) for name in PRIVATE} | settings,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        )
    try:
        yield Running(process, log, int(port))
    finally:
        if os.name == "nt" and process.poll() is None:  # There the server is the command's child.
            for child in psutil.Process(process.pid).children(recursive=True):
                child.terminate()
        process.terminate()
        process.wait()
