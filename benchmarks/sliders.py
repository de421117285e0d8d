"""Time every slider of every lesson in real JupyterLab, beside the three references."""

import ast
import random
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import median
from typing import Any

import nbformat
from playwright.sync_api import Browser, Locator, sync_playwright

from tests.lab import QUIET, Notebook, Server, find_chromium

from .references import REFERENCES, SET_UP

PROBE = Path(__file__).with_name("probe.js").read_text("utf-8")
PRESSES = 10  # the shortest slider has this many steps to the right of its default
DRAG_SECONDS = 1.5
Row = dict[str, Any]


def press(notebook: Notebook, slider: Locator, key: str, count: int = PRESSES) -> Row:
    """Walk a slider over new values with the keyboard. Return the median time and most bytes."""
    page, frames = notebook.page, []
    slider.locator(".noUi-handle").focus()
    notebook.settle()
    page.evaluate("probe.reset()")
    for _ in range(count):
        time.sleep(random.uniform(0, 1 / 60))  # fall anywhere between two screen refreshes
        page.keyboard.press(key)
        frames.append(page.evaluate("probe.next()"))
    return {"ms": median(f["ms"] for f in frames), "bytes": max(f["bytes"] for f in frames)}


def drag(notebook: Notebook, slider: Locator) -> float:
    """Sweep a slider to and fro, with a mouse move for each refresh. Return pictures a second."""
    page, track = notebook.page, slider.locator(".noUi-base").bounding_box()
    assert track
    slider.locator(".noUi-handle").hover()
    page.mouse.down()
    notebook.settle()
    page.evaluate("probe.reset()")
    start, turn = time.perf_counter(), 0.0
    while time.perf_counter() - start < DRAG_SECONDS:
        turn += 0.0537
        page.mouse.move(track["x"] + abs(turn % 2 - 1) * track["width"], track["y"])
    rate = page.evaluate("probe.pictures") / (time.perf_counter() - start)
    page.mouse.up()
    return rate


def put(slider: Locator, value: str) -> None:
    slider.locator(".widget-readout").fill(value)
    slider.locator(".widget-readout").press("Enter")


def measure(notebook: Notebook, figure: Locator, with_ends: bool) -> list[Row]:
    """Measure each slider from its default, then at both its ends with the most epochs."""
    notebook.show(figure)
    figure.evaluate(PROBE)
    notebook.page.evaluate("probe.calm()")
    sliders = {s.locator("label").inner_text(): s for s in figure.locator(".widget-slider").all()}
    defaults = {name: s.locator(".widget-readout").inner_text() for name, s in sliders.items()}
    rows = []
    for name, slider in sliders.items():
        row = press(notebook, slider, "ArrowRight") | {"slider": name, "worst": 0}
        row["rate"] = drag(notebook, slider)
        for end, key in [("Home", "ArrowRight"), ("End", "ArrowLeft")] if with_ends else []:
            if "epochs" in sliders:
                sliders["epochs"].locator(".noUi-handle").press("End")
            slider.locator(".noUi-handle").press(end)
            there = press(notebook, slider, key)
            row["worst"] = max(row["worst"], row["ms"], there["ms"])
            row["bytes"] = max(row["bytes"], there["bytes"])
        for other, value in defaults.items():
            put(sliders[other], value)
        rows.append(row)
    return rows


def measure_references(browser: Browser, server: Server) -> dict[str, list[Row]]:
    name = server.write("references.ipynb", SET_UP, *REFERENCES.values())
    with server.open(browser, name) as notebook:
        notebook.run_all()
        figures = notebook.page.locator(".bench-figure")
        figures.nth(2).locator("img").wait_for(state="attached")
        return {way: measure(notebook, figures.nth(i), False) for i, way in enumerate(REFERENCES)}


def timed_run(notebook: Notebook) -> float:
    start = time.perf_counter()
    notebook.run_all()
    return time.perf_counter() - start


def measure_lesson(browser: Browser, server: Server, lesson: Path, full: bool) -> Row:
    result: Row = {}
    if full:
        cells = nbformat.read(lesson, as_version=4).cells
        tree = ast.parse("\n".join(cell.source for cell in cells if cell.cell_type == "code"))
        imports = [ast.unparse(n) for n in tree.body if isinstance(n, ast.Import | ast.ImportFrom)]
        with server.open(browser, server.write("imports.ipynb", "\n".join(imports))) as notebook:
            result["imports"] = timed_run(notebook)
    with server.open(browser, lesson.name) as notebook:
        result["run"] = timed_run(notebook)
        notebook.settle()
        result["sliders"] = [
            row | {"slider": f"{lesson.name[1]}.{place} {row['slider']}"}
            for place, figure in enumerate(notebook.figures.all(), 1)
            for row in measure(notebook, figure, full)
        ]
        processes = [server.process, *server.process.children(recursive=True)]
        result["mb"] = sum(process.memory_info().rss for process in processes) / 1e6
    return result


def report(browser: Browser, server: Server, chosen: list[str], full: bool) -> None:
    references, lessons = defaultdict(list), {}
    paths = [p for p in sorted(server.folder.glob("0*.ipynb")) if not chosen or p.name[1] in chosen]
    for place, lesson in enumerate(paths):
        if place % 3 == 0:  # spread the references over the run, as the machine's mood changes
            for way, rows in measure_references(browser, server).items():
                references[way] += rows
        print(f"Measuring {lesson.stem}", file=sys.stderr, flush=True)
        lessons[lesson.stem] = measure_lesson(browser, server, lesson, full)
    sliders = [row for lesson in lessons.values() for row in lesson["sliders"]]

    print("| Lesson.figure slider | Key press, ms | At its worst end | Drag, /s | Frame, kB |")
    print("| --- | --- | --- | --- | --- |")
    summaries = [
        {key: median(row[key] for row in rows) for key in ("ms", "rate")}
        | {key: max(row[key] for row in rows) for key in ("worst", "bytes")}
        | {"slider": f"**{way}**"}
        for way, rows in (references | {"the course": sliders}).items()
    ]
    for row in sliders + summaries:
        worst = f"{row['worst']:.1f}" if row["worst"] else ""
        cells = f"{row['ms']:.1f} | {worst} | {row['rate']:.0f} | {row['bytes'] / 1000:.1f}"
        print(f"| {row['slider']} | {cells} |")
    if full:
        print("\n| Lesson | Run All, s | Imports alone, s | Ratio | Server and kernel, MB |")
        print("| --- | --- | --- | --- | --- |")
        for name, row in lessons.items():
            times = f"{row['run']:.1f} | {row['imports']:.1f} | {row['run'] / row['imports']:.1f}"
            print(f"| {name} | {times} | {row['mb']:.0f} |")


def main(chosen: list[str]) -> None:
    """`chosen` may name lessons by their digit, and a server: "course" or "stock"."""
    digits = [word for word in chosen if word.isdigit()]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(playwright), args=QUIET)
        for kind in [word for word in chosen if not word.isdigit()] or ["course", "stock"]:
            setting = "a stock server" if kind == "stock" else "regression-course (TCP_NODELAY)"
            print(f"\n## Under {setting}, in Chromium {browser.version}\n", flush=True)
            with tempfile.TemporaryDirectory() as folder:
                server = Server(folder, stock=kind == "stock")
                try:
                    report(browser, server, digits, full=kind != "stock")
                finally:
                    server.stop()
