"""Findings as text for a terminal."""

import re
import shlex
import textwrap
from pathlib import Path

import click

from turnery.studio.check.findings import Finding
from turnery.studio.check.unfinished import KIND as TODO

_WIDTH = 100


def describe(finding: Finding, target: str, record: Path | None = None) -> str:
    """`target` names the game as the user did. `record` is where its game was saved."""
    where = re.sub(f"^{re.escape(str(Path.cwd()))}[/\\\\]", "", finding.where)
    if finding.kind == TODO:
        return f"{click.style(where, bold=True)}: {click.style(TODO, fg='yellow')}: {finding.why}"
    flags = finding.play.case.flags() if finding.play else []
    lines = [
        f"{click.style(where, bold=True)}: {click.style(finding.kind, fg='red', bold=True)}",
        paragraph("why", finding.why),
        paragraph("fix", finding.fix),
        f"  again  {shlex.join(['turnery', 'check', target, *flags])}",
    ]
    if record:
        command = ["turnery", "dev", target, f"--record={record}", f"--at={finding.version}"]
        lines.append(f"  open   {shlex.join(command)}")
    return "\n".join(lines)


def paragraph(label: str, text: str) -> str:
    return textwrap.fill(text, _WIDTH, initial_indent=f"  {label:<7}", subsequent_indent=" " * 9)
