"""Turns X_X.tpl into view.html."""

import re
import textwrap
from dataclasses import dataclass, field
from pathlib import Path

from turnery.importer.files import Place, line_at
from turnery.importer.names import Names, quoted, snake_case
from turnery.importer.notes import one_line, todo
from turnery.importer.page.scripts import read_script
from turnery.importer.page.view_class import read_view_class
from turnery.importer.project import BgaProject

_PART = re.compile(
    r"""
      <!--\s*(?P<edge>BEGIN|END)\s+(?P<block>[^\s>]+?)\s*-->
    | <!--(?P<comment>(?:(?!<!--\s*(?:BEGIN|END)\s).)*?)(?:-->|\Z|(?=<!--\s*(?:BEGIN|END)\s))
    | (?i: <script\b[^>]*>(?P<script>.*?)(?:</script\s*>|\Z)
         | <style\b[^>]*>(?P<style>.*?)(?:</style\s*>|\Z)
         | (?P<link><link\b[^>]*>) )
    """,
    re.VERBOSE | re.DOTALL,
)
_VARIABLE = re.compile(r"(?<!\$)\{([A-Za-z_0-9][\w-]*)\}", re.ASCII)
_FRAME = ("OVERALL_GAME_HEADER", "OVERALL_GAME_FOOTER")
_OPENS_JINJA = re.compile(r"\{(?=[{%#]|\Z)")
_HANDLER = re.compile(r"""\s+on[a-z]{3,}\s*=\s*("[^"]*"|'[^']*')(?=[^<]*>)""", re.IGNORECASE)
_DIV = re.compile(r"<div\b|</div\b[^>]*>", re.IGNORECASE)
_TAKEN = (
    "view", "me", "seating", "moves", "prefs", "material", "tpl", "loop", "caller", "self",
    "true", "false", "none", "mark", "piece", "place", "grid", "hand", "pile", "counter",
    "sprite", "tooltip", "dialog", "player_panel", "player_name", "range",
)  # fmt: skip
_OF_A_PLAYER = {"PLAYER_ID": "{}.seat", "PLAYER_NAME": "{}.name", "PLAYER_COLOR": "{}.color[1:]"}
_DEEPEST = 10  # Python compiles only so many nested loops
_WITHOUT_BOARD = """\
{% for player in seating %}
  {% call player_panel(player) %}{% endcall %}
{% endfor %}"""


@dataclass
class Page:
    html: str
    css: str = ""
    """What its `<style>` elements held."""


@dataclass
class _Block:
    """A block that is open, or the whole template. `keys` names its variables in Jinja."""

    name: str
    item: str
    place: Place
    keys: dict[str, str] = field(default_factory=dict)
    names: Names = field(default_factory=lambda: Names("value"))
    pieces: list[str] = field(default_factory=list)
    is_players: bool = False


def convert_template(project: BgaProject) -> Page:
    path = project.find(f"{project.name}_{project.name}.tpl", "*.tpl")
    page = _Converter(project, path).page() if path else Page("")
    for other in sorted(project.folder.glob("[!.]*.tpl")):
        if other != path:
            project.notes.lose(project.place(other), "only one template is converted")
    head = ["{# The board, drawn for one viewer from what that viewer may see. #}"]
    sources = ("src/ts/Game.ts", "modules/js/Game.js", f"{project.name}.js", "src/*.ts")
    if script := project.find(*sources):
        text = project.read(script)
        setup = re.search(r"\bsetup\s*(:\s*(async\s+)?function\s*)?\(", text)
        place = project.place(script, line_at(text, setup.start()) if setup else 1)
        head.append(_mark("draw here what the script draws, and mark() what is clicked", place))
    elif not path:
        head.append(_mark("draw the board: the project has no template or script", None))
    if not re.search(r"<\w", re.sub(r"(?s)\{% macro .*?endmacro %\}|\{#.*?#\}", "", page.html)):
        page.html += f"\n\n{_WITHOUT_BOARD}"
    text = "\n".join(head) + "\n\n" + page.html.strip()
    page.html = re.sub(r"\n{3,}", "\n\n", re.sub(r"(?m)(?<![ \t])[ \t]+$", "", text)) + "\n"
    return page


def _mark(text: str, place: Place | None) -> str:
    return _comment(todo(text, place))


def _comment(text: str) -> str:
    return "{# " + text.replace("#}", "# }").strip() + " #}"


class _Converter:
    def __init__(self, project: BgaProject, path: Path) -> None:
        self._project, self._path, self._text = project, path, project.read(path)
        self._view = read_view_class(project)
        self._open = [_Block("", "tpl", project.place(path))]
        self._macros: dict[str, str] = {}
        self._styles: list[str] = []
        self._marks: list[str] = []
        self._places: dict[str, Place] = {}
        self._open_divs = 0

    def _at(self, offset: int) -> Place:
        return self._project.place(self._path, line_at(self._text, offset))

    def page(self) -> Page:
        position = 0
        for found in _PART.finditer(self._text):
            self._add(self._markup(self._text[position : found.start()], position))
            self._part(found)
            position = found.end()
        self._add(self._markup(self._text[position:], position))
        while len(self._open) > 1:
            self._assume(self._open[-1].place, f"the block {self._open[-1].name} has no END")
            self._close()
        if self._open_divs:
            self._assume(self._open[0].place, "a <div> is never closed; it is closed at the end")
            self._add("\n" + "</div>" * self._open_divs)
        body = "".join(self._open[0].pieces).strip()
        sections = ["\n".join(self._marks), self._variables(), body, *self._macros.values()]
        return Page("\n\n".join(filter(None, sections)), "\n".join(self._styles))

    def _assume(self, place: Place, text: str) -> None:
        self._project.notes.assume(place, text)

    def _add(self, jinja: str) -> None:
        self._open[-1].pieces.append(jinja)

    def _part(self, found: re.Match[str]) -> None:
        place = self._at(found.start())
        if found["edge"] == "BEGIN":
            self._begin(found["block"], place)
        elif found["edge"]:
            self._end(found["block"], place)
        elif found["script"] is not None:
            self._script(found["script"], found.start("script"))
        elif found["style"] is not None:
            self._styles.append(textwrap.dedent(found["style"]).strip())
            self._assume(place, "its <style> element is moved to the end of style.css")
        elif found["link"]:
            self._marks.append(
                _mark("a <link> is left out: copy what it loads into the game", place)
            )
        elif found["comment"].strip() and "BGA framework" not in found["comment"]:
            self._add(_comment("\n".join(map(one_line, found["comment"].splitlines()))))

    def _begin(self, name: str, place: Place) -> None:
        if len(self._open) > _DEEPEST:
            self._project.notes.lose(place, f"the block {name} is nested too deeply to be a loop")
            return
        names = Names("block", (*_TAKEN, *(block.item for block in self._open)))
        wanted = snake_case(name)
        block = _Block(name, names.new(f"{wanted}_item" if wanted in _TAKEN else wanted), place)
        given = self._view.keys.get(name, set())
        is_within = any(each.is_players for each in self._open)
        block.is_players = bool(given & {"PLAYER_ID", "PLAYER_NAME"}) and not is_within
        block.is_players &= bool(re.search("player|opponent", name, re.IGNORECASE))
        self._open.append(block)

    def _end(self, name: str, place: Place) -> None:
        if name not in (block.name for block in self._open):
            self._assume(place, f"END {name} has no BEGIN; it is left out")
            return
        while self._open[-1].name != name:
            self._assume(self._open[-1].place, f"the block {self._open[-1].name} has no END")
            self._close()
        self._close()

    def _close(self) -> None:
        block = self._open.pop()
        before = "".join(self._open[-1].pieces).rpartition("\n")[2]
        place = self._view.inserts.get(block.name, block.place)
        if block.is_players:
            unset = [key for name, key in block.keys.items() if name not in _OF_A_PLAYER]
            text = f"check that the block {block.name} is for each player"
            text += f", and give each the fields {', '.join(unset)}" if unset else ""
            items = "view.players"
        else:
            text = f"give the block {block.name} its items, in place of this blank one"
            items = "[{" + ", ".join(f'"{key}": ""' for key in block.keys.values()) + "}]"
        joint = "" if before.strip() else f"\n{before}"
        body = "".join(block.pieces)
        self._add(
            f"{_mark(text, place)}{joint}{{% for {block.item} in {items} %}}{body}{{% endfor %}}"
        )

    def _script(self, script: str, offset: int) -> None:
        templates, other = read_script(script)
        blocks, self._open = self._open, self._open[:1]
        for each in templates:
            place = self._at(offset + each.offset)
            body = self._filled(each.html.strip(), place)
            mark = (
                "" if each.is_whole else _mark("finish this: it is more than strings", place) + "\n"
            )
            self._macros[each.name] = (
                f"{mark}{{% macro {each.name}() %}}\n  {body}\n{{% endmacro %}}"
            )
        self._open = blocks
        if other is not None or not script.strip():
            text = "a script is left out: draw its part here, or port it to game.js"
            if other is not None or "src" in self._text[offset - 200 : offset].rpartition("<")[2]:
                self._marks.append(_mark(text, self._at(offset + (other or 0))))

    def _markup(self, html: str, offset: int) -> str:
        for handler in _HANDLER.finditer(html):
            text = "an event attribute is left out: use mark(), or game.js"
            self._marks.append(_mark(text, self._at(offset + handler.start(1))))

        def balanced(tag: re.Match[str]) -> str:
            if tag[0][1] == "/" and not self._open_divs:
                self._assume(self._at(offset + tag.start()), "a </div> closes nothing; left out")
                return ""
            self._open_divs += -1 if tag[0][1] == "/" else 1
            return tag[0]

        return self._filled(_HANDLER.sub("", _DIV.sub(balanced, html)), self._at(offset))

    def _filled(self, html: str, place: Place) -> str:
        """Its variables become expressions, and nothing else in it can become Jinja."""
        pieces = _VARIABLE.split(html)
        for index in range(1, len(pieces), 2):
            line = place.line + sum(each.count("\n") for each in pieces[:index])
            pieces[index] = self._variable(pieces[index], Place(place.file, line))
        pieces[::2] = [_OPENS_JINJA.sub('{{ "{" }}', each) for each in pieces[::2]]
        return "".join(pieces)

    def _variable(self, name: str, place: Place) -> str:
        if name in _FRAME:
            return ""
        giving = [each for each in self._open if name in self._view.keys.get(each.name, ())]
        shared = self._view.variables.get(name)
        if shared and shared.text is not None and not giving:
            return f"{{{{ _({quoted(shared.text)}) }}}}"
        block = giving[-1] if giving else self._open[0 if shared else -1]
        if name not in block.keys:
            block.keys[name] = block.names.new(snake_case(name))
            self._places[name] = shared.place if shared else place
        if block.is_players and name in _OF_A_PLAYER:
            return f"{{{{ {_OF_A_PLAYER[name].format(block.item)} }}}}"
        default = "|default('')" if block.is_players else ""
        return f"{{{{ {block.item}.{block.keys[name]}{default} }}}}"

    def _variables(self) -> str:
        keys = self._open[0].keys
        marks = [
            _mark(f"give tpl.{key} its value", self._places[name]) for name, key in keys.items()
        ]
        lines = ["{% set tpl = {", *(f'  "{key}": "",' for key in keys.values()), "} %}"]
        return "\n".join(marks + lines) if keys else ""
