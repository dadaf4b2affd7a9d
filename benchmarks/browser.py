"""The Chromium that `scripts/test` finds or installs."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Browser, sync_playwright

_NAMES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")


@contextmanager
def chromium() -> Iterator[Browser]:
    found = filter(None, [os.environ.get("TURNERY_BROWSER"), *map(shutil.which, _NAMES)])
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=next(found, None), args=["--disable-background-networking"]
        )
