"""Traps in style.css, and pictures and sounds that cannot be used."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import tinycss2

from turnery.studio.check.findings import Finding
from turnery.studio.check.source import Source
from turnery.views.assets.asset import AssetError
from turnery.views.assets.css import Token, split_commas, walk
from turnery.views.assets.files import game_assets

_SITE_Z_INDEX = 900
_SAFARI = ".dj_safari"
_FONT_URL = re.compile(r"url\([^)]*\.(?:woff2?|ttf|otf)\b", re.IGNORECASE)


class _Declaration(NamedTuple):
    selectors: tuple[str, ...]
    name: str
    value: list[Token]
    line: int


def asset_problems(source: Source) -> Iterator[Finding]:
    for problem in game_assets(source.module).problems:
        file, _, why = problem.partition(": ")
        if file.startswith("sounds/"):
            kind, fix = "sound", "Save it as a short WAV or MP3 file, or remove it."
        elif "@import" in why:
            kind, fix = "style", "Copy those rules into style.css."
        elif "BGA's page" in why:
            kind, fix = "style", "Change the selector, or remove the rules that use it."
        elif "@font-face" in why or _FONT_URL.search(why):
            kind, fix = "style", "Put a WOFF2, WOFF, TTF or OTF file in fonts/, and name it there."
        elif "url(" in why or file.startswith("img/"):
            kind, fix = "picture", "Put a valid picture in img/, or correct the name."
        else:
            kind, fix = "style", "Correct it: as it stands, browsers do not get it."
        yield Finding(kind, str(source.folder / file), why, fix)


def damaged_sheets(source: Source) -> Iterator[Finding]:
    """Loading a game reads only a sheet's header."""
    for name, asset in game_assets(source.module).files.items():
        try:
            len(asset.body)
        except AssetError as error:
            why = f"the sheet {name.rpartition('-')[0]} {error}"
            yield Finding("picture", str(source.folder / "img/sprites.json"), why, "Save it again.")


def style_traps(source: Source) -> Iterator[Finding]:
    path = source.folder / "style.css"
    rules = tinycss2.parse_stylesheet(source.files.get(path, ""), True, True)
    declarations = list(_declarations(rules, ("",)))
    for trap in (_high_z_index, _mixed_sprite_units, _shadow_in_safari):
        for each in declarations:
            if found := trap(each, declarations):
                yield Finding("style", f"{path}:{each.line}", *found)


def _declarations(items: list[Token], selectors: tuple[str, ...]) -> Iterator[_Declaration]:
    for item in items:
        if item.type == "declaration":
            yield _Declaration(selectors, item.lower_name, item.value, item.source_line)
        elif getattr(item, "content", None):
            inner = selectors
            if item.type == "qualified-rule":
                own = [" ".join(tinycss2.serialize(s).split()) for s in split_commas(item.prelude)]
                inner = tuple(
                    each.replace("&", outer) if "&" in each else f"{outer} {each}".strip()
                    for outer in selectors
                    for each in own
                )
            yield from _declarations(
                tinycss2.parse_blocks_contents(item.content, True, True), inner
            )


def _tokens(declaration: _Declaration, everything: list[_Declaration]) -> list[Token]:
    """Its tokens, with those of the custom properties that it names."""
    tokens = list(walk(declaration.value))
    names = {token.lower_value for token in tokens if token.type == "ident"}
    return tokens + [t for each in everything if each.name in names for t in walk(each.value)]


def _high_z_index(each: _Declaration, everything: list[_Declaration]) -> Any:
    if each.name != "z-index":
        return None
    numbers = [token.value for token in _tokens(each, everything) if token.type == "number"]
    if (highest := max(numbers, default=0)) < _SITE_Z_INDEX:
        return None
    why = f"a z-index of {highest:g} can cover the site's dialogs and status bar"
    return why, f"Stay below {_SITE_Z_INDEX}."


def _units(declaration: _Declaration) -> set[str]:
    """Zero is the same in every unit, and what a function computes is left to its author."""
    return {
        "%" if token.type == "percentage" else token.lower_unit
        for token in declaration.value
        if token.type in ("percentage", "dimension") and token.value
    }


def _classes(declaration: _Declaration) -> set[str]:
    subjects = (re.split(r"[\s>+~]", selector)[-1] for selector in declaration.selectors)
    return {name for subject in subjects for name in re.findall(r"\.([\w-]+)", subject)}


def _same_sprite(one: _Declaration, other: _Declaration) -> bool:
    """By their names: `.card` goes with `.card.ace` and with `.card-ace`."""
    return bool({*one.selectors} & {*other.selectors}) or any(
        name == base or name.startswith((f"{base}-", f"{base}_"))
        for name in _classes(one)
        for base in _classes(other)
    )


def _mixed_sprite_units(each: _Declaration, everything: list[_Declaration]) -> Any:
    if not each.name.startswith("background-position") or not _units(each):
        return None
    sizes = [other for other in everything if other.name == "background-size"]
    own = [size for size in sizes if size.selectors == each.selectors]
    for size in own or [size for size in sizes if _same_sprite(each, size)]:
        if _units(size) and _units(size) != _units(each) and not _is_pattern(size, everything):
            position, sized = (" and ".join(sorted(_units(part))) for part in (each, size))
            return (
                f"the position is in {position} but the size (line {size.line}) in {sized}, so "
                "the wrong part of the picture shows once the element is scaled",
                "Give both in %, or use sprite(), which does so for you.",
            )
    return None


def _is_pattern(size: _Declaration, everything: list[_Declaration]) -> bool:
    """Whether the rule draws gradients and no picture."""
    images = [
        tinycss2.serialize(each.value)
        for each in everything
        if each.selectors == size.selectors and each.name in ("background", "background-image")
    ]
    return any("gradient(" in image and "url(" not in image for image in images)


def _shadow_in_safari(each: _Declaration, everything: list[_Declaration]) -> Any:
    def has_shadow(declaration: _Declaration) -> bool:
        tokens = _tokens(declaration, everything)
        return any(t.type == "function" and t.lower_name == "drop-shadow" for t in tokens)

    if each.name not in ("filter", "-webkit-filter") or not has_shadow(each):
        return None
    names = {each.name, *(t.lower_value for t in walk(each.value) if t.type == "ident")}
    resets = [
        other
        for other in everything
        if other.name in names and any(_SAFARI in selector for selector in other.selectors)
    ]
    if any(other.name.startswith("--") for other in resets):
        return None
    undone = [
        s.split(_SAFARI)[-1].strip() for r in resets if not has_shadow(r) for s in r.selectors
    ]
    for selector in each.selectors:
        if f":not({_SAFARI})" not in selector and not any(_covers(u, selector) for u in undone):
            return (
                "drop-shadow is slow in Safari, and leaves trails behind pieces that move",
                f"Add `{_SAFARI} {selector} {{ filter: none; }}`, or use box-shadow.",
            )
    return None


def _covers(reset: str, selector: str) -> bool:
    """A narrower reset counts too: other rules may take the shadow off the remaining elements."""
    asked, given = (
        set(re.findall(r"[.#:]*[\w-]+", re.split(r"[\s>+~]", each)[-1]))
        for each in (reset, selector)
    )
    return asked <= given or given <= asked
