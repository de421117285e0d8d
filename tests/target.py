"""A small live figure for the browser tests, and the means to work it."""

import pytest
from lab import NOTEBOOK
from playwright.sync_api import expect

# `level` writes down every height that it is asked to draw. At 16 it loops until "go on" exists.
SET_UP = """
import time
from pathlib import Path
from ipywidgets import *
from course_utils import *

def level(ahead, delay=0):
    figure, (left, right) = figures.panels("a", "b")
    right.plot([0.9], [15], "o", color="#ff0000", ms=30)
    right.set(xlim=(0, 1), ylim=(0, 100))
    point = figures.mover(right, "#0000ff", "o", ms=12)
    def update(height=15, epochs=5, word="<b>"):
        with open("drawn.txt", "a") as file:
            print(height, epochs, file=file)
        while height == 16 and not ahead and not Path("go on").exists():
            time.sleep(0.01)
        time.sleep(delay)
        point.set_data([0.9], [height + 0 / (height - 99)])
        return f"{word} {height} at {epochs}."
    presets = {"<i>far": {"height": 80, "epochs": 200}, "other word": {"word": "<u>"}}
    return Scene(figure, update, "A target.", presets, ahead)

def show(ahead, delay=0, **more):
    open("drawn.txt", "w").close()
    Path("go on").unlink(missing_ok=True)
    height = IntSlider(15, min=0, max=100)
    return live(level(ahead, delay), height=height, epochs=epochs_slider(5, 1000), **more)
"""


class Figure:
    def __init__(self, notebook, server, number=0):
        self.notebook, self.folder = notebook, server.folder
        self.root = notebook.figures.nth(number)
        self.caption = self.root.locator(".course-caption")
        self.notice = self.root.locator(".course-notice")
        self.height, self.epochs = (self.root.locator(".widget-slider").nth(i) for i in (0, 1))
        expect(self.caption).to_be_visible()

    def drawn(self):
        lines = (self.folder / "drawn.txt").read_text().splitlines()
        return [tuple(map(int, line.split())) for line in lines]

    def wait_until_drawn(self, wanted, settle=True):
        for _ in range(300):
            if set(wanted) <= set(self.drawn()):
                return self.notebook.settle() if settle else None
            self.notebook.page.wait_for_timeout(100)
        pytest.fail(f"never drawn: {set(wanted) - set(self.drawn())}")

    def count_requests(self):
        """From now on, the page's `requests` counts the requests for frames."""
        self.notebook.page.evaluate(
            f"""window.requests = 0;
            {NOTEBOOK}.sessionContext.session.kernel.anyMessage.connect((_, {{msg}}) => {{
                if (msg.content.data?.content?.places) requests++;
            }})"""
        )

    def press(self, key):
        self.height.locator(".noUi-handle").press(key)

    def type(self, slider, text):
        slider.locator(".widget-readout").fill(text)
        slider.locator(".widget-readout").press("Enter")

    def matches_its_sliders(self):
        self.notebook.settle()
        height, epochs = self.root.locator(".widget-readout").all_inner_texts()
        expect(self.caption).to_have_text(f"<b> {height} at {epochs}.")
        return int(height), int(epochs)


def opened(server, browser, *cells, **options):
    return server.open(browser, server.write("figure.ipynb", SET_UP, *cells), **options)


def start(notebook, server):
    notebook.run_cell(0)
    notebook.run_cell(1)
    return Figure(notebook, server)
