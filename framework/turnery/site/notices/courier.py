"""Takes notices from the inbox to open pages, and then to those who are away."""

import threading
import time
from collections import defaultdict
from collections.abc import Callable, Collection
from functools import partial
from typing import Any

import sqlalchemy as sa

from turnery.site.notices.inbox import CHANGED, Inbox
from turnery.site.notices.mail.mailer import Mailer
from turnery.site.notices.onlookers import find_onlookers
from turnery.site.notices.push.pusher import Pusher
from turnery.site.notices.sending import ids_of, is_too_old
from turnery.site.notices.wording import Wording
from turnery.storage import inbox, outbox
from turnery.storage.database import Database
from turnery.storage.notices import Kind, Notice
from turnery.storage.outbox import Delivery, Purpose
from turnery.tables import TableService
from turnery.tables.background import repeat, spawn
from turnery.tables.bus import Bus

_ROUND_SECONDS = 1.0
_NOTICES_PER_COMMIT = 200
_PUSHES_AT_ONCE, _MAILS_AT_ONCE = 64, 8
_STOP_SECONDS = 10
_MAILS = (Purpose.NOTICE_MAIL, Purpose.CONFIRMATION, Purpose.RESET)


class Courier:
    """Every worker runs one. All that they have yet to do is in the database."""

    def __init__(
        self,
        database: Database,
        bus: Bus,
        tables: TableService,
        wording: Wording,
        notices: Inbox,
        pusher: Pusher | None,
        mailer: Mailer | None,
    ) -> None:
        self._database = database
        self._bus = bus
        self._tables = tables
        self._wording = wording
        self._inbox = notices
        self._pusher = pusher
        self._mailer = mailer
        self._stop = threading.Event()
        self._threads: list[threading.Thread] = []

    def start(self) -> None:
        """Each job has its own loop, so that a slow mail server holds up no push."""
        self._threads = [
            repeat(partial(self._work_off, job), _ROUND_SECONDS, self._stop)
            for job in (self.announce, self.push, self.mail)
        ]

    def stop(self) -> None:
        """Waits for what is being sent, which would otherwise be sent again."""
        self._stop.set()
        give_up = time.monotonic() + _STOP_SECONDS
        for thread in self._threads:
            thread.join(max(0, give_up - time.monotonic()))

    def _work_off(self, job: Callable[[], bool]) -> None:
        while job() and not self._stop.wait(0.01):
            pass

    def announce(self) -> bool:
        """Tell open pages of some fresh notices, and queue their sending. True if more may wait."""
        with self._database.read() as conn:
            if not inbox.any_fresh(conn):
                return False
        with self._database.write() as conn:
            fresh = inbox.take_fresh(conn, _NOTICES_PER_COMMIT)
            outbox.add(conn, self._deliveries(conn, fresh))
        self._bus.publish(CHANGED, {"users": list({notice.user_id for notice in fresh})})
        return len(fresh) == _NOTICES_PER_COMMIT

    def _deliveries(self, conn: sa.Connection, fresh: list[Notice]) -> list[dict[str, Any]]:
        news = [each for each in fresh if not (each.is_void or each.is_read)]
        news = [each for each in news if each.kind != Kind.DECLINED]
        senders = [sender for sender in (self._pusher, self._mailer) if sender and news]
        return [row for sender in senders for row in sender.deliveries(conn, news)]

    def push(self) -> bool:
        """Send some of the pushes that are due. True if more may be."""
        if self._pusher is None or not (due := self._due([Purpose.PUSH], _PUSHES_AT_ONCE)):
            return False
        with self._database.write() as conn:
            claimed = outbox.claim(conn, due)
        wanted = self._still_wanted(claimed)
        _wait_for([spawn(self._pusher.send, *each) for each in wanted if each[1]])
        return len(due) == _PUSHES_AT_ONCE

    def mail(self) -> bool:
        """The same for mail. All of one user's notices go in one."""
        if self._mailer is None or not (due := self._due(_MAILS, _MAILS_AT_ONCE)):
            return False
        with self._database.write() as conn:
            claimed = outbox.claim(conn, due)
            users = {each.user_id for each in claimed if each.notice_id}
            claimed += outbox.claim_notice_mails(conn, users, time.time() + self._mailer.delay)
        sending, by_user = [], defaultdict(list)
        for delivery, notice in self._still_wanted(claimed):
            if notice:
                by_user[delivery.user_id].append((delivery, notice))
            else:
                sending.append(spawn(self._mailer.send_link, delivery))
        _wait_for(sending + [spawn(self._mailer.send_notices, own) for own in by_user.values()])
        return len(due) == _MAILS_AT_ONCE

    def _due(self, purposes: Collection[Purpose], most: int) -> list[int]:
        with self._database.read() as conn:
            return outbox.due(conn, purposes, most)

    def _still_wanted(self, claimed: list[Delivery]) -> list[tuple[Delivery, Notice | None]]:
        """Drops what is too old, or whose notice has been read or voided meanwhile."""
        ids = {delivery.notice_id for delivery in claimed if delivery.notice_id}
        self._catch_up(self._unread(ids))
        notices: dict[int | None, Notice] = {notice.id: notice for notice in self._unread(ids)}
        wanted = {
            delivery: notices.get(delivery.notice_id)
            for delivery in claimed
            if not is_too_old(delivery)
            and (delivery.notice_id in notices or not delivery.notice_id)
        }
        if dropped := [delivery for delivery in claimed if delivery not in wanted]:
            with self._database.write() as conn:
                outbox.settle(conn, ids_of(dropped), sent=False)
        return list(wanted.items())

    def _unread(self, ids: Collection[int]) -> list[Notice]:
        with self._database.read() as conn:
            return inbox.still_unread(conn, ids)

    def _catch_up(self, notices: list[Notice]) -> None:
        """Whoever is looking at a table has read its notices, and a move may have voided some."""
        tables = self._wording.tables_of(notices)
        places = {}
        for notice in notices:
            if table := tables.get(notice.table_id):
                # The offer of a rematch shows at the old table.
                shown_at = [table.id, table.rematch_of if notice.kind == Kind.REMATCH else None]
                places[notice.id] = {(notice.user_id, each) for each in shown_at if each}
        looking = find_onlookers(self._bus, set().union(*places.values()))
        if seen := [notice for notice in notices if places.get(notice.id, set()) & looking]:
            self._inbox.mark_read({each.user_id for each in seen}, [each.id for each in seen])
        self._tables.notices.catch_up([table.id for table in tables.values()])


def _wait_for(threads: list[threading.Thread]) -> None:
    for thread in threads:
        thread.join()
