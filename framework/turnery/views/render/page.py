"""The table's own markup, around a game's board. It needs neither Flask nor the site's frame."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from turnery.engine.match import Match
from turnery.engine.notify import Notification
from turnery.paths import TEMPLATES
from turnery.views.assets.files import game_assets
from turnery.views.i18n.translations import install, translator
from turnery.views.render.screen import Screen
from turnery.views.render.teams import name_teams

STYLESHEETS = (
    "css/table.css",
    "css/table-pieces.css",
    "css/table-addons.css",
    "css/table-parts.css",
    "css/table-phone.css",
)
"""What the markup needs from static/, after css/site.css."""

_SAFARI = re.compile(r"^(?!.*(?:Chrome|Chromium|Android)).*\bSafari/")


@cache
def _environment(language: str) -> Environment:
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES / "table"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    install(environment, lambda: translator(language))
    return environment


def render_fragment(name: str, language: str, **variables: Any) -> Markup:
    """One of the templates in templates/table/ that use nothing of the site."""
    return Markup(_environment(language).get_template(name).render(variables))


def render_table(
    screen: Screen,
    match: Match,
    log: Iterable[Notification],
    asset_url: Callable[[str], str],
    aside: str = "",
    tools: str = "",
    **slots: str,
) -> Markup:
    """The status bar, board, panels and log. `asset_url` gives the address of a game's file.

    `tools` goes below the panels and `aside` below the log. The other `slots` are `introduction`
    and `controls`, which a phone keeps in view, `log_tools`, and a phone's further `tabs`.
    """
    viewer, scene = screen.viewer, screen.scene(match, log)
    script = game_assets(viewer.module).script
    teams = name_teams(match.teams, viewer.translator, viewer.names)
    return render_fragment(
        "table_dom.html",
        viewer.language,
        viewer=viewer,
        game=viewer.module.name,
        script=asset_url(script) if script else None,
        sounds={kind: asset_url(name) for kind, name in game_assets(viewer.module).sounds.items()},
        assets=screen.assets,
        active=match.active,
        teams=sorted(teams, key=lambda team: viewer.seat not in team.seats),
        progression=json.loads(scene.facts[0])[1],
        parts=[Markup(part) for part in scene.parts],
        lines=[Markup(line) for line in scene.lines],
        aside=aside,
        tools=tools,
        slots=defaultdict(str, slots),
    )


def root_classes(screen: Screen, user_agent: str) -> str:
    """The classes of `<html>` that games' stylesheets rely on."""
    viewer = screen.viewer
    classes = ["spectatorMode"] if viewer.seat is None else []
    if _SAFARI.match(user_agent):
        classes.append("dj_safari")
    for preference in viewer.module.preferences:
        if value := preference.find(viewer.prefs[preference.id]):
            classes += value.css_pref.split()
    return " ".join(classes)
