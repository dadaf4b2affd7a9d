"""A connection's heartbeat, on a server whose seconds are short."""

import engineio
import gevent
import pytest
from engineio import packet

from turnery.site.sockets.connection import PING_INTERVAL, PING_TIMEOUT, Connection


@pytest.fixture
def connection():
    """Nothing but its own timers watches it."""
    server = engineio.Server(async_mode="gevent", ping_interval=0.01, ping_timeout=0.05)
    opened = Connection(server, "id")
    opened.schedule_ping()
    yield opened
    opened.close()


def test_a_silent_client_is_dropped_as_soon_as_its_answer_is_overdue(connection):
    sent = [connection.queue.get(timeout=10).packet_type for _ in range(2)]
    assert sent == [packet.PING, packet.CLOSE]
    gevent.sleep(0)
    assert connection.closed
    assert PING_INTERVAL + PING_TIMEOUT < 30, "the manual's figure"


def test_a_client_that_answers_stays(connection):
    for _ in range(15):
        assert connection.queue.get(timeout=10).packet_type == packet.PING
        connection.receive(packet.Packet(packet.PONG))
    assert not connection.closed
