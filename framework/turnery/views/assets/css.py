"""Rewrites a stylesheet so that it can share a document with others."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import tinycss2
from tinycss2.ast import LiteralToken, URLToken
from tinycss2.serializer import serialize_identifier, serialize_url

from turnery.views.assets.typos import missing_semicolon, unclosed

Token = Any  # tinycss2 has no type hints

_GROUPS = {"media", "supports", "container", "layer", "starting-style", "scope"}
_KEYFRAMES = {"keyframes", "-webkit-keyframes"}
_ANIMATIONS = {"animation", "animation-name", "-webkit-animation", "-webkit-animation-name"}
_DEFINITIONS = {"property", "counter-style", "position-try"}
_AFTER_A_COLON = ("ident", "function", "literal")


class CssError(Exception):
    """A rule or declaration cannot be kept."""


class Rewriter:
    """Walks every rule. A subclass says what becomes of selectors, addresses and fonts.

    As in a browser, what is wrong is left out and the rest applies; `problems` lists it.
    """

    def __init__(self, owner: str, *, minify: bool = True) -> None:
        self.owner = owner
        self.problems: list[tuple[int, str]] = []
        self._break = "" if minify else "\n"
        self._keyframes: set[str] = set()
        self._animation_properties = set(_ANIMATIONS)

    def selector(self, tokens: list[Token], *, nested: bool) -> tuple[str, str]:
        """Its new text, and a media query that must hold as well, if any."""
        raise NotImplementedError

    def font_face(self, declarations: list[Token]) -> list[Token]:
        raise NotImplementedError

    def learn_font(self, family: list[Token]) -> None:
        raise NotImplementedError

    def rename_fonts(self, value: list[Token]) -> None:
        raise NotImplementedError

    def address(self, url: str) -> str:
        raise NotImplementedError

    def stylesheet(self, source: str) -> str:
        rules = tinycss2.parse_stylesheet(source, skip_comments=True, skip_whitespace=True)
        self.problems += unclosed(source)
        self._learn_names(rules)
        return self._items(rules, nested=False)

    def _declarations(self, block: list[Token]) -> str:
        return self._items(_declarations_in(block), nested=True)

    def _learn_names(self, items: list[Token]) -> None:
        for item in items:
            if item.type == "declaration" and item.lower_name in _ANIMATIONS:
                names = (token.value for token in walk(item.value) if token.type == "ident")
                self._animation_properties.update(name for name in names if name.startswith("--"))
            elif item.type == "at-rule" and item.lower_at_keyword in _KEYFRAMES:
                self._keyframes.add(_first_name(item.prelude))
            elif item.type == "at-rule" and item.lower_at_keyword == "font-face":
                for each in _declarations_in(item.content or []):
                    if each.type == "declaration" and each.lower_name == "font-family":
                        self.learn_font([t for t in each.value if t.type != "whitespace"])
            elif getattr(item, "content", None):
                self._learn_names(_contents(item.content))

    def _items(self, items: list[Token], *, nested: bool, in_scope: bool = False) -> str:
        written = []
        for item in items:
            try:
                if item.type == "error":
                    raise CssError(_invalid(item))
                if item.type == "at-rule":
                    written.append(self._at_rule(item, nested=nested, in_scope=in_scope))
                elif item.type == "qualified-rule":
                    written.append(self._rule(item, nested=nested))
                elif nested and not in_scope:
                    written.append(self._declaration(item))
                else:
                    raise CssError(f"{item.name} is outside any rule")
            except CssError as error:
                self.problems.append((item.source_line, str(error)))
        return self._break.join(written)

    def _block(self, prelude: str, content: str) -> str:
        return self._break.join([prelude + "{", content.removesuffix(";"), "}"])

    def _rule(self, rule: Token, *, nested: bool) -> str:
        selectors = split_commas(_tidy(rule.prelude))
        if not all(selectors):
            raise CssError("invalid CSS: a selector is empty")
        _check_selectors(rule.prelude)
        by_media: dict[str, list[str]] = {}
        for tokens in selectors:
            text, media = self.selector(tokens, nested=nested)
            by_media.setdefault(media, []).append(text)
        content, written = self._items(_contents(rule.content), nested=True), []
        for media, texts in by_media.items():
            block = self._block(",".join(texts), content)
            written.append(self._block(f"@media {media}", block) if media else block)
        return self._break.join(written)

    def _at_rule(self, rule: Token, *, nested: bool, in_scope: bool) -> str:
        keyword = rule.lower_at_keyword
        prelude = f"@{keyword} {tinycss2.serialize(_tidy(rule.prelude))}".strip()
        if keyword == "charset":
            return ""
        if rule.content is None:
            if keyword == "layer":
                return f"{prelude};"
        elif keyword in _GROUPS:
            scope = keyword == "scope"
            items = _contents(rule.content)
            content = self._items(items, nested=nested or scope, in_scope=in_scope or scope)
            return self._block(prelude, content)
        elif keyword in _KEYFRAMES:
            return self._keyframes_rule(rule)
        elif keyword == "font-face":
            kept = self.font_face(_declarations_in(rule.content))
            return self._block(prelude, self._items(kept, nested=True)) if kept else ""
        elif keyword in _DEFINITIONS:
            self._check_defined_name(rule)
            return self._block(prelude, self._declarations(rule.content))
        raise CssError(f"@{keyword} is not supported: it would reach beyond this stylesheet")

    def _keyframes_rule(self, rule: Token) -> str:
        name = self._animation_name(_first_name(rule.prelude))
        frames = [
            self._block(tinycss2.serialize(_tidy(frame.prelude)), self._declarations(frame.content))
            for frame in _contents(rule.content)
            if frame.type == "qualified-rule"
        ]
        return self._block(f"@{rule.lower_at_keyword} {name}", self._break.join(frames))

    def _animation_name(self, name: str) -> str:
        return str(serialize_identifier(f"game-{self.owner}-{name}"))

    def _check_defined_name(self, rule: Token) -> None:
        """Such names hold for the whole document, and markup may use them: they can't be moved."""
        name = _first_name(rule.prelude)
        if not name.removeprefix("--").startswith(f"{self.owner}-"):
            raise CssError(
                f'@{rule.lower_at_keyword} defines "{name}" for the whole page; '
                f'start the name with "{"--" * name.startswith("--")}{self.owner}-"'
            )

    def _declaration(self, declaration: Token) -> str:
        if slip := missing_semicolon(declaration):
            self.problems.append(slip)
        value = _tidy(declaration.value)
        self._move_addresses(value)
        if declaration.lower_name in ("font", "font-family") or declaration.name.startswith("--"):
            self.rename_fonts(value)
        if {declaration.name, declaration.lower_name} & self._animation_properties:
            self._rename_animations(value)
        important = "!important" if declaration.important else ""
        text = tinycss2.serialize(value) or " "
        return f"{serialize_identifier(declaration.name)}:{text}{important};"

    def _rename_animations(self, tokens: list[Token]) -> None:
        for position, token in enumerate(tokens):
            if token.type in ("ident", "string") and token.value in self._keyframes:
                name = self._animation_name(token.value)
                tokens[position] = tinycss2.parse_one_component_value(name)
            elif token.type == "function" and token.lower_name == "var":
                self._rename_animations(token.arguments)

    def _move_addresses(self, tokens: list[Token], *, strings_too: bool = False) -> None:
        for position, token in enumerate(tokens):
            url = token.value if strings_too and token.type == "string" else url_of(token)
            if url is not None:
                url = self.address(url)
                tokens[position] = URLToken(0, 0, url, f"url({serialize_url(url)})")
            elif token.type == "function":
                is_set = token.lower_name.endswith("image-set")
                self._move_addresses(token.arguments, strings_too=is_set)


def url_of(token: Token) -> str | None:
    if token.type == "function" and token.lower_name == "url":
        return _first_name(token.arguments)
    return token.value if token.type == "url" else None


def walk(tokens: list[Token]) -> Iterator[Token]:
    """Every token, those inside functions and brackets included."""
    for token in tokens:
        yield token
        yield from walk(_inside(token))


def split_commas(tokens: list[Token]) -> list[list[Token]]:
    parts: list[list[Token]] = [[]]
    for token in tokens:
        if token == ",":
            parts.append([])
        else:
            parts[-1].append(token)
    return parts


def join_commas(parts: list[list[Token]]) -> list[Token]:
    return [token for part in parts for token in (LiteralToken(0, 0, ","), *part)][1:]


def _check_selectors(tokens: list[Token]) -> None:
    """Browsers drop the whole rule for any of these."""
    for token, following in pairwise([*tokens, None]):
        if token == ";":
            raise CssError("invalid CSS: a ; stands before this rule's {, so the rule is lost")
        if token == "/":
            raise CssError("invalid CSS: a selector has a /; a comment is written /* so */")
        if token == ":" and following is not None and following.type not in _AFTER_A_COLON:
            raise CssError("invalid CSS: this is read as a selector; is a ; or a } missing?")


def _invalid(error: Token) -> str:
    if "before {} block" in error.message:
        return "invalid CSS: this is neither `name: value;` nor a rule; is a : or a { missing?"
    if error.kind == "}":
        return "invalid CSS: a } here closes nothing"
    return f"invalid CSS: {error.message}"


def _declarations_in(block: list[Token]) -> list[Token]:
    return [item for item in _contents(block) if item.type in ("declaration", "error")]


def _inside(token: Token) -> list[Token]:
    return getattr(token, "arguments", None) or getattr(token, "content", None) or []


def _contents(source: list[Token]) -> list[Token]:
    return list(tinycss2.parse_blocks_contents(source, skip_comments=True, skip_whitespace=True))


def _first_name(tokens: list[Token]) -> str:
    return next((token.value for token in tokens if token.type in ("ident", "string")), "")


def _tidy(tokens: list[Token]) -> list[Token]:
    """The tokens without the white space that never matters: at the ends and around commas."""
    kept: list[Token] = []
    for token in tokens:
        if token.type == "error":
            raise CssError(_invalid(token))
        if token.type == "whitespace":
            if not kept or kept[-1] == "," or kept[-1].type == "whitespace":
                continue
            token.value = " "
        elif token == "," and kept and kept[-1].type == "whitespace":
            kept.pop()
        elif inside := _inside(token):
            inside[:] = _tidy(inside)
        kept.append(token)
    return kept[:-1] if kept and kept[-1].type == "whitespace" else kept
