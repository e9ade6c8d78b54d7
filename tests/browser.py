"""A real browser, for the tests of pages."""

import os
import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright

CHROMIUM = (
    os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
)
needs_a_browser = pytest.mark.skipif(not CHROMIUM, reason="no Chromium on the path or in $CHROMIUM")


@contextmanager
def quiet_page(addresses):
    """A tab that must ask for these addresses and no others, and log no error."""
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=CHROMIUM).new_page()
        requests, errors = [], []
        page.on("request", lambda request: requests.append(request.url))
        # A page's security policy reports here whatever it blocks.
        page.on("console", lambda message: errors.append(message.text))
        page.on("pageerror", errors.append)
        yield page
    assert errors == []
    assert [url for url in requests if not url.startswith("data:")] == addresses


def assert_no_sideways_scroll(page):
    for width in (400, 1400):
        page.set_viewport_size({"width": width, "height": 900})
        assert page.evaluate("document.documentElement.scrollWidth") <= width, page.url


def assert_report_shows_whole(page):
    """With every section opened, each chart loads and nothing is wider than the window."""
    page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
    assert page.evaluate("[...document.images].every(image => image.naturalWidth)")
    assert_no_sideways_scroll(page)
