"""The report and the workbench in Chromium, and axe-core's check of a page."""

import re
import shutil
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

DESKTOP, PHONE = 1280, 390
AXE = Path(sys.prefix, "node_modules", "axe-core", "axe.min.js")


@contextmanager
def opened(place, width=DESKTOP, expected=(), **options):
    """Open a report's file, or a workbench's address.

    The page must raise no error but those `expected`, open no dialog, and ask for nothing but the
    report's pages, or what lies under the address.
    """
    if not (chromium := shutil.which("chromium")):
        pytest.skip("there is no chromium on the PATH")
    address = place if isinstance(place, str) else place.as_uri()
    allowed = re.escape(address) if address == place else r".*\.html$"
    with sync_playwright() as playwright:
        browser, trouble = playwright.chromium.launch(executable_path=chromium), []
        screen = {"width": width, "height": 800}
        page = browser.new_context(viewport=screen, **options).new_page()
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("console", lambda line: line.type == "error" and trouble.append(line.text))
        page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda r: re.match(allowed, r.url) or trouble.append(r.url))
        page.goto(address)
        yield page
    trouble = [line for line in trouble if not any(text in str(line) for text in expected)]
    assert not trouble, trouble


def page_of(project, word):
    return next(project.folder.glob(f"results/report/words/{word}-*.html"))


def audit(*files):
    for file in files:
        with opened(file) as page:
            page.evaluate("document.querySelectorAll('details').forEach((one) => one.open = true)")
            for width in DESKTOP, PHONE:
                page.set_viewport_size({"width": width, "height": 800})
                audit_page(page)


def audit_page(page):
    """The page is no wider than its screen, and has no serious barrier."""
    if not AXE.exists():
        pytest.skip("axe-core is not installed; see docs/development.md")
    page.evaluate(AXE.read_text("utf-8"))
    assert page.evaluate("document.documentElement.scrollWidth") == page.viewport_size["width"]
    violations = page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
    serious = [found for found in violations if found["impact"] in ("serious", "critical")]
    assert not serious, (page.url, serious[0]["id"], serious[0]["nodes"][0])
