"""Measure the website over the far link: its first slider, its drags, its verdicts and its size."""

import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, Locator, Page, sync_playwright

from course_tools.site.build import Options, build
from tests.hosting import host
from tests.lab import QUIET, find_chromium
from tests.lessons import python_blocks, tagged
from tests.relay import Relay

from .hand import sweep

SITE = Path(__file__).resolve().parents[1] / "build" / "site"
SCREEN = {"width": 1280, "height": 800}
OPENINGS = 5
DRAG_SECONDS = 1.5
LONG = 60  # steps that a slider needs for its drag to count

# Each runs in the page. The player changes the line of numbers together with the picture.
FIRST_MOVE = """async () => {
  const refresh = () => new Promise(requestAnimationFrame);
  while (!document.querySelector(".course-caption")) await refresh();
  const caption = document.querySelector(".course-caption"), before = caption.textContent;
  const slider = document.querySelector(".course-sliders input");
  slider.value = slider.value === "0" ? slider.max : 0;
  slider.dispatchEvent(new Event("input"));
  while (caption.textContent === before) await refresh();
  await refresh();
  return performance.now() / 1000;
}"""
COUNT_PICTURES = """(caption) => {
  let waiting = false;
  window.pictures = 0;
  window.observer?.disconnect();
  window.observer = new MutationObserver(() => {
    if (!waiting) requestAnimationFrame(() => { waiting = false; window.pictures += 1; });
    waiting = true;
  });
  window.observer.observe(caption, { childList: true });
}"""
VERDICT = """async (task) => {
  const verdict = task.querySelector(".verdict"), start = performance.now();
  task.querySelector("textarea").focus();
  task.querySelector(".check").click();
  while (verdict.dataset.state === "waiting") await new Promise(requestAnimationFrame);
  if (verdict.dataset.state !== "solved") throw new Error(verdict.textContent);
  return (performance.now() - start) / 1000;
}"""
SCREEN_RATE = """async () => {
  const times = [];
  while (times.length < 21) times.push(await new Promise(requestAnimationFrame));
  return 1000 / times.slice(1).map((time, k) => time - times[k]).sort((a, b) => a - b)[10];
}"""


def opening(browser: Browser, link: Relay, address: str) -> tuple[float, float]:
    """Open a page with an empty cache. Return the seconds and MB until a slider has a new frame."""
    with browser.new_page(viewport=SCREEN) as page:
        link.bytes_down = 0
        page.goto(address, wait_until="commit")
        return page.evaluate(FIRST_MOVE), link.bytes_down / 1e6


def drag(page: Page, slider: Locator) -> float:
    """Take a slider at once and sweep it to and fro. Return the pictures a second."""
    track = slider.bounding_box()
    assert track
    left, width = track["x"] + 8, track["width"] - 16  # 8 px is half a handle
    y = track["y"] + track["height"] / 2
    share = slider.evaluate("slider => slider.value / slider.max")
    page.mouse.move(left + share * width, y)
    page.mouse.down()
    rate = sweep(page, (left, width, y), share, DRAG_SECONDS, "pictures")
    page.mouse.up()
    return rate


def drags(browser: Browser, address: str) -> Iterator[tuple[str, int, float]]:
    """Yield each long slider's name, its steps, and its drag as a share of the screen's rate."""
    with browser.new_page(viewport=SCREEN) as page:
        page.goto(address)
        screen = page.evaluate(SCREEN_RATE)
        for number, figure in enumerate(page.locator(".course-live").all(), start=1):
            page.mouse.move(0, 0)
            figure.evaluate("figure => figure.scrollIntoView()")
            figure.locator(".course-caption").evaluate(COUNT_PICTURES)
            page.wait_for_timeout(1000)  # a look at the figure, before the hand comes
            for label in figure.locator("label:has([type=range])").all():
                slider, name = label.locator("input"), label.locator("span").first.inner_text()
                steps = slider.evaluate("slider => Number(slider.max) + 1")
                if steps >= LONG:
                    yield f"{number} {name}", steps, drag(page, slider) / screen


def verdicts(browser: Browser, address: str, number: int) -> Iterator[tuple[str, float]]:
    """Check a lesson's solutions, with an empty cache. The first, which waits, comes twice."""
    blocks = [block for cell in tagged(number, "solution") for block in python_blocks(cell)]
    with browser.new_page(viewport=SCREEN) as page:
        page.goto(address)
        tasks = page.locator(".task[data-task]").all()
        for task in tasks[:1] + tasks:
            name = task.evaluate("task => JSON.parse(task.dataset.task).name")
            solution = next(block for block in blocks if f"def {name}(" in block)
            task.locator("textarea").evaluate("(area, code) => area.value = code", solution)
            yield name, task.evaluate(VERDICT)


def main(arguments: list[str]) -> None:
    """Measure build/site as it is. It is built first if it is missing, or if given "build"."""
    built = "not built in this run"
    if "build" in arguments or not SITE.exists():
        start = time.perf_counter()
        build(Options(to=SITE))
        built = f"built in {(time.perf_counter() - start) / 60:.1f} minutes"
    size = sum(path.stat().st_size for path in SITE.rglob("*") if path.is_file()) / 1e6
    lessons = sorted(path.name for path in SITE.glob("0*.html"))

    with sync_playwright() as playwright, host(SITE) as port:
        browser = playwright.chromium.launch(executable_path=find_chromium(playwright), args=QUIET)
        link = Relay(port)
        home = f"http://127.0.0.1:{link.port}/"
        print(f"\n## The website over the far link, in Chromium {browser.version}\n")
        print("| Lesson.figure slider | Steps | Drag, of the screen's rate |\n| --- | --- | --- |")
        try:
            openings = [opening(browser, link, home + lessons[0]) for _ in range(OPENINGS)]
            shares = []
            for lesson in lessons:
                for name, steps, share in drags(browser, home + lesson):
                    print(f"| {lesson[1]}.{name} | {steps} | {share:.0%} |", flush=True)
                    shares.append(share)
            checks = [list(verdicts(browser, home + n, int(n[:2]))) for n in lessons[1:]]
        finally:
            browser.close()
            link.close()

    seconds, megabytes = (median(column) for column in zip(*openings, strict=True))
    print("\n| Measure | Result |\n| --- | --- |")
    print(
        f"| From lesson 0's address to a slider that works | {seconds:.2f} s, {megabytes:.2f} MB |"
    )
    print(f"| Drag, median of {len(shares)} sliders | {median(shares):.0%} of the screen's rate |")
    first = [times[0][1] for times in checks]
    later = sorted((seconds, name) for times in checks for name, seconds in times[1:])
    print(
        f"| From the first touch of an editor to a verdict, median of {len(first)} lessons "
        f"| {median(first):.1f} s; the slowest {max(first):.1f} s |"
    )
    print(
        f"| A later verdict, median of {len(later)} | {median(s for s, _ in later):.2f} s; "
        f"the slowest {later[-1][0]:.2f} s ({later[-1][1]}) |"
    )
    print(f"| The whole site | {size:.0f} MB, {built} |")
