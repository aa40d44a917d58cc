"""Drives the site in the system's Chromium, as a player with a mouse or a finger would."""

import os
import shutil
import threading
from contextlib import contextmanager

from django.db import connection
from playwright.sync_api import sync_playwright

from pbem.accounts.links import sign_in_url
from pbem.matches import jobs

DESKTOP = {"viewport": {"width": 1440, "height": 900}}
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True, "device_scale_factor": 2}

_CENTRE_ON_SCREEN = """async (name) => {
  const map = document.getElementById("map");
  window.hexesOfTheTest ??= (await (await fetch(map.dataset.board)).json()).hexes;
  const [, x, y] = window.hexesOfTheTest.find(([each]) => each === name);
  const point = new DOMPoint(x, y).matrixTransform(map.querySelector("svg.sheet").getScreenCTM());
  return [point.x, point.y];
}"""


@contextmanager
def chromium():
    # Playwright keeps an event loop in this thread, which Django would take for asynchronous code.
    os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "yes"
    try:
        with sync_playwright() as playwright:
            yield playwright.chromium.launch(
                executable_path=shutil.which("chromium") or shutil.which("chromium-browser")
            )
    finally:
        del os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"]


@contextmanager
def referee_at_work():
    """Resolves steps from a thread, as `pbem serve` does."""
    stop = threading.Event()

    def keep_resolving():
        while not stop.wait(0.1):
            jobs.sweep(names=["resolve"])
        connection.close()

    thread = threading.Thread(target=keep_resolving)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


class Visitor:
    """One browser. It notes every script error, and every breach of the content security policy."""

    def __init__(self, browser, base, device=DESKTOP):
        self.base, self.touch, self.errors = base, device.get("has_touch", False), []
        self.page = browser.new_context(base_url=base, **device).new_page()
        self.page.set_default_timeout(90_000)
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("console", lambda note: "Content Security Policy" in note.text and self.errors.append(note.text))
        self.page.on("response", lambda answer: answer.status >= 500 and self.errors.append(answer.url))

    def sign_in(self, player, next="/"):
        self.page.goto("/sign-in/" + sign_in_url(player, next).partition("/sign-in/")[2])
        with self.page.expect_navigation():
            self.page.get_by_role("button", name="Sign in").click()
        return self

    def settle(self):
        self.page.wait_for_selector("body[data-ready]:not([data-busy])")

    def press(self, name):
        self.click(self.page.get_by_role("button", name=name, exact=isinstance(name, str)).first)

    def click(self, target):
        target.tap() if self.touch else target.click()
        self.settle()

    def open_sheet(self, up=True):
        """Slide a phone's sheet up or down. A desktop has none."""
        grip = self.page.locator(f"#grip[aria-expanded={str(not up).lower()}]")
        if grip.is_visible():
            self.click(grip)

    def where(self, hex):
        return self.page.evaluate(_CENTRE_ON_SCREEN, hex)

    def tap(self, hex):
        """Drag the map until the hex is clear of its edges and buttons, and tap it."""
        self.open_sheet(up=False)
        frame, sheet = (self.page.locator(each).bounding_box() for each in ("#map", ".sidebar"))
        if sheet["x"] < frame["width"] - 1:
            frame["height"] = min(frame["height"], sheet["y"] - frame["y"])
        middle, reach = (frame["x"] + frame["width"] / 2, frame["y"] + frame["height"] / 2), frame["height"] / 2 - 60
        reach = min(reach, frame["width"] / 2 - 60)
        for _ in range(40):
            off = [edge - centre for edge, centre in zip(self.where(hex), middle, strict=True)]
            if max(map(abs, off)) <= reach:
                break
            before = self.where(hex)
            self.drag(
                middle, [centre - max(-reach, min(reach, each)) for centre, each in zip(middle, off, strict=True)]
            )
            if self.where(hex) == before:
                break
        (self.page.touchscreen.tap if self.touch else self.page.mouse.click)(*self.where(hex))
        self.settle()

    def drag(self, start, end):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=3)
        self.page.mouse.up()

    @property
    def marked(self):
        """The hexes in sight that can be chosen, with their labels."""
        labels = self.page.locator("[data-option]")
        return dict(labels.evaluate_all("nodes => nodes.map(node => [node.dataset.option, node.textContent])"))

    @property
    def draft(self):
        return self.page.locator("#order-text").input_value().splitlines()

    def send(self, name):
        """Send the orders, and wait until the page shows what came of them."""
        with self.page.expect_navigation():
            self.page.get_by_role("button", name=name, exact=True).click()
        resolved = "body[data-ready]:not([data-busy]) .state:not(:has-text('Resolving'))"
        self.page.wait_for_selector(resolved, state="attached")  # on a phone, a lesson's title takes its place

    def end_phase(self):
        """Insist, if the rules warn against it."""
        if self.page.get_by_role("button", name="Send and end phase").count():
            self.send("Send and end phase")
        if self.page.get_by_role("button", name="End the phase anyway").count():
            self.send("End the phase anyway")

    def fits_the_screen(self):
        return self.page.evaluate("document.documentElement.scrollWidth") <= self.page.viewport_size["width"]
