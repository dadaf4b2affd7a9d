"""What the players remember and what the site has, side by side, as plain data."""

import json
from collections import Counter
from contextlib import closing
from dataclasses import dataclass

from soak.players import digest, page_digest
from turnery.engine.notify import visible
from turnery.modules import load_module
from turnery.modules.records import Record
from turnery.storage.database import Database
from turnery.storage.schema import full_metadata
from turnery.tables.loader import read_steps, read_table


@dataclass
class Truth:
    """What the site says that one seat should have been shown."""

    picture: dict
    views: dict
    pages: dict
    log: list


@dataclass
class Evidence:
    rows: dict
    """The database's rows, by the name of their SQL table."""
    players: dict
    """By table id, each player's (Memory, Truth)."""
    statistics: dict
    """By table id, what its last position holds: {(seat, id): value}."""
    faults: Counter
    mishaps: list
    """Orphaned processes, a standstill, and tracebacks of servers and players."""
    recoveries: list
    """Each (fault, what went on, after how many seconds)."""


def gather(run):
    fleet, players, statistics = run.fleet, {}, {}
    with closing(Database(fleet.database)) as database:
        with database.read() as conn:
            rows = {
                name: [dict(row) for row in conn.execute(table.select()).mappings()]
                for name, table in full_metadata().tables.items()
            }
        modules = {game: load_module(game) for game in {row["game"] for row in rows["tables"]}}
        for table_id, seated in run.tables.items():
            table = read_table(database, {}, table_id)
            steps = [step for step, _turn in read_steps(database, table, 1, table.version)]
            for row in rows["moves"]:
                if row["table_id"] == table_id:  # these two are stored compressed
                    step = steps[row["number"] - 1]
                    row.update(action=step.action, args=step.args)
            record = Record(table.game, table.setup, steps)
            rules = modules[record.game].rules
            players[table_id] = [(each.memory, _truth(each, record, rules)) for each in seated]
            statistics[table_id] = {
                (seat, stat): value
                for seat, values in record.match_at(rules, len(record.steps)).statistics().items()
                for stat, value in values.items()
            }
    faults = fleet.dealt + Counter(
        {"socket dropped": sum(m.drops for seated in players.values() for m, _ in seated)}
    )
    log = "".join(server.log() for server in fleet.servers).splitlines()
    tracebacks = [line for line in log if "Traceback" in line and not is_slow_bot(line)]
    mishaps = fleet.orphans + run.mishaps + tracebacks
    return Evidence(rows, players, statistics, faults, mishaps, run.recoveries)


def is_slow_bot(traceback):
    """On a busy machine a bot may run out of time, and a random move is then played for it."""
    return "the bot's process died, or took over" in traceback


def _truth(player, record, rules):
    memory, stored = player.memory, range(1, len(record.steps) + 1)
    client = player.run.fleet.servers[0].client(player.token)

    def page(version):
        return client.get(f"/tables/{player.table}/replay/{version}").json()["page"]

    log = [
        {"version": version, **line}
        for version in memory.logged_versions
        if version in stored
        for line in visible(record.steps[version - 1].notifications, memory.seat)
    ]
    return Truth(
        picture=client.picture(player.table),
        views={
            version: digest(record.match_at(rules, version).view(memory.seat))
            for version in memory.views
            if version in stored
        },
        pages={
            version: page_digest(page(version)) for version in memory.pages if version in stored
        },
        log=json.loads(json.dumps(log)),
    )
