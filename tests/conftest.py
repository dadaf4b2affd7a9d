"""Fixtures that the whole suite shares."""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

pytest_plugins = ["support.sites", "support.quick"]

# The shell has no windows to draw, and so takes less time.
BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def browser():
    """Chromium: the one in TURNERY_BROWSER, the one on PATH, or Playwright's own."""
    found = os.environ.get("TURNERY_BROWSER") or next(
        filter(None, map(shutil.which, BROWSERS)), None
    )
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=found, args=QUIET)
        yield chromium
        chromium.close()


@pytest.fixture
def new_page(browser):
    """Opens pages, each with its own cookies. A script error on any of them fails the test."""
    contexts, errors = [], []

    def open_page(width=1280, height=800, **options):
        options.setdefault("reduced_motion", "reduce")
        context = browser.new_context(viewport={"width": width, "height": height}, **options)
        context.set_default_timeout(30_000)
        contexts.append(context)
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(error.stack or error.message))
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not errors


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    return _fail_if_skipped_in_ci((yield), item.config)


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    return _fail_if_skipped_in_ci((yield), collector.config)


def _fail_if_skipped_in_ci(report, config):
    if report.skipped and os.environ.get("CI") == "true" and not config.getoption("quick"):
        report.outcome, report.longrepr = "failed", f"No test may skip in CI: {report.longrepr}"
    return report
