"""Each statistic of a game: a player's average beside everybody's and the winners'."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace

from turnery.config import Stat, common_stats
from turnery.engine.text import _
from turnery.modules import GameModule
from turnery.site.accounts.identity import current_user, translate
from turnery.site.profiles import figures
from turnery.site.profiles.charts import bar_spans
from turnery.site.services import services
from turnery.site.web.templating import game_text
from turnery.storage.totals import EVERYBODY, WINNERS, StatId, Total, TotalStore
from turnery.tables.scorer import SCORE

Buckets = Mapping[str, Total]

_DURATIONS = ("duration", "thinking_time")
_SERIES = {EVERYBODY: "everybody", WINNERS: "winners"}


@dataclass(frozen=True)
class Bar:
    """`series` is "own", "everybody" or "winners". Without any data there is no `text`."""

    series: str
    text: str | None
    start: float
    width: float


@dataclass(frozen=True)
class Comparison:
    """One statistic. A labelled one has a group of bars for each label, any other just one."""

    name: str
    limited: bool
    groups: list[tuple[str, list[Bar]]]


def comparisons(module: GameModule, user: int | None = None) -> dict[str, list[Comparison]]:
    """By scope, the statistics that have been recorded and that this visitor may see."""
    owners = [*([user] if user else []), EVERYBODY, WINNERS]
    totals = TotalStore(services().database).of(module.name, owners)
    sees_limited = services().game_access.is_developer(current_user(), module.name)
    score = replace(SCORE, name=translate(_("Score")))
    found: dict[str, list[Comparison]] = {"player": [], "table": []}
    for scope, shown in found.items():
        stats = [(True, score)] if scope == "player" else []
        stats += [(False, stat) for stat in module.stats.scopes()[scope]]
        stats += [(True, stat) for stat in common_stats().scopes()[scope]]
        for common, stat in stats:
            by_owner = totals.get(StatId(scope, common, stat.id))
            if by_owner and (sees_limited or not stat.limited):
                series = {
                    _SERIES.get(owner, "own"): by_owner.get(owner, {})
                    for owner in owners
                    if owner != WINNERS or scope == "player"
                }
                groups = _groups(module, stat, series, common and stat.key in _DURATIONS)
                shown.append(Comparison(game_text(module, stat.name), stat.limited, groups))
    return found


def _groups(
    module: GameModule, stat: Stat, series: Mapping[str, Buckets], is_duration: bool
) -> list[tuple[str, list[Bar]]]:
    seen = series["everybody"].keys()
    labels = {str(value): text for value, text in sorted(stat.labels.items()) if str(value) in seen}
    others = seen - labels.keys()

    def shares(buckets: Collection[str]) -> list[Bar]:
        return _bars({name: _share(own, buckets) for name, own in series.items()}, figures.share, 1)

    means = {name: _mean(own, others) for name, own in series.items()}
    if stat.type == "bool":
        averages = _bars(means, figures.share, 1)
    else:
        averages = _bars(means, figures.duration if is_duration else figures.number, 0)
    if not labels:
        return [("", averages)]
    groups = [(game_text(module, text), shares([bucket])) for bucket, text in labels.items()]
    if others:
        groups.append((translate(_("Other values")), shares(others)))
        if stat.type != "bool":
            groups.append((translate(_("Average of the other values")), averages))
    return groups


def _mean(own: Buckets, buckets: Collection[str]) -> float | None:
    chosen = [own[bucket] for bucket in buckets if bucket in own]
    return sum(t.total for t in chosen) / sum(t.samples for t in chosen) if chosen else None


def _share(own: Buckets, buckets: Collection[str]) -> float | None:
    chosen = sum(own[bucket].samples for bucket in buckets if bucket in own)
    return chosen / sum(total.samples for total in own.values()) if own else None


def _bars(
    values: Mapping[str, float | None], write: Callable[[float], str], reach: float
) -> list[Bar]:
    spans = bar_spans([value or 0 for value in values.values()], reach)
    return [
        Bar(series, None if value is None else write(value), *span)
        for (series, value), span in zip(values.items(), spans, strict=True)
    ]
