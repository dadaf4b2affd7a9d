"""Firefox, through WebDriver BiDi."""

import base64
import itertools
import json
import re

import websocket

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

# Tests use addresses, never names, so without DNS nothing can call out.
QUIET = {
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "app.normandy.enabled": False,
    "browser.newtabpage.enabled": False,
    "browser.region.update.enabled": False,
    "browser.safebrowsing.malware.enabled": False,
    "browser.safebrowsing.phishing.enabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "dom.push.connection.enabled": False,
    "extensions.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "services.settings.server": "data:,",
}
CHEAP = {"fission.autostart": False, "dom.ipc.processPrelaunch.enabled": False}


class Firefox(Browser):
    """Keeps its profile in `folder`."""

    def __init__(self, folder):
        program = find_program("firefox-esr", "firefox", package="firefox-esr")
        (profile := folder / "profile").mkdir(parents=True)
        preferences = (
            f"user_pref({json.dumps(k)}, {json.dumps(v)});" for k, v in (QUIET | CHEAP).items()
        )
        (profile / "user.js").write_text("\n".join(preferences))
        flags = ["--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", 0]
        self._process = start_program(
            [program, *flags, "about:blank"], folder, MOZ_REMOTE_SETTINGS_DEVTOOLS="1"
        )
        self._ids = itertools.count(1)
        try:
            self._connect(folder / "output.log")
        except BaseException:
            end_program(self._process)
            raise

    def _connect(self, log):
        def announced():
            assert self._process.poll() is None, f"Firefox ended:\n{log.read_text()}"
            return re.search(r"BiDi listening on (ws://\S+)\n", log.read_text())

        address = wait_until(announced, seconds=PATIENCE)[1]
        self._socket = websocket.create_connection(
            f"{address}/session", PATIENCE, suppress_origin=True, http_no_proxy=["*"]
        )
        self._send("session.new", capabilities={})
        self._tab = self._send("browsingContext.getTree")["contexts"][0]["context"]

    def goto(self, url):
        self._send("browsingContext.navigate", context=self._tab, url=url, wait="complete")

    def resize(self, width, height):
        size = {"width": width, "height": height}
        self._send("browsingContext.setViewport", context=self._tab, viewport=size)

    def screenshot(self):
        shot = self._send("browsingContext.captureScreenshot", context=self._tab)
        return base64.b64decode(shot["data"])

    def close(self):
        self._socket.close()
        end_program(self._process)

    def _run(self, function):
        answer = self._send(
            "script.callFunction",
            functionDeclaration=function,
            target={"context": self._tab},
            awaitPromise=True,
        )
        if answer["type"] != "success":
            raise ScriptError(answer["exceptionDetails"]["text"])
        return answer["result"].get("value")

    def _click(self, x, y):
        self._send("input.performActions", context=self._tab, actions=click_actions(x, y))

    def _type(self, text):
        self._send("input.performActions", context=self._tab, actions=typing_actions(text))

    def _set_cookie(self, name, value):
        host = self.evaluate("() => location.hostname")
        cookie = {"name": name, "value": {"type": "string", "value": value}, "domain": host}
        self._send("storage.setCookie", cookie=cookie | {"path": "/"})

    def _send(self, method, **params):
        number = next(self._ids)
        self._socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (answer := json.loads(self._socket.recv())).get("id") != number:
            pass
        if answer["type"] == "error":
            raise ScriptError(f"{method}: {answer['error']}: {answer['message']}")
        return answer["result"]
