"""Time the lessons' sliders under plain `jupyter lab`, near and far, beside bqplot."""

import random
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from statistics import median
from typing import Any

from playwright.sync_api import Browser, Locator, Page, sync_playwright

from tests.lab import QUIET, Notebook, Server, find_chromium
from tests.relay import Relay

from .hand import sweep
from .references import REFERENCES, SET_UP

PROBE = Path(__file__).with_name("probe.js").read_text("utf-8").replace("export default", "")
LINKS = {"near": (0.0, 1e12), "far": (0.1, 20e6)}  # the round trip in seconds, and bits a second
PRESSES, DRAG_SECONDS = 3, 1.0
THEIRS = "With a student's solver"
Row = dict[str, Any]


def press(page: Page, key: str, wait: float) -> float:
    time.sleep(wait + random.uniform(0, 1 / 60))  # fall anywhere between two screen refreshes
    page.keyboard.press(key)
    return page.evaluate("probe.delay()")


def drag(page: Page, slider: Locator) -> float:
    """Sweep a slider to and fro. Return the pictures a second."""
    track, handle = (slider.locator(part).bounding_box() for part in (".noUi-base", ".noUi-handle"))
    assert track and handle
    share = (handle["x"] - track["x"]) / track["width"]
    page.mouse.move(handle["x"] + handle["width"] / 2, handle["y"] + handle["height"] / 2)
    page.mouse.down()
    page.evaluate("probe.costs = []")
    way = track["x"], track["width"], track["y"]
    rate = sweep(page, way, share, DRAG_SECONDS, "probe.pictures")
    page.mouse.up()
    page.evaluate("probe.drain()")
    return rate


def inward(slider: Locator) -> str:
    """Return the arrow key that moves a slider towards its middle."""
    low, now, high = (
        float(slider.locator(".noUi-handle").get_attribute(f"aria-value{part}") or 0)
        for part in ("min", "now", "max")
    )
    return "ArrowRight" if now - low < high - now else "ArrowLeft"


def measure(notebook: Notebook, figure: Locator, most: int, drags: int = 1) -> Iterator[Row]:
    """Come to each slider cold: press a key at once, drag a second later, and press some more."""
    page = notebook.page
    page.mouse.move(0, 0)
    page.evaluate("document.activeElement.blur()")
    notebook.show(figure)
    figure.evaluate(PROBE)
    idle = min(page.evaluate("probe.runCells(0)")[0] for _ in range(2))
    time.sleep(0.05)
    for place, slider in enumerate(figure.locator(".widget-slider").all()[:most]):
        key, name = inward(slider), slider.locator("label").inner_text()
        arrived = slider.locator(".noUi-handle").evaluate(
            "handle => { probe.bytes = 0; handle.focus(); return performance.now() }"
        )
        cold = press(page, key, wait=0)
        cells = page.evaluate("end => probe.runCells(end)", arrived + 1000)
        rate = median(drag(page, slider) for _ in range(drags))
        frame = median(page.evaluate("probe.costs") or [0])
        key = inward(slider)
        yield {
            "name": name,
            "press": median(press(page, key, wait=0.1) for _ in range(PRESSES)),
            "rate": rate,
            "frame": frame,
            "cold": None if place else cold,  # a figure's other sliders may be fetched by then
            "cell": max(cells) - idle,
            "kB": page.evaluate("probe.bytes") / 1000,
        }


def each_link(notebook: Notebook, relay: Relay) -> Iterator[tuple[str, float]]:
    """Run the notebook afresh over each link. Yield its name, and the seconds that the run took."""
    for link, (relay.round_trip, relay.bits_a_second) in LINKS.items():
        start = time.perf_counter()
        notebook.run_all()
        yield link, time.perf_counter() - start
    relay.round_trip, relay.bits_a_second = LINKS["near"]


def measure_all(browser: Browser, server: Server, relay: Relay, chosen: list[str]) -> None:
    rows: dict[tuple[str, str], list[Row]] = defaultdict(list)
    runs, memory = {}, {}
    for lesson in sorted(server.folder.glob("0*.ipynb")):
        if chosen and lesson.name[1] not in chosen:
            continue
        with server.open(browser, lesson.name, port=relay.port) as notebook:
            for link, seconds in each_link(notebook, relay):
                runs.setdefault(lesson.stem, seconds)
                for place, figure in enumerate(notebook.figures.all(), 1):
                    theirs = "Yours" in (figure.locator(".course-caption").text_content() or "")
                    kind = THEIRS if theirs else "The course"
                    most = 9 if theirs or link == "far" else 1
                    drags = 5 if theirs else 1  # These keep no frames, so each drag is as cold.
                    for row in measure(notebook, figure, most, drags):
                        row["name"] = f"{lesson.name[1]}.{place} {row['name']}"
                        rows[link, kind].append(row)
                        print(link, rounded(row), file=sys.stderr, flush=True)
                processes = [server.process, *server.process.children(recursive=True)]
                memory.setdefault(lesson.stem, sum(p.memory_info().rss for p in processes) / 1e6)

    name = server.write("references.ipynb", SET_UP, *REFERENCES.values())
    with server.open(browser, name, port=relay.port) as notebook:
        for link, _ in each_link(notebook, relay):
            for place, way in enumerate(REFERENCES):
                figure = notebook.page.locator(".bench-figure").nth(place)
                rows[link, way] += measure(notebook, figure, 2)
                rows[link, way] += measure(notebook, figure, 1)
        screen = notebook.page.evaluate("probe.screenRate()")

    print(f"\n## Sliders, in Chromium {browser.version}, on a screen of {screen:.0f} Hz\n")
    report(rows)
    report_solvers(rows)
    print("\n| Lesson | Run All, s | Server and kernel, MB |\n| --- | --- | --- |")
    for name, seconds in runs.items():
        print(f"| {name} | {seconds:.1f} | {memory[name]:.0f} |")


def rounded(row: Row) -> Row:
    return {key: round(value) if isinstance(value, float) else value for key, value in row.items()}


def report(rows: dict[tuple[str, str], list[Row]]) -> None:
    columns: dict[str, tuple[str, Callable[..., float]]] = {
        "Key press, ms": ("press", median),
        "First press, ms": ("cold", median),
        "Drag, /s": ("rate", median),
        "Slowest drag, /s": ("rate", min),
        "Longest wait of a cell, ms": ("cell", max),
        "Most fetched, kB": ("kB", max),
    }
    print(f"| Link | Figure | Sliders | {' | '.join(columns)} |")
    print("| --- " * (len(columns) + 3) + "|")
    for (link, kind), group in sorted(rows.items(), key=lambda item: item[0][0], reverse=True):
        figures = [
            f"{summary(row[key] for row in group if row[key] is not None):.0f}"
            for key, summary in columns.values()
        ]
        print(f"| {link} | {kind} | {len(group)} | {' | '.join(figures)} |")


def report_solvers(rows: dict[tuple[str, str], list[Row]]) -> None:
    """List each slider that waits for a student's solver: its rate hangs on a frame's cost."""
    bqplot = median(row["rate"] for row in rows["far", "bqplot"])
    print(f"\n| {THEIRS} | A frame, ms | Drag near, /s | Drag far, /s | Times bqplot, far |")
    print("| --- " * 5 + "|")
    for near, far in zip(rows["near", THEIRS], rows["far", THEIRS], strict=True):
        figures = " | ".join(f"{n:.0f}" for n in (far["frame"], near["rate"], far["rate"]))
        print(f"| {far['name']} | {figures} | {far['rate'] / bqplot:.1f} |")


def main(chosen: list[str]) -> None:
    """`chosen` may name lessons by their digit."""
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        browser = playwright.chromium.launch(executable_path=find_chromium(playwright), args=QUIET)
        server = Server(folder, stock=True)
        try:
            with closing(Relay(server.port, *LINKS["near"])) as relay:
                measure_all(browser, server, relay, chosen)
        finally:
            server.stop()
