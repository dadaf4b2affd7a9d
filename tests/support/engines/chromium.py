"""Chromium, through Playwright."""

from playwright.sync_api import Error

from support.engines.browser import Browser, ScriptError


class Chromium(Browser):
    """Takes the `browser` fixture."""

    def __init__(self, browser):
        self._page = browser.new_context().new_page()

    def goto(self, url):
        self._page.goto(url)

    def resize(self, width, height):
        self._page.set_viewport_size({"width": width, "height": height})

    def screenshot(self):
        return self._page.screenshot()

    def close(self):
        self._page.context.close()

    def _run(self, function):
        try:
            return self._page.evaluate(function)
        except Error as error:
            raise ScriptError(error.message) from None

    def _click(self, x, y):
        self._page.mouse.click(x, y)

    def _type(self, text):
        self._page.keyboard.type(text)

    def _set_cookie(self, name, value):
        site = self.evaluate("() => location.origin")
        self._page.context.add_cookies([{"name": name, "value": value, "url": site}])
