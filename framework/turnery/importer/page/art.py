"""Brings the stylesheet, the pictures and the fonts."""

import re
import shutil
from pathlib import Path
from urllib.parse import quote, unquote

from turnery.importer.files import Place, files_under, is_own_file
from turnery.importer.notes import todo
from turnery.importer.page.template import Page
from turnery.importer.project import BgaProject

_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".avif")
_FONTS = (".woff", ".woff2", ".ttf", ".otf")
_SOUNDS = (".mp3", ".ogg", ".wav")
_URL = re.compile(r"""url\(\s*(["']?)([^"')?#\n]+)""")
_IMPORT = re.compile(r"""@import\s+(?:url\(\s*)?["']?([^"')\s;]+\.css)["']?\s*\)?\s*;""")
_WHITEBLOCK = """
/* BGA's page styles this class. */
:where(.whiteblock) {
  margin-block: 0.6rem;
  padding: 0.6rem;
  border-radius: 0.5rem;
  background: light-dark(#ffffff80, #ffffff14);
}
"""


def copy_art(project: BgaProject, page: Page, package: Path) -> None:
    """Write style.css and img/ into the game's folder `package`."""
    (package / "img").mkdir()
    _copy_img(project, package)
    css = _stylesheet(project, package).rstrip() + "\n"
    if page.css:
        css += f"\n{page.css}\n"
    if "whiteblock" in page.html:
        css += _WHITEBLOCK
    (package / "style.css").write_text(css, encoding="utf-8")


def _copy(project: BgaProject, path: Path, target: Path) -> None:
    if not is_own_file(path, project.codebase.top):
        project.notes.lose(project.place(path), "it is a link out of the project, and not copied")
        return
    try:
        source = path.open("rb")
    except OSError as error:
        project.notes.lose(project.place(path), f"unreadable file: {error.strerror}")
        return
    target.parent.mkdir(parents=True, exist_ok=True)
    with source, target.open("wb") as copy:
        shutil.copyfileobj(source, copy)


def _copy_img(project: BgaProject, package: Path) -> None:
    folder, notes = project.folder / "img", project.notes
    sounds = [path for path in files_under(project.folder / "sounds") if path.suffix in _SOUNDS]
    for path in files_under(folder):
        if path.suffix.lower() in _PICTURES + _FONTS:
            _copy(project, path, package / path.relative_to(project.folder))
        elif path.suffix.lower() in _SOUNDS:
            sounds.append(path)
        elif not path.name.upper().startswith("README"):
            notes.assume(project.place(path), "it is no picture or font, and is not copied")
    for path in sounds:
        text = "not copied: a sound goes into sounds/, named after its notification"
        notes.assume(project.place(path), text)
    box = project.find("img/game_box.png", "img/game_box.jpg")
    if box and not any(package.glob("img/box.*")):
        _copy(project, box, package / "img" / f"box{box.suffix}")


def _stylesheet(project: BgaProject, package: Path) -> str:
    name = project.name
    path = project.find(f"{name}.css", "*.css")
    if not path and (path := project.find(f"*/{name}.css", f"*/*/{name}.css", f"../*/{name}.css")):
        project.notes.assume(project.place(path), "it is taken for the game's stylesheet")
    if not path:
        sources = (
            each for each in files_under(project.codebase.top) if each.suffix in (".scss", ".less")
        )
        main = min(
            sources, key=lambda each: (each.stem.lower() not in (name, "game"), each), default=None
        )
        if main:
            return _mark(
                "the project has no compiled stylesheet: compile it to here", project.place(main, 1)
            )
        return "/* The project had no stylesheet. */"
    return _with_imports(project, path, project.folder, package, {path.resolve()})


def _mark(text: str, place: Place) -> str:
    return f"/* {todo(text, place).replace('*/', '* /')} */"


def _with_imports(
    project: BgaProject, path: Path, base: Path, package: Path, seen: set[Path]
) -> str:
    """Its text, with the files that it imports in place and each address in img/."""

    def imported(rule: re.Match[str]) -> str:
        other = base / rule[1]
        if other.name == "csslayer.css":  # BGA's own, which its template for games imports
            return ""
        if not is_own_file(other, project.codebase.top) or other.resolve() in seen:
            return rule[0]
        seen.add(other.resolve())
        return _with_imports(project, other, other.parent, package, seen)

    def moved(url: re.Match[str]) -> str:
        file = base / unquote(url[2].strip())
        if file.suffix.lower() not in _PICTURES + _FONTS or not is_own_file(
            file, project.codebase.top
        ):
            return url[0]
        within = Path(project.place(file).file)
        target = Path("img", *(part for part in within.parts if part != ".."))
        if within.parts[0] == "img":
            target = within
        else:
            _copy(project, file, package / target)
        return url[0] if base / target == file else f"url({url[1]}{quote(target.as_posix())}"

    return _IMPORT.sub(imported, _URL.sub(moved, project.read(path)))
