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
        ("#ebd-body p", ".game-k:is(*,#ebd-body) p"),
        ("body#ebd-body.night > p", "html.night .game-k:is(*,#ebd-body)>p"),
        ("#game_play_area p", ".game-k:is(*,#game_play_area):where(.t-board) p"),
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


def test_a_font_with_the_name_of_one_of_the_sites_is_renamed():
    css, problems = rewrite(
        "a { font: bold 1em/2 noto  sans, Hand, Georgia; --text: var(--own, 'Noto Sans') }"
        "@font-face { font-family: 'Noto Sans'; src: url(a.ttf) }"
        "@font-face { font-family: Hand; src: url(b.ttf) }"
    )
    assert not problems
    assert css == (
        '.game-k a{font:bold 1em/2 "game-k-noto sans",Hand,Georgia;'
        '--text:var(--own, "game-k-Noto Sans")}'
        '@font-face{font-family: "game-k-Noto Sans";src:url(moved/a.ttf)}'
        "@font-face{font-family:Hand;src:url(moved/b.ttf)}"
    )


def test_bgas_device_classes_become_media_queries():
    assert rewrite("a, .mobile_version.notouch-device b { top: 0 }") == (
        ".game-k a{top:0}"
        "@media ((width < 54rem) or (height < 30rem)) and (not (hover: none))"
        "{.game-k.game-k.game-k b{top:0}}",
        [],
    )


def test_each_other_part_of_bgas_page_is_reported_once():
    _, problems = rewrite(
        "#page-title, .page-title { top: 0 }\n#page-title b { top: 0 }\n"
        "#overall-content.gamestate_bid a { top: 0 }\na { .mobile_version & { top: 0 } }"
    )
    assert [(line, cause.partition(" is part of BGA's")[0]) for line, cause in problems] == [
        (1, "#page-title"),
        (3, ".gamestate_bid"),
        (4, ".mobile_version"),
    ]


TIDY = """\
a {
  color: red;
  --gap: 1px;
  --side: left;
  background: url(x) , url("a}");
  &:hover { top: 0; }
}
/* a } */
@media (width > 1px) {
  b {
    top: calc(1px + 2px);
  }
  i::after { content: "{"; filter: progid:Blur(1); }
}
p { top: 0; left: 0 }
"""


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("red;", "red", 2, "a ; is missing between color and --gap"),
        ("1px;", "1px", 3, "a ; is missing between --gap and --side"),
        ("left;", "left", 4, "a ; is missing between --side and background"),
        ("0; left", "0 left", 15, "a ; is missing between top and left"),
        ('}");', '}")', 5, "is a ; or a } missing"),
        ("color:", "color", 2, "is a : or a { missing"),
        ("0; }\n}", "0; }\n", 1, "this { is never closed"),
        ("0; }\n}", "0;\n}", 6, "this { is never closed"),
        ("2px);\n  }", "2px);\n", 10, "this { is never closed"),
        ("(1); }\n}", "(1); }\n", 9, "this { is never closed"),
        ("left: 0 }", "left: 0", 15, "this { is never closed"),
        ("2px)", "2px", 11, "this ( is never closed"),
        ("} */", "}", 8, "this comment has no */"),
        ("\np {", "\n; p {", 15, "a ; stands before"),
        ("\np {", "\n} p {", 15, "closes nothing"),
        ("\np {", "\n// all\np {", 15, "a comment is written"),
    ],
)
def test_a_slip_of_the_keyboard_is_reported_at_its_line(old, new, line, cause):
    assert TIDY.count(old) == 1 and not rewrite(TIDY)[1]
    found_line, found = rewrite(TIDY.replace(old, new))[1][0]
    assert found_line == line and cause in found
