"""Below the events: leaving long-polling, and what a closed socket leaves behind."""

import json
import os
import signal
import socket
from pathlib import Path

import pytest
import websocket

from support.clients import PATIENCE, wait_until
from support.server import Server


def begin_upgrade(server):
    """A polling session's address, and a WebSocket that offers to take it over."""
    path = "/socket.io/?EIO=4&transport=polling"
    sid = json.loads(server.anonymous().get(path).text[1:])["sid"]
    address = f"{server.url.replace('http', 'ws', 1)}/socket.io/?EIO=4&transport=websocket"
    link = websocket.create_connection(f"{address}&sid={sid}", PATIENCE, http_no_proxy=["*"])
    return f"{path}&sid={sid}", link


def test_polling_gives_way_to_a_websocket(served):
    polling, link = begin_upgrade(served)
    link.send("2probe")
    assert link.recv() == "3probe"
    assert served.anonymous().get(polling).text == "6"
    frames = [websocket.ABNF.create_frame(text, websocket.ABNF.OPCODE_TEXT) for text in ("5", "40")]
    link.sock.sendall(b"".join(frame.format() for frame in frames))  # both in one read
    assert any(link.recv().startswith("40") for _ in range(2))
    link.shutdown()


@pytest.mark.parametrize("messages", [["5"], ["2probe", "2probe"], ["40"]])
def test_a_botched_upgrade_is_hung_up_on(served, messages):
    _polling, link = begin_upgrade(served)
    for message in messages:
        link.send(message)
    assert set(iter(link.recv, "")) <= {"3probe"}
    link.shutdown()


def test_closed_sockets_give_their_descriptors_back(tmp_path):
    with Server(tmp_path) as server:

        def descriptors():
            return len(list(Path(f"/proc/{server.process.pid}/fd").iterdir()))

        before = descriptors()
        sockets = [server.anonymous().socket() for _ in range(30)]
        assert descriptors() >= before + 30
        for each in sockets[:10]:
            each.link.close()
        for each in sockets[10:20]:
            each.link.send("nonsense")
        for each in sockets[20:]:
            each.close()
        wait_until(lambda: descriptors() < before + 5)
        assert "Traceback" not in server.log()


def test_no_page_is_drawn_for_a_client_that_gave_up_waiting(tmp_path):
    with Server(tmp_path) as server:
        table = server.table("reversi")
        watcher = server.anonymous().socket()
        os.kill(server.process.pid, signal.SIGSTOP)  # so that both requests wait, as in a queue
        try:
            watcher.emit("watch", {"table": table.id, "html": True})
            watcher.link.send_close()
            poller = socket.create_connection(("127.0.0.1", server.port), PATIENCE)
            poller.sendall(f"GET {table.api}/poll HTTP/1.1\r\nHost: test\r\n\r\n".encode())
            poller.shutdown(socket.SHUT_WR)
        finally:
            os.kill(server.process.pid, signal.SIGCONT)
        with poller:
            assert poller.recv(100) == b""
        assert b"update" not in b"".join(iter(lambda: watcher.link.sock.recv(65536), b""))
        assert server.anonymous().get(f"{table.api}/poll").json()["events"]
