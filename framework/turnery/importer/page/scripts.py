"""The `jstpl_` strings in a template's scripts."""

import re
from dataclasses import dataclass

_TOKEN = re.compile(
    r"""
      (?P<comment> //[^\n]* | /\*.*?\*/ | <!--.*?--> )
    | (?P<string> "(?:[^"\\\n]|\\.)*+" | '(?:[^'\\\n]|\\.)*+' | `(?:[^`\\]|\\.)*+` )
    | [\w$]+ | \S
    """,
    re.VERBOSE | re.DOTALL,
)
_ESCAPE = re.compile(r"\\(?:u\{([0-9a-fA-F]{1,5})\}|u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|(.))", re.S)
_CONTROLS = {"n": "\n", "t": "\t", "r": "", "\n": "\n"}
_FILLER = {"var", "let", "const", "window", ".", ";", ","}


@dataclass(frozen=True)
class ScriptTemplate:
    name: str
    offset: int
    html: str
    is_whole: bool
    """False if more than strings went into it."""


def read_script(script: str) -> tuple[list[ScriptTemplate], int | None]:
    """Its templates, and the offset of its first other code, if it has any."""
    tokens = [each for each in _TOKEN.finditer(script) if each.lastgroup != "comment"]
    words = [each[0] for each in tokens] + ["", ""]
    templates: dict[str, ScriptTemplate] = {}
    other, position = None, 0
    while position < len(tokens):
        first = tokens[position]
        position += 1
        if not (re.fullmatch(r"jstpl_\w+", first[0], re.ASCII) and words[position] == "="):
            if other is None and first[0] not in _FILLER:
                other = first.start()
            continue
        html, is_whole = "", True
        while is_whole and words[position] in ("=", "+") and position + 1 < len(tokens):
            value = tokens[position + 1]
            if value.lastgroup == "string":
                html += _unescaped(value[0][1:-1])
            elif value[0] in templates:
                html += templates[value[0]].html
            else:
                is_whole = False
            position += 2
        is_whole &= bool(html) and words[position] not in (".", "(", "?", "[")
        templates[first[0]] = ScriptTemplate(first[0], first.start(), html[:100_000], is_whole)
    return list(templates.values()), other


def _unescaped(text: str) -> str:
    def meaning(escape: re.Match[str]) -> str:
        if escape[4]:
            return _CONTROLS.get(escape[4], escape[4])
        return chr(int(escape[1] or escape[2] or escape[3], 16))

    # JavaScript writes a character beyond the first 65,536 as two halves.
    halves = _ESCAPE.sub(meaning, text).encode("utf-16", "surrogatepass")
    return halves.decode("utf-16", "replace")
