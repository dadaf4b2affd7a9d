"""The benchmarks' turnery side, in short form. Nothing here depends on speed."""

import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or not shutil.which("npm"), reason="needs Linux and Node.js"
)


def benchmark(*arguments):
    command = [sys.executable, "-m", "benchmarks", "--brief", *arguments]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=600)


def rows_of(*arguments):
    """The medians in each row of the report, by the row's name."""
    done = benchmark(*arguments)
    assert done.returncode == 0, done.stderr
    rows = [line.strip("|").split("|") for line in done.stdout.splitlines() if line[:2] == "| "]
    return {
        name.strip(): [float(cell.split()[0].replace(",", "")) for cell in cells if cell.strip()]
        for name, *cells in rows[1:]
    }


def test_both_kinds_of_viewer_play_and_only_pages_are_compressed():
    json, html = rows_of("moves", "--only", "json", "--only", "html").values()
    for moves_per_second, cpu_ms, _wire, _text in (json, html):
        assert moves_per_second > 0 and cpu_ms > 0
    assert json[2] >= json[3] > 0
    assert 0 < html[2] < html[3]


def test_the_parts_of_a_move_add_up_and_each_is_found():
    shares = [share for (share,) in rows_of("parts", "--only", "html", "--seconds", "3").values()]
    assert len(shares) == 6 and min(shares) > 0
    assert sum(shares) == pytest.approx(100, abs=3)


def test_the_sampler_names_code_that_exists():
    sources = [file.read_text() for file in (ROOT / "framework").rglob("*.py")]
    files = {f"{file.parent.name}/{file.name}" for file in (ROOT / "framework").rglob("*.py")}
    for signs in runpy.run_path(ROOT / "benchmarks" / "sampler.py")["PARTS"].values():
        for sign in signs:
            if sign.endswith(".py"):
                assert sign in files or sign.startswith(("flask/", "gevent/")), sign
            else:
                method = r"^class {}\b(\n|.*\n)(( .*)?\n)*?    def {}\(".format(*sign.split("."))
                assert any(re.search(method, text, re.MULTILINE) for text in sources), sign


def test_a_whole_game_is_played_and_stored():
    players, moves, _cpu_ms, _wire, stored = rows_of("games", "--only", "reversi")["Reversi"]
    assert players == 2 and 9 <= moves <= 60 and stored > 0


def test_a_game_is_measured_beside_a_commit():
    done = benchmark("cost", "storage", "--only", "reversi", "--baseline", "HEAD")
    verdicts = re.findall(r"^- .*Reversi.*: ([\d.]+); the target", done.stdout, re.MULTILINE)
    assert len(verdicts) == 2 and all(float(found) > 0 for found in verdicts), done.stderr


def test_open_pages_get_back_in_after_a_restart():
    pages, _seconds, requests = rows_of("restart", "--only", "now", "--baseline", "HEAD")["now"]
    assert pages == 48 <= requests


def test_a_bot_plays_whole_games_against_random_play():
    done = benchmark("bots", "--only", "lucky_numbers")
    assert re.search(r"\| Lucky Numbers \| 2 \| [\d.]+% \|", done.stdout), done.stderr


def test_each_saved_file_reaches_every_seat_of_the_studio():
    viewers, *seconds, _cpu = rows_of("reload", "--only", "starter")["starter"]
    assert viewers == 3 and len(seconds) == 3


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["speed"], "no such benchmark: speed"),
        (["cost", "--baseline", "no-such-commit"], "git cannot give no-such-commit"),
        (["--runs", "0"], "--runs must be above 0"),
        (["delay", "--only", "postgres"], "none of this section's rows"),
    ],
)
def test_a_wrong_order_is_explained(arguments, cause):
    done = benchmark(*arguments)
    assert done.returncode != 0 and cause in done.stderr
