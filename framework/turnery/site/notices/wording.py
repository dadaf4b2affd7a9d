"""Puts notices into words, alike for the inbox, push and mail.

It is given a table's listing and never its game, so it cannot tell a secret.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from urllib.parse import quote

from babel.dates import format_timedelta

from turnery.engine.results import is_draw
from turnery.engine.text import Text, _
from turnery.modules import Catalog, GameModule
from turnery.site.table.seat_names import say, seat_names
from turnery.storage.accounts import AccountStore
from turnery.storage.database import Database
from turnery.storage.notices import Kind, Notice
from turnery.storage.tables import read_summaries
from turnery.tables import Listing, TableService
from turnery.views.i18n.translations import translator

_Lines = tuple[Text, *tuple[Text | None, ...]]  # a title, and the parts of its text


@dataclass(frozen=True, slots=True)
class Worded:
    """A notice in its reader's language. `path` is the page that it leads to."""

    notice: Notice
    title: str
    text: str
    path: str
    module: GameModule | None


def seconds_left(tables: TableService, table: Listing, seat: int | None) -> float | None:
    """What the seat's clock shows, if it is running."""
    for clock in tables.clocks(table) if table.status == "playing" else ():
        if clock["seat"] == seat and clock["running"]:
            remaining: float | None = clock["remaining"]
            return remaining
    return None


class Wording:
    def __init__(self, database: Database, catalog: Catalog, tables: TableService) -> None:
        self._database = database
        self._catalog = catalog
        self._tables = tables

    def tables_of(self, notices: Sequence[Notice]) -> dict[str | None, Listing]:
        if not (ids := {notice.table_id for notice in notices if notice.table_id}):
            return {}
        with self._database.read() as conn:
            found = map(Listing.from_summary, read_summaries(conn, list(ids)))
        return {table.id: table for table in found}

    def word(self, notices: Sequence[Notice], language: str) -> list[Worded]:
        tables = self.tables_of(notices)
        senders = AccountStore(self._database).users(each.sender or 0 for each in notices)
        worded = []
        for notice in notices:
            table, sender = tables.get(notice.table_id), senders.get(notice.sender or 0)
            module = self._catalog.games.get(table.game) if table else None
            if table and not notice.tournament:
                game = table.game
                if module:
                    game = translator(language, module.folder).gettext(module.info.name)
                name = (sender and sender.name) or say(_("Former player"), language)
                title, *lines = self._of_table(notice, table, game, name, language)
            elif notice.tournament:
                title, *lines = _of_tournament(notice, table, language)
            else:
                continue
            text = " · ".join(say(line, language) for line in lines if line)
            worded.append(Worded(notice, say(title, language), text, _path(notice), module))
        return worded

    def _of_table(
        self, notice: Notice, table: Listing, game: str, sender: str, language: str
    ) -> _Lines:
        seat = table.seat_of(notice.user_id)
        company = _company(table, seat, language)
        match notice.kind:
            case Kind.TURN:
                return (
                    _("Your turn in {game}", game=game),
                    company,
                    self._time(table, seat, language),
                )
            case Kind.TIME_LOW:
                title = _("Your time is running out in {game}", game=game)
                return title, company, self._time(table, seat, language)
            case Kind.INVITATION:
                title = _("{name} invites you to {game}", name=sender, game=game)
                return title, table.speed.description
            case Kind.REMATCH:
                title = _("{name} wants a rematch of {game}", name=sender, game=game)
                return title, table.speed.description
            case Kind.DECLINED:
                return (_("{name} declined your invitation to {game}", name=sender, game=game),)
            case Kind.FULL:
                return _("Your table of {game} is ready to start", game=game), company
            case Kind.STARTED:
                return _("Your game of {game} has started", game=game), company
            case Kind.REPLACED:
                return _("A stand-in has taken your seat in {game}", game=game), company
        module = self._catalog.games.get(table.game)
        is_coop = module is not None and module.rules.plays_together(table.options)
        return _result(table, seat, game, is_coop), company, table.end_message

    def _time(self, table: Listing, seat: int | None, language: str) -> Text | None:
        left = seconds_left(self._tables, table, seat)
        if left is None:
            return None
        if left <= 0:
            return _("Out of time")
        time = format_timedelta(timedelta(seconds=left), threshold=2, locale=language)
        return _("{time} left", time=time)


def _path(notice: Notice) -> str:
    if notice.table_id:
        return f"/tables/{notice.table_id}"
    return f"/tournaments/{quote(notice.tournament or '')}"


def _company(table: Listing | None, seat: int | None, language: str) -> Text | None:
    names = seat_names(table, language) if table else {}
    others = ", ".join(name for number, name in names.items() if number != seat)
    return _("With {names}", names=others) if others else None


def _result(table: Listing, seat: int | None, game: str, is_coop: bool) -> Text:
    if table.started_at is None:
        return _("Your table of {game} was closed", game=game)
    result = table.result or []
    own = next((line for line in result if line["seat"] == seat), None)
    if own is None or table.status != "finished":
        return _("Your game of {game} was abandoned", game=game)
    if is_draw(result, is_coop):
        return _("Your game of {game} is a draw", game=game)
    if own["won"]:
        return _("You won at {game}", game=game)
    if is_coop or len({line.get("team") or line["seat"] for line in result}) <= 2:
        return _("You lost at {game}", game=game)
    return _("You finished in place {rank} at {game}", rank=own["rank"], game=game)


def _of_tournament(notice: Notice, table: Listing | None, language: str) -> _Lines:
    name, rank = notice.details["name"], notice.details.get("rank")
    if notice.kind == Kind.ROUND:
        title = _("Round {number} of {name} has begun", number=notice.details["round"], name=name)
        if table is None:
            return title, _("You have a bye this round")
        return title, _company(table, table.seat_of(notice.user_id), language)
    if rank is None:
        return (_("{name} was cancelled", name=name),)
    place = _("You came first!") if rank == 1 else _("You finished in place {rank}", rank=rank)
    return _("{name} is over", name=name), place
