"""The report for people: as text for a terminal, and as one HTML page."""

from collections.abc import Iterator

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from turnery.paths import TEMPLATES
from turnery.studio.playtest.intervals import Estimate
from turnery.studio.playtest.report import Report


def number(value: float) -> str:
    return f"{round(value, 2 if abs(value) < 10 else 1) + 0:,.10g}"


def percent(value: float) -> str:
    return f"{value:.0%}"


def with_interval(estimate: Estimate, as_share: bool = False) -> str:
    show = percent if as_share else number
    if estimate["low"] is None:
        return f"{show(estimate['mean'])} (too few games for an interval)"
    return f"{show(estimate['mean'])} ({show(estimate['low'])} to {show(estimate['high'])})"


def answers(report: Report) -> dict[str, str]:
    """A sentence for each question."""
    uneven = [
        f"{seat['name']} wins {'more' if seat['share']['mean'] > seat['even'] else 'less'} "
        "than its share"
        for seat in report["seats"]
        if seat["is_uneven"]
    ]
    clear = [row["name"] for row in report["winners"] if row["is_clear"]]
    unused = [row["name"] for row in report["actions"] if not row["chosen"]]
    changed = [
        row["name"] for row in (report["option"] or {}).get("measures", ()) if row["is_clear"]
    ]
    noise = "No difference stands out from the noise."
    return {
        "seats": "; ".join(uneven) + "."
        if uneven
        else "No seat's advantage stands out from the noise.",
        "length": f"{with_interval(report['length'])} moves.",
        "winners": f"They differ clearly in: {', '.join(clear)}." if clear else noise,
        "actions": f"Never chosen: {', '.join(unused)}." if unused else "Every action was chosen.",
        "option": f"It clearly changes: {', '.join(changed)}." if changed else noise,
    }


def _spread(row: Estimate) -> str:
    return f"{with_interval(row)}; from {number(row['min'])} to {number(row['max'])}"


def _section(title: str, answer: str, rows: list[tuple[str, str]]) -> Iterator[str]:
    yield from ("", title, *([f"  {answer}"] if answer else []))
    width = max((len(name) for name, _text in rows), default=0)
    yield from (f"  {name:<{width}}  {text}" for name, text in rows)


def as_lines(report: Report) -> Iterator[str]:
    yield (
        f"{report['game']}: {report['games']} games for {report['players']}. "
        "Brackets give 95% intervals."
    )
    yield from (f"Seed {each['seed']} failed: {each['error']}" for each in report["failures"][:5])
    if not report["games"]:
        return
    said = answers(report)
    bots = [
        (kind, f"wins {with_interval(bot['share'], True)}, scores {with_interval(bot['score'])}")
        for kind, bot in report["bots"].items()
    ]
    yield from _section("Bots", "", bots)
    if seats := [(seat["name"], with_interval(seat["share"], True)) for seat in report["seats"]]:
        yield from _section("Does a seat win too often?", said["seats"], seats)
    yield from _section("How long is a game?", f"Moves: {_spread(report['length'])}", [])
    spreads = [(f"{row['name']} ({row['scope']})", _spread(row)) for row in report["statistics"]]
    title = "How are scores and statistics spread?"
    yield from _section(title, "", [("Score", _spread(report["scores"])), *spreads])
    gaps = [
        (row["name"], f"{number(row['winners'])} against {number(row['losers'])}: "
         f"{with_interval(row['difference'])}")
        for row in report["winners"]
        if row["is_clear"]
    ]  # fmt: skip
    yield from _section("What do winners do differently?", "" if gaps else said["winners"], gaps)
    uses = [
        (a["name"], f"chosen {a['chosen']:,} of {a['offered']:,} times") for a in report["actions"]
    ]
    yield from _section("Which actions are never chosen?", said["actions"], uses)
    if option := report["option"]:
        names = " | ".join(
            f"{value['name']} ({value['games']} games)" for value in option["values"]
        )
        rows = [(r["name"], " | ".join(map(with_interval, r["means"]))) for r in option["measures"]]
        yield from _section(
            f"What does {option['name']} change?", said["option"], [("", names), *rows]
        )


def as_page(report: Report) -> str:
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES / "playtest"), autoescape=True, undefined=StrictUndefined
    )
    environment.filters.update(number=number, percent=percent, with_interval=with_interval)
    return environment.get_template("report.html").render(report, said=answers(report))
