"""Legal moves that nothing on the page can make, and marks that stand for no move."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from jinja2 import TemplateSyntaxError, nodes

from turnery.engine.actions import actions_of
from turnery.engine.match import Match
from turnery.studio.check.findings import Finding
from turnery.studio.check.source import Source
from turnery.views.render.offered import parsed

Marks = list[tuple[str, dict[str, Any]]]

_HANDLES = r"export\s+const\s+handles\s*=\s*\[([^\]]*)\]"
_MOST_OF_A_RANGE = 1000
_NAME_AN_ACTION = ("mark", "ask_before", "move_preview")
_DRAWN_MARK = re.compile(r" data-mark-([\w-]+)='")


def _handled_by_script(source: Source) -> list[str]:
    found = re.search(_HANDLES, source.files.get(source.folder / "game.js", ""))
    return re.findall(r"\w+", found[1]) if found else []


def _mark_in_template(source: Source, action: str, param: str = "") -> str:
    name = rf"\s*[\"']{re.escape(action)}[\"']"
    places = [rf"mark\({name}[^\n]*\b{param}\s*=", rf"mark\({name}", rf"[(=]{name}", name[3:]]
    found = next(filter(None, (source.find(place, ".html") for place in places)), None)
    return found or str(source.folder / "view.html")


def unsent_actions(source: Source) -> Iterator[Finding]:
    """`handles` takes an action's buttons away, so the script or a mark must replace them."""
    for action in _handled_by_script(source):
        is_marked = source.find(rf"mark\(\s*[\"']{action}[\"']", ".html")
        sent = source.find(rf"performAction\(\s*(?:[\"'`]{action}[\"'`]|[^\s\"'`])", ".js")
        if not is_marked and not sent:
            yield Finding(
                "marks",
                source.find(_HANDLES, "game.js") or "",
                f"the page offers no button for {action}, and the script never sends it",
                f'Call game.performAction("{action}", args), or take it out of `handles`.',
            )


def misnamed_marks(source: Source) -> Iterator[Finding]:
    """As the templates have them, so also those that no page has drawn yet."""
    trees = []
    for text in source.texts(".html").values():
        with suppress(TemplateSyntaxError):  # drawing the page reports it
            trees.append(parsed(text))
    own = {macro.name for tree in trees for macro in tree.find_all(nodes.Macro)}
    marks: Marks = []
    for call in (call for tree in trees for call in tree.find_all(nodes.Call)):
        helper, given = getattr(call.node, "name", ""), {kw.key: kw.value for kw in call.kwargs}
        action = given.get("action") if helper == "dice" else next(iter(call.args), None)
        if helper in {*_NAME_AN_ACTION, "dice"} - own and isinstance(action, nodes.Const):
            marks.append((str(action.value), given if helper == "mark" else {}))
    return stray_marks(source, marks)


def drawn_marks(html: str) -> Marks:
    """Without their values. Far quicker than parsing the page."""
    names = (name.split("-") for name in dict.fromkeys(_DRAWN_MARK.findall(html)))
    return [(action, dict.fromkeys(params)) for action, *params in names]


def stray_marks(source: Source, marks: Marks) -> Iterator[Finding]:
    params: dict[str, set[str]] = defaultdict(set)
    for state in source.module.rules.states.values():
        for name, action in actions_of(state).items():
            params[name].update(action.params)
    for name, given in dict.fromkeys((name, tuple(args)) for name, args in marks):
        stray = [each for each in given if each not in params.get(name, given)]
        if name not in params:
            why = f"a mark names the action {name}, but no state has act_{name}"
            fix = f"Use one of: {', '.join(params)}."
        elif stray:
            why = f"a mark gives the argument {stray[0]}, which act_{name} does not have"
            fix = f"Use its own arguments: {', '.join(sorted(params[name])) or 'it has none'}."
        else:
            continue
        yield Finding("marks", _mark_in_template(source, name, *stray[:1]), why, fix)


def unmarked_moves(source: Source, match: Match, seat: int, marks: Marks) -> Iterator[Finding]:
    """The status bar offers an argument that has no marks. Once it has any, it needs them all."""
    by_value: dict[tuple[str, str], dict[str, list[dict[str, Any]]]] = defaultdict(dict)
    for action, args in marks:
        for param, value in args.items():
            by_value[action, param].setdefault(json.dumps(value), []).append(args)
    scripted = _handled_by_script(source) if source.find("performAction", ".js") else []
    for offer in match.offers(seat):
        action = offer["action"]
        marked = [
            param
            for param, value in offer["args"].items()
            if (action, param) in by_value
            and not (isinstance(value, dict) and "$free_text" in value)
        ]
        allowed = {param: _values(offer["args"][param]) for param in marked}
        for param, value in ((name, each) for name in marked for each in allowed[name]):
            fits = (
                all(json.dumps(given) in allowed.get(name, ()) for name, given in args.items())
                for args in by_value[action, param].get(value, ())
            )
            if not any(fits) and action not in scripted:
                example = next(iter(by_value[action, param]))
                yield Finding(
                    "marks",
                    _mark_in_template(source, action, param),
                    f"seat {seat} may {action} with {json.dumps(offer['args'])}, but no element is "
                    f"marked for it with {param}={value} (one has {param}={example})",
                    "Mark an element for every legal value, with the type that the action takes.",
                )
                return


def _values(offered: Any) -> list[str]:
    """Each value that an offered argument allows, as JSON; for a Pick, each item."""
    lazy = offered if isinstance(offered, dict) else {}
    if "$range" in lazy:
        return list(map(json.dumps, range(*lazy["$range"])[:_MOST_OF_A_RANGE]))
    return list(map(json.dumps, lazy.get("$pick", lazy.get("$one_of", [offered]))))
