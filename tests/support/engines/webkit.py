"""WebKitGTK, which has Safari's engine, through WebDriver and on a display of its own."""

import base64
import socket
from contextlib import suppress

import requests

from support.clients import wait_until
from support.engines.browser import (
    PATIENCE,
    Browser,
    ScriptError,
    click_actions,
    end_program,
    find_program,
    start_program,
    typing_actions,
)

# There is no GPU and no desktop to talk to. WebKit makes no requests of its own.
ENVIRONMENT = {
    "WEBKIT_DISABLE_COMPOSITING_MODE": "1",
    "GDK_BACKEND": "x11",
    "GSETTINGS_BACKEND": "memory",
    "GIO_USE_PROXY_RESOLVER": "dummy",
    "NO_AT_BRIDGE": "1",
    "DBUS_SESSION_BUS_ADDRESS": "disabled:",
}
# The toolbar would keep the window wider than a phone.
NARROW_TOOLBAR = "button, entry, headerbar { min-width: 0; margin: 0; padding: 0; border: 0; }"
SIZE = "() => [innerWidth, innerHeight]"


class WebKit(Browser):
    """Keeps its files in `folder`."""

    def __init__(self, folder):
        driver = find_program("WebKitWebDriver", package="webkit2gtk-driver")
        display = [find_program("xvfb-run", package="xvfb"), "-a", "-s", "-screen 0 1600x1200x24"]
        find_program("xauth", package="xauth")
        (settings := folder / ".config/gtk-3.0").mkdir(parents=True)
        (settings / "gtk.css").write_text(NARROW_TOOLBAR)
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        self._process = start_program([*display, driver, f"--port={port}"], folder, **ENVIRONMENT)
        self._http = requests.Session()
        self._http.trust_env = False
        self._url = f"http://127.0.0.1:{port}"
        try:
            self._connect(folder / "output.log")
        except BaseException:
            end_program(self._process)
            raise

    def _connect(self, log):
        def is_listening():
            assert self._process.poll() is None, f"WebKit's driver ended:\n{log.read_text()}"
            with suppress(requests.ConnectionError):
                return self._send("GET", "/status")

        wait_until(is_listening, seconds=PATIENCE)
        session = self._send("POST", "/session", capabilities={})
        self._url += f"/session/{session['sessionId']}"

    def goto(self, url):
        self._send("POST", "/url", url=url)

    def resize(self, width, height):
        """The size is the page's; the window also has a toolbar."""
        window, (inner_width, inner_height) = self._send("GET", "/window/rect"), self.evaluate(SIZE)
        self._send(
            "POST",
            "/window/rect",
            width=width + window["width"] - inner_width,
            height=height + window["height"] - inner_height,
        )
        self.wait_for("([w, h]) => innerWidth === w && innerHeight === h", [width, height])

    def screenshot(self):
        return base64.b64decode(self._send("GET", "/screenshot"))

    def close(self):
        self._http.close()
        end_program(self._process)

    def _run(self, function):
        return self._send("POST", "/execute/sync", script=f"return ({function})()", args=[])

    def _click(self, x, y):
        self._send("POST", "/actions", actions=click_actions(x, y))

    def _type(self, text):
        self._send("POST", "/actions", actions=typing_actions(text))

    def _set_cookie(self, name, value):
        self._send("POST", "/cookie", cookie={"name": name, "value": value, "path": "/"})

    def _send(self, method, path, **body):
        response = self._http.request(method, self._url + path, json=body or None, timeout=PATIENCE)
        value = response.json()["value"]
        if not response.ok:
            raise ScriptError(f"{path}: {value['error']}: {value['message']}")
        return value
