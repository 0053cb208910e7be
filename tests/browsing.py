"""The report in Chromium, and axe-core's check of a page."""

import shutil
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

DESKTOP, PHONE = 1280, 390
AXE = Path(sys.prefix, "node_modules", "axe-core", "axe.min.js")


@contextmanager
def opened(file, width=DESKTOP, **options):
    """The page must raise no error, open no dialog and ask for nothing but pages."""
    if not (chromium := shutil.which("chromium")):
        pytest.skip("there is no chromium on the PATH")
    with sync_playwright() as playwright:
        browser, trouble = playwright.chromium.launch(executable_path=chromium), []
        screen = {"width": width, "height": 800}
        page = browser.new_context(viewport=screen, **options).new_page()
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("console", lambda line: line.type == "error" and trouble.append(line.text))
        page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda r: r.url.endswith(".html") or trouble.append(r.url))
        page.goto(file.as_uri())
        yield page
    assert not trouble


def page_of(project, word):
    return next(project.folder.glob(f"results/report/words/{word}-*.html"))


def audit(*files):
    """With all unfolded, no page is wider than its screen, or has a serious barrier."""
    if not AXE.exists():
        pytest.skip("axe-core is not installed; see docs/development.md")
    for file in files:
        with opened(file) as page:
            page.evaluate(AXE.read_text("utf-8"))
            page.evaluate("document.querySelectorAll('details').forEach((one) => one.open = true)")
            for width in DESKTOP, PHONE:
                page.set_viewport_size({"width": width, "height": 800})
                assert page.evaluate("document.documentElement.scrollWidth") == width
                found = page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
                serious = [own for own in found if own["impact"] in ("serious", "critical")]
                assert not serious, (file.name, width, serious[0]["id"], serious[0]["nodes"][0])
