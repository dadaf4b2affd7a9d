"""What a template gets, its helpers, and its errors."""

import pytest

from support.templates import Sample
from turnery.views.render.board import render_board
from turnery.views.render.environment import ViewError


@pytest.fixture
def draw(tmp_path):
    return lambda template, seat=1, **settings: Sample(tmp_path, view_html=template).html(
        seat, **settings
    )


@pytest.mark.parametrize(
    ("template", "seat", "shown"),
    [
        (
            "{{ view.items }} {{ view.state }} {{ view.pile.count }} {{ view.pile.cards }}",
            1,
            "7 Trade 2 None",
        ),
        (
            "{{ me.name }} {{ me.color[0] }} {{ me.hand.cards[0] }} {{ is_spectator }}",
            2,
            "Bob # fig2 False",
        ),
        ("{{ me }} {{ is_spectator }} {{ moves }} {{ view.coin.face }}", None, "None True [] None"),
        ("{{ seating|map(attribute='name')|join(' ') }}", 2, "Bob Ann"),
        ("{{ view.players[1].hand.cards }}", 1, "None"),
        ("{{ moves[0].action }} {{ prefs[100] }}", 1, "rest 1"),
        ("{{ '<b>' }}{{ '<b>'|safe }}", 1, "&lt;b&gt;<b>"),
        ("{{ player_name(2) }}", 1, "<b class=seat-2>Bob</b>"),
    ],
)
def test_what_a_template_gets(draw, template, seat, shown):
    assert draw(template, seat) == shown


@pytest.mark.parametrize(
    ("template", "cause"),
    [
        ("{{ vew }}", "'vew' is undefined"),
        ("{{ view.secret }}", "no attribute 'secret'"),
        ("{{ match }}", "'match' is undefined"),
        ("{% if %}", "Expected an expression"),
        ("{{ mark('play', cell=nothing) }}", "'nothing' is undefined"),
        ("{{ mark('act_play') }}", "without act_"),
        ("{{ sprite('con') }}", "no sprite 'con' in img/ (there are: coin)"),
        ("{{ counter(1, 'x', colour=2) }}", "counter() has no argument 'colour'"),
        ("{% call(a, b) grid([1, 2]) %}{% endcall %}", "needs columns="),
        ("{% include 'gone.html' %}", "there is no file gone.html"),
        ("{% macro panel(player) %}{{ player.nope }}{% endmacro %}", "no attribute 'nope'"),
    ],
)
def test_an_error_gives_file_line_and_cause(tmp_path, template, cause):
    sample = Sample(tmp_path, view_html=f"\n\n{template}")
    with pytest.raises(ViewError, match=r"bazaar/view\.html:3: ") as raised:
        render_board(sample.module, sample.match, 1)
    assert cause in str(raised.value)


@pytest.mark.parametrize(
    ("arguments", "names"),
    [
        ("[[1, 2], [3, 4]]", "a1 b1 a2 b2"),
        ("[1, 2, 3, 4], 2, names=1", "1 2 3 4"),
        ("['xy', 'zw'], names='row,column'", "0,0 0,1 1,0 1,1"),
        ("{'n': 1, 's': 2}, columns=1", "n s"),
    ],
)
def test_a_grid_names_its_cells(draw, arguments, names):
    html = draw(f"{{% call(name, value) grid({arguments}) %}}{{% endcall %}}")
    assert [part.split('"')[0] for part in html.split('data-cell="')[1:]] == names.split()


def test_a_grid_highlights_only_where_asked(tmp_path):
    body = "{% call(name, value) grid([1, 2], 2, names=1, highlight=[view.seat]) %}{% endcall %}"
    sample = Sample(tmp_path, view_html=body)
    assert 'is-highlighted" data-cell="1"' in sample.html(1)
    assert "is-highlighted" not in sample.html(None)


def test_hands_and_piles_take_decks_that_may_be_hidden(draw):
    html = draw(
        "{% for player in seating %}{% call(card) hand(player.hand) %}[{{ card }}]{% endcall %}"
        "{% call(card) pile(player.hand) %}({{ card }}){% endcall %}{% endfor %}{{ pile(0) }}"
    )
    for expected in ("[fig1][kiwi1]", "(fig1)", "[None]" * 4, "(None)", "is-empty"):
        assert expected in html


def test_helpers_escape_what_they_are_given(draw):
    html = draw(
        "{% set x = me.name %}<p {{ mark('a', b=x) }} {{ piece(x, x) }}"
        " {{ tooltip(x) }} {{ place(x) }}>"
        "{{ counter(x, x, class=x) }}{{ ask_before(x, x) }}{{ pile(1, name=x, label=x) }}"
        "{% call player_panel(me) %}{% endcall %}{% call dialog(x, x, button=x) %}{% endcall %}"
        "{% call(n, v) grid({x: x}, 1, label=x) %}{{ v }}{% endcall %}{{ player_name(me) }}",
        names={1: "'\"><script>", 2: "Bob"},
    )
    assert "<script" not in html
    assert "'\">" not in html


def test_material_texts_are_translated(tmp_path):
    sample = Sample(tmp_path, view_html="{{ material.motto }} {{ counter(1, material.motto) }}")
    (sample.module.folder / "locale").mkdir()
    (sample.module.folder / "locale/fr.po").write_text(
        'msgid "Close"\nmsgstr "Tout près"\n', "utf-8"
    )
    assert sample.html(language="fr").count("Tout près") == 2
    assert sample.html().count("Close") == 2


def test_a_row_and_column_equals_a_tuple_field_as_the_view_has_it(draw):
    body = "{{ 'here' if at == [0, 1] and at in [[0, 1]] and not at != [0, 1] and at == (0, 1) }}"
    html = draw(f"{{% call(at, value) grid(['xy'], names='row,column') %}}{body}{{% endcall %}}")
    assert html.count("here") == 1
    assert 'data-cell="0,1">here' in html
