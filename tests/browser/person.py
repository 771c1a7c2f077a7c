"""A person's hands: raw pointer coordinates, and no scrolling but by the wheel, to what is out of sight.

Playwright's own `locator.click()` scrolls first, and so hides every fault of a half-hidden page.
"""

import time
from math import dist

from browser.servers import PATIENCE

LAPTOP = {"viewport": {"width": 1366, "height": 768}}
PHONE = {"viewport": {"width": 390, "height": 750}, "has_touch": True, "device_scale_factor": 2}
PHONE_SIDEWAYS = {**PHONE, "viewport": {"width": 844, "height": 340}}

APART = 0.6  # seconds between two clicks on one spot that are not meant as a double click

# Where a spot of an element is, once it has stopped moving, and whether a pointer would hit it there.
FIND = """async (element, [across, down]) => {
    const find = () => {
        const box = element.getBoundingClientRect();
        return [box.left + across * box.width, box.top + down * box.height];
    };
    const before = find();
    await new Promise(requestAnimationFrame);
    const [x, y] = find(), root = element.getRootNode();
    return {x, y, still: y === before[1], seen: element.contains(root.elementFromPoint(x, y))};
}"""

# On a busy machine a turn of the wheel lands late, and the cells that it brings into sight shift the page.
SETTLE = """async (element) => {
    for (let top, frames = 0; frames < 12; frames++) {
        await new Promise(requestAnimationFrame);
        if (top !== (top = element.getBoundingClientRect().top)) frames = 0;
    }
}"""


class Person:
    """Each gesture takes a locator, and `at`: a spot of it, in shares of its width and height."""

    def __init__(self, page):
        self.page = page
        self._last = None, (0, 0), 0  # what was pressed, where, and when

    def find(self, target, at=(0.5, 0.5)):
        """The spot on the screen. If it is out of sight, turn the wheel until it shows."""
        target.wait_for()
        deadline, window = time.monotonic() + PATIENCE, self.page.viewport_size
        while not ((spot := target.evaluate(FIND, list(at)))["seen"] and spot["still"]):
            assert time.monotonic() < deadline, f"{target} is covered, or can't be scrolled to: {spot}"
            if spot["still"]:
                far, middle = spot["y"] - 0.6 * window["height"], 0.6 * window["height"]
                self.page.mouse.move(min(spot["x"], window["width"] - 40), middle)
                self.page.mouse.wheel(0, far / 2)
                target.evaluate(SETTLE)
        return spot["x"], spot["y"]

    def click(self, target, at=(0.5, 0.5), *, button="left"):
        self.page.mouse.click(*self._aim(target, at), button=button)
        self._done()

    def double_click(self, target, at=(0.5, 0.5), *, between=lambda: None, shake=0):
        """`between` runs after the first click, and the second lands `shake` pixels to the right."""
        mouse, (x, y) = self.page.mouse, self._aim(target, at)
        mouse.click(x, y)
        between()
        mouse.move(x + shake, y)
        mouse.down(click_count=2)
        mouse.up(click_count=2)
        self._done()

    def tap(self, target, at=(0.5, 0.5), *, times=1):
        """Needs a window with `has_touch`, such as PHONE."""
        x, y = self._aim(target, at)
        self._touch([step for n in range(times) for step in (("Start", (x + 5 * n, y)), ("End",))])

    def touch(self, target, spots):
        """A finger lands on each spot in turn, and none lifts until all are down."""
        points = [self._aim(target, at) for at in spots]
        self._touch([*(("Start", *points[: n + 1]) for n in range(len(points))), ("End",)])

    def swipe(self, target, at=(0.5, 0.5), *, by=(0, -120)):
        x, y = self._aim(target, at)
        self._slide((x, y), (x + by[0], y + by[1]))

    def drag(self, target, at, to, *, finger=False, on_the_way=lambda: None):
        """From one spot of the target to another. `on_the_way` runs there, before the hand lets go."""
        start, box = self._aim(target, at), target.bounding_box()
        end = box["x"] + to[0] * box["width"], box["y"] + to[1] * box["height"]
        if finger:
            return self._slide(start, end, on_the_way)
        mouse = self.page.mouse
        mouse.move(*start)
        mouse.down()
        mouse.move(*end, steps=8)
        on_the_way()
        mouse.up()
        self._done()

    def _slide(self, start, end, before_lifting=lambda: None):
        way = [[a + (b - a) * n / 8 for a, b in zip(start, end, strict=True)] for n in range(1, 9)]
        self._touch([("Start", start), *(("Move", point) for point in way), ("End",)], before_lifting)

    def _touch(self, steps, before_lifting=lambda: None):
        """The events carry their own times, so that a busy machine doesn't slow the finger down."""
        screen, start = self.page.context.new_cdp_session(self.page), time.time()
        for n, (kind, *fingers) in enumerate(steps):
            if kind == "End":
                before_lifting()
            points = [{"x": x, "y": y, "id": finger} for finger, (x, y) in enumerate(fingers)]
            event = {"type": f"touch{kind}", "touchPoints": points, "timestamp": start + 0.04 * n}
            screen.send("Input.dispatchTouchEvent", event)
        screen.detach()
        self._done()

    def _aim(self, target, at):
        (last_target, last_spot, when), spot = self._last, self.find(target, at)
        is_again = dist(spot, last_spot) < 32 or last_target == (str(target), at)
        if is_again and (left := when + APART - time.monotonic()) > 0:
            self.page.wait_for_timeout(1000 * left)
            spot = self.find(target, at)
        self._last = (str(target), at), spot, 0
        return spot

    def _done(self):
        self._last = *self._last[:2], time.monotonic()
