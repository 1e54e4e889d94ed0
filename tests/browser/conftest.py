"""Headless Chromium, which opens only the files that these tests write."""

import os
import shutil

import pytest

from tests.browser.reports import REPORTS

OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


def lacking(what):
    """Skips the test, or fails it where the browser must be there."""
    if os.environ.get("BBCAST_NEEDS_BROWSER"):
        pytest.fail(f"needs {what}")
    pytest.skip(f"needs {what}")


@pytest.fixture(scope="session")
def browser():
    program = shutil.which(os.environ.get("BBCAST_CHROMIUM", "chromium"))
    if program is None:
        lacking("chromium on PATH, or its path in BBCAST_CHROMIUM")
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        lacking("the browser extra")
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0  # as whom Chromium starts only without its sandbox
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=OFFLINE, chromium_sandbox=not is_root)


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("reports")


@pytest.fixture
def opened(browser, folder):
    """Opens one of the made-up reports, which is written the first time that it is asked for."""
    context = browser.new_context(offline=True)

    def open_report(name, width=1366):
        file = folder / f"{name}.html"
        if not file.exists():
            REPORTS[name](file)
        page = context.new_page()
        page.set_viewport_size({"width": width, "height": 800})
        page.goto(file.as_uri())
        return page

    yield open_report
    context.close()
