"""Confines a game's stylesheet to the game's own parts of the page."""

import re
from collections.abc import Callable, Collection

from tinycss2.serializer import serialize_identifier

from turnery.views.assets.css import Rewriter, Token
from turnery.views.assets.selectors import Compound, join, parse_selector

SITE_HTML_CLASSES = ("dj_safari", "spectatorMode")

_LOGIC = re.compile(r":(?:not|is|where)\((.*)\)", re.IGNORECASE)
_THEME = re.compile(r"\[data-theme\b")


def root_selector(game: str) -> str:
    return "." + str(serialize_identifier(f"game-{game}"))


class GameStylesheet(Rewriter):
    """Scopes rules under `.game-NAME`. `address` maps a url() to where it is served."""

    def __init__(
        self,
        game: str,
        html_classes: Collection[str],
        address: Callable[[str], str],
        *,
        minify: bool = True,
    ) -> None:
        super().__init__(game, minify=minify)
        self._root = root_selector(game)
        self._in_game = f":where({self._root},{self._root} *)"
        self._html_classes = {
            f".{serialize_identifier(name)}" for name in (*SITE_HTML_CLASSES, *html_classes)
        }
        self._address = address

    def address(self, url: str) -> str:
        return self._address(url)

    def animation_name(self, name: str) -> str:
        return f"game-{self.owner}-{name}"

    def selector(self, tokens: list[Token], *, nested: bool) -> str:
        compounds = parse_selector(tokens)
        if nested:
            # The parent is scoped already, but `& + p` or `:has(&)` could step out of the game.
            return join(compounds, subject_is=self._in_game)
        on_html: list[str] = []
        on_root: list[str] = []
        while compounds and compounds[0].combinator in ("", " ", ">"):
            if not self._take_root(compounds[0], on_html, on_root):
                break
            del compounds[0]
        if compounds and not compounds[0].combinator:
            compounds[0] = Compound(" ", compounds[0].parts)
        steps_out = bool(compounds) and compounds[0].combinator in ("+", "~")
        scoped = [Compound("", [self._root, *on_root]), *compounds]
        condition = f"html{''.join(on_html)} " if on_html else ""
        return condition + join(scoped, subject_is=self._in_game if steps_out else "")

    def _take_root(self, compound: Compound, on_html: list[str], on_root: list[str]) -> bool:
        """If the compound means <html> or the game's root, share out its tests between the two."""
        parts, pseudo_element = compound.split_pseudo_element()
        names_html = [part for part in parts if part.lower() in ("html", ":root")]
        names_root = [part for part in parts if part.lower() == "body" or part == self._root]
        tests = [part for part in parts if part not in names_html + names_root]
        if names_html:
            on_html += tests
        elif names_root:
            on_html += [part for part in tests if self._tests_html(part)]
            on_root += [part for part in tests if not self._tests_html(part) and part[0] in ".:[#"]
        elif tests and not compound.combinator and all(map(self._tests_html, tests)):
            on_html += tests
        else:
            return False
        on_root += pseudo_element
        return True

    def _tests_html(self, part: str) -> bool:
        if logic := _LOGIC.fullmatch(part):
            return all(
                self._tests_html(inner) or inner.startswith(("html.", "html[", ":root"))
                for inner in logic[1].split(",")
            )
        return part in self._html_classes or bool(_THEME.match(part))
