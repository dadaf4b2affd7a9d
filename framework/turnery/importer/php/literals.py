"""Numbers and strings as PHP spells them."""

import re
from collections.abc import Callable

from tree_sitter import Node

from turnery.importer.files import decode
from turnery.importer.php.syntax import parts, source

_ESCAPE = re.compile(
    rb'\\(?:u\{([0-9A-Fa-f]{1,6})\}|x([0-9A-Fa-f]{1,2})|([0-7]{1,3})|([nrtvef\\$"]))'
)
_CONTROLS = {b"n": b"\n", b"r": b"\r", b"t": b"\t", b"v": b"\v", b"e": b"\x1b", b"f": b"\f"}
_PLAIN = ("string_content", "escape_sequence", "nowdoc_string")


def integer(text: str) -> int:
    digits = text.replace("_", "")
    return int(digits, 8 if re.fullmatch("0[0-7]+", digits) else 0)


def single_quoted(node: Node) -> str:
    return re.sub(r"\\([\\'])", r"\1", source(node).lstrip("bB")[1:-1])


def double_quoted(node: Node, insert: Callable[[Node], str]) -> str:
    """`insert` gives the text of each variable in it."""
    return _unescaped(_filled(node, insert).lstrip("bB")[1:-1])


def here_document(node: Node, insert: Callable[[Node], str]) -> str:
    _opening, *lines, closing = _filled(node, insert).split("\n")
    indent = closing[: len(closing) - len(closing.lstrip())]
    text = "\n".join(line.removeprefix(indent) for line in lines)
    return text if node.type == "nowdoc" else _unescaped(text)


def _filled(node: Node, insert: Callable[[Node], str]) -> str:
    """Its source with its variables replaced, and all still escaped."""
    data, pieces, position = node.text or b"", [], 0
    body = node.child_by_field_name("value") if node.type.endswith("doc") else node
    for inner in parts(body):
        if inner.type not in _PLAIN:
            start, end = inner.start_byte - node.start_byte, inner.end_byte - node.start_byte
            is_braced = inner.prev_sibling is not None and inner.prev_sibling.type == "{"
            pieces += [data[position : start - is_braced].decode()]
            pieces += [insert(inner).replace("\\", "\\\\")]
            position = end + is_braced
    return "".join(pieces) + data[position:].decode()


def _unescaped(text: str) -> str:
    def meaning(escape: re.Match[bytes]) -> bytes:
        if escape[1]:
            return chr(int(escape[1], 16)).encode(errors="replace")
        if escape[4]:
            return _CONTROLS.get(escape[4], escape[4])
        return bytes([int(escape[2], 16) if escape[2] else int(escape[3], 8) % 256])

    return decode(_ESCAPE.sub(meaning, text.encode()))[0]
