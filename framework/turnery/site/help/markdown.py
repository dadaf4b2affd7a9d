"""Markdown from anybody, to HTML that is safe on our pages."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import nh3
from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.token import Token
from markupsafe import Markup

# A few lines can ask for a million table cells, or repeat a long address a thousand times.
_MOST_BLOCK_TOKENS = 12_000
_MOST_BRACKETS = 1_000
_MOST_LINK_CHARACTERS = 100_000

_HEADINGS = {"h2", "h3", "h4", "h5", "h6"}
_TAGS = _HEADINGS | {
    *("p", "br", "hr", "blockquote", "pre", "code", "em", "strong", "s", "a"),
    *("ul", "ol", "li", "table", "thead", "tbody", "tr", "th", "td"),
}
_ATTRIBUTES = {
    "a": {"href", "title"},
    "ol": {"start"},
    "th": {"data-align"},
    "td": {"data-align"},
    **{heading: {"id"} for heading in _HEADINGS},
}
# These can scroll sideways, so the keyboard must reach them.
_FOCUSABLE = {"pre": {"tabindex": "0"}, "table": {"tabindex": "0"}}

_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff\ufeff\ufffe\uffff]")


@dataclass(frozen=True)
class Document:
    """A page as HTML, as plain words, and as the (anchor, title) of each main section.

    Markdown that is `too_intricate` to draw quickly is shown as it was typed.
    """

    html: Markup
    words: str
    sections: tuple[tuple[str, str], ...] = ()
    too_intricate: bool = False
    drops_title: bool = False


class _TooIntricate(Exception):
    pass


class _BoundedTokens(list[Token]):
    def append(self, token: Token) -> None:
        if len(self) >= _MOST_BLOCK_TOKENS:
            raise _TooIntricate
        super().append(token)


def _bound_input(state: StateCore) -> None:
    if state.src.count("[") > _MOST_BRACKETS:
        raise _TooIntricate
    state.tokens = _BoundedTokens()


def _bound_links(state: StateCore) -> None:
    inline = (child for token in state.tokens for child in token.children or ())
    if sum(len(str(v)) for token in inline for v in token.attrs.values()) > _MOST_LINK_CHARACTERS:
        raise _TooIntricate


_parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
_parser.core.ruler.before("block", "bound_input", _bound_input)
_parser.core.ruler.after("inline", "bound_links", _bound_links)


def tidy(text: str) -> str:
    """The text as it is stored: Unix line ends, and nothing that SQL or XML cannot carry."""
    text = _UNPRINTABLE.sub("", text.replace("\r\n", "\n").replace("\r", "\n"))
    return text.strip("\n").rstrip()


@lru_cache(maxsize=64)
def render(text: str) -> Document:
    try:
        tokens = _parser.parse(text)
    except _TooIntricate:
        typed = Markup('<pre tabindex="0">{}</pre>').format(text)
        return Document(typed, " ".join(text.split()), too_intricate=True)
    if drops_title := len(tokens) > 3 and tokens[0].tag == "h1":
        del tokens[:3]  # the page has its own title
    sections = _arrange_headings(tokens)
    for token in tokens:
        if style := token.attrs.pop("style", None):
            token.attrs["data-align"] = str(style).removeprefix("text-align:")
        if token.children:
            token.children = list(_without_pictures(token.children))
    html = nh3.clean(
        _parser.renderer.render(tokens, _parser.options, {}),
        tags=_TAGS,
        attributes=_ATTRIBUTES,
        set_tag_attribute_values=_FOCUSABLE,
        url_schemes={"http", "https", "mailto"},
        link_rel="nofollow ugc noopener noreferrer",
    )
    words = " ".join(" ".join(map(_words, tokens)).split())
    return Document(Markup(html), tidy(words), sections, drops_title=drops_title)


def outline(text: str) -> list[tuple[str, list[str]]]:
    """Each heading with its paragraphs and list items, as plain words. The first has no heading."""
    sections: list[tuple[str, list[str]]] = [("", [])]
    try:
        tokens = _parser.parse(text)
    except _TooIntricate:
        return sections
    if tokens and tokens[0].tag == "h1":
        del tokens[:3]
    for token, content in pairwise(tokens):
        words = " ".join(_words(content).split())
        if token.type == "heading_open":
            sections.append((words, []))
        elif token.type == "paragraph_open" and words:
            sections[-1][1].append(words)
    return sections


def _arrange_headings(tokens: list[Token]) -> tuple[tuple[str, str], ...]:
    """Makes the highest headings h2, and gives each an anchor that none of the site's ids has."""
    headings = [token for token in tokens if token.type in ("heading_open", "heading_close")]
    shift = 2 - min((int(token.tag[1]) for token in headings), default=2)
    for token in headings:
        token.tag = f"h{min(int(token.tag[1]) + shift, 6)}"
    sections = []
    uses = Counter[str]()
    for token, content in pairwise(tokens):
        if token.type == "heading_open":
            title = _words(content)
            slug = "-".join(re.findall(r"[^\W_]+", title.lower()))
            uses[slug] += 1
            anchor = f"section-{slug}" + (f"_{uses[slug]}" if uses[slug] > 1 else "")
            token.attrs["id"] = anchor
            if token.tag == "h2" and title:
                sections.append((anchor, title))
    return tuple(sections)


def _without_pictures(tokens: list[Token]) -> Iterator[Token]:
    """A picture from elsewhere would tell its host who reads the page: keep only its words."""
    for token in tokens:
        yield Token("text", "", 0, content=_words(token)) if token.type == "image" else token


def _words(token: Token) -> str:
    if token.children is not None:
        return "".join(map(_words, token.children))
    return " " if token.type in ("softbreak", "hardbreak") else token.content
