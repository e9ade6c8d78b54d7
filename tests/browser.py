"""A real browser, for the tests of pages."""

import os
import shutil
from contextlib import contextmanager

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import sync_playwright

CHROMIUM = (
    os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
)
needs_a_browser = pytest.mark.skipif(not CHROMIUM, reason="no Chromium on the path or in $CHROMIUM")


@contextmanager
def quiet_page(addresses, **options):
    """A tab that must ask for these addresses and no others, and log no error."""
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=CHROMIUM).new_page(**options)
        requests, errors = [], []
        page.on("request", lambda request: requests.append(request.url))
        # A page's security policy reports here whatever it blocks.
        page.on("console", lambda message: errors.append(message.text))
        page.on("pageerror", errors.append)
        yield page
    assert errors == []
    assert [url for url in requests if not url.startswith("data:")] == addresses


_OPEN_ALL = "document.querySelectorAll('details').forEach(d => d.open = true)"
# Whatever shows, outside a scrolling table, and passes the window's edge or cuts its text.
_SPILLING = """() => [...document.querySelectorAll('body *')].filter(node => {
    if (!node.checkVisibility() || node.closest('.scroll *, svg *, .unseen')) return false;
    const isCut = node.clientWidth && node.scrollWidth > node.clientWidth + 1;
    const spills = node.getBoundingClientRect().right > innerWidth + 1;
    return spills || (isCut && !node.matches('.scroll'));
}).map(node => node.outerHTML.slice(0, 200))"""


def assert_no_sideways_scroll(page):
    for width in (400, 1280):
        page.set_viewport_size({"width": width, "height": 900})
        assert page.evaluate("document.documentElement.scrollWidth") <= width, page.url
        assert page.evaluate(_SPILLING) == [], (page.url, width)


def assert_report_shows_whole(page):
    """With every section opened, each chart loads and nothing is cut or wider than the window."""
    page.evaluate(_OPEN_ALL)
    assert page.evaluate("[...document.images].every(image => image.naturalWidth)")
    assert_no_sideways_scroll(page)


def assert_accessible(page):
    """By axe's rules, in light and in dark mode."""
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme)
        found = Axe().run(page).response["violations"]
        assert [(each["id"], each["nodes"][0]["html"]) for each in found] == [], (page.url, scheme)
