"""One small way to drive Chromium, Firefox and WebKit, for the tests that must hold in all three.

Playwright drives only its own builds of Firefox and WebKit, so these two speak WebDriver.
"""

from support.engines.browser import Browser, Unavailable
from support.engines.chromium import Chromium
from support.engines.firefox import Firefox
from support.engines.webkit import WebKit

__all__ = ["Browser", "Chromium", "Firefox", "Unavailable", "WebKit"]
