"""No page reads more as history grows. SQLite counts its own steps, so no clock is needed."""

import shutil

import pytest
import sqlalchemy as sa

from support.records import GAMES, member, play
from support.visitors import open_site
from turnery.storage.schema.ratings import rating_changes, standings
from turnery.storage.schema.tables import seats, tables


def copy_table(database, original, numbers):
    """Repeats a finished, rated table once for each number, each a minute after the last."""
    with database.write() as conn:
        for table, key in ((tables, "id"), (seats, "table_id"), (rating_changes, "table_id")):
            rows = conn.execute(table.select().where(table.c[key] == original))
            for row in rows.mappings().all():
                fresh = ({key: f"t{n}", "number": n, "ended_at": 60.0 * n} for n in numbers)
                conn.execute(table.insert(), [{**row, **each} for each in fresh])
        conn.execute(standings.update().values(played=numbers[-1], rated=numbers[-1]))


def steps_to_serve(site, visitor, path):
    steps = []

    def count(driver, *_):
        driver.set_progress_handler(lambda: steps.append(1), 10)

    sa.event.listen(site.services.database.engine, "checkout", count)
    visitor.read(path)
    sa.event.remove(site.services.database.engine, "checkout", count)
    return len(steps)


@pytest.mark.slow
def test_pages_cost_the_same_after_twenty_thousand_tables(tmp_path):
    shutil.copytree(GAMES, tmp_path / "games")
    with open_site(tmp_path) as site:
        ann, bob = member(site), member(site)
        original = play(site, "auction", {ann: 9, bob: 1})
        profile = f"/players/{ann.id}"
        paths = [profile, f"{profile}?before=t100", f"{profile}?after=t100", f"{profile}/auction"]
        paths += ["/leaderboards", "/leaderboards/auction"]
        copy_table(site.services.database, original, range(2, 201))
        early = {path: steps_to_serve(site, bob, path) for path in paths}
        copy_table(site.services.database, original, range(201, 20_001))
        for path in paths:
            assert 0 < steps_to_serve(site, bob, path) < 1.5 * early[path], path
