"""From the choices made in the lobby to the option values that game code reads."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass

from turnery.config.conditions import Condition
from turnery.config.errors import ConfigError
from turnery.config.options import LANGUAGE, MODE, SPEED, TABLE_SETTINGS, Option, OptionValue

_REAL_TIME_SPEEDS = (0, 1, 2, 9)
_FIRST_TURN_BASED_SPEED = 10
_MODES = (0, 1, 2)


@dataclass(frozen=True)
class Unmet:
    """A start condition that fails."""

    option: Option
    value: OptionValue
    condition: Condition


@dataclass(frozen=True)
class Resolved:
    """`effective` has every option of the game; `settings` has speed, mode and language."""

    visible: tuple[int, ...]
    effective: dict[int, int]
    settings: dict[int, int]
    is_coop: bool
    settled: bool
    unmet: tuple[Unmet, ...]

    @property
    def can_start(self) -> bool:
        return self.settled and not self.unmet

    @property
    def can_choose(self) -> bool:
        """False if a lobby may reject these choices at once, without waiting for the start."""
        return self.settled and all(unmet.condition.gamestartonly for unmet in self.unmet)

    @property
    def message(self) -> str | None:
        """Why the table cannot start, in English."""
        return self.explain(str)

    def explain(self, gettext: Callable[[str], str]) -> str | None:
        """Why the table cannot start, in the language of `gettext`."""
        if not self.settled:
            return gettext("These options do not settle: they keep hiding one another.")
        if not self.unmet:
            return None
        first = self.unmet[0]
        if first.condition.message:
            return gettext(first.condition.message)
        return gettext("This table cannot start with {option} set to {value}.").format(
            option=gettext(first.option.name), value=gettext(first.value.name)
        )


def resolve_options(
    options: Sequence[Option],
    players: int,
    chosen: Mapping[int, int],
    languages: Collection[int] = (),
) -> Resolved:
    """Apply display and start conditions. An id or value that does not exist is a ConfigError.

    `languages` is `GameInfos.languages`; when given, setting 207 must be one of them.
    """
    _check_choices(options, chosen, languages)
    settings = {id_: chosen.get(id_, default) for id_, default in TABLE_SETTINGS.items()}
    starting = {option.id: chosen.get(option.id, option.default) for option in options}
    values = settings | starting
    for _ in range(len(options) + 1):
        before = dict(values)
        visible = []
        for option in options:
            if option.is_displayed(players, values):
                visible.append(option)
                values[option.id] = starting[option.id]
            else:
                values[option.id] = option.default
        if values == before:
            break
    in_effect = {o.id: value for o in options if (value := o.find(values[o.id]))}
    return Resolved(
        visible=tuple(option.id for option in visible),
        effective={option.id: values[option.id] for option in options},
        settings=settings,
        is_coop=any(value.is_coop for value in in_effect.values()),
        settled=values == before,
        unmet=tuple(
            Unmet(option, in_effect[option.id], condition)
            for option in visible
            for condition in option.startcondition.get(values[option.id], ())
            if not condition.holds(players, values)
        ),
    )


def _check_choices(
    options: Sequence[Option], chosen: Mapping[int, int], languages: Collection[int]
) -> None:
    by_id = {option.id: option for option in options}
    for id_, value in chosen.items():
        if id_ not in by_id and id_ not in TABLE_SETTINGS:
            raise ConfigError(f"unknown option {id_!r}")
        if type(value) is not int:
            exists = False
        elif id_ == SPEED:
            exists = value in _REAL_TIME_SPEEDS or value >= _FIRST_TURN_BASED_SPEED
        elif id_ == MODE:
            exists = value in _MODES
        elif id_ == LANGUAGE:
            exists = not languages or value in languages
        else:
            exists = by_id[id_].find(value) is not None
        if not exists:
            raise ConfigError(f"{value!r} is not a value of option {id_}")
