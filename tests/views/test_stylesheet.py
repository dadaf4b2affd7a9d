"""A game's stylesheet stays inside the game."""

import pytest

from turnery.views.assets.stylesheet import GameStylesheet

INSIDE = ":where(.game-k,.game-k *)"


def rewrite(source):
    rewriter = GameStylesheet("k", ["night"], lambda url: f"moved/{url}")
    return rewriter.stylesheet(source), rewriter.problems


@pytest.mark.parametrize(
    ("written", "scoped"),
    [
        ("h1, .a > b", ".game-k h1,.game-k .a>b"),
        (":is(a, b) :hover", ".game-k :is(a,b) :hover"),
        ("*", ".game-k *"),
        (":root", ".game-k"),
        ("HTML > body", ".game-k"),
        ("body::before", ".game-k::before"),
        ("body.wide > p", ".game-k.wide>p"),
        (".game-k p", ".game-k p"),
        ("html.any p", "html.any .game-k p"),
        (":root[data-theme=dark]", "html[data-theme=dark] .game-k"),
        ("[data-theme=dark] p", "html[data-theme=dark] .game-k p"),
        (".dj_safari p", "html.dj_safari .game-k p"),
        (":not(.dj_safari) p", "html:not(.dj_safari) .game-k p"),
        (".spectatorMode.night p", "html.spectatorMode.night .game-k p"),
        (".night", "html.night .game-k"),
        (".nightly p", ".game-k .nightly p"),
        ("body ~ p::after", f".game-k~p{INSIDE}::after"),
    ],
)
def test_selector(written, scoped):
    assert rewrite(written + " { top: 0 }") == (scoped + "{top:0}", [])


def test_groups_and_nested_rules():
    css, _ = rewrite(
        "@media (width > 1px) { @supports (top: 0) { @container (width > 2px) {"
        " a { top: 0; .night & { top: 1px } @media print { top: 2px } } } } }"
    )
    assert css == (
        "@media (width > 1px){@supports (top: 0){@container (width > 2px){"
        f".game-k a{{top:0;.night &{INSIDE}{{top:1px}}@media print{{top:2px}}}}}}}}}}"
    )


def test_animations_get_names_of_their_own():
    css, _ = rewrite(
        "a { animation: var(--how), other 1s; --how: spin 2s; --side: spin }"
        "@keyframes spin { from, 50% { top: 0 } }"
    )
    assert css == (
        ".game-k a{animation:var(--how),other 1s;--how:game-k-spin 2s;--side:spin}"
        "@keyframes game-k-spin{from,50%{top:0}}"
    )


def test_every_form_of_address_is_moved():
    css, _ = rewrite('a { b: url(x), url("y"), image-set("z" 1x); content: "url(w)" }')
    assert (
        css == '.game-k a{b:url(moved/x),url(moved/y),image-set(url(moved/z) 1x);content:"url(w)"}'
    )


def test_minifying_keeps_the_spaces_that_matter():
    css, _ = rewrite('/* c */ a {\n  top: calc( 1px  +  2px ) !important;\n  content: "a  b";\n}')
    assert css == '.game-k a{top:calc(1px + 2px)!important;content:"a  b"}'


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ('@import "x.css";', "@import"),
        ("@page { margin: 0 }", "@page"),
        ("@font-face { font-family: Georgia; src: local(X) }", 'start the name with "k-"'),
        ("@property --ink { inherits: false }", 'start the name with "--k-"'),
        ("} body { top: 0 }", "invalid CSS"),
        ("a,, b { top: 0 }", "invalid CSS"),
    ],
)
def test_what_would_reach_the_site_is_left_out_and_reported(source, cause):
    css, [(line, problem)] = rewrite(f"\n{source}\np {{ top: 0 }}")
    assert (css, line) == (".game-k p{top:0}", 2)
    assert cause in problem


def test_a_definition_under_the_games_name_is_kept():
    assert rewrite("@property --k-turn { inherits: false }") == (
        "@property --k-turn{inherits:false}",
        [],
    )
