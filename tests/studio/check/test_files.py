"""Faults in the template, the stylesheet, the wording and the JSON files."""

import pytest

HEADING = '{{ _("Round {n}", n=view.round) }}'
WON = '"won": {'
FINDS = '_("{player} finds {face}")'

FAULTS = {
    "fails for a spectator": (
        {"{% if me %}": "{% if me.hand.count %}"},
        "template",
        "me.hand",
        "spect",
    ),
    "reads another's hand": (
        {"in me.hand.cards": "in view.players[0].hand.cards"},
        "template",
        "view.players[0]",
        "NoneType",
    ),
    "fails with one preference": ({"view.pile.count": "view.omen"}, "template", "omen", "100: 2"),
    "fails in a pause": (
        {HEADING: "{{ view.lost if view.shown }}"},
        "template",
        "view.lost",
        "lost",
    ),
    "fails once a player has left": (
        {HEADING: '{{ view.lost if view.players|selectattr("zombie")|list }}'},
        "template",
        "view.lost",
        "lost",
    ),
    "fails in the log": ({"<b>{{ face }}": "<b>{{ face.lost }}"}, "template", "face.lost", "lost"),
    "has a placeholder in BGA's form": (
        {FINDS: '_("${player} finds {face}")'},
        "text",
        "${player}",
        "the $ of",
    ),
    "has a syntax error": ({"{% if me %}": "{% if me me %}"}, "template", "me me", "expected"),
    "a legal value has no mark": (
        {"in me.hand.cards": "in me.hand.cards[1:]"},
        "marks",
        'mark("bid"',
        "no element is marked",
    ),
    "a mark has the wrong type": (
        {"card=card) }}": "card=card|string) }}"},
        "marks",
        '"bid"',
        '"1',
    ),
    "a mark names no action": ({'mark("bid"': 'mark("bet"'}, "marks", '"bet"', "act_bet"),
    "a mark names no argument": ({"tile=loop": "tilde=loop"}, "marks", "tilde", "tilde"),
    "a script never sends what it handles": (
        {"game.js": 'export const handles = ["cheer"];'},
        "marks",
        "handles",
        "never sends",
    ),
    "an end tag too many": ({"<h2>": "</div><h2>"}, "template", "view.html", "closes nothing"),
    "an end tag too few": ({"<h2>": "<div><h2>"}, "template", "view.html", "never closed"),
    "no such sprite": ({'sprite("back")': 'sprite("front")'}, "template", "front", "no sprite"),
    "no such sprite class": (
        {'class="tile"': 'class="sprite-top"'},
        "picture",
        "sprite-top",
        "top",
    ),
    "a picture by address": ({"<h2>": '<img src="a.png" alt=""><h2>'}, "picture", "<img", "a.png"),
    "no such picture": ({"z-index: 899": "background: url(img/a.png)"}, "picture", "url(", "a.png"),
    "an import": ({".tile {\n": '@import "a.css";\n.tile {\n'}, "style", "@import", "@import"),
    "a high z-index": ({"z-index: 899": "z-index: 900"}, "style", "z-index", "900"),
    "a high z-index in a variable": (
        {"z-index: 899": "--top: 1000;\n  z-index: var(--top)"},
        "style",
        "z-index",
        "1000",
    ),
    "mixed sprite units": ({"33.3% 0": "-64px 0"}, "style", "-64px", "in px but the size"),
    "a shadow in Safari": ({".dj_safari .tile": ".dj_safari .other"}, "style", "drop-", "Safari"),
    "words in the template": ({HEADING: "Round {{ view.round }}"}, "text", "Round", "'Round'"),
    "words in an attribute": ({"<h2>": '<h2 title="The round">'}, "text", "title", "The round"),
    "words given to a helper": (
        {'sprite("back")': 'sprite("back", label="Hidden")'},
        "text",
        "Hidden",
        "Hidden",
    ),
    "a bare message": ({FINDS: '"{player} finds {face}"'}, "text", "finds", "translated"),
    "an f-string": ({FINDS: '_(f"Tile {tile}")'}, "text", '"flip"', "translated"),
    "a message from a variable": (
        {FINDS: "FOUND", "ROUNDS = 100": 'ROUNDS = 100\nFOUND = "A find"'},
        "text",
        "A find",
        "translated",
    ),
    "a bare reason": ({'_("That tile is face up")': '"Face up"'}, "text", "Face up", "translated"),
    "a bare description": (
        {'_("{actplayer} must choose a reward")': '"Rewards"'},
        "text",
        "Rewards",
        "translated",
    ),
    "an unfilled placeholder": ({", face=piece.face": ""}, "text", "finds", "{face}"),
    "an unfilled status": ({"choose a reward": "choose {gift}"}, "text", "{gift}", "{gift}"),
    "an undeclared statistic": (
        {"winner.score += 1": 'winner.score += 1 or self.stats.inc("lost")'},
        "mismatch",
        '"lost"',
        "stats.json has no",
    ),
    "an unused statistic": (
        {WON: '"lost": {"id": 21, "name": "Lost", "type": "int"},\n' + WON},
        "mismatch",
        '"lost"',
        "nothing sets",
    ),
    "a value without a label": (
        {'"player": {': '"value_labels": {"20": {"9": "Nine"}},\n"player": {'},
        "mismatch",
        '"won"',
        "no label",
    ),
    "an undeclared option": (
        {"winner.score += 1": "winner.score += game.options.get(105, 1)"},
        "mismatch",
        "105",
        "gameoptions.json has no",
    ),
    "an undeclared preference": ({"== 2 %}": "== prefs.get(105) %}"}, "mismatch", "105", "105"),
    "an unread option": (
        {
            '"100": {"name": "Rounds"': '"177": {"name": "X", "values": {"1": {"name": "On"}}},\n'
            '"100": {"name": "Rounds"'
        },
        "mismatch",
        '"177"',
        "nothing reads option",
    ),
    "an unread preference": ({"prefs[100] == 2": "true"}, "mismatch", "Count the", "nothing reads"),
    "a stray key": (
        {'"name": "Rounds"': '"name": "Rounds", "nmae": 1'},
        "mismatch",
        "gameoptions",
        "nmae",
    ),
    "an unexplained tie-breaker": (
        {"winner.score += 1": "winner.score_aux += 1"},
        "mismatch",
        "score_aux",
        "breaks ties",
    ),
}


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_is_found_at_its_line(finds, name):
    finds(*FAULTS[name])


def test_healthy_variations_are_quiet(findings_in):
    edits = {
        '{{ mark("bid", card=card) }}': "",  # the status bar offers it
        "<h2>": '{% set look %}wide dark{% endset %}<h2 class="{{ look }}">',
        "z-index: 899;": "z-index: 950; /* check: allow style */",
        ".dj_safari .tile { filter: none; }": ".dj_safari { .tile.second { filter: none; } }",
        "game.js": 'export const handles = ["cheer"];\nconst go = (g) => g.performAction("cheer");',
        "bot.py": "import random\n\ndef choose_move(_, moves, __): return random.choice(moves)",
    }
    assert findings_in(edits) == []
