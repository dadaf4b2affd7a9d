"""Text that cannot be translated, and placeholders that nothing fills."""

import ast
import re
from collections.abc import Iterator
from typing import Any

from jinja2 import Environment, TemplateSyntaxError, nodes

from turnery.engine.match import Step
from turnery.engine.states import ReactionState
from turnery.engine.text import PLACEHOLDER, Text, format_message
from turnery.studio.check.findings import Finding
from turnery.studio.check.markup import Markup
from turnery.studio.check.play import Play
from turnery.studio.check.source import Source
from turnery.views.i18n.extraction import game_texts
from turnery.views.i18n.translations import MARKERS, TranslationError, in_context

_WORD = re.compile(r"[^\W\d_]{2,}")
_GAP = "\ue000"  # stands for what a template computes
_TEXT_ARGUMENT = {"notify.all": 1, "notify.player": 2, "refuse": 1, "UserError": 0, "action": 0}
_HELPER_TEXT_ARGUMENT = {
    "tooltip": 0,
    "ask_before": 1,
    "counter": 1,
    "dialog": 1,
    "last_round_banner": 0,
    "score_to_beat": 1,
}
_TEXT_KEYWORDS = ("label", "title", "button")
_ENGINE_NOTIFICATIONS = ("eliminated", "left", "undo")
_BGA_PLACEHOLDER = re.compile(r"\$\{(you|actplayer|player)\}")
_WRAP = 'Write it as _("…"), with {placeholders} for what varies.'


def _has_words(text: object) -> bool:
    return isinstance(text, str) and bool(_WORD.search(PLACEHOLDER.sub("", text)))


def _untranslatable(where: str, text: str) -> Finding:
    return Finding("text", where, f"{text} cannot be translated", _WRAP)


def _is_built(node: ast.AST) -> bool:
    """Whether it puts a string together, so that no catalogue can list the result."""
    if isinstance(node, ast.Call):
        return getattr(node.func, "attr", "") == "format"
    return isinstance(node, ast.JoinedStr | ast.BinOp)


def _is_bare(node: ast.AST) -> bool:
    if isinstance(node, ast.IfExp):
        return _is_bare(node.body) or _is_bare(node.orelse)
    return _is_built(node) or (isinstance(node, ast.Constant) and _has_words(node.value))


def bare_python_text(source: Source) -> Iterator[Finding]:
    for where, name, call in source.calls():
        texts = call.args[: sum(MARKERS.get(name, ()))]
        for hole in _BGA_PLACEHOLDER.finditer(" ".join(map(ast.unparse, texts))):
            yield Finding("text", where, f"players read the $ of {hole[0]}", "Leave it out.")
        faulty = list(filter(_is_built, texts))
        for function, index in _TEXT_ARGUMENT.items():
            if name == function or ("." in function and name.endswith(f".{function}")):
                labels = [each.value for each in call.keywords if each.arg == "label"]
                given = call.args[index : index + 1] + (labels if function == "action" else [])
                faulty += filter(_is_bare, given)
        yield from (_untranslatable(where, ast.unparse(node)) for node in faulty)
    for state in source.module.rules.states.values():
        for name in ("description", "description_my_turn", "title"):
            text = (
                vars(state).get(name)
                if name != "title" or issubclass(state, ReactionState)
                else None
            )
            if _has_words(text) and not isinstance(text, Text):
                where = source.find_string(text, ".py") or source.definition(state)
                yield _untranslatable(where, repr(text))


def bare_helper_text(source: Source) -> Iterator[Finding]:
    """Labels given to the template's helpers, and text that is put together before `_()`."""
    for path, text in source.texts(".html").items():
        try:
            calls = list(Environment().parse(text).find_all(nodes.Call))
        except TemplateSyntaxError:
            continue  # drawing the page reports it
        for call in calls:
            name, where = getattr(call.node, "name", ""), f"{path}:{call.lineno}"
            texts = call.args[: sum(MARKERS.get(name, ()))]
            if any(isinstance(each, nodes.Concat | nodes.BinExpr) for each in texts):
                yield _untranslatable(where, f"text that is put together inside {name}()")
            index = _HELPER_TEXT_ARGUMENT.get(name, len(call.args))
            labels = [each.value for each in call.kwargs if each.key in _TEXT_KEYWORDS]
            if name == "score_sheet" and call.args and isinstance(call.args[0], nodes.Dict):
                labels += [pair.value for pair in call.args[0].items]
            for node in call.args[index : index + 1] + (labels if name != "mark" else []):
                if isinstance(node, nodes.Const) and _has_words(node.value):
                    yield _untranslatable(where, repr(node.value))


def bare_template_words(source: Source) -> Iterator[tuple[str, Finding]]:
    """Words written straight into a template. They count only if a page shows them as text."""
    for path, text in source.texts(".html").items():
        computed = re.compile(r"\{\{.*?\}\}|\{%.*?%\}|\{#.*?#\}|\$\{.*?\}", re.DOTALL)
        html = computed.sub(lambda match: f" {_GAP} " + "\n" * match[0].count("\n"), text)
        for first_line, run in Markup(html).words:
            for line, part in enumerate(run.split("\n"), first_line):
                for words in (" ".join(each.split()) for each in part.split(_GAP)):
                    if _has_words(words):
                        yield words, _untranslatable(f"{path}:{line}", repr(words))


def _messages(data: Any) -> Iterator[dict[str, Any]]:
    if isinstance(data, dict):
        if "$text" in data:
            yield data
        data = list(data.values())
    if isinstance(data, list):
        for item in data:
            yield from _messages(item)


def faulty_messages(source: Source, plays: list[Play]) -> Iterator[Finding]:
    """What the games really said, which reading the code cannot always tell."""
    try:
        known = {text[0] for text in game_texts(source.folder)}
    except TranslationError as error:
        where, _, why = str(error).partition(": ")
        yield Finding("template" if ".html" in where else "text", where, why, "Correct the file.")
        return
    rules = str(source.folder / "game.py")
    for play in plays:
        for step in play.steps:
            for sent in step.notifications:
                if not sent["message"] or sent["type"] in _ENGINE_NOTIFICATIONS:
                    continue
                for message in _messages([sent["message"], sent["args"]]):
                    text = message["$text"]
                    given = {*sent["args"], *message.get("args", ())}
                    unfilled = [name for name in PLACEHOLDER.findall(text) if name not in given]
                    [listed] = in_context(message.get("$context"), (text,))
                    if unfilled or (listed not in known and _has_words(text)):
                        found = source.find_string(text, ".py")
                        where = found or source.find_string(sent["type"], ".py") or rules
                        finding = _untranslatable(where, repr(text))
                        yield (_unfilled(where, text, unfilled[0]) if unfilled else finding).at(
                            play, step.version
                        )


def unfilled_status(source: Source, play: Play, step: Step) -> Iterator[Finding]:
    match = play.load(step.version)
    for seat in (None, *match.active):
        message = match.description(seat)
        if message and (hole := PLACEHOLDER.search(format_message(message))):
            text = message["$text"]
            where = source.find_string(text, ".py") or source.state(match.state_name(seat))
            yield _unfilled(where, text, hole[1]).at(play, step.version)


def _unfilled(where: str, text: str, name: str) -> Finding:
    why = f"players read {{{name}}} as it stands in {text!r}"
    return Finding("text", where, why, f"Pass {name}=… with it, or return it from get_args.")
