"""What pushing and mailing share: their failures, and when to try again."""

import logging
import time
from collections.abc import Callable, Iterable, Sequence

import gevent

from turnery.storage import outbox
from turnery.storage.database import Database
from turnery.storage.outbox import Delivery, Purpose
from turnery.tables.speeds import DAY, HOUR, MINUTE

log = logging.getLogger("turnery.notices")

SOCKET_TIMEOUT = 20
_WHOLE_TIMEOUT = outbox.CLAIM_SECONDS / 2  # a service that trickles must not outlast the claim
_FIRST_RETRY, _LONGEST_RETRY = 5, 15 * MINUTE
_GIVE_UP_AFTER = {Purpose.RESET.value: HOUR}
_USUALLY_GIVE_UP_AFTER = 2 * DAY


class SendingFailed(Exception):
    """The service is away or misconfigured, so another try may work. The text says why."""


class Rejected(SendingFailed):
    """The service will never take this one."""


def ids_of(deliveries: Iterable[Delivery]) -> list[int]:
    return [delivery.id for delivery in deliveries]


def is_too_old(delivery: Delivery) -> bool:
    lifetime = _GIVE_UP_AFTER.get(delivery.purpose, _USUALLY_GIVE_UP_AFTER)
    return time.time() - delivery.created_at > lifetime


def deliver(database: Database, deliveries: Sequence[Delivery], send: Callable[[], None]) -> None:
    """Send one message for these claimed rows, and store how that went."""
    ids, first = ids_of(deliveries), deliveries[0]
    about = {"purpose": first.purpose, "user": first.user_id}
    try:
        with gevent.Timeout(_WHOLE_TIMEOUT, SendingFailed("the service took too long")):
            send()
    except Rejected as error:
        log.warning("A message was rejected: %s", error, extra=about)
        with database.write() as conn:
            outbox.settle(conn, ids, sent=False)
    except SendingFailed as error:
        pause = min(_FIRST_RETRY * 2**first.failures, _LONGEST_RETRY)
        log.warning("A message will be tried again in %d s: %s", pause, error, extra=about)
        with database.write() as conn:
            outbox.postpone(conn, ids, time.time() + pause, failed=True)
    else:
        with database.write() as conn:
            outbox.settle(conn, ids, sent=True)
