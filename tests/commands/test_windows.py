"""The commands where Python lacks what it lacks on Windows, and output is in cp1252."""

import os
import subprocess
import sys

import pytest

from support.studios import Studio, edit

pytestmark = pytest.mark.slow

# Python runs this first, also in the processes that a command starts.
SITECUSTOMIZE = """
import os, signal, sys, warnings

# These look at sys.platform, which cannot be changed, and then expect Unix.
import asyncio, getpass, multiprocessing.resource_tracker, multiprocessing.synchronize, subprocess
import click._termui_impl

for name in ("fcntl", "grp", "pwd", "resource", "termios"):
    sys.modules[name] = None
for name in "fork getuid geteuid killpg nice sched_getaffinity setsid O_DIRECTORY".split():
    delattr(os, name)
for name in "alarm setitimer SIGALRM SIGHUP SIGKILL SIGPROF SIGVTALRM ITIMER_VIRTUAL".split():
    delattr(signal, name)
# A file that is opened without an encoding would be read as cp1252.
warnings.filterwarnings("error", category=EncodingWarning, module="turnery")
"""


@pytest.fixture
def turnery(tmp_path, monkeypatch):
    (tmp_path / "system").mkdir()
    (tmp_path / "system/sitecustomize.py").write_text(SITECUSTOMIZE)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "system"), prepend=os.pathsep)
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    monkeypatch.setenv("PYTHONWARNDEFAULTENCODING", "1")

    def run(*arguments, status=0):
        command = [sys.executable, "-m", "turnery", *arguments]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=300)
        output = (done.stdout + done.stderr).decode("cp1252")
        assert done.returncode == status and "Traceback" not in output, output
        return output

    return run


def test_an_authors_commands_work(turnery, tmp_path):
    turnery("new", "kites")
    game = tmp_path / "kites/kites"
    edit(game / "gameinfos.json", '"Kites"', '"凧 Kites"')
    (game / "view.html").write_text((game / "view.html").read_text() + "<p>凧 →  flies</p>")
    edit(game / "game.py", "VALUES = ", 'print("凧")\nVALUES = ')
    found = turnery("check", "kites", "--players=2", "--seed=1", status=1)
    assert "\\u51e7 \\u2192 flies" in found and "kites: 1 finding" in found
    assert "\\u51e7 Kites" in turnery("playtest", "kites", "--games=2", "--jobs=2", "--bots=random")
    assert "translated" in turnery("translate", "kites")
    with Studio(game) as studio:
        studio.order("play", moves=2)
        assert "凧" in "".join(studio.snapshot()["seats"]["1"]["update"]["page"])


def test_a_sites_commands_work_or_say_why_not(turnery):
    assert "serve" in turnery("--help")  # which imports every command
    assert "needs a Unix-like system" in turnery("serve", status=1)
