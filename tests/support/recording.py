"""Records what a browser receives, over HTTP and WebSocket."""

import re


def record(page):
    """Gives a function that reads all that the page has received, bar the constant files."""
    texts, responses = [], []
    page.on("websocket", lambda link: link.on("framereceived", lambda text: texts.append(text)))
    page.on("response", lambda response: responses.append(response))

    def read():
        while responses:
            if not re.search("/(static|assets)/", (response := responses.pop()).url):
                texts.append(response.text())
        return "\n".join(texts)

    return read
