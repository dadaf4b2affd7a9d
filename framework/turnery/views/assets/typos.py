"""Slips that CSS reads in a way that the author did not mean, and without an error."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

_PARTS = re.compile(
    r"""/\*.*?\*/ | (?P<comment>/\*) | "(?:\\.|[^"\\\n])*" | '(?:\\.|[^'\\\n])*'
    | \burl\([^"'()]*\) | \\. | (?P<bracket>[][{}()])""",
    re.DOTALL | re.VERBOSE | re.IGNORECASE,
)
_CLOSING = {"{": "}", "(": ")", "[": "]"}


class _Opening(NamedTuple):
    bracket: str
    line: int
    text: str

    @property
    def indent(self) -> int:
        text = self.text.expandtabs(4)
        return len(text) - len(text.lstrip())


def unclosed(source: str) -> Iterator[tuple[int, str]]:
    """A comment or bracket that takes in the rest of the file, with its line."""
    lines, line, at = source.split("\n"), 1, 0
    stack: list[_Opening] = []
    suspects: list[_Opening] = []
    for part in _PARTS.finditer(source):
        line, at = line + source.count("\n", at, part.start()), part.start()
        if part["comment"]:
            yield line, "this comment has no */, so the rest of the file is lost"
            return
        if not part["bracket"]:
            continue
        here = _Opening(part[0], line, lines[line - 1])
        # The block left open at the end is the outermost. Indentation tells which was meant.
        if stack and stack[-1].line < line and not stack[-1].text.lstrip().startswith("@"):
            starts_beside = here.bracket == "{" and here.indent <= stack[-1].indent
            if starts_beside or (here.text.strip() == "}" and here.indent < stack[-1].indent):
                suspects.append(stack[-1])
        if here.bracket in _CLOSING:
            stack.append(here)
        elif stack and _CLOSING[stack[-1].bracket] == here.bracket:
            stack.pop()
        elif stack and here.bracket == "}":
            stack, suspects = stack[-1:], []
            break
    if stack:
        found = next((each for each in suspects if each.line >= stack[0].line), stack[-1])
        yield found.line, f"this {found.bracket} is never closed: add a {_CLOSING[found.bracket]}"


def missing_semicolon(declaration: Any) -> tuple[int, str] | None:
    """Where a value runs on into the next declaration."""
    tokens = [token for token in declaration.value if token.type != "whitespace"]
    for position, token in enumerate(tokens[1:-1], 1):
        if token.type != "ident" or tokens[position + 1] != ":" or token.lower_value == "progid":
            continue
        before = tokens[position - 1]
        is_next = token.source_line > before.source_line or token.value.startswith("--")
        if is_next or not declaration.name.startswith("--"):  # which may hold anything
            return (
                before.source_line,
                f"a ; is missing between {declaration.name} and {token.value}",
            )
    return None
