"""A hand on the mouse. Unlike Playwright's own, it does not wait for the page to take each move."""

import json
import time

from playwright.sync_api import Page

MOVES_A_SECOND, STRIDE = 60, 0.0537  # a stride is a share of the track


def sweep(
    page: Page, track: tuple[float, float, float], share: float, seconds: float, counter: str
) -> float:
    """Move the pressed mouse to and fro, from this share of the track. Return pictures a second.

    `track` is its left end, its width and its y. `counter` is the page's count of painted pictures.
    """
    left, width, y = track
    browser = page.context.new_cdp_session(page)
    target = browser.send("Target.getTargetInfo")["targetInfo"]["targetId"]
    line = browser.send("Target.attachToTarget", {"targetId": target})
    since = page.evaluate(f"{counter} = 0, performance.now()")
    start = time.perf_counter()
    for k in range(1, round(seconds * MOVES_A_SECOND) + 1):
        x = left + abs((1 + share + k * STRIDE) % 2 - 1) * width
        move = {"type": "mouseMoved", "x": x, "y": y, "button": "left", "buttons": 1}
        message = json.dumps({"id": k, "method": "Input.dispatchMouseEvent", "params": move})
        browser.send("Target.sendMessageToTarget", line | {"message": message})
        time.sleep(max(0, start + k / MOVES_A_SECOND - time.perf_counter()))
    return page.evaluate(f"1000 * {counter} / (performance.now() - {since})")
