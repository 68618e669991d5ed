"""Opens pages in a real browser."""

import shutil
from contextlib import contextmanager
from dataclasses import dataclass, field

from playwright.sync_api import Page, sync_playwright
from support import require

WIDE, NARROW = 1200, 380


@dataclass
class Visit:
    page: Page
    errors: list = field(default_factory=list)  # From the console and from scripts.
    requests: list = field(default_factory=list)  # For anything but the page itself.

    def overflows(self, width):
        """Whether the page scrolls sideways in a window of this width."""
        self.page.set_viewport_size({"width": width, "height": 800})
        return self.page.evaluate(
            "document.documentElement.scrollWidth > document.documentElement.clientWidth"
        )


@contextmanager
def visit(path, **options):
    """Shows a file in Chromium. `options` are those of Playwright's `new_page`, such as `color_scheme`."""
    chromium = shutil.which("chromium")
    require(chromium, "chromium is not on PATH")
    url = path.resolve().as_uri()
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=chromium) as browser:
        page = browser.new_page(viewport={"width": WIDE, "height": 800}, **options)
        seen = Visit(page)
        page.on("console", lambda message: message.type == "error" and seen.errors.append(message.text))
        page.on("pageerror", lambda error: seen.errors.append(str(error)))
        page.on("request", lambda request: request.url != url and seen.requests.append(request.url))
        page.goto(url)
        yield seen
