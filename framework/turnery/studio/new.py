"""Writes a new game's project from the files in skeleton/."""

import importlib.util
import keyword
import shutil
import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from string import Template

from turnery.modules import Catalog
from turnery.modules.catalog import GAME_NAME

# Its files end in .tmpl, so that no tool takes them for the framework's own code or text.
_SKELETON = Path(__file__).with_name("skeleton")
_PACKAGE_FOLDER = "package"


class ProjectError(Exception):
    """The project cannot be made. The text says why."""


def create_project(name: str, parent: Path) -> Path:
    """Write the project `name` into a new folder in `parent`, and return that folder."""
    with new_folder(name, parent) as project:
        fill_skeleton(project, name)
    return project


@contextmanager
def new_folder(name: str, parent: Path) -> Iterator[Path]:
    """An empty folder for the project `name`, which is removed again if filling it fails."""
    project = parent / name
    _check_name(name, project)
    try:
        project.mkdir()
    except OSError as error:
        raise ProjectError(f"cannot create {project}: {error.strerror}") from None
    try:
        yield project
    except BaseException as error:
        shutil.rmtree(project, ignore_errors=True)
        if isinstance(error, OSError):
            raise ProjectError(f"cannot write into {project}: {error.strerror}") from None
        raise


def _check_name(name: str, project: Path) -> None:
    if not GAME_NAME.fullmatch(name):
        raise ProjectError(
            f"{name!r} cannot name a game: use up to 40 lower-case letters, digits and "
            "underscores, starting with a letter, as in kite_festival"
        )
    if project.exists() or project.is_symlink():
        raise ProjectError(f"{project} already exists: choose another name, or move it away")
    if use := _other_use(name):
        raise ProjectError(f"{name} is {use}: choose another name")


def _other_use(name: str) -> str | None:
    if keyword.iskeyword(name):
        return "a Python keyword, so it could not be imported"
    if name == "tests":
        return "the folder of the game's tests"
    catalog = Catalog()
    if name in catalog.games or name in catalog.errors:
        return "already the name of an installed game"
    if name in sys.stdlib_module_names or importlib.util.find_spec(name):
        return "already the name of a Python module"
    return None


def fill_skeleton(project: Path, name: str, only: Collection[str] | None = None) -> None:
    """`only` names the files to write, as they lie in skeleton/ and without .tmpl."""
    words = [word for word in name.split("_") if word]
    values = {
        "name": name,
        "title": " ".join(map(str.capitalize, words)),
        "game_class": "".join(map(str.capitalize, words)) + "Game",
        "distribution": "-".join(["turnery", "game", *words]),
    }
    for source in _SKELETON.rglob("*.tmpl"):
        parts = source.relative_to(_SKELETON).with_suffix("").parts
        if only is not None and "/".join(parts) not in only:
            continue
        target = project.joinpath(*(name if part == _PACKAGE_FOLDER else part for part in parts))
        target.parent.mkdir(parents=True, exist_ok=True)
        text = Template(source.read_text(encoding="utf-8")).substitute(values)
        target.write_text(text, encoding="utf-8")
