"""Records what a browser receives, over HTTP and WebSocket."""

import re
from contextlib import suppress

from playwright.sync_api import Error


def record(page):
    """Gives a function that reads all that the page has received, bar the constant files."""
    texts = []

    def pass_on(route):  # the browser forgets a body once its page has gone
        with suppress(Error):  # the page has closed
            response = route.fetch()
            texts.append(response.text())
            route.fulfill(response=response)

    page.on("websocket", lambda link: link.on("framereceived", lambda text: texts.append(text)))
    page.route(re.compile("^(?!.*/(static|assets)/)"), pass_on)
    return lambda apart=False: list(texts) if apart else "\n".join(texts)
