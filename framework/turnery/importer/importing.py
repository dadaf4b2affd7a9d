"""Writes the new project."""

from pathlib import Path

from turnery.importer.configuration import convert_configuration, json_text
from turnery.importer.machine.reading import read_machine
from turnery.importer.machine.writing import write_rules
from turnery.importer.notes import todo
from turnery.importer.page.art import copy_art
from turnery.importer.page.template import convert_template
from turnery.importer.project import BgaProject, find_project
from turnery.importer.report import REPORT_FILE, Report
from turnery.studio.check.unfinished import unfinished_in
from turnery.studio.new import ProjectError, fill_skeleton, new_folder

# All of the skeleton but its own game.
_SHARED = (
    ".gitignore",
    "README.md",
    "pyproject.toml",
    "package/__init__.py",
    "tests/test_records.py",
    "tests/records/.gitkeep",
)
_TEST = '''\
"""The rules, played without a server. Seats count from 1, and the seat None is a spectator."""

from pathlib import Path

from turnery.testing import Table

GAME = Path(__file__).parent.parent / "{name}"


def test_a_table_starts_with_no_points():
    table = Table(GAME, players={players})
    assert table.scores == [0] * {players}
'''


def import_project(source: Path, name: str, parent: Path) -> Report:
    """Write the BGA game in or under `source` as the project `name`, in a new folder."""
    if not source.is_dir():
        raise ProjectError(f"{source} is not a folder")
    if not (project := find_project(source, name)):
        raise ProjectError(
            f"{source} holds no BGA game: there is no gameinfos, states.inc.php, X.game.php or "
            "modules/php/Game.php in or under it"
        )
    with new_folder(name, parent) as folder:
        fill_skeleton(folder, name, _SHARED)
        counts = _write_game(project, folder, name)
        texts = [folder / name / file for file in ("game.py", "view.html", "style.css", "help.md")]
        left = [each for path in texts for each in unfinished_in(path, path.read_text("utf-8"))]
        report = Report(project.folder, folder, counts, project.notes, left)
        _write(folder / REPORT_FILE, report.markdown())
    return report


def _write_game(project: BgaProject, folder: Path, name: str) -> dict[str, int]:
    package = folder / name
    files = convert_configuration(project, name.replace("_", " ").title())
    for kind, data in files.items():
        _write(package / f"{kind}.json", json_text(data) + "\n")
    machine, page = read_machine(project), convert_template(project)
    _write(package / "view.html", page.html)
    copy_art(project, page, package)
    _write(package / "game.py", write_rules(project, machine, name))
    _write(package / "help.md", f"<!-- {todo('write the rules as players read them')} -->\n")
    players = max(map(int, files["gameinfos"]["players"]))
    _write(folder / "tests" / "test_rules.py", _TEST.format(name=name, players=players))
    return {
        "state": len(machine.states),
        "action": sum(len(state.actions) for state in machine.states),
        "transition": sum(len(state.transitions) for state in machine.states),
        "statistic": sum(len(files["stats"].get(scope) or ()) for scope in ("table", "player")),
        "option": len(files["gameoptions"]),
        "preference": len(files.get("gamepreferences", ())),
        "image file": sum(path.is_file() for path in package.glob("img/**/*")),
    }


def _write(path: Path, text: str) -> None:
    path.write_text(text, encoding="utf-8", errors="replace")
