"""Follows docs/tutorial.md: makes its edits and runs its commands."""

import re
import shlex
import subprocess
from pathlib import Path

from support.studios import edit

TUTORIAL = Path(__file__).parents[2] / "docs" / "tutorial.md"
BLOCK = re.compile(r"^```(\w+) ?(\S*)\n(.*?)^```", re.DOTALL | re.MULTILINE)


def follow(folder, python):
    """Yields each command of the `console` blocks, with the output promised and its outcome."""
    for language, file, text in BLOCK.findall(TUTORIAL.read_text()):
        if language == "diff":
            edit(folder / file, _side(text, "-"), _side(text, "+"))
        elif language == "py":
            (folder / file).write_text(text)
        elif language == "console":
            for command, promised in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", text, re.M):
                words = shlex.split(command)
                if words[0] == "cd":
                    folder /= words[1]
                    continue
                done = subprocess.run(
                    [python, "-m", *words], cwd=folder, capture_output=True, text=True, timeout=300
                )
                yield command, promised, done


def _side(diff, sign):
    return "".join(line[1:] for line in diff.splitlines(keepends=True) if line[0] in (" ", sign))
