"""What the three browsers have in common."""

import json
import os
import re
import shutil
import signal
import subprocess
from contextlib import suppress

from support.clients import LOGIN_COOKIE, wait_until
from support.table_page import FREE_POINT

PATIENCE = 120


class Unavailable(Exception):
    """This machine lacks the browser."""


class ScriptError(Exception):
    """A script that a test ran threw, or its page went away."""


class Browser:
    """One tab. Use it in `with`.

    A subclass has `goto(url)`, `resize(width, height)`, `screenshot()`, `close()`, and
    `_run(function)`, `_click(x, y)`, `_type(text)` and `_set_cookie(name, value)`.
    """

    def __enter__(self):
        return self

    def __exit__(self, *problem):
        self.close()

    def evaluate(self, function, argument=None):
        """Calls a JavaScript function, which may be async. Its argument and result are JSON."""
        answer = self._run(f"""async () => {{
          try {{
            return JSON.stringify({{ value: await ({function})({json.dumps(argument)}) }});
          }} catch (error) {{
            return JSON.stringify({{ error: `${{error}}` }});
          }}
        }}""")
        outcome = json.loads(answer) if answer else {"error": "The page went away."}
        if "error" in outcome:
            raise ScriptError(outcome["error"])
        return outcome.get("value")

    def wait_for(self, function, argument=None):
        """Gives the function's first true result, on this page or one that follows."""

        def look():
            with suppress(ScriptError):
                return self.evaluate(function, argument)

        try:
            return wait_until(look, seconds=PATIENCE / 2)
        except AssertionError:
            page = self.evaluate("() => `${location.href}\\n${document.body.innerText}`")
            raise AssertionError(f"Waited for {function} with {argument} at {page}") from None

    def press(self, finder, argument=None):
        """Waits for the element that a function gives, and clicks it where nothing covers it."""
        point = f"(argument) => ({FREE_POINT})(({finder})(argument))"
        x, y = self.wait_for(point, argument)
        self._click(round(x), round(y))

    def click(self, selector, text=""):
        """Clicks the first element on show that matches and has this text."""
        finder = """([selector, text]) => [...document.querySelectorAll(selector)]
          .find((each) => each.getClientRects().length && each.textContent.includes(text))"""
        self.press(finder, [selector, text])

    def fill(self, selector, text):
        self.click(selector)
        self.evaluate("() => document.activeElement.select()")
        self._type(text)

    def sign_in(self, server, client):
        """Makes this browser that client, or with None nobody."""
        if self.evaluate("() => location.origin") != server.url:
            self.goto(f"{server.url}/healthz")
        self._set_cookie(LOGIN_COOKIE, client.token if client else "none")


def find_program(*names, package):
    if found := next(filter(None, map(shutil.which, names)), None):
        return found
    raise Unavailable(f"no {names[0]} on PATH (Debian's package is {package})")


def start_program(command, folder, **environment):
    """Runs in a process group of its own, at home in `folder`, which also gets its output."""
    inherited = {k: v for k, v in os.environ.items() if not re.search("^XDG_|_PROXY$", k.upper())}
    with (folder / "output.log").open("a") as output:
        return subprocess.Popen(
            list(map(str, command)),
            stdout=output,
            stderr=output,
            env=inherited | {"HOME": str(folder)} | environment,
            start_new_session=True,
        )


def end_program(process):
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGTERM)
    with suppress(subprocess.TimeoutExpired):
        process.wait(10)
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def click_actions(x, y):
    """A click, as WebDriver's actions."""
    steps = [
        {"type": "pointerMove", "x": x, "y": y},
        {"type": "pointerDown", "button": 0},
        {"type": "pointerUp", "button": 0},
    ]
    return [{"type": "pointer", "id": "mouse", "actions": steps}]


def typing_actions(text):
    steps = [{"type": kind, "value": key} for key in text for kind in ("keyDown", "keyUp")]
    return [{"type": "key", "id": "keyboard", "actions": steps}]
