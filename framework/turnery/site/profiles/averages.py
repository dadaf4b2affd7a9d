"""Each statistic of a game: a player's average beside everybody's and the winners'."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass

from turnery.config import Stat, common_stats
from turnery.engine.text import _
from turnery.modules import GameModule
from turnery.site.accounts.identity import current_user, translate
from turnery.site.profiles import figures
from turnery.site.profiles.charts import bar_spans
from turnery.site.profiles.variants import variant_names
from turnery.site.services import services
from turnery.site.web.templating import game_text
from turnery.storage.totals import EVERYBODY, WINNERS, StatId, Total, TotalStore
from turnery.tables.scorer import SCORE_ID

Buckets = Mapping[str, Total]

_DURATIONS = ("duration", "thinking_time")
_MOST_SCORE_GROUPS = 4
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


@dataclass(frozen=True)
class Averages:
    """`variants` has the name of each by its key, and `variant` is the chosen one, if any."""

    by_scope: dict[str, list[Comparison]]
    variants: dict[str, str]
    variant: str | None


def averages(module: GameModule, user: int | None, variant: str | None) -> Averages:
    """The statistics that have been recorded and that this visitor may see."""
    services().tables.backfill.fill_some(module.name)
    owners = [*([user] if user else []), EVERYBODY, WINNERS]
    store = TotalStore(services().database)
    scores = store.by_variant(module.name, owners, SCORE_ID)

    def samples(key: str) -> list[int]:
        return [scores[key].get(owner, Total(0, 0)).samples for owner in owners]

    names = variant_names(module, sorted(sorted(scores), key=samples, reverse=True))
    variant = variant if variant in names else None
    totals = store.of(module.name, owners, variant)
    sees_limited = services().game_access.is_developer(current_user(), module.name)
    found: dict[str, list[Comparison]] = {"player": [], "table": []}
    if names:
        labels = {variant: ""} if variant else names
        found["player"].append(_scores(labels, scores, owners))
    for scope, shown in found.items():
        stats = [(False, stat) for stat in module.stats.scopes()[scope]]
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
    return Averages(found, names, variant)


def _scores(
    labels: Mapping[str, str], scores: Mapping[str, Mapping[int, Total]], owners: list[int]
) -> Comparison:
    """Scores of different variants are never averaged together."""
    groups = []
    for key, label in list(labels.items())[:_MOST_SCORE_GROUPS]:
        totals = {_SERIES.get(owner, "own"): scores[key].get(owner) for owner in owners}
        means = {name: each.total / each.samples if each else None for name, each in totals.items()}
        groups.append((label if len(labels) > 1 else "", _bars(means, figures.number, 0)))
    return Comparison(translate(_("Score")), False, groups)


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
