"""A real `turnery dev` in a subprocess, and projects for it to open."""

import re
import signal
import subprocess
import sys

import requests

from support.clients import PATIENCE, wait_until


def edit(path, old, new):
    """Saves the file with one passage replaced, and gives the line on which that starts."""
    text = path.read_text()
    assert text.count(old) == 1, f"{path.name} has {old!r} {text.count(old)} times"
    path.write_text(text.replace(old, new))
    return text[: text.index(old)].count("\n") + 1


class Studio:
    """Runs in `folder`, on a free port. Use it in `with`."""

    def __init__(self, folder, *flags):
        self._folder = folder
        self._command = [sys.executable, "-m", "turnery", "dev", "--port=0", *map(str, flags)]
        self._output = folder / "studio.log"

    def __enter__(self):
        with self._output.open("w") as output:
            self.process = subprocess.Popen(
                self._command,
                cwd=self._folder,
                stdout=output,
                stderr=output,
                # A test run in the background ignores Ctrl-C, and the studio would inherit that.
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            )

        def announced():
            assert self.process.poll() is None, self.log()
            return re.search(r"open at (\S+)\n", self.log())

        try:
            self.url = wait_until(announced, seconds=120)[1]
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *problem):
        self.process.kill()
        self.process.wait()

    def interrupt(self):
        """Ctrl-C. Gives the exit status."""
        self.process.send_signal(signal.SIGINT)
        return self.process.wait(PATIENCE)

    def log(self):
        return self._output.read_text()

    def get(self, path, **options):
        return requests.get(self.url + path, timeout=120, **options)

    def order(self, name, /, **body):
        return requests.post(f"{self.url}/orders/{name}", json=body, timeout=120).json()

    def snapshot(self):
        return self.get("/snapshot").json()
