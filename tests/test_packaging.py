"""turnery works once installed outside the checkout, and takes in a game installed beside it."""

import re
import shutil
import site
import subprocess
import sys
import sysconfig
import tomllib
import venv
from pathlib import Path

import pytest
import requests

from support import TEST_GAMES
from support.server import Server
from support.studios import Studio

ROOT = Path(__file__).parent.parent
OFFLINE = ["--no-index", "--no-build-isolation", "--no-cache-dir", "--disable-pip-version-check"]
INSTALL = ["-m", "pip", "install", "--no-compile", *OFFLINE]


def run(*command):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def scratch_environment(folder):
    """Borrows our dependencies. Their .pth files are not read, so the checkout stays out."""
    venv.create(folder, symlinks=True)
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": str(folder)}))
    (packages / "borrowed.pth").write_text("\n".join(site.getsitepackages()))
    return folder / "bin" / "python"


def from_wheel(folder):
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", *OFFLINE, "--wheel-dir", folder, ROOT)
    return next(folder.glob("turnery-*.whl"))


def from_git(folder):
    """What is committed, and nothing else."""
    return f"git+{ROOT.as_uri()}"


def linked_files(url, path):
    page = requests.get(url + path, timeout=60)
    assert page.status_code == 200
    return set(re.findall(r'<(?:link|script|img)\b[^>]* (?:href|src)="(/[^"]+)"', page.text))


def assert_served(url, paths):
    assert {".css", ".js"} <= {Path(path).suffix for path in paths}
    assert [path for path in paths if requests.get(url + path, timeout=60).status_code != 200] == []


@pytest.mark.parametrize("source", [from_wheel, from_git])
def test_an_installed_site_serves_its_own_games_and_a_new_one(source, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONPATH", raising=False)
    python = scratch_environment(tmp_path / "env")
    run(python, *INSTALL, "--no-deps", "--ignore-installed", source(tmp_path))
    where = run(python, "-c", "import turnery.paths; print(turnery.paths.STATIC)")
    assert Path(where.strip()).is_relative_to(tmp_path.resolve() / "env")
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    assert run(python.with_name("turnery"), "--version") == f"turnery, version {version}\n"

    run(python.with_name("turnery"), "new", "kites")
    shutil.copytree(TEST_GAMES / "addons/rollers/sounds", tmp_path / "kites/kites/sounds")
    run(python, *INSTALL, "./kites")
    (tmp_path / "kites").rename(tmp_path / "moved-away")

    monkeypatch.setattr(sys, "executable", str(python))
    with Server(tmp_path / "site") as server:
        listed = requests.get(f"{server.url}/api/games", timeout=60).text
        paths = linked_files(server.url, "/") | linked_files(server.url, "/help/kites")
        for game in ("reversi", "kites"):
            assert f'"{game}"' in listed
            table = server.table(game)
            assert table.play(2)["version"] == 3
            paths |= linked_files(server.url, f"/tables/{table.id}")
        page = requests.get(table.url, timeout=60).text
        paths.add(re.search(r"/games/kites/assets/rolled\.\w+\.wav", page)[0])
        assert any("/kites/assets/style" in path for path in paths)
        assert_served(server.url, paths)

    with Studio(tmp_path, "kites") as studio:
        assert studio.snapshot()["seats"]["1"]["update"]["offers"]
        assert_served(
            studio.url, linked_files(studio.url, "/") | linked_files(studio.url, "/seats/1")
        )
