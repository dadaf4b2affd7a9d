"""The time by which players' clocks run: it stands still while no worker is serving.

Every worker reports in once a second. The gap since anyone's last report is added to the site's
uptime, unless it is too long to be anything but an outage.
"""

import time
from typing import Any

import sqlalchemy as sa

from turnery.storage.database import Database
from turnery.storage.schema.tables import site, tables

BEAT_SECONDS = 1.0
OUTAGE_SECONDS = 2.5


class Uptime:
    """This worker's reading of the site's uptime."""

    def __init__(self, database: Database) -> None:
        self._database = database
        with database.read() as conn:
            self._note(conn.execute(sa.select(site.c.uptime)).scalar_one())

    def now(self) -> float:
        """Seconds of service so far. Does no I/O."""
        uptime, read_at = self._reading
        return uptime + min(time.monotonic() - read_at, OUTAGE_SECONDS)

    def beat(self) -> None:
        """Report in. With no game running, this spares the disk and writes nothing."""
        with self._database.write() as conn:
            now = self._wall_clock()
            gap = now - site.c.beat_at
            served = sa.case((gap.between(0, OUTAGE_SECONDS), gap), else_=0)
            update = site.update().values(uptime=site.c.uptime + served, beat_at=now)
            conn.execute(update.where(sa.exists().where(tables.c.status == "playing")))
            uptime = conn.execute(sa.select(site.c.uptime)).scalar_one()
        self._note(uptime)

    def _note(self, uptime: float) -> None:
        self._reading = (uptime, time.monotonic())

    def _wall_clock(self) -> sa.ColumnElement[Any]:
        if self._database.is_sqlite:
            return sa.literal(time.time(), sa.Double)
        # The server's own, because several machines never quite agree.
        return sa.cast(sa.extract("epoch", sa.func.clock_timestamp()), sa.Double)
