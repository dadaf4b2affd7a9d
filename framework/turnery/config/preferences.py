"""gamepreferences.json: each player's own interface settings."""

from dataclasses import dataclass

from turnery.config.choices import read_default, read_values
from turnery.config.node import Node

_LEFT_BY_EXPORTER = "generic"


@dataclass(frozen=True)
class PreferenceValue:
    """One choice of a preference. `css_pref` is a class put on <html> while it is selected."""

    value: int
    name: str
    description: str = ""
    css_pref: str = ""


@dataclass(frozen=True)
class Preference:
    """One preference. With `need_reload`, a change reloads the page."""

    id: int
    name: str
    default: int
    values: tuple[PreferenceValue, ...]
    description: str = ""
    need_reload: bool = False

    def find(self, value: int) -> PreferenceValue | None:
        return next((choice for choice in self.values if choice.value == value), None)


def read_preferences(root: Node) -> tuple[Preference, ...]:
    preferences = []
    for id_, node in root.numbered(skip={_LEFT_BY_EXPORTER}).items():
        if node.entries().keys() <= {_LEFT_BY_EXPORTER}:
            node.warn("empty preference; it is left out")
        else:
            preferences.append(_read_preference(id_, node))
    return tuple(preferences)


def _read_preference(id_: int, node: Node) -> Preference:
    node.warn_of_keys_beyond(
        {"name", "values", "default", "description", "needReload", _LEFT_BY_EXPORTER}
    )
    name = node.required("name").name()
    values = read_values(node)
    return Preference(
        id=id_,
        name=name,
        default=read_default(node, values),
        values=tuple(_read_value(value, child) for value, child in values.items()),
        description=node.optional("description", Node.text, ""),
        need_reload=node.optional("needReload", Node.flag, False),
    )


def _read_value(value: int, node: Node) -> PreferenceValue:
    node.warn_of_keys_beyond({"name", "description", "cssPref", _LEFT_BY_EXPORTER})
    return PreferenceValue(
        value=value,
        name=node.required("name").name(),
        description=node.optional("description", Node.text, ""),
        css_pref=node.optional("cssPref", Node.text, ""),
    )
