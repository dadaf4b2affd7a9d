"""Legal moves that nothing on the page can make, and marks that stand for no move."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from turnery.engine.actions import actions_of
from turnery.engine.match import Match
from turnery.studio.check.findings import Finding
from turnery.studio.check.source import Source

Marks = list[tuple[str, dict[str, Any]]]

_HANDLES = r"export\s+const\s+handles\s*=\s*\[([^\]]*)\]"
_MOST_OF_A_RANGE = 1000


def _handled_by_script(source: Source) -> list[str]:
    found = re.search(_HANDLES, source.files.get(source.folder / "game.js", ""))
    return re.findall(r"\w+", found[1]) if found else []


def _mark_in_template(source: Source, action: str, param: str = "") -> str:
    call = rf"mark\(\s*[\"']{action}[\"']"
    found = source.find(rf"{call}[^\n]*\b{param}\s*=", ".html") or source.find(call, ".html")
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


def stray_marks(source: Source, marks: Marks) -> Iterator[Finding]:
    params: dict[str, set[str]] = defaultdict(set)
    for state in source.module.rules.states.values():
        for name, action in actions_of(state).items():
            params[name].update(action.params)
    for name, given in dict.fromkeys((name, tuple(args)) for name, args in marks):
        if name not in params:
            why = f"a mark names the action {name}, but no state has act_{name}"
            fix = f"Use one of: {', '.join(params)}."
        elif stray := [each for each in given if each not in params[name]]:
            why = f"a mark gives the argument {stray[0]}, which act_{name} does not have"
            fix = f"Use its own arguments: {', '.join(sorted(params[name])) or 'it has none'}."
        else:
            continue
        yield Finding("marks", _mark_in_template(source, name), why, fix)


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
