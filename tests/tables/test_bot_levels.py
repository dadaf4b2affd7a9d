"""Levels, and the time that searching bots share."""

import pytest

from support.bot_games import DRAW, NIM
from support.table_services import ANN, refused, until
from turnery.bots.hooks import Hooks
from turnery.modules import Catalog
from turnery.tables import TableService
from turnery.tables.bots.budget import Budget
from turnery.tables.bots.levels import manner_of
from turnery.tables.bots.pool import BotPool
from turnery.tables.bus import Bus


@pytest.fixture
def serving(club, database, tmp_path, monkeypatch):
    """A service for one game, and what its bots' processes are asked."""
    services, asked, choose = [], [], BotPool.choose

    def spy(pool, module, kind, question, seconds):
        asked.append((kind, question, seconds))
        return choose(pool, module, kind, question, seconds)

    def serve(rules, bot=None, **settings):
        (folder := tmp_path / "own" / "mine").mkdir(parents=True)
        (folder / "game.py").write_text("from turnery import *\n" + rules)
        (folder / "gameinfos.json").write_text('{"game_name": "Mine", "players": [2]}')
        (folder / "view.html").write_text("<p></p>")
        if bot:
            (folder / "bot.py").write_text(bot)
        services.append(TableService(database, Catalog([folder]), Bus(), False, **settings))
        return services[-1], asked

    monkeypatch.setattr(BotPool, "choose", spy)
    yield serve
    for service in services:
        service.close()


def after_the_bots_reply(service, level):
    table_id = service.lobby.create(ANN, "mine", 2).id
    service.lobby.add_bot(table_id, ANN, None, level)
    service.lobby.start(table_id, ANN)
    move = service.cache.get(table_id).moves(1)[0]
    service.play.act(table_id, ANN, move["action"], move["args"])
    until(lambda: service.cache.get(table_id).version >= 3)
    assert service.failures.newest() == []
    return service.cache.get(table_id)


def test_a_game_without_a_bot_of_its_own_gets_a_searching_one_that_keeps_its_level(serving):
    service, asked = serving(NIM, 'SKIP = {"wait"}')
    table = after_the_bots_reply(service, "normal")
    assert (table.view(1)["sticks"], table.seats[1].level) == (4, "normal")
    assert [(kind, seconds) for kind, _question, seconds in asked] == [("search", 0.2)]
    service.departures.resign(table.id, ANN)
    rematch = service.lobby.rematch(table.id, ANN)
    assert [seat.level for seat in rematch.seats if seat.is_bot] == ["normal"]
    with refused("malformed"):
        service.lobby.add_bot(service.lobby.create(ANN, "mine", 2).id, ANN, None, "brutal")


def test_no_mask_leaves_the_worker_where_it_would_be_unfair(serving):
    unfair = DRAW.replace("self.burnt.put(self.pile.draw())", "self.pile.draw()")
    service, asked = serving(unfair, "def choose_move(view, moves, random):\n    return moves[0]\n")
    after_the_bots_reply(service, "normal")
    assert [(kind, question.mask) for kind, question, _seconds in asked] == [("own", None)]


def test_without_any_time_a_bot_still_moves(serving):
    service, asked = serving(DRAW, bot_cores=0)
    assert (after_the_bots_reply(service, "hard").active, asked) == ((1,), [])


def test_hard_is_the_stronger_of_search_and_the_games_own():
    def own(view, moves, random):
        return moves[0]

    cases = Hooks(), Hooks(own, hard="own"), Hooks(own, hard="search")
    assert [manner_of("hard", hooks).kind for hooks in cases] == ["search", "own", "search"]
    assert [manner_of(None, hooks).kind for hooks in cases] == ["search", "own", "own"]


@pytest.mark.parametrize(("tables", "each"), [(1, 0.2), (50, 0.01)])
def test_many_tables_share_what_one_would_not_use_up(tables, each):
    now = [0.0]
    budget, grants = Budget(0.5, lambda: now[0]), []
    for _move in range(60 * tables):  # a move a second at each table
        now[0] += 1 / tables
        with budget.granting(0.2) as granted:
            grants.append(granted)
    assert sum(grants) <= 0.5 * (60 + 4)
    assert grants[-1] == pytest.approx(each, rel=0.05)
