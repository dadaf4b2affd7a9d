"""Confines a game's stylesheet to the game's own parts of the page."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, field

import tinycss2
from tinycss2.serializer import serialize_identifier, serialize_string_value

from turnery.views.assets.bga_page import BgaPage
from turnery.views.assets.css import CssError, Rewriter, Token, join_commas, split_commas, url_of
from turnery.views.assets.fonts import family_at_end, is_obsolete, site_families
from turnery.views.assets.selectors import Compound, join, parse_selector

SITE_HTML_CLASSES = ("dj_safari", "spectatorMode")

_LOGIC = re.compile(r":(?:not|is|where)\((.*)\)", re.IGNORECASE)
_THEME = re.compile(r"\[data-theme\b")


def root_selector(game: str) -> str:
    return "." + str(serialize_identifier(f"game-{game}"))


@dataclass
class _Start:
    """What the start of a selector asks of <html>, of the game's root and of the device."""

    html: list[str] = field(default_factory=list)
    root: list[str] = field(default_factory=list)
    media: list[str] = field(default_factory=list)
    ids: list[str] = field(default_factory=list)


class GameStylesheet(Rewriter):
    """Scopes rules under `.game-NAME`. `address` maps a url() to where it is served."""

    def __init__(
        self,
        game: str,
        html_classes: Collection[str],
        address: Callable[[str], str],
        *,
        bga: BgaPage | None = None,
        minify: bool = True,
    ) -> None:
        super().__init__(game, minify=minify)
        self._root = root_selector(game)
        self._in_game = f":where({self._root},{self._root} *)"
        self._html_classes = {
            f".{serialize_identifier(name)}" for name in (*SITE_HTML_CLASSES, *html_classes)
        }
        self._address = address
        self._bga = bga or BgaPage()
        self._renamed_fonts: set[str] = set()

    def address(self, url: str) -> str:
        return self._address(url)

    def learn_font(self, family: list[Token]) -> None:
        if (name := family_at_end(family)[0].lower()) in site_families():
            self._renamed_fonts.add(name)

    def rename_fonts(self, value: list[Token]) -> None:
        if not self._renamed_fonts:
            return
        families = split_commas(value)
        for tokens in families:
            name, start = family_at_end(tokens)
            if name.lower() in self._renamed_fonts:
                own = serialize_string_value(f"game-{self.owner}-{name}")
                tokens[start:] = tinycss2.parse_component_value_list(f' "{own}"')
            elif tokens and tokens[-1].type == "function" and tokens[-1].lower_name == "var":
                self.rename_fonts(tokens[-1].arguments)
        value[:] = join_commas(families)

    def font_face(self, declarations: list[Token]) -> list[Token]:
        """A font is usually listed in several formats, of which one is enough."""
        lists = [d for d in declarations if d.type == "declaration" and d.lower_name == "src"]
        problems = len(self.problems)
        for each in lists:
            each.value = join_commas([*filter(self._is_usable_font, split_commas(each.value))])
        if any(each.value for each in lists):
            return [each for each in declarations if each not in lists or each.value]
        if len(self.problems) == problems:
            raise CssError("@font-face needs a src that is a WOFF2, WOFF, TTF or OTF file")
        return []

    def _is_usable_font(self, source: list[Token]) -> bool:
        for token in source:
            if (url := url_of(token)) is not None:
                if is_obsolete(url):
                    return False
                try:
                    self.address(url)
                except CssError as error:
                    self.problems.append((token.source_line, str(error)))
                    return False
        return True

    def selector(self, tokens: list[Token], *, nested: bool) -> tuple[str, str]:
        compounds, start = parse_selector(tokens), _Start()
        while not nested and compounds and compounds[0].combinator in ("", " ", ">"):
            if not self._take_root(compounds[0], start):
                break
            del compounds[0]
        rest = "".join([*start.html, *start.root, *map(str, compounds)])
        self.problems += [(tokens[0].source_line, text) for text in self._bga.warnings(rest)]
        if nested:
            # The parent is scoped already, but `& + p` or `:has(&)` could step out of the game.
            return join(compounds, subject_is=self._in_game), ""
        if compounds and not compounds[0].combinator:
            compounds[0] = Compound(" ", compounds[0].parts)
        steps_out = bool(compounds) and compounds[0].combinator in ("+", "~")
        # What is replaced keeps its weight, so that the same rule wins as on BGA.
        weights = [f":is(*,{name})" for name in start.ids] + [self._root] * len(start.media)
        scoped = [Compound("", [self._root, *weights, *start.root]), *compounds]
        condition = f"html{''.join(start.html)} " if start.html else ""
        text = condition + join(scoped, subject_is=self._in_game if steps_out else "")
        return text, " and ".join(start.media)

    def _take_root(self, compound: Compound, start: _Start) -> bool:
        """If the compound means <html> or the game's root, share out its tests between the two."""
        parts, pseudo_element = compound.split_pseudo_element()
        media = {part: query for part in parts if (query := self._bga.media(part))}
        ids = [part for part in parts if self._bga.is_body(part) or self._bga.is_board(part)]
        names_html = [part for part in parts if part.lower() in ("html", ":root")]
        names_root = [part for part in parts if part.lower() == "body" or part == self._root]
        tests = [part for part in parts if part not in (*names_html, *names_root, *media, *ids)]
        if names_html:
            start.html += tests
        elif names_root or ids or media:
            start.html += [part for part in tests if self._tests_html(part)]
            start.root += [p for p in tests if not self._tests_html(p) and p[0] in ".:[#"]
        elif tests and not compound.combinator and all(map(self._tests_html, tests)):
            start.html += tests
        else:
            return False
        start.root += [":where(.t-board)"] * any(map(self._bga.is_board, ids)) + pseudo_element
        start.media += media.values()
        start.ids += ids
        return True

    def _tests_html(self, part: str) -> bool:
        if logic := _LOGIC.fullmatch(part):
            return all(
                self._tests_html(inner) or inner.startswith(("html.", "html[", ":root"))
                for inner in logic[1].split(",")
            )
        return part in self._html_classes or bool(_THEME.match(part))
