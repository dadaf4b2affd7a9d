"""The tutorial, followed block by block."""

import sys

from support.tutorial import follow


def headlines(output):
    """A finding's place and kind, and the summary; not the explanations, which are indented."""
    return [line for line in output.splitlines() if line[:1].strip()]


def test_the_tutorial_leads_through_a_leak_to_a_sound_game(tmp_path):
    outcomes = []
    for command, promised, done in follow(tmp_path, sys.executable):
        outcomes.append((command, done.returncode))
        assert done.returncode == (": leak" in promised), done.stdout + done.stderr
        assert "note:" not in done.stdout  # so the free bot searches it
        if promised:
            assert headlines(done.stdout) == headlines(promised)
        if command == "pytest":
            assert "test_pockets.py .." in done.stdout
    assert outcomes == [
        ("turnery new prospectors", 0),
        ("turnery check", 1),
        ("turnery check", 0),
        ("pytest", 0),
        ("turnery check", 0),
    ]
